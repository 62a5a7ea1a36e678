"""Waits are fences, but for that on copies."""

from typing import NamedTuple

from gfxgen.backends.family import Family
from gfxgen.backends.lowered import Asm
from gfxgen.backends.ptx.fence import fence_of
from gfxgen.spec.model import SCOPES


class Copies(NamedTuple):
    """`since` is a value of __CUDA_ARCH__."""

    since: int
    commit: Asm
    wait: Asm


class Waits(NamedTuple):
    copies: Copies | None
    fences: tuple[tuple[str, Asm], ...]


def fence_for(family: Family, name: str) -> str:
    return fence_of(family, next(scope for scope in SCOPES if scope == name))


def instructions(family: Family) -> Waits:
    """That of stores is the widest. The barrier that follows a wait for copies is a fence itself."""
    waits, copies = family.waits, family.copies
    scopes = {"loads": waits.loads, "stores": waits.stores, "lds": waits.lds, "all": waits.stores}
    counted = Copies(10 * copies.since, Asm((f"{copies.commit};",)), Asm((f"{copies.wait} %0;",), inputs='"n"(Count)'))
    return Waits(
        counted if copies.start else None,
        tuple((what, Asm((f"{fence_for(family, scope)};",))) for what, scope in scopes.items()),
    )
