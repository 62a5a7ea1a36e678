"""A family's cache bits, by name."""

import re
from typing import NamedTuple

from gfxgen.backends.amdgcn.operand import operand_of
from gfxgen.backends.family import Family
from gfxgen.cpp import KEYWORDS
from gfxgen.spec.model import HINTS, SCOPES, Direction, Scope


class Bit(NamedTuple):
    name: str
    value: int
    meaning: str


class Policy(NamedTuple):
    """`loads` and `stores` are C++: the bits by scope, and by hint. `atomics` has the device's and the system's."""

    bits: tuple[Bit, ...]
    mask: str
    loads: str
    stores: str
    atomics: tuple[str, ...]


def scope_bits(family: Family, direction: Direction, scope: Scope) -> int:
    """No macro tells of some modes, so their bits are always there."""
    operand = operand_of(family.policy)
    bits = operand.scope_bits(direction, scope)
    for mode in family.policy.group_in_mode:
        if mode not in family.modes_with_macros():
            bits |= operand.scope_bits(direction, scope, mode)
    return bits


def _identifier(word: str) -> str:
    """The assembler's word for a value of a field is field:VALUE."""
    name = re.sub(r"\W", "_", word.rpartition(":")[2].lower())
    return f"{name}_bit" if name in KEYWORDS or not name[:1].isalpha() else name


def named(family: Family, direction: Direction, bits: int) -> str:
    return " | ".join(f"bit::{_identifier(word)}" for word in operand_of(family.policy).decode(direction, bits)) or "0"


def facts(family: Family) -> Policy:
    operand = operand_of(family.policy)
    used: dict[str, Bit] = {}

    def spelled(direction: Direction, bits: int) -> str:
        for text, word in operand.decode(direction, bits).items():
            used[_identifier(text)] = Bit(_identifier(text), word.value, word.meaning)
        return named(family, direction, bits)

    def of_scope(direction: Direction, scope: Scope) -> str:
        usual = scope_bits(family, direction, scope)
        text = spelled(direction, usual)
        for mode in family.modes_with_macros():
            if (bits := operand.scope_bits(direction, scope, mode)) != operand.scope_bits(direction, scope):
                text = f"in_{mode} ? {spelled(direction, bits)} : {text}"
        return text

    def table(direction: Direction) -> str:
        scopes = ", ".join(of_scope(direction, scope) for scope in SCOPES)
        hints = ", ".join(spelled(direction, operand.hint_bits(direction, hint)) for hint in HINTS)
        return f"{{{scopes}}},{' ' if len(scopes + hints) < 76 else chr(10) + '    '}{{{hints}}}"

    loads, stores = table("load"), table("store")
    atomics = tuple(spelled("store", operand.encode("store", family.policy.atomic[scope])) for scope in SCOPES[2:])
    return Policy(tuple(sorted(used.values(), key=lambda bit: bit.value)), bin(operand.mask), loads, stores, atomics)
