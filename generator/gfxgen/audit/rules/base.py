"""What a rule is given, and what it gives back."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from gfxgen.backends.amdgcn.counters import largest, wait_text
from gfxgen.backends.family import Family
from gfxgen.isa.control.flow import Flow
from gfxgen.isa.control.functions import Function
from gfxgen.isa.control.hazards import HazardFinder
from gfxgen.isa.control.walk import Walk
from gfxgen.isa.decoding.instructions import Reader
from gfxgen.isa.evaluation.values import Values
from gfxgen.isa.in_flight import Counters

# An error is wrong by the hardware's rules alone. Whether a warning is wrong depends on what the author meant.
Level = Literal["error", "warning"]

_STEPS_FOR_A_WARNING = 2000


class Fault(NamedTuple):
    """`first` and `second` are indices of the two instructions."""

    rule: str
    level: Level
    first: int
    second: int
    message: str
    fix: str


class Target(NamedTuple):
    """`features` are those of the target ID, such as xnack+. `other_words` has other families' descriptor words.

    `for_any_mode` says that the code should hold in whatever mode its target ID leaves open, as a compiler's does.

    A hazard that LLVM learnt after that `compiler` was made is found all over its code, where nobody can mend it. So
    only its rule's name is kept, in `too_new`.
    """

    family: Family
    features: tuple[str, ...]
    for_any_mode: bool
    reader: Reader
    hazards: HazardFinder
    other_words: Mapping[int, str]
    compiler: int | None
    too_new: set[str]

    def counters(self) -> Counters:
        waits = self.family.waits
        return Counters({name: largest(counter) for name, counter in waits.counters.items()}, waits.writes_in_order)

    def wait_for(self, counter: str, count: int = 0) -> str:
        known = self.family.waits.counters.get(counter)
        if known is None:
            return f"a wait on {counter}"
        return f"'{wait_text(self.family, [counter], min(count, max(0, largest(known) - 1)))[0]}'"


class Subject:
    def __init__(self, target: Target, function: Function, flow: Flow) -> None:
        self.target = target
        self.function = function
        self.flow = flow
        self.code = flow.code
        self.walk = Walk(flow, target.counters(), _STEPS_FOR_A_WARNING)

    @cached_property
    def values(self) -> Values:
        # Assembly may come without its kernel's descriptor, but only a kernel never returns.
        is_kernel = self.function.is_kernel or not self.flow.of_kind("set_address")
        return Values(self.flow, self.function.address, is_kernel=is_kernel)
