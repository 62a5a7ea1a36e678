"""What templates/ptx/family.j2 prints that a spec does not state outright: the text and operands of each asm."""

import re
from typing import NamedTuple

from gfxgen.backends.family import Family
from gfxgen.backends.lowered import Asm, Code, Lowered
from gfxgen.backends.ptx.sections import Ordered
from gfxgen.spec.model import DIRECTIONS, HINTS, SCOPES, SIZES, Direction, Hint, Order, Scope, Size

_CONSTRAINTS = {2: "h", 4: "r", 8: "l"}
_ORDERS: dict[Direction, tuple[Order, ...]] = {"load": ("relaxed", "acquire"), "store": ("relaxed", "release")}
_ATOMIC_ORDERS: tuple[Order, ...] = ("relaxed", "acquire", "release", "acq_rel")

# Each row has a condition in C++, and what holds under it.
AsmRows = tuple[tuple[str, Lowered], ...]


class Block(NamedTuple):
    """The qualifiers of each order and scope, for one state space and hint."""

    condition: str
    rows: tuple[tuple[str, str], ...]


class Accesses(NamedTuple):
    name: Direction
    by_size: AsmRows
    blocks: tuple[Block, ...]


class Facts(NamedTuple):
    """`fetches`, `swaps` and `reductions` have the arguments of the macro that puts an atomic's qualifiers in."""

    fences: dict[str, tuple[tuple[Scope, Asm], ...]]
    copies: tuple[tuple[int, Asm], ...]
    commit_copies: Asm | None
    wait_for_copies: Asm | None
    accesses: tuple[Accesses, ...]
    read_only: tuple[tuple[Hint, str], ...]
    prefetch: Asm | None
    atomic_qualifiers: AsmRows
    fetches: tuple[tuple[str, list[str]], ...]
    swaps: tuple[tuple[int, list[str]], ...]
    reduction_qualifiers: AsmRows
    reductions: tuple[tuple[str, list[str]], ...]
    sleep: Asm
    clock: Asm
    lane: Asm
    named_barrier: Asm | None


def ordered(family: Family) -> Ordered:
    assert family.ordered, "the rules require it"
    return family.ordered


def fence_of(family: Family, scope: Scope) -> str:
    assert family.fences, "the rules require it"
    return family.fences.instructions[scope]


def facts_of(family: Family) -> Facts:
    copies, sync, atomics, forms = family.copies, family.sync, family.atomics, ordered(family)
    copy_operands = '"r"(to), "l"(from), "r"(length)'
    return Facts(
        fences=_fences(family),
        copies=tuple(
            (size, Asm((f"{text} [%0], [%1], {size}, %2;",), inputs=copy_operands))
            for size, text in copies.start.items()
        ),
        commit_copies=Asm((f"{copies.commit};",)) if copies.start else None,
        wait_for_copies=Asm((f"{copies.wait} %0;",), inputs='"n"(Count)') if copies.start else None,
        accesses=tuple(_accesses(family, direction) for direction in DIRECTIONS),
        read_only=tuple((hint, atomics.space + forms.read_only + family.policy.load.of(hint)) for hint in HINTS[1:]),
        prefetch=Asm((f"{copies.prefetch} [%0];",), inputs='"l"(p)') if copies.prefetch else None,
        atomic_qualifiers=tuple(
            _atomic_row(family, f"Order == order::{order}", order, scope, "")
            for order in _ATOMIC_ORDERS
            for scope in SCOPES[1:]
        ),
        fetches=tuple(
            (name, _fetch(text, 8 if name.endswith("64") else 4, "value")) for name, text in forms.fetch.items()
        ),
        swaps=tuple((size, _fetch(text, size, "expected", "value")) for size, text in atomics.swap.items()),
        reduction_qualifiers=tuple(
            _atomic_row(family, condition, "relaxed", scope, space)
            for condition, space in (("Global", atomics.space), ("!Global", ""))
            for scope in SCOPES[1:]
        ),
        reductions=tuple((name, _reduction(name, text)) for name, text in atomics.pointer.items()),
        sleep=_own_text(sync.sleep, inputs='"r"(nanoseconds)'),
        clock=_own_text(sync.clock, '"=l"(ticks)'),
        lane=_own_text(sync.lane, '"=r"(lane)'),
        named_barrier=(
            Asm((f"{sync.named_barrier} %0, %1;",), inputs='"r"(id), "r"(threads)') if sync.named_barrier else None
        ),
    )


def _own_text(lines: tuple[str, ...], outputs: str = "", inputs: str = "") -> Asm:
    """The spec's own lines, with their one operand."""
    escaped = (line.replace("%", "%%").replace("{result}", "%0").replace("{count}", "%0") for line in lines)
    return Asm(tuple(f"{line};" for line in escaped), outputs, inputs)


