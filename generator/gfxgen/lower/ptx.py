"""The strings from which a PTX family's asm statements are put together."""

from typing import NamedTuple

from gfxgen.lower.amdgcn import atomic_set
from gfxgen.model import DIRECTIONS, HINTS, SCOPES, SIZES, Direction, Family

Rows = tuple[tuple[object, str], ...]


class Instructions(NamedTuple):
    direction: Direction
    sizes: Rows
    scopes: Rows
    hints: Rows


class AccessTable(NamedTuple):
    directions: tuple[Instructions, ...]
    pair_type: str
    pair_move: str


class AtomicTable(NamedTuple):
    system: str
    space: str
    scopes: Rows
    reductions: Rows
    swaps: Rows


def _literal(mnemonic: str) -> str:
    """'ld{scope}.b32' as a macro's body: "ld" scope ".b32"."""
    return ('"' + mnemonic.replace("{", '" ').replace("}", ' "') + '"').replace(' "" ', " ")


def access_table(family: Family) -> AccessTable:
    directions = []
    for direction in DIRECTIONS:
        mnemonics, modifiers = getattr(family.access, direction), getattr(family.policy, direction)
        sizes = tuple((size, _literal(mnemonics[size])) for size in SIZES)
        scopes = tuple((scope, getattr(modifiers, scope)) for scope in SCOPES)
        hints = tuple((hint, getattr(modifiers, hint, "")) for hint in HINTS)
        directions.append(Instructions(direction, sizes, scopes, hints))
    return AccessTable(tuple(directions), family.access.pair["type"], family.access.pair["move"])


def atomic_table(family: Family) -> AtomicTable:
    atomics = family.atomics
    return AtomicTable(
        atomic_set(atomics.system),
        atomics.space,
        tuple((scope, family.policy.atomic[scope]) for scope in SCOPES[1:]),
        tuple((operation, _literal(mnemonic)) for operation, mnemonic in sorted(atomics.pointer.items())),
        tuple((size, _literal(mnemonic)) for size, mnemonic in sorted(atomics.swap.items())),
    )


def fence_table(family: Family) -> Rows:
    return tuple((scope, family.fences.instructions[scope]) for scope in SCOPES) if family.fences else ()
