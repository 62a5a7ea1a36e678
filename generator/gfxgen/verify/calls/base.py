"""A call: a public function with concrete arguments, and what it is documented to do with them."""

import random
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from gfxgen.backends.family import Family
from gfxgen.isa.executor.memory import LDS_APERTURE, pattern
from gfxgen.operations.base import Element, Operation, Space
from gfxgen.spec.model import HINTS, SCOPES, Kind
from gfxgen.verify.recording import Recording

# One lane's arguments by name, and under "lane" its number.
Values = Mapping[str, int]
# Does to memory what the documentation says, and gives the results.
Model = Callable[[Recording, Values], Sequence[int]]

TYPES: dict[Element, str] = {
    "i32": "int",
    "u32": "unsigned",
    "i64": "long long",
    "u64": "u64",
    "f32": "float",
    "f64": "double",
    "f16": "api::half",
    "bf16": "api::bfloat16",
    "f16x2": "several<api::half, 2>",
    "bf16x2": "several<api::bfloat16, 2>",
}

# Just below a carry into the upper word, so that arithmetic on only the lower one shows.
GLOBAL = 0x1234_FFFF_FF00
LDS = 0x1000


class Argument(NamedTuple):
    """`source` is C++ that gives it. There is one value for each lane, or one for them all."""

    source: str
    values: Sequence[int]


class Call(NamedTuple):
    """`judged` is the kind of instruction that must have the operation's bits, or with `at_least` wider ones.

    With `whole`, each access must be made just as in the model, and not merged, narrowed or split. A call that `strays`
    has addresses at which the manual lets a hint be dropped. A `twin` is the name of the compiler's own way to do the
    same. A call that is `alone` has a kernel to itself.
    """

    operation: Operation
    body: str
    arguments: Mapping[str, Argument] = {}
    model: Model | None = None
    detail: str = ""
    judged: Kind | None = None
    at_least: bool = False
    whole: bool = False
    twin: str = ""
    strays: bool = False
    transposes: bool = False
    amd_only: bool = False
    alone: bool = False
    condition: str = ""
    together: int = 0
    pause: int = 0
    finished: Sequence[str] = ()

    @property
    def lanes(self) -> int:
        return max((len(argument.values) for argument in self.arguments.values()), default=1)

    def __str__(self) -> str:
        return ", ".join(filter(None, (str(self.operation), self.detail)))


class Context(NamedTuple):
    """A family only suggests what to try, such as which enumerators' values there are."""

    family: Family | None
    headers: Collection[str]
    drop_in: bool = False


def policy(operation: Operation) -> str:
    return f"policy<{SCOPES.index(operation.scope)}, {HINTS.index(operation.hint)}>"


def given(kind: str, *values: int) -> Argument:
    return Argument(f"given<{kind}>()", values)


def uniform(kind: str, value: int) -> Argument:
    return Argument(f"uniform<{kind}>()", [value])


def data(kind: str, size: int, seed: int = 0, lanes: int = 2) -> Argument:
    return given(kind, *(pattern((seed + 1 << 20) + 64 * lane, size) for lane in range(lanes)))


def pointer(kind: str, space: Space, *offsets: int, source: str = "given", start: int = GLOBAL) -> Argument:
    """Its values are flat addresses. Those of a generic pointer are in LDS in every other lane."""
    in_lds, in_global = LDS_APERTURE + LDS, start
    if space == "lds":
        return Argument(f"in_lds<{kind}>({source}<unsigned>())", [in_lds + offset for offset in offsets])
    if space == "global":
        return Argument(f"in_global<{kind}>({source}<u64>())", [in_global + offset for offset in offsets])
    addresses = [(in_global if (len(offsets) - lane) % 2 else in_lds) + offset for lane, offset in enumerate(offsets)]
    return Argument(f"anywhere<{kind}>({source}<u64>())", addresses)


def covering(operations: Sequence[Operation], *aspects: Callable[[Operation], Hashable]) -> Iterator[Operation]:
    """Few enough to compile quickly, and still with every value of each aspect. They are the same in every run."""
    seen: set[tuple[int, Hashable]] = set()
    shuffled = random.Random(0).sample(operations, len(operations))
    # Those that are new in many aspects go first.
    for wanted in range(len(aspects), 0, -1):
        for operation in shuffled:
            new = {(number, aspect(operation)) for number, aspect in enumerate(aspects)} - seen
            if len(new) >= wanted:
                seen |= new
                yield operation
