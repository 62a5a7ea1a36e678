"""Two instructions come too close together. The pairs are in the family's spec."""

from collections.abc import Iterator

from gfxgen.audit.rules.base import Fault, Subject
from gfxgen.backends.amdgcn.counters import padding
from gfxgen.backends.family import Family
from gfxgen.errors import counted
from gfxgen.isa.control.hazards import TooSoon
from gfxgen.isa.decoding.registers import name_of_first


def find(subject: Subject) -> Iterator[Fault]:
    worst: dict[tuple[str, int], TooSoon] = {}
    target = subject.target
    for pair in target.hazards.find(subject.flow):
        key = pair.hazard.rule, pair.second
        if target.compiler is not None and pair.hazard.since > target.compiler:
            target.too_new.add(pair.hazard.rule)
        elif key not in worst or _gravity(pair) > _gravity(worst[key]):
            worst[key] = pair
    for pair in worst.values():
        says = pair.hazard.says
        message = f"{name_of_first(pair.registers)} {says}" if pair.registers else says
        message += f" (LLVM's {pair.hazard.name})" if pair.hazard.name else ""
        fix = _fix(target.family, pair)
        yield Fault(pair.hazard.rule, pair.hazard.level, pair.first, pair.second, message, fix, cause=says)


def _gravity(pair: TooSoon) -> tuple[int, bool]:
    return pair.missing, pair.hazard.level == "error"


def _fix(family: Family, pair: TooSoon) -> str:
    hazard = pair.hazard
    if not hazard.fix:
        nops = "; ".join(padding(family, pair.missing))
        return f"put '{nops}' between the two: {counted(pair.missing, 'more wait state')}"
    if hazard.counting and not hazard.wait and pair.missing > 1:
        return f"put '{hazard.fix}' between the two, {pair.missing} times"
    return f"put '{hazard.fix}' before the second instruction"
