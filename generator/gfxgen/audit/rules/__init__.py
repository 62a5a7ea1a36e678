"""One file for each rule. A rule is a function from a Subject to its Faults."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from gfxgen.audit.rules import (
    acquire,
    barrier,
    descriptor,
    early_acquire,
    flag,
    hazards,
    lds_copy,
    lds_reuse,
    load_in_flight,
    other_waves,
    polling,
    replay,
    write_back,
)
from gfxgen.audit.rules.base import Fault, Subject, Target
from gfxgen.backends.family import Family
from gfxgen.isa.control.flow import Flow
from gfxgen.isa.control.functions import Function
from gfxgen.isa.control.hazards import HazardFinder
from gfxgen.isa.decoding.instructions import Reader

# The worst first: missing waits, and then races. The rows of the specs, which are about padding, come after.
_MODULES = (
    load_in_flight,
    barrier,
    lds_copy,
    flag,
    other_waves,
    write_back,
    acquire,
    early_acquire,
    lds_reuse,
    polling,
    descriptor,
    replay,
)
_RULES: dict[str, Callable[[Subject], Iterator[Fault]]] = {rule.NAME: rule.find for rule in _MODULES}


def rank(rule: str) -> int:
    return [*_RULES, rule].index(rule)


def rule_summaries(families: Iterable[Family]) -> dict[str, str]:
    """By name. That of a rule in the specs is made from its first row."""
    summaries = {rule.NAME: str(rule.__doc__).partition("\n")[0] for rule in _MODULES}
    for row in (row for family in families for row in family.pipeline.hazards.values()):
        summaries.setdefault(
            row.rule, f"Two instructions are too close: {'a register ' * bool(row.first_uses)}{row.says}."
        )
    return dict(sorted(summaries.items()))


def reader_for(family: Family) -> Reader:
    return Reader(family.assembly, family)


class Inspector:
    """The chosen rules, for one target."""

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
        pipeline = family.pipeline
        rows = {
            n: row
            for n, row in pipeline.hazards.items()
            if row.rule in rules and processor in (row.only or [processor])
        }
        own = family.descriptor.word3 if family.descriptor else None
        words = {f.descriptor.word3: f.family for f in reversed(families) if f.descriptor and f.descriptor.word3 != own}
        self.target = Target(
            family,
            tuple(features),
            insisted or compiler is not None,
            reader,
            HazardFinder(pipeline, rows, reader.groups),
            words,
            None if insisted else compiler,
            set(),
        )
        self.rules = [hazards.find, *(find for name, find in _RULES.items() if name in rules)]

    def faults(self, function: Function, flow: Flow) -> list[Fault]:
        subject = Subject(self.target, function, flow)
        faults = sorted((fault for find in self.rules for fault in find(subject)), key=lambda fault: fault.second)
        # An access that is in flight at a barrier is so at the read after it too, and one wait mends both.
        crossing = {fault.first for fault in faults if fault.rule == barrier.NAME}
        return [fault for fault in faults if fault.rule != lds_copy.NAME or fault.first not in crossing]
