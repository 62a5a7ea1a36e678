"""A family's cache bits, by name."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from gfxgen.backends.amdgcn.operand import operand_of
from gfxgen.backends.family import Family
from gfxgen.cpp import KEYWORDS
from gfxgen.spec.model import DIRECTIONS, HINTS, SCOPES, Direction, Scope


class Bit(NamedTuple):
    name: str
    value: int
    meaning: str


class Table(NamedTuple):
    """A C++ function from a scope or a hint to its bits. A key with no bits has no row."""

    name: str
    enum: str
    rows: tuple[tuple[str, str], ...]


class PolicyFacts(NamedTuple):
    """Bits are C++, by their names. `unsafe_for_loads` has an enumerator's bits, and what a load gets instead."""

    bits: tuple[Bit, ...]
    mask: str
    tables: tuple[Table, ...]
    atomics: tuple[tuple[str, str], ...]
    unsafe_for_loads: tuple[tuple[str, str], ...]
    no_merge: int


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


def safe_for_loads(family: Family, value: int) -> int:
    """An enumerator's bits without a field that on a load means nothing, or discards data."""
    operand = operand_of(family.policy)
    spelled = operand.spell("load", value).split()
    kept = (
        word.value
        for text, word in operand.decode("load", value).items()
        if not (text in family.syntax.discarding and text in spelled)
    )
    return sum(kept)


def _no_merge(family: Family) -> int:
    """A spec that inherits the bit may have given it to a field of its own."""
    bit = family.descriptor.no_merge if family.descriptor else None
    return bit.mask if bit and not bit.mask & operand_of(family.policy).mask else 0


def policy_facts(family: Family) -> PolicyFacts:
    operand = operand_of(family.policy)
    used: dict[str, Bit] = {}

    def spelled(direction: Direction, bits: int) -> str:
        for text, word in operand.decode(direction, bits).items():
            used[_identifier(text)] = Bit(_identifier(text), word.value, word.meaning)
        return named(family, direction, bits)

    def of_scope(direction: Direction, scope: Scope) -> str:
        text = spelled(direction, scope_bits(family, direction, scope))
        for mode in family.modes_with_macros():
            if (bits := operand.scope_bits(direction, scope, mode)) != operand.scope_bits(direction, scope):
                text = f"in_{mode} ? {spelled(direction, bits)} : {text}"
        return text

    def rows(texts: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
        return tuple((key, text) for key, text in texts.items() if text != "0")

    tables = []
    for direction in DIRECTIONS:
        hints: dict[str, str] = {hint: spelled(direction, operand.hint_bits(direction, hint)) for hint in HINTS}
        tables.append(Table(f"{direction}_bits", "scope", rows({s: of_scope(direction, s) for s in SCOPES})))
        tables.append(Table(f"{direction}_bits", "temporal", rows(hints)))
    atomics = rows({s: spelled("store", operand.encode("store", family.policy.atomic[s])) for s in SCOPES[2:]})
    values = (value for value in range(operand.mask + 1) if value & operand.mask == value)
    unsafe = tuple(
        (spelled("store", value) if operand.is_spelled("store", value) else str(value), spelled("load", safe))
        for value in values
        if (safe := safe_for_loads(family, value)) != value
    )
    bits = tuple(sorted(used.values(), key=lambda bit: bit.value))
    return PolicyFacts(bits, bin(operand.mask), tuple(tables), atomics, unsafe, _no_merge(family))
