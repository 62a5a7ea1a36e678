"""The pause and the clock. The barriers are CUDA's own."""

from typing import NamedTuple

from gfxgen.backends.family import Family
from gfxgen.backends.lowered import Asm
from gfxgen.backends.ptx.forms import special


class Barrier(NamedTuple):
    nanoseconds: int
    sleep: Asm
    clock: Asm


def instructions(family: Family) -> Barrier:
    sync = family.sync
    return Barrier(sync.sleep_unit, special(sync.sleep, "", '"r"(nanoseconds)'), special(sync.clock, '"=l"(ticks)'))
