"""Lowers every operation for one AMD family, and arranges the results as its header lists them."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from gfxgen import operations
from gfxgen.backends.amdgcn.lowering import Lowering
from gfxgen.backends.amdgcn.waits import layout
from gfxgen.backends.lowered import Asm, Builtin, Case, Lines, Unsupported, atomic_set, cases
from gfxgen.operations import Operation
from gfxgen.spec.model import DIRECTIONS, HINTS, SCOPES, SIZES, Direction, Family, Scope

# The compiler's atomics go no wider.
_WIDEST_ATOMIC = 8


class Guarded(NamedTuple):
    """A value that holds under an #if condition."""

    condition: str
    value: int


class Accesses(NamedTuple):
    """One direction's. `one` and `batch` are assembler text, and `batched` tests for the operands that it has."""

    direction: Direction
    routes: tuple[Case, ...]
    one: Lines
    batch: Lines
    batched: str


class Layout(NamedTuple):
    base_width: int
    size_low: int
    word3: str
    copy_sizes: str


class WaitField(NamedTuple):
    """`numbers` are the arguments of C++'s field()."""

    name: str
    layout: str
    numbers: str


class Transposed(NamedTuple):
    builtin: str
    case: Case


class FamilyHeader(NamedTuple):
    guard: Lines
    guard_without_matrix: Lines
    directions: tuple[Accesses, ...]
    loads: tuple[Case, ...]
    stores: tuple[Case, ...]
    stores_in_flight: tuple[Case, ...]
    offset_bits: int
    registers: int | None
    registers_in_mode: tuple[Guarded, ...]
    buffer_atomics: str
    system_atomics: str
    pointer_atomics: str
    returning_atomics: str
    device_atomic_bits: int
    system_atomic_bits: int
    reductions: tuple[Case, ...]
    fetches: tuple[Case, ...]
    waits: tuple[Case, ...]
    wait_fields: tuple[WaitField, ...]
    group_release_waits: str
    lds_barrier: Asm | Builtin
    trap: Asm | Builtin
    clock: Asm | None
    longest_sleep: int
    descriptor: Layout | None
    read_group: int
    copies: tuple[Case, ...]
    copy_sizes: str
    transposed: tuple[Transposed, ...]


class OperandRow(NamedTuple):
    """One direction's bits: by scope, then by hint."""

    direction: Direction
    scopes: str
    hints: str
    spelled: str


class OperandMode(NamedTuple):
    condition: str
    rows: tuple[OperandRow, ...]


class OperandTable(NamedTuple):
    fields: Lines
    mask: int
    modes: tuple[OperandMode, ...]
    default: tuple[OperandRow, ...]


def _mode_condition(family: Family, mode: str, prefix: str) -> str:
    """Where the compiler sets no macro for a mode, the user does."""
    macro = family.assembly.modes[mode].macro
    return f"defined({macro}) && {macro}" if macro else f"defined({prefix}{mode.upper()})"


def operand_table(family: Family, prefix: str) -> OperandTable:
    operand = Lowering(family).operand

    def rows(mode: str) -> Iterator[OperandRow]:
        for direction in DIRECTIONS:
            scopes = [operand.scope_bits(direction, scope, mode) for scope in SCOPES]
            hints = [operand.hint_bits(direction, hint) for hint in HINTS]
            spelled = "; ".join(", ".join(operand.spell(direction, v) or "-" for v in part) for part in (scopes, hints))
            yield OperandRow(direction, ", ".join(map(str, scopes)), ", ".join(map(str, hints)), spelled)

    modes = (OperandMode(_mode_condition(family, m, prefix), tuple(rows(m))) for m in family.policy.group_in_mode)
    fields = sorted(family.policy.fields.items(), key=lambda item: item[1].bits.low)
    described = tuple(f"{name} ({'bits' if f.bits.width > 1 else 'bit'} {f.bits}): {f.meaning}" for name, f in fields)
    return OperandTable(described, operand.mask, tuple(modes), tuple(rows("")))


class _Use(NamedTuple):
    """What tells one access from another, its size aside."""

    reach: Scope
    bits: int
    generic: bool


