"""What a rule is given, and what it gives back."""

from collections.abc import Callable, Mapping
from functools import cached_property, wraps
from typing import Any, Literal, NamedTuple, TypeVar, cast

from gfxgen.audit.launch import Launch
from gfxgen.backends.amdgcn.counters import largest, wait_text
from gfxgen.backends.family import Family
from gfxgen.isa.control.flow import Flow
from gfxgen.isa.control.functions import Function
from gfxgen.isa.control.hazards import HazardFinder
from gfxgen.isa.control.loops import Loop, loops_of
from gfxgen.isa.control.walk import Walk
from gfxgen.isa.decoding.instructions import Reader
from gfxgen.isa.evaluation.values import Values
from gfxgen.isa.in_flight import Counters

# An error is wrong by the hardware's rules alone. Whether a warning is wrong depends on what the author meant.
Level = Literal["error", "warning"]

_Question = TypeVar("_Question", bound=Callable[..., Any])
_STEPS_FOR_A_WARNING = 2000


class Fault(NamedTuple):
    """`first` and `second` are indices of the two instructions. `in_source` is the fix in C++, where there is one.

    Faults with the same `cause` are reported as one, whatever their instructions.
    """

    rule: str
    level: Level
    first: int
    second: int
    message: str
    fix: str
    in_source: str = ""
    cause: str = ""


class Target(NamedTuple):
    """`features` are those of the target ID, such as xnack+. `other_words` has other families' descriptor words.

    `for_any_mode` says that the code should hold in whatever mode its target ID leaves open, as a compiler's does.

    A hazard that LLVM learnt after that `compiler` was made is found all over its code, where nobody can mend it. So
    only its rule's name is kept, in `too_new`. `partly_run` has the functions whose LDS was not all checked.
    """

    family: Family
    features: tuple[str, ...]
    for_any_mode: bool
    reader: Reader
    hazards: HazardFinder
    other_words: Mapping[int, str]
    compiler: int | None
    too_new: set[str]
    partly_run: set[str]

    def counters(self) -> Counters:
        waits = self.family.waits
        return Counters({name: largest(counter) for name, counter in waits.counters.items()}, waits.writes_in_order)

    def wait_for(self, counter: str, count: int = 0) -> str:
        known = self.family.waits.counters.get(counter)
        if known is None:
            return f"a wait on {counter}"
        return f"'{wait_text(self.family, [counter], min(count, max(0, largest(known) - 1)))[0]}'"


class Subject:
    def __init__(self, target: Target, function: Function, flow: Flow, launch: Launch) -> None:
        self.target = target
        self.launch = launch
        self.answers: dict[object, Any] = {}
        self.function = function
        self.flow = flow
        self.code = flow.code
        self.walk = Walk(flow, target.counters(), _STEPS_FOR_A_WARNING)

    @cached_property
    def starts_threads(self) -> bool:
        """Assembly may come without its kernel's descriptor, but only a kernel never returns."""
        return self.function.is_kernel or not self.flow.of_kind("set_address")

    @cached_property
    def values(self) -> Values:
        return Values(self.flow, self.function.address, is_kernel=self.starts_threads)

    @cached_property
    def loops(self) -> list[Loop]:
        return loops_of(self.flow)


def remembered(question: _Question) -> _Question:
    """As functools.cache, but the answers last only as long as the Subject that they are about."""

    @wraps(question)
    def ask(subject: Subject, *arguments: object) -> object:
        if (question, arguments) not in subject.answers:
            subject.answers[question, arguments] = question(subject, *arguments)
        return subject.answers[question, arguments]

    return cast("_Question", ask)
