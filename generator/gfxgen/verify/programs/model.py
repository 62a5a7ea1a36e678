"""What a program is made of.

An index, a value or a condition is an expression that means the same in C++ and in Python. It may use:

    t, g        the thread's number in its workgroup, and the workgroup's number; there are two workgroups of two waves
    wave        the size of a wave
    me          the thread's number among all
    lead        `me` of the first lane of the wave, which the compiler knows to be uniform
    mate, peer  `me` of the same lane in the workgroup's other wave, and in the other workgroup
    one, zero   numbers that the compiler does not know
    turn        in a loop, the number of the pass, from 1
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from gfxgen.operations.base import Kind
from gfxgen.spec.model import Hint, Scope

GROUPS = WAVES = 2
REGION_BYTES = 8192

# A generic pointer is one of which the compiler cannot tell whether it is to LDS.
Space = Literal["global", "lds", "generic global", "generic lds"]
Frame = Literal["in the kernel", "in an inlined function", "in a called function"]
Temptation = Literal["delete", "reuse", "hoist", "sink", "narrow", "merge", "scalar", "reorder"]


class Region(NamedTuple):
    """An array of elements of `size` bytes.

    It is `exclusive` if __restrict__ may be said of it: other threads reach it only through scoped accesses.
    A region that is `acquired` is read after an acquire, so it must not be read through the scalar cache.
    """

    name: str
    size: int
    space: Space = "global"
    exclusive: bool = True
    acquired: bool = False

    @property
    def in_lds(self) -> bool:
        return self.space.endswith("lds")

    @property
    def stride(self) -> int:
        """In elements, from the first access of a batch to the second. The region has room for twice as many."""
        return 256 if self.size == 16 else 512


class Route(NamedTuple):
    """A way to make an access. With no `kind` it is the compiler's own: an atomic, or at wave scope a plain access.

    The rest is for a DynamicBuffer: its `check`, its `length` in a region's elements, and the bytes of its own element
    where that is narrower than the region's.
    """

    kind: Kind | None = None
    scope: Scope = "wave"
    hint: Hint = "regular"
    volatile: bool = False
    long: bool = False
    check: Literal["exact", "hardware"] = "exact"
    length: int = 0
    unit: int = 0

    @property
    def is_ordinary(self) -> bool:
        return self.scope == "wave" and not self.volatile

    def __str__(self) -> str:
        words = [str(self.kind or "the compiler's own"), f"{self.scope} scope"]
        words += [self.hint] * (self.hint != "regular") + ["volatile"] * self.volatile + ["long"] * self.long
        return ", ".join(words + [f"{self.check} check of {self.unit}-byte elements"] * bool(self.length))


class Load(NamedTuple):
    """Sets a variable from all of an element's dwords, from its first, or from none."""

    variable: str
    route: Route
    region: Region
    at: str = "me"
    use: Literal["digest", "first", "none"] = "digest"


class Store(NamedTuple):
    route: Route
    region: Region
    at: str
    value: str


class Patch(NamedTuple):
    """Reads the thread's element with a plain load, and stores it back. With a `value`, the first dword changes."""

    route: Route
    region: Region
    value: str | None


class Spin(NamedTuple):
    """Loads until the first dword is `value`."""

    route: Route
    region: Region
    at: str
    value: str


class Copy(NamedTuple):
    """Each thread copies source[at] to tile[stage + me]."""

    route: Route
    source: Region
    at: str
    tile: Region
    stage: str = "0"


class Order(NamedTuple):
    """A fence, a wait or a barrier, as C++. Only a barrier has `waves`, which is how many waves meet at it."""

    text: str
    kinds: tuple[Kind, ...] = ()
    waves: int = 0
    region: Region | None = None


class Use(NamedTuple):
    """Adds a variable to the thread's result."""

    variable: str


class If(NamedTuple):
    condition: str
    then: tuple["Statement", ...]
    otherwise: tuple["Statement", ...] = ()


class Repeat(NamedTuple):
    """Three passes, in a loop that is not unrolled."""

    body: tuple["Statement", ...]


Statement = Load | Store | Patch | Spin | Copy | Order | Use | If | Repeat
PASSES = 3


def flattened(statements: tuple[Statement, ...]) -> Iterator[Statement]:
    for statement in statements:
        yield statement
        if isinstance(statement, If):
            yield from flattened((*statement.then, *statement.otherwise))
        elif isinstance(statement, Repeat):
            yield from flattened(statement.body)


class Scenario(NamedTuple):
    """`story` says what the optimiser is tempted to do, and `subject` to what."""

    temptation: Temptation
    story: str
    subject: str
    body: tuple[Statement, ...]

    def regions(self) -> list[Region]:
        parts = (part for statement in flattened(self.body) for part in statement)
        return list(dict.fromkeys(part for part in parts if isinstance(part, Region)))

    def kinds(self) -> set[Kind]:
        statements = list(flattened(self.body))
        routes = (part for statement in statements for part in statement if isinstance(part, Route))
        orders = (kind for statement in statements if isinstance(statement, Order) for kind in statement.kinds)
        return {*(route.kind for route in routes if route.kind), *orders}


class Program(NamedTuple):
    """`turns` says, for each statement in order, which scenario's next statement it is."""

    scenarios: tuple[Scenario, ...]
    turns: tuple[int, ...]
    restricted: bool
    frame: Frame

    def statements(self) -> Iterator[tuple[int, Statement]]:
        """Each with the number of its scenario, whose names are its own."""
        remaining = [iter(scenario.body) for scenario in self.scenarios]
        return ((number, next(remaining[number])) for number in self.turns)

    def regions(self) -> list[tuple[int, Region]]:
        return [(number, region) for number, scenario in enumerate(self.scenarios) for region in scenario.regions()]

    def __str__(self) -> str:
        stories = "; with ".join(f"{scenario.story} ({scenario.subject})" for scenario in self.scenarios)
        return f"{stories}, {self.frame}{', with __restrict__' if self.restricted else ''}"