def _policy_uses(lowering: Lowering, direction: Direction) -> list[_Use]:
    modes = ["", *lowering.family.policy.group_in_mode]
    one_size = (operation for operation in operations.accesses(direction) if operation.size == SIZES[0])
    uses = (_Use(o.scope, lowering.bits(o, mode), o.space == "generic") for o, mode in product(one_size, modes))
    return list(dict.fromkeys(uses))


def _enumerator_uses(lowering: Lowering, direction: Direction) -> list[_Use]:
    """An enumerator may have any bits, and reaches at least the device."""
    operand = lowering.operand
    possible = {operand.effective(direction, value) for value in range(operand.mask + 1)}
    return [_Use("device", bits, generic=False) for bits in possible]


def _routes(lowering: Lowering, direction: Direction, uses: list[_Use]) -> Iterator[tuple[str, Builtin]]:
    for reach, bits in dict.fromkeys((use.reach, use.bits) for use in uses):
        if route := lowering.route(direction, reach, bits):
            test = f"reach == scope::{reach}" if reach in operations.NEAR_SCOPES else "reach >= scope::device"
            shown = tuple(lowering.access(direction, size, bits, generic=False).body[0] for size in SIZES)
            yield f"{test} && bits == {bits}", Builtin(f"return route::{route};", shown)


def _asm_forms(lowering: Lowering, direction: Direction, uses: Iterable[_Use]) -> list[tuple[bool, int, int]]:
    """Whether it is generic, its bits and its size, for each access that some compiler has no builtin for."""
    forms = set()
    for use in uses:
        route = lowering.route(direction, use.reach, use.bits)
        if route is None or use.reach != "wave":
            forms |= {(use.generic, use.bits, size) for size in SIZES if route is None or size > _WIDEST_ATOMIC}
    return sorted(forms)


def _singles(lowering: Lowering, kind: str, direction: Direction, uses: list[_Use]) -> tuple[Case, ...]:
    forms = set(_asm_forms(lowering, direction, uses))
    return cases(
        (
            f"Size == {size} && Bits == {bits} && {'!Global' if generic else 'Global'}",
            lowering.access(kind, size, bits, generic=generic),
        )
        for generic, bits, size in product((False, True), sorted({use.bits for use in uses}), SIZES)
        if (generic, bits, size) in forms
    )


def _batch(lowering: Lowering, direction: Direction, uses: list[_Use]) -> Iterator[str]:
    """The assembler's macros that choose a batch's mnemonic and modifiers."""
    yield ".macro .Lsized modifiers"
    for generic, size in product((False, True), SIZES):
        mnemonic, base = lowering.mnemonic(direction, size, generic=generic), lowering.no_base(generic=generic)
        yield f".if %c[size] == {size} && %c[global] == {int(not generic)}"
        yield f'.Leach {mnemonic}, "{base}", "\\modifiers"'
        yield from (*lowering.padding_after(direction, size), *lowering.completion[direction, generic], ".endif")
    yield ".endm"
    for bits in sorted({use.bits for use in uses}):
        yield f".if %c[bits] == {bits}"
        yield from lowering.waits_before(direction, bits)
        yield from (f'.Lsized "{lowering.operand.spell_in_asm(direction, bits)}"', ".endif")


def _accesses(lowering: Lowering, direction: Direction, uses: list[_Use]) -> Accesses:
    one = (
        *(lowering.before_store if direction == "store" else ()),
        f"\\mnemonic \\first, \\second\\base {lowering.family.syntax.offset}:\\constant \\modifiers",
    )
    batched = " || ".join(f"bits == {bits}" for bits in sorted({use.bits for use in uses}))
    routes = cases(_routes(lowering, direction, uses))
    return Accesses(direction, routes, one, tuple(_batch(lowering, direction, uses)), batched)


def _atomics(lowering: Lowering, wanted: Iterable[Operation]) -> tuple[Case, ...]:
    floating = (operation for operation in wanted if operation.element not in operations.INTEGERS)
    return cases(
        (f"Operation == atomic::{o.hardware_atomic} && Scope == scope::{o.scope}", lowering.atomic(o)) for o in floating
    )