def _fences(family: Family) -> dict[str, tuple[tuple[Scope, Asm], ...]]:
    assert family.fences, "the rules require it"
    forms, acquire = ordered(family), family.fences.acquire

    def in_each_scope(text: str) -> tuple[tuple[Scope, Asm], ...]:
        return tuple((scope, Asm((text.replace("{scope}", forms.scopes[scope]) + ";",))) for scope in SCOPES)

    return {
        "acq_rel_fence": tuple((scope, Asm((f"{fence_of(family, scope)};",))) for scope in SCOPES),
        "seq_cst_fence": in_each_scope(forms.total_fence),
        "acquire_fence": in_each_scope(acquire) if acquire else (),
    }


def _head_and_tail(mnemonic: str) -> tuple[str, str]:
    """A mnemonic's text on either side of its qualifiers."""
    head, *rest = re.split(r"\{\w+\}", mnemonic)
    return head, "".join(rest[-1:])


def _qualifiers(family: Family, order: Order, relaxed: str) -> str:
    """`relaxed` has the policy's qualifiers for a scope, which start with those of the relaxed order."""
    orders = ordered(family).orders
    return orders[order] + relaxed.removeprefix(orders["relaxed"])


def _access(family: Family, direction: Direction, size: Size) -> Asm:
    head, tail = _head_and_tail(getattr(ordered(family), direction)[size])
    mnemonic = f'{head}" qualifiers "{tail}'
    if size < max(SIZES):
        data = f'{_CONSTRAINTS[max(size, 4)]}"(data)'
        if direction == "load":
            return Asm((f"{mnemonic} %0, [%1];",), f'"={data}', '"l"(address)')
        return Asm((f"{mnemonic} [%0], %1;",), "", f'"l"(address), "{data}')
    declare, move = f"{{ .reg {family.access.pair['type']} pair;", family.access.pair["move"]
    if direction == "load":
        lines = (declare, f"{mnemonic} pair, [%2];", f"{move} {{%0, %1}}, pair; }}")
        return Asm(lines, '"=l"(data.low), "=l"(data.high)', '"l"(address)')
    lines = (declare, f"{move} pair, {{%1, %2}};", f"{mnemonic} [%0], pair; }}")
    return Asm(lines, "", '"l"(address), "l"(data.low), "l"(data.high)')


def _accesses(family: Family, direction: Direction) -> Accesses:
    policy = family.policy.of(direction)

    def block(condition: str, rest: str, *, weak: bool) -> Block:
        rows = [
            (f"Order == order::{order} && Scope == scope::{scope}", _qualifiers(family, order, policy.of(scope)) + rest)
            for order in _ORDERS[direction]
            for scope in SCOPES[1:]
        ]
        return Block(condition, (*[("Scope == scope::wave", rest)] * weak, *rows))

    space = family.atomics.space
    in_global = (block(f"Hint == temporal::{hint}", space + policy.of(hint), weak=True) for hint in HINTS)
    by_size = tuple((f"Size == {size}", _access(family, direction, size)) for size in SIZES)
    return Accesses(direction, by_size, (block("!Global", "", weak=True), *in_global))


def _atomic_row(family: Family, condition: str, order: Order, scope: Scope, space: str) -> tuple[str, Code]:
    """An atomic at wave scope has that of the block."""
    qualifiers = _qualifiers(family, order, family.policy.atomic[scope]) + space
    reaches = f"Scope {'<=' if scope == 'group' else '=='} scope::{scope}"
    return f"{condition} && {reaches}", Code(f'asm volatile(head "{qualifiers}" tail : __VA_ARGS__ : "memory");')


def _fetch(mnemonic: str, size: int, *operands: str) -> list[str]:
    (head, tail), register = _head_and_tail(mnemonic), _CONSTRAINTS[size]
    numbers = "".join(f", %{number}" for number, _ in enumerate(operands, 2))
    inputs = (f'"{register}"({name})' for name in operands)
    return [f'"{head}"', f'"{tail} %0, [%1]{numbers};"', f'"={register}"(old) : "l"(p)', *inputs]


def _reduction(name: str, mnemonic: str) -> list[str]:
    """A vector goes in 32-bit registers."""
    (head, tail), (bits, *lanes) = _head_and_tail(mnemonic), map(int, re.findall(r"\d+", name))
    size, count = (4, bits * lanes[0] // 32) if lanes else (bits // 8, 1)
    numbers = ", ".join(f"%{number + 1}" for number in range(count))
    operand = f"{{{numbers}}}" if count > 1 else numbers
    inputs = (f'"{_CONSTRAINTS[size]}"(x.at[{number}])' for number in range(count))
    return [f'"{head}"', f'"{tail} [%0], {operand};"', ': "l"(address)', *inputs]
