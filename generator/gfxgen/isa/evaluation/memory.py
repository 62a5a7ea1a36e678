"""Global memory and LDS for the evaluator: bytes, and a record of each access. There is no cache and no time."""

from typing import Literal, NamedTuple

from gfxgen.isa.evaluation.numbers import as_float, float_bits, from_bfloat, larger, signed, to_bfloat, unsigned

Place = Literal["global", "lds"]

# Where the evaluator puts what the hardware or the loader would.
LDS_APERTURE = 0x0001 << 48
PRIVATE_APERTURE = 0x0002 << 48
ZEROS = 0x7E00 << 32
TABLE = 0x7F00 << 32


class Event(NamedTuple):
    """`operation` is load, store, or an atomic's name in the spec."""

    operation: str
    place: Place
    address: int
    size: int

    def __str__(self) -> str:
        return f"{self.operation} of {self.size} bytes at {'LDS ' if self.place == 'lds' else ''}{self.address:#x}"


def pattern(address: int, size: int) -> int:
    """What unwritten memory holds. Read as floats of any width, these bytes are finite and of a moderate size."""
    value = 0
    for at in range(address, address + size):
        mixed = (at * 0x9E3779B97F4A7C15 + (at >> 32) * 0xD1B54A32D192ED03) >> 40 & 0xFF
        value |= ((mixed & 0x80) + 0x3F + (mixed >> 3 & 1) if at & 1 else mixed) << 8 * (at - address)
    return value


class Memory:
    """`last_words` has word 3 of each descriptor that it was reached through."""

    def __init__(self) -> None:
        self.written: dict[tuple[Place, int], int] = {}
        self.events: list[Event] = []
        self.last_words: set[int] = set()

    def peek(self, place: Place, address: int, size: int) -> int:
        if address >> 32 in (ZEROS >> 32, TABLE >> 32):
            return unsigned(ZEROS, 8 * size) if address == TABLE else 0
        value = pattern(address, size)
        if not self.written:
            return value
        old = value.to_bytes(size, "little")
        return int.from_bytes(bytes(self.written.get((place, address + k), old[k]) for k in range(size)), "little")

    def load(self, place: Place, address: int, size: int) -> int:
        if address >> 32 not in (ZEROS >> 32, TABLE >> 32):
            self.events.append(Event("load", place, address, size))
        return self.peek(place, address, size)

    def store(self, place: Place, address: int, size: int, value: int, operation: str = "store") -> None:
        self.events.append(Event(operation, place, address, size))
        for k, byte in enumerate(unsigned(value, 8 * size).to_bytes(size, "little")):
            self.written[place, address + k] = byte


def generic(address: int) -> tuple[Place, int]:
    """Where a flat address leads."""
    return ("lds", unsigned(address, 32)) if address >> 32 == LDS_APERTURE >> 32 else ("global", address)


def updated(operation: str, size: int, old: int, operand: int) -> int:
    """What an atomic leaves. A swap's operand has the new value, and above it the expected one."""
    width = 8 * size
    name, _, kind = operation.rpartition("_")
    if name in ("swap", "swap_reversed"):
        low, high = unsigned(operand, width), operand >> width
        new, expected = (low, high) if name == "swap" else (high, low)
        return new if old == expected else old
    if kind in ("f16x2", "bf16x2"):
        halves = (updated(f"{name}_{kind[:-2]}", 2, old >> at & 0xFFFF, operand >> at & 0xFFFF) << at for at in (0, 16))
        return sum(halves)
    if kind in ("f", "f16", "bf16"):
        first, second = (from_bfloat(bits) if kind == "bf16" else as_float(bits, width) for bits in (old, operand))
        number = {"add": first + second, "max": larger(first, second), "min": -larger(-first, -second)}[name]
        return to_bfloat(number) if kind == "bf16" else float_bits(number, width)
    if kind == "i":
        old, operand = signed(old, width), signed(operand, width)
    results = {
        "add": old + operand,
        "sub": old - operand,
        "max": max(old, operand),
        "min": min(old, operand),
        "and": old & operand,
        "or": old | operand,
        "xor": old ^ operand,
        "exchange": operand,
    }
    return unsigned(results[name], width)