def _wait_fields(family: Family) -> Iterator[WaitField]:
    for name in family.waits.immediate:
        counter = family.waits.counters[name]
        numbers = ", ".join(f"{bits.low}, {bits.width}" for bits in counter.bits)
        yield WaitField(name, layout(counter), numbers)


def _group_release_waits(family: Family, prefix: str) -> str:
    modes = family.sync.group_release_waits_only_in
    if modes is None:
        return "1"
    return " || ".join(f"({_mode_condition(family, mode, prefix)})" for mode in modes) or "0"


def _descriptor(family: Family) -> Layout | None:
    descriptor = family.descriptor
    if descriptor is None:
        return None
    sizes = " || ".join(f"bytes == {size}" for size in descriptor.copy_to_lds) or "bytes == 0"
    return Layout(descriptor.base.width, descriptor.size.low, f"{descriptor.word3:#010x}", sizes)


def _copies(family: Family) -> tuple[Case, ...]:
    return cases(
        (f"Size == {size}", Builtin(f"{builtin}(as_global<copied<Size>>(from), as_lds<copied<Size>>(to), 0, Bits);"))
        for size, builtin in family.lds.copies.items()
    )


def _transposed(family: Family) -> Iterator[Transposed]:
    for builtin, load in family.lds.transposed.items():
        condition = f"{'Global' if load.space == 'global' else '!Global'} && Element == {load.element}"
        statement = f"data = recast<word<Size>>({builtin}(as_{load.space}<rows<Element, Size>>(p)));"
        yield Transposed(builtin, Case(f"{condition} && Size == {load.size}", Builtin(statement)))


def family_header(family: Family, prefix: str) -> FamilyHeader:
    lowering = Lowering(family)
    atomics, operand = family.atomics, lowering.operand
    loads, stores = _policy_uses(lowering, "load"), _policy_uses(lowering, "store")
    far: tuple[Scope, ...] = ("device", "system")
    clock = lowering.clock()
    return FamilyHeader(
        guard=lowering.guard(matrix=True),
        guard_without_matrix=lowering.guard(matrix=False),
        directions=(_accesses(lowering, "load", loads), _accesses(lowering, "store", stores)),
        loads=_singles(lowering, "load", "load", loads + _enumerator_uses(lowering, "load")),
        stores=_singles(lowering, "store", "store", stores + _enumerator_uses(lowering, "store")),
        stores_in_flight=_singles(lowering, "store_no_wait", "store", [use for use in stores if not use.generic]),
        offset_bits=family.access.offset_bits,
        registers=family.access.registers,
        registers_in_mode=tuple(
            Guarded(_mode_condition(family, mode, prefix), count)
            for mode, count in family.access.registers_in_mode.items()
        ),
        buffer_atomics=atomic_set(atomics.buffer),
        system_atomics=atomic_set(atomics.system),
        pointer_atomics=atomic_set(sorted(atomics.pointer)),
        returning_atomics="pointer_atomics" if atomics.returning else "0",
        device_atomic_bits=operand.encode("store", family.policy.atomic["device"]),
        system_atomic_bits=operand.encode("store", family.policy.atomic["system"]),
        reductions=_atomics(lowering, (operation for scope in far for operation in operations.reductions(scope))),
        fetches=_atomics(lowering, (operation for scope in far for operation in operations.fetches(scope))),
        waits=cases((f"What == awaited::{kind[5:]}", lowering.wait(Operation(kind))) for kind in operations.WAITS),
        wait_fields=tuple(_wait_fields(family)),
        group_release_waits=_group_release_waits(family, prefix),
        lds_barrier=lowering.lds_barrier(),
        trap=lowering.trap(),
        clock=None if isinstance(clock, Unsupported | Builtin) else clock,
        longest_sleep=family.syntax.longest_sleep,
        descriptor=_descriptor(family),
        read_group=family.syntax.read_group if family.wave.dual_issue else 0,
        copies=_copies(family) if lowering.copy_counter() else (),
        copy_sizes=" | ".join(map(str, family.lds.copies)) or "0",
        transposed=tuple(_transposed(family)),
    )
