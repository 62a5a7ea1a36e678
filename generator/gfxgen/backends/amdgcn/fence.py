"""The waits that a fence adds to the compiler's."""

from typing import NamedTuple

from gfxgen.backends.amdgcn.counters import group_spans_caches, wait_text
from gfxgen.backends.family import Family
from gfxgen.backends.lowered import Asm


class Fence(NamedTuple):
    finish_stores: Asm
    finish_accesses: Asm
    group_spans_caches: bool


def facts(family: Family) -> Fence:
    waits = family.waits
    accesses = wait_text(family, [waits.loads, waits.stores, waits.lds])
    return Fence(Asm(wait_text(family, [waits.stores])), Asm(accesses), group_spans_caches(family))
