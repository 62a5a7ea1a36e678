"""Loads and stores: a line for each size, and a qualifier for each scope, order and hint."""

from typing import NamedTuple

from gfxgen.backends.family import Family
from gfxgen.backends.lowered import Asm
from gfxgen.backends.ptx.forms import CONSTRAINTS, Form, form, ordered
from gfxgen.spec.model import DIRECTIONS, HINTS, ORDERS, SCOPES, SIZES, Direction

Qualifiers = tuple[tuple[str, str], ...]


class Scopes(NamedTuple):
    """`name` is that of its macro."""

    name: str
    qualifiers: Qualifiers


class Accesses(NamedTuple):
    name: Direction
    scopes: str
    hints: Qualifiers
    sizes: tuple[tuple[int, Form], ...]


class Access(NamedTuple):
    """`whole` is the 16-byte load that ptxas does not narrow."""

    space: str
    any_memory: str
    orders: Qualifiers
    scopes: tuple[Scopes, ...]
    atomic_scopes: str
    directions: tuple[Accesses, ...]
    whole: Form
    prefetch: Asm | None


def _form(family: Family, direction: Direction, size: int, mnemonic: str) -> Form:
    if size < max(SIZES):
        data = f'{CONSTRAINTS[max(size, 4)]}"(data)'
        if direction == "load":
            return form(mnemonic, "%0, [%1];", f'"={data}', '"l"(at)')
        return form(mnemonic, "[%0], %1;", "", f'"l"(at), "{data}')
    declare, move = f"{{ .reg {family.access.pair['type']} pair;", family.access.pair["move"]
    if direction == "load":
        arguments, halves = f"pair, [%2]; {move} {{%0, %1}}, pair; }}", '"=l"(data.low), "=l"(data.high)'
        return form(f"{declare} {mnemonic}", arguments, halves, '"l"(at)')
    inputs = '"l"(at), "l"(data.low), "l"(data.high)'
    return form(f"{declare} {move} pair, {{ %1, %2 }}; {mnemonic}", "[%0], pair; }", "", inputs)


def instructions(family: Family) -> Access:
    """PTX has no scope below the group, and seq_cst is a fence before another order."""
    policy, forms, space = family.policy, ordered(family), family.atomics.space
    names: dict[Qualifiers, str] = {}

    def macro(user: str, relaxed: dict[str, str]) -> str:
        table = tuple((scope, text.removeprefix(forms.orders["relaxed"])) for scope, text in relaxed.items())
        return names.setdefault(table, f"{user.upper()}_IN_SCOPE" if names else "IN_SCOPE")

    directions = tuple(
        Accesses(
            name,
            macro(name, {scope: policy.of(name).of(scope) for scope in SCOPES[1:]}),
            tuple((hint, policy.of(name).of(hint)) for hint in HINTS),
            tuple((size, _form(family, name, size, getattr(forms, name)[size])) for size in SIZES),
        )
        for name in DIRECTIONS
    )
    atomic = macro("atomic", {scope: policy.atomic[scope] for scope in SCOPES[1:]})
    whole = family.access.load[max(SIZES)].replace("{scope}", policy.load.system).replace("{hint}", "")
    prefetch = family.copies.prefetch
    return Access(
        space,
        forms.any_memory,
        tuple((order, forms.orders[order]) for order in ORDERS[:-1]),
        tuple(Scopes(name, table) for table, name in names.items()),
        atomic,
        directions,
        _form(family, "load", max(SIZES), whole),
        Asm((f"{prefetch} [%0];",), inputs='"l"(p)') if prefetch else None,
    )
