"""The strings from which an AMD family's asm statements are put together."""

from typing import NamedTuple

from gfxgen.lower.policy import Operand, mode_condition
from gfxgen.lower.waits import wait_text
from gfxgen.model import DIRECTIONS, NARROW_STORE_BYTES, SIZES, Direction, Family

Lines = tuple[str, ...]


class SizeRow(NamedTuple):
    size: int
    mnemonic: str
    after: Lines


class BitsRow(NamedTuple):
    bits: int
    modifiers: str
    before: Lines


class Instructions(NamedTuple):
    """`policies` has the values that a policy can give, and `others` those that only an enumerator can."""

    direction: Direction
    sizes: tuple[SizeRow, ...]
    policies: tuple[BitsRow, ...]
    others: tuple[BitsRow, ...]


class AccessTable(NamedTuple):
    no_base: str
    offset_bits: int
    registers: int | None
    registers_in_mode: tuple[tuple[str, int], ...]
    before: Lines
    before_store: Lines
    after_load: Lines
    after_store: Lines
    after_store_no_wait: Lines
    directions: tuple[Instructions, ...]


class AtomicTable(NamedTuple):
    buffer: str
    system: str
    pointer: tuple[tuple[str, str], ...]
    device_modifiers: str
    system_modifiers: str
    device_bits: int
    system_bits: int


class DescriptorTable(NamedTuple):
    base_width: int
    size_low: int
    word3: str
    copy_sizes: str
    dual_issue: str


def padding(family: Family, wait_states: int) -> Lines:
    whole, rest = divmod(wait_states, family.assembly.longest_nop)
    lengths = [family.assembly.longest_nop] * whole + [rest] * bool(rest)
    return tuple(f"{family.assembly.nop} {length - 1}" for length in lengths)


def access_table(family: Family, prefix: str) -> AccessTable:
    hazards, waits = family.hazards, family.waits
    # Every operand is a vector register, so the hazard of a scalar base cannot arise.
    guard = padding(family, max(hazards.clause, *hazards.matrix.values(), 0))
    return AccessTable(
        no_base=f", {family.access.no_base}" if family.access.no_base else "",
        offset_bits=family.access.offset_bits,
        registers=family.access.registers,
        registers_in_mode=tuple(
            (mode_condition(family, m, prefix), n) for m, n in family.access.registers_in_mode.items()
        ),
        before=(*guard, *wait_text(family, hazards.before_access)),
        before_store=tuple(wait_text(family, hazards.before_store)),
        after_load=tuple(wait_text(family, [waits.loads])),
        after_store=tuple(wait_text(family, [waits.stores])),
        after_store_no_wait=(*padding(family, hazards.clause), *wait_text(family, hazards.after_store)),
        directions=tuple(_instructions(family, direction) for direction in DIRECTIONS),
    )


def _instructions(family: Family, direction: Direction) -> Instructions:
    operand = Operand(family.policy)
    storing = direction == "store"
    wide = padding(family, family.hazards.store_data) if storing else ()
    mnemonics = getattr(family.access, direction)
    sizes = tuple(SizeRow(size, mnemonics[size], wide if size > NARROW_STORE_BYTES else ()) for size in SIZES)
    system = tuple(wait_text(family, family.hazards.before_system_store)) if storing else ()

    def rows(values: set[int]) -> tuple[BitsRow, ...]:
        return tuple(
            BitsRow(bits, _spaced(operand.spell(direction, bits)), system * operand.reaches(direction, bits, "system"))
            for bits in sorted(values)
        )

    policies = operand.policy_values(direction)
    possible = {operand.effective(direction, value) for value in range(operand.mask + 1)}
    return Instructions(direction, sizes, rows(policies), rows(possible - policies))


def _spaced(modifiers: str) -> str:
    return f" {modifiers}" if modifiers else ""


def atomic_set(operations: tuple[str, ...]) -> str:
    return " | ".join(f"atomic::{operation}" for operation in operations) or "0"


def atomic_table(family: Family) -> AtomicTable:
    operand, atomics, scopes = Operand(family.policy), family.atomics, family.policy.atomic
    return AtomicTable(
        atomic_set(atomics.buffer),
        atomic_set(atomics.system),
        tuple(sorted(atomics.pointer.items())),
        _spaced(scopes["device"]),
        _spaced(scopes["system"]),
        operand.encode("store", scopes["device"]),
        operand.encode("store", scopes["system"]),
    )


def descriptor_table(family: Family) -> DescriptorTable | None:
    descriptor = family.descriptor
    if descriptor is None:
        return None
    sizes = " | ".join(map(str, descriptor.copy_to_lds)) or "0"
    paired = str(family.wave.dual_issue).lower()
    return DescriptorTable(descriptor.base.width, descriptor.size.low, f"{descriptor.word3:#010x}", sizes, paired)
