"""Global memory, LDS and the lanes' stacks, as bytes. Memory that nothing has written holds a fixed pattern."""

from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from gfxgen.isa.evaluation.numbers import as_float, float_bits, from_bfloat, larger, signed, to_bfloat, unsigned

Place = Literal["global", "lds", "private"]

# Where the executor puts what the hardware or the loader would.
LDS_APERTURE = 0x2000 << 48
PRIVATE_APERTURE = 0x1000 << 48
KERNEL_ARGUMENTS = 0x7D00 << 32
ZEROS = 0x7E00 << 32
TABLE = 0x7F00 << 32
_PAGE = 256


class Event(NamedTuple):
    """One lane's access. `operation` is load, store, or an atomic's name in the spec."""

    operation: str
    place: Place
    address: int
    size: int

    def __str__(self) -> str:
        return f"{self.operation} of {self.size} bytes at {'LDS ' if self.place == 'lds' else ''}{self.address:#x}"

    def is_loaders(self) -> bool:
        """Whether it reads a kernel's arguments or its constants."""
        return KERNEL_ARGUMENTS >> 32 <= self.address >> 32 <= TABLE >> 32


def pattern(address: int, size: int) -> int:
    """What unwritten memory holds. Read as floats of any width, these bytes are finite and of a moderate size."""
    value = 0
    for at in range(address, address + size):
        mixed = (at * 0x9E3779B97F4A7C15 + (at >> 32) * 0xD1B54A32D192ED03) >> 40 & 0xFF
        value |= ((mixed & 0x80) + 0x3F + (mixed >> 3 & 1) if at & 1 else mixed) << 8 * (at - address)
    return value


@lru_cache(maxsize=1 << 14)
def _unwritten(page: int) -> bytes:
    start = page * _PAGE
    if start >> 32 in (ZEROS >> 32, TABLE >> 32):
        return (ZEROS if start == TABLE else 0).to_bytes(_PAGE, "little")
    return pattern(start, _PAGE).to_bytes(_PAGE, "little")


class _Pages(dict[int, bytearray]):
    def __init__(self, filler: bytes) -> None:
        self.filler = filler

    def __missing__(self, page: int) -> bytearray:
        if self.filler and page * _PAGE < KERNEL_ARGUMENTS:
            start = page * _PAGE % len(self.filler)
            self[page] = bytearray(self.filler[start : start + _PAGE])
        else:
            self[page] = bytearray(_unwritten(page))
        return self[page]


class Memory:
    """As one workgroup sees it. A `filler` of whole pages, repeated, takes the place of the pattern."""

    def __init__(self, filler: bytes = b"") -> None:
        self._places: dict[Place, _Pages] = {place: _Pages(filler) for place in get_args(Place)}

    def for_another_group(self) -> "Memory":
        """It shares only global memory with this one."""
        other = Memory(self._places["global"].filler)
        other._places["global"] = self._places["global"]
        return other

    def peek(self, place: Place, address: int, size: int) -> int:
        page, start = divmod(address, _PAGE)
        if start + size > _PAGE:
            first = _PAGE - start
            return self.peek(place, address, first) | self.peek(place, address + first, size - first) << 8 * first
        return int.from_bytes(self._places[place][page][start : start + size], "little")

    def poke(self, place: Place, address: int, size: int, value: int) -> None:
        written = (value & (1 << 8 * size) - 1).to_bytes(size, "little")
        while written:
            page, start = divmod(address, _PAGE)
            part, written = written[: _PAGE - start], written[_PAGE - start :]
            self._places[place][page][start : start + len(part)] = part
            address += len(part)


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
