"""What is wrong in one function, and how to mend it."""

from collections.abc import Iterator
from typing import NamedTuple, get_args

from gfxgen.backends.amdgcn.waits import largest, padding, wait_text
from gfxgen.isa.flow import Flow
from gfxgen.isa.hazards import HazardFinder
from gfxgen.isa.in_flight import Counters, early_uses
from gfxgen.isa.instructions import Reader
from gfxgen.isa.registers import name_of_first
from gfxgen.spec.model import Family, Role

_TOO_SOON = {
    "store-data": "is overwritten while a wide store may still be reading it",
    "matrix-result": "is read by a memory instruction before the matrix result is there",
    "scalar-base": "is read by a memory instruction too soon after a vector instruction wrote it",
}


class Fault(NamedTuple):
    """`first` and `second` are indices of the two instructions."""

    rule: str
    first: int
    second: int
    message: str
    fix: str


class Inspector:
    def __init__(self, family: Family) -> None:
        self.family = family
        self.reader = Reader(family.assembly)
        roles = {role: name for role in get_args(Role) if (name := getattr(family.waits, role))}
        self.counters = Counters(roles, family.waits.writes_in_order)
        self.hazards = HazardFinder(family.hazards)

    def faults(self, flow: Flow) -> Iterator[Fault]:
        for use in early_uses(flow, self.counters):
            verb = "read" if flow.code[use.use].reads & use.registers else "overwritten"
            message = f"{name_of_first(use.registers)} is {verb} while a load into it may still be in flight"
            count = min(use.allowed, max(0, largest(self.family.waits.counters[use.counter]) - 1))
            fix = f"put '{wait_text(self.family, [use.counter], count)[0]}' before the second instruction"
            yield Fault("load-in-flight", use.load, use.use, message, fix)
        for pair in self.hazards.find(flow):
            nops = "; ".join(padding(self.family, pair.missing))
            fix = f"put '{nops}' between the two: {pair.missing} more wait state{'s' * (pair.missing > 1)}"
            yield Fault(
                pair.rule, pair.first, pair.second, f"{name_of_first(pair.registers)} {_TOO_SOON[pair.rule]}", fix
            )
