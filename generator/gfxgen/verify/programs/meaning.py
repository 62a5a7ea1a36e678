"""What a program means: its statements, interpreted for each thread with memory that is always up to date.

The programs have no races, so any order of the threads gives the same result.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from types import CodeType

from gfxgen.operations.kinds import Atomic
from gfxgen.verify.programs.model import (
    GROUPS,
    PASSES,
    WAVES,
    Copy,
    If,
    Load,
    Order,
    Patch,
    Program,
    Region,
    Repeat,
    Route,
    Spin,
    Statement,
    Store,
    Use,
)
from gfxgen.verify.programs.routes import offsets
from gfxgen.verify.programs.source import MIXER, VARIABLES

_WORD = 0xFFFFFFFF

# A region by the number of its scenario and its name, and for LDS by its workgroup.
Array = tuple[int, str, int]
# An array, "load" or "store", the offset in bytes, and the size.
Touch = tuple[Array, str, int, int]


def initial(dword: int) -> int:
    """What a region holds at the start. No flag has such a value."""
    return dword * 0x9E3779B1 & _WORD | 0x100


@cache
def _compiled(expression: str) -> CodeType:
    return compile(expression, "<program>", "eval")


class Meaning:
    """`written` has the dwords that differ from `initial`, and `results` each thread's sum.

    `scoped` counts the accesses that must each be made just so. `loose` has the arrays and directions in which the
    compiler may make more or other accesses, because some there are ordinary or are a spin's.
    """

    def __init__(self, program: Program, wave_size: int) -> None:
        self.written: dict[tuple[Array, int], int] = {}
        self.results = [0] * (GROUPS * WAVES * wave_size)
        self.scoped: Counter[Touch] = Counter()
        self.loose: set[tuple[Array, str]] = set()
        self._arrived: Counter[tuple[int, int]] = Counter()
        self._wave = wave_size
        statements = list(program.statements())
        threads = [self._thread(statements, me) for me in range(len(self.results))]
        while threads:
            threads = [thread for thread in threads if next(thread, False)]

    def written_in(self, array: Array) -> dict[int, int]:
        return {dword: value for (where, dword), value in self.written.items() if where == array}

    def _thread(self, statements: Sequence[tuple[int, Statement]], me: int) -> Iterator[bool]:
        """Yields whenever it must wait for another thread."""
        wave = self._wave
        g, t = divmod(me, WAVES * wave)
        known = {"t": t, "g": g, "wave": wave, "me": me, "one": 1, "zero": 0, "lead": me - me % wave}
        known |= {"mate": me ^ wave, "peer": me ^ WAVES * wave} | dict.fromkeys(VARIABLES, 0)
        names = {scenario: dict(known) for scenario, _ in statements}
        for scenario, statement in statements:
            yield from self._run([statement], scenario, names[scenario])

    def _run(self, statements: Sequence[Statement], scenario: int, names: dict[str, int]) -> Iterator[bool]:
        def value_of(expression: str) -> int:
            return int(eval(_compiled(expression), {}, names))

        def array(region: Region) -> Array:
            return scenario, region.name, names["g"] if region.in_lds else 0

        me = names["me"]
        for statement in statements:
            match statement:
                case Load(variable, route, region, at, use):
                    loaded = self._load(route, region, array(region), value_of(at))
                    names[variable] = (
                        sum(_digest(dwords) if use == "digest" else dwords[0] for dwords in loaded) & _WORD
                    )
                case Store(route, region, at, text):
                    dwords = [(k + 1) * value_of(text) & _WORD for k in range(region.size // 4)]
                    self._store(route, region, array(region), value_of(at), dwords)
                case Patch(route, region, text):
                    (old,) = self._load(Route(), region, array(region), me)
                    self._store(route, region, array(region), me, [value_of(text), *old[1:]] if text else old)
                case Spin(_, region, at, text):
                    while self._load(Route(), region, array(region), value_of(at))[0][0] != value_of(text):
                        yield True
                case Copy(route, source, at, tile, stage):
                    (dwords,) = self._load(route, source, array(source), value_of(at))
                    self._store(Route(), tile, array(tile), value_of(stage) + me, dwords)
                case Order(_, _, waves, state):
                    self.loose.update((array(state), direction) for direction in ("load", "store") if state)
                    yield from self._meet(me, waves * self._wave)
                case Use(variable):
                    self.results[me] = MIXER * self.results[me] + names[variable] & _WORD
                case If(condition, then, otherwise):
                    yield from self._run(then if value_of(condition) else otherwise, scenario, names)
                case Repeat(body):
                    for names["turn"] in range(1, PASSES + 1):
                        yield from self._run(body, scenario, names)

    def _meet(self, me: int, threads: int) -> Iterator[bool]:
        if threads:
            barrier = threads, me // threads
            self._arrived[barrier] += 1
            everyone = -(-self._arrived[barrier] // threads) * threads
            while self._arrived[barrier] < everyone:
                yield True

    def _touch(self, route: Route, region: Region, array: Array, direction: str, element: int) -> range:
        """The dwords that one access reaches."""
        if route.length and not 0 <= element < route.length:
            return range(0)
        size = 4 if route.kind is None and not route.is_ordinary else region.size
        if route.is_ordinary or route.kind is Atomic.EXCHANGE:
            self.loose.add((array, direction))
        else:
            self.scoped[array, direction, element * region.size, size] += 1
        return range(element * region.size // 4, (element * region.size + size) // 4)

    def _load(self, route: Route, region: Region, array: Array, element: int) -> list[list[int]]:
        """The dwords of each access."""
        reached = (self._touch(route, region, array, "load", element + offset) for offset in offsets(route, region))
        return [[self.written.get((array, at), initial(at)) for at in dwords] or [0] for dwords in reached]

    def _store(self, route: Route, region: Region, array: Array, element: int, dwords: Sequence[int]) -> None:
        for offset in offsets(route, region):
            reached = self._touch(route, region, array, "store", element + offset)
            self.written.update(((array, at), dword) for at, dword in zip(reached, dwords, strict=False))


def _digest(dwords: Sequence[int]) -> int:
    """As `digest` in programs.hpp."""
    x, y, z, w = *dwords, *[0] * (4 - len(dwords))
    return (x ^ y) + (z ^ w)
