"""The fence of each scope."""

from typing import NamedTuple

from gfxgen.backends.family import Family
from gfxgen.backends.lowered import Asm
from gfxgen.backends.ptx.forms import ordered
from gfxgen.spec.model import SCOPES, Scope


class Fence(NamedTuple):
    """A `total` one is sequentially consistent."""

    scope: Scope
    total: bool
    code: Asm


def fence_of(family: Family, scope: Scope) -> str:
    assert family.fences, "the rules require it"
    return family.fences.instructions[scope]


def instructions(family: Family) -> tuple[Fence, ...]:
    forms = ordered(family)
    totals = {scope: forms.total_fence.replace("{scope}", forms.scopes[scope]) for scope in SCOPES}
    return (
        *(Fence(scope, False, Asm((f"{fence_of(family, scope)};",))) for scope in SCOPES),
        *(Fence(scope, True, Asm((f"{totals[scope]};",))) for scope in SCOPES),
    )
