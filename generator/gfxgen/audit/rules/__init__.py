"""The analyses. Each is a function from a Subject to its Faults, and NAMES has the rules that it reports under."""

from collections.abc import Collection, Iterable, Sequence

from gfxgen.audit.launch import Launch
from gfxgen.audit.rules import acquire, descriptor, hazards, load_in_flight, polling, release, replay, workgroup
from gfxgen.audit.rules.base import Fault, Subject, Target
from gfxgen.backends.family import Family
from gfxgen.isa.control.flow import Flow
from gfxgen.isa.control.functions import Function
from gfxgen.isa.control.hazards import HazardFinder
from gfxgen.isa.decoding.instructions import Reader

# The worst first: missing waits, and then races. The rows of the specs, which are about padding, come after.
_ANALYSES = (load_in_flight, workgroup, release, acquire, polling, descriptor, replay)
_NAMES = list(dict.fromkeys(name for analysis in _ANALYSES for name in analysis.NAMES))


def rank(rule: str) -> int:
    return [*_NAMES, rule].index(rule)


def rule_names(families: Iterable[Family]) -> list[str]:
    return sorted({*_NAMES, *(row.rule for family in families for row in family.pipeline.hazards.values())})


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
            set(),
        )
        self.rules = rules
        self.analyses = [hazards, *(a for a in _ANALYSES if any(name in rules for name in a.NAMES))]

    def faults(self, function: Function, flow: Flow, launch: Launch | None = None) -> list[Fault]:
        subject = Subject(self.target, function, flow, launch or Launch())
        faults = (fault for analysis in self.analyses for fault in analysis.find(subject))
        return sorted((fault for fault in faults if fault.rule in self.rules), key=lambda fault: fault.second)
