"""Wait counters: their encodings, and the text of a wait or of padding."""

from collections.abc import Iterable, Mapping

from gfxgen.backends.family import Family
from gfxgen.backends.lowered import Lines
from gfxgen.spec.model import Counter, Waits


def width_of(counter: Counter) -> int:
    return counter.width or sum(bits.width for bits in counter.bits)


def largest(counter: Counter) -> int:
    return (1 << width_of(counter)) - 1


def decode(waits: Waits, immediate: int) -> dict[str, int]:
    counts = {}
    for name in waits.immediate:
        counts[name] = 0
        for bits in reversed(waits.counters[name].bits):
            counts[name] = counts[name] << bits.width | (immediate & bits.mask) >> bits.low
    return counts


def encode(waits: Waits, counts: Mapping[str, int]) -> int | None:
    """None if one of the counters is not in the combined wait. Those left out wait for nothing."""
    if not counts.keys() <= set(waits.immediate):
        return None
    immediate = 0
    for name in waits.immediate:
        rest = counts.get(name, largest(waits.counters[name]))
        for bits in waits.counters[name].bits:
            immediate |= rest << bits.low & bits.mask
            rest >>= bits.width
    return immediate


def layout(counter: Counter) -> str:
    return " and ".join(map(str, counter.bits))


def wait_text(family: Family, names: Iterable[str], count: int | str = 0) -> Lines:
    """The fewest instructions that wait on these counters."""
    counters = {name: family.waits.counters[name] for name in names}
    combined = " ".join(f"{name}({count})" for name, counter in counters.items() if counter.bits)
    alone = tuple(f"{counter.instruction} {count}" for counter in counters.values() if not counter.bits)
    return (f"{family.assembly.combined_wait} {combined}", *alone) if combined else alone


def padding(family: Family, wait_states: int) -> Lines:
    longest = family.assembly.longest_nop
    return tuple(
        f"{family.assembly.nop} {min(longest, wait_states - done) - 1}" for done in range(0, wait_states, longest)
    )
