"""Asynchronous copies into shared memory."""

from typing import NamedTuple

from gfxgen.backends.family import Family
from gfxgen.backends.lowered import Asm
from gfxgen.backends.ptx.forms import special


class Copy(NamedTuple):
    lane: Asm
    widest: int
    sizes: str
    starts: tuple[tuple[int, Asm], ...]


def instructions(family: Family) -> Copy:
    start, inputs = family.copies.start, '"r"(to), "l"(from), "r"(length)'
    return Copy(
        special(family.sync.lane, '"=r"(lane)'),
        max(start, default=0),
        " | ".join(map(str, start)) or "0",
        tuple((size, Asm((f"{text} [%0], [%1], {size}, %2;",), inputs=inputs)) for size, text in start.items()),
    )
