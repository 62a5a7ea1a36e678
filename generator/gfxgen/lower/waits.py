"""Wait counters: their encodings, and the text of a wait."""

from collections.abc import Iterable
from typing import NamedTuple

from gfxgen.model import Counter, Family, Waits


def largest(counter: Counter) -> int:
    return (1 << (counter.width or sum(bits.width for bits in counter.bits))) - 1


def encode(waits: Waits, counts: dict[str, int]) -> int:
    """The combined wait's immediate. A counter that is not given is not waited on."""
    immediate = 0
    for name in waits.immediate:
        counter = waits.counters[name]
        count = min(counts.get(name, largest(counter)), largest(counter))
        for bits in counter.bits:
            immediate |= count << bits.low & bits.mask
            count >>= bits.width
    return immediate


def decode(waits: Waits, immediate: int) -> dict[str, int]:
    counts = {}
    for name in waits.immediate:
        counts[name] = 0
        for bits in reversed(waits.counters[name].bits):
            counts[name] = counts[name] << bits.width | (immediate & bits.mask) >> bits.low
    return counts


def layout(counter: Counter) -> str:
    return " and ".join(map(str, counter.bits))


def wait_text(family: Family, names: Iterable[str], count: int = 0) -> list[str]:
    """The fewest instructions that wait on these counters."""
    counters = {name: family.waits.counters[name] for name in names}
    if family.isa == "ptx":
        return list(dict.fromkeys(str(counter.instruction) for counter in counters.values()))
    combined = " ".join(f"{name}({count})" for name, counter in counters.items() if counter.bits)
    alone = [f"{counter.instruction} {count}" for counter in counters.values() if not counter.bits]
    return [f"{family.assembly.combined_wait} {combined}", *alone] if combined else alone


class FieldRow(NamedTuple):
    name: str
    layout: str
    numbers: str


class WaitRow(NamedTuple):
    """`operand` is the C++ for the instruction's operand, given N."""

    role: str
    instruction: str
    operand: str
    comment: str


class WaitTable(NamedTuple):
    fields: tuple[FieldRow, ...]
    rows: tuple[WaitRow, ...]
    copies: tuple[str, ...]
    everything: tuple[str, ...]


def wait_table(family: Family) -> WaitTable:
    waits = family.waits
    fields = []
    for name in waits.immediate:
        ranges = waits.counters[name].bits
        numbers = [n for bits in ranges for n in (bits.low, bits.width)] + [0, 0] * (2 - len(ranges))
        fields.append(FieldRow(name, layout(waits.counters[name]), ", ".join(map(str, numbers))))
    rows = tuple(_row(family, role) for role in ("loads", "stores", "lds"))
    # Among fences the one for stores is the widest, and the others would add nothing to it.
    fenced = wait_text(family, [waits.stores]) if family.isa == "ptx" else []
    copies = wait_text(family, [waits.lds] if fenced else [waits.loads, waits.lds])
    return WaitTable(tuple(fields), rows, tuple(copies), tuple(fenced or wait_text(family, sorted(waits.counters))))


def _row(family: Family, role: str) -> WaitRow:
    waits = family.waits
    name: str = getattr(waits, role)
    counter = waits.counters[name]
    if not counter.bits:
        top = largest(counter)
        return WaitRow(role, str(counter.instruction), f"saturate(n, {top})", f"{name} is {top.bit_length()} bits wide")
    count = ", ".join("n" if other == name else "~0u" for other in waits.immediate)
    parts = (f"{other} {0 if other == name else largest(waits.counters[other])}" for other in waits.immediate)
    comment = f"{name}(0) is {encode(waits, {name: 0}):#06x}: {', '.join(parts)}"
    return WaitRow(role, str(family.assembly.combined_wait), f"combine({count})", comment)
