"""A rule says of a spec what types cannot."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from gfxgen.spec.values import Bits

# The keys and indices that lead to a value.
Path = tuple[str | int, ...]


class Problem(NamedTuple):
    path: Path
    message: str
    other: Path = ()


Problems = Iterator[Problem]


class Rule(NamedTuple):
    """It may read only the sections in `needs`, and runs if those are sound. So one bad section hides no other."""

    check: Callable[[Any], Problems]
    needs: Sequence[str]


class PlacedBits(NamedTuple):
    path: Path
    name: str
    bits: Bits


def overlaps(fields: list[PlacedBits], width: int) -> Problems:
    for field in fields:
        if field.bits.high >= width:
            yield Problem(field.path, f"{field.name} ({field.bits}) does not fit in {width} bits")
    for first, second in combinations(fields[:200], 2):
        if first.bits.mask & second.bits.mask:
            message = f"{second.name} ({second.bits}) overlaps {first.name} ({first.bits})"
            yield Problem(second.path, message, first.path)
