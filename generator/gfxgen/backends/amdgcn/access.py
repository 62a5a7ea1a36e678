"""What an access through a pointer needs of its family."""

from typing import NamedTuple

from gfxgen.backends.amdgcn.counters import padding, wait_text
from gfxgen.backends.amdgcn.operand import operand_of
from gfxgen.backends.amdgcn.policy import named
from gfxgen.backends.family import Family
from gfxgen.backends.lowered import Asm
from gfxgen.spec.model import HINTS, SIZES


class Access(NamedTuple):
    """`descriptor` has the base's width, the size's lowest bit and word 3."""

    address_bits: int
    descriptor: tuple[int, int, str] | None
    prefetches: bool
    splits_generic: bool
    before_store: Asm | None
    clobber: Asm


class Modifiers(NamedTuple):
    bits: str
    words: str


class AsmStores(NamedTuple):
    modifiers: tuple[Modifiers, ...]
    instructions: tuple[tuple[int, str], ...]


def facts(family: Family) -> Access:
    found, before_store = family.descriptor, wait_text(family, family.hazards.before_store)
    return Access(
        family.syntax.address_bits,
        (found.base.width, found.size.low, f"{found.word3:#010x}") if found else None,
        family.access.prefetches,
        # A GPU with no global instructions also cannot reach private memory more than a dword at a time.
        family.access.no_base is None,
        Asm(before_store) if before_store else None,
        Asm(padding(family, family.hazards.clause)),
    )


def asm_stores(family: Family) -> AsmStores | None:
    """Asm is not padded, so it is no use where a store has hazards."""
    access, hazards = family.access, family.hazards
    if not (access.serial_system_stores and family.descriptor) or hazards.store_data or hazards.clause:
        return None
    operand, base = operand_of(family.policy), f", {access.no_base}" if access.no_base else ""
    policies = dict.fromkeys(operand.policy_bits("store", "system", hint) for hint in HINTS)
    return AsmStores(
        tuple(Modifiers(named(family, "store", bits), operand.spell("store", bits)) for bits in policies),
        tuple((size, f"{access.store[size]} %0, %1{base}") for size in SIZES),
    )
