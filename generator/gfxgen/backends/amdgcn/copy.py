"""What the hardware copies into LDS."""

from typing import NamedTuple

from gfxgen.backends.amdgcn.wait import copy_counter
from gfxgen.backends.family import Family


class Copy(NamedTuple):
    widest: int


class PointerCopies(NamedTuple):
    sizes: str
    builtins: tuple[tuple[int, str], ...]


def pointer_copies(family: Family) -> PointerCopies:
    builtins = family.lds.copies if copy_counter(family) else {}
    return PointerCopies(" | ".join(map(str, builtins)) or "0", tuple(builtins.items()))


def facts(family: Family) -> Copy:
    by_descriptor = family.descriptor.copy_to_lds if family.descriptor else ()
    return Copy(max([0, *by_descriptor, *(size for size, _ in pointer_copies(family).builtins)]))
