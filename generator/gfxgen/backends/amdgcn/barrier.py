"""The barrier in its halves, and the clock for compilers that have no builtin for it."""

from typing import NamedTuple

from gfxgen.backends.amdgcn.counters import padding, wait_text
from gfxgen.backends.family import Family
from gfxgen.backends.lowered import Asm, Builtin, Lowered


class Barrier(NamedTuple):
    longest_sleep: int
    arrive: Asm | None
    wait: Lowered
    clock: Asm | None


def facts(family: Family) -> Barrier:
    sync = family.sync
    reading = (line.replace("{result}", "%0") for line in sync.clock)
    clock = (*padding(family, family.hazards.clause), *reading, *wait_text(family, [family.waits.scalar]))
    return Barrier(
        family.syntax.longest_sleep,
        Asm(sync.barrier[:-1]) if sync.barrier[:-1] else None,
        Asm(sync.barrier[-1:]) if sync.barrier else Builtin("__builtin_amdgcn_s_barrier();"),
        Asm(clock, '"=s"(ticks)') if sync.clock else None,
    )
