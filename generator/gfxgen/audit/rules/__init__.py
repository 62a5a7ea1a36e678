"""One file for each rule. A rule is a function from a Subject to its Faults."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from gfxgen.audit.rules import barrier, descriptor, flag, hazards, lds_copy, load_in_flight, polling, replay
from gfxgen.audit.rules.base import Fault, Subject, Target
from gfxgen.backends.family import Family
from gfxgen.isa.flow import Flow
from gfxgen.isa.functions import Function
from gfxgen.isa.hazards import HazardFinder
from gfxgen.isa.instructions import Reader

_RULES: dict[str, Callable[[Subject], Iterator[Fault]]] = {
    rule.NAME: rule.find for rule in (load_in_flight, replay, barrier, lds_copy, flag, polling, descriptor)
}


def rule_names(families: Iterable[Family]) -> list[str]:
    tabled = {hazard.rule for family in families for hazard in hazards.pipeline_of(family).hazards.values()}
    return sorted({*_RULES, *tabled})


def reader_for(family: Family) -> Reader:
    return Reader(family.assembly, family._replace(pipeline=hazards.pipeline_of(family)))


class Inspector:
    """The chosen rules, for one target.

    A hazard that LLVM learnt after the given compiler was made is left out, and is in `too_new`: it would be found all
    over that compiler's own code, where nobody can mend it.
    """

    def __init__(
        self,
        family: Family,
        target: str,
        reader: Reader,
        rules: Collection[str],
        compiler: int | None = None,
        families: Sequence[Family] = (),
        *,
        insisted: bool = False,
    ) -> None:
        processor, *features = target.split(":")
        pipeline = hazards.pipeline_of(family)
        rows = {
            n: row
            for n, row in pipeline.hazards.items()
            if row.rule in rules and processor in (row.only or [processor])
        }
        known = {name: row for name, row in rows.items() if insisted or compiler is None or row.since <= compiler}
        self.too_new = {row.rule for name, row in rows.items() if name not in known}
        own = family.descriptor.word3 if family.descriptor else None
        words = {f.descriptor.word3: f.family for f in reversed(families) if f.descriptor and f.descriptor.word3 != own}
        self.target = Target(
            family,
            tuple(features),
            insisted or compiler is not None,
            reader,
            HazardFinder(pipeline, known, reader.groups),
            words,
        )
        self.rules = [hazards.find, *(find for name, find in _RULES.items() if name in rules)]

    def faults(self, function: Function, flow: Flow) -> list[Fault]:
        subject = Subject(self.target, function, flow)
        faults = sorted((fault for find in self.rules for fault in find(subject)), key=lambda fault: fault.second)
        # An access that is in flight at a barrier is so at the read after it too, and one wait mends both.
        crossing = {fault.first for fault in faults if fault.rule == barrier.NAME}
        return [fault for fault in faults if fault.rule != lds_copy.NAME or fault.first not in crossing]
