"""Which atomics reach the host and other GPUs."""

from typing import NamedTuple

from gfxgen.backends.family import Family
from gfxgen.backends.lowered import atomic_set


class Atomic(NamedTuple):
    system: str


def facts(family: Family) -> Atomic:
    return Atomic(atomic_set(family.atomics.system))
