"""The functions that the spec's arithmetic may call."""

import math
import struct
from collections.abc import Callable
from functools import partial


def unsigned(value: int, width: int) -> int:
    return value & (1 << width) - 1


def signed(value: int, width: int) -> int:
    value = unsigned(value, width)
    return value - (1 << width) if width and value >> width - 1 else value


_FORMATS = {16: "<e", 32: "<f", 64: "<d"}


def as_float(bits: int, width: int) -> float:
    number: float = struct.unpack(_FORMATS[width], unsigned(bits, width).to_bytes(width // 8, "little"))[0]
    return number


def float_bits(number: float, width: int) -> int:
    try:
        return int.from_bytes(struct.pack(_FORMATS[width], number), "little")
    except OverflowError:
        return float_bits(math.copysign(math.inf, number), width)


def from_bfloat(bits: int) -> float:
    return as_float(bits << 16, 32)


def to_bfloat(number: float) -> int:
    bits = float_bits(number, 32)
    return bits >> 16 if math.isnan(number) else bits + 0x7FFF + (bits >> 16 & 1) >> 16


def larger(first: float, second: float) -> float:
    return second if math.isnan(first) or second > first else first


def _permute(source: int, selectors: int) -> int:
    result = 0
    for place, selector in enumerate(selectors.to_bytes(4, "little")):
        if selector < 8:
            byte = source >> 8 * selector & 0xFF
        elif selector < 12:
            byte = 0xFF if source >> 16 * (selector - 8) + 15 & 1 else 0
        else:
            byte = 0 if selector == 12 else 0xFF
        result |= byte << 8 * place
    return result


def _by_table(table: int, first: int, second: int, third: int) -> int:
    result = 0
    for row in range(8):
        if table >> row & 1:
            result |= (first if row & 4 else ~first) & (second if row & 2 else ~second) & (third if row & 1 else ~third)
    return result


FUNCTIONS: dict[str, Callable[..., object]] = {
    **{f"u{width}": partial(unsigned, width=width) for width in (16, 24, 32, 64)},
    **{f"i{width}": partial(signed, width=width) for width in (16, 24, 32, 64)},
    **{f"f{width}": partial(as_float, width=width) for width in _FORMATS},
    **{f"to_f{width}": partial(float_bits, width=width) for width in _FORMATS},
    **{function.__name__: function for function in (abs, min, max, sorted, signed, unsigned, larger)},
    "bf16": from_bfloat,
    "to_bf16": to_bfloat,
    "ordered": lambda first, second: not (math.isnan(first) or math.isnan(second)),
    "permute": _permute,
    "by_table": _by_table,
    "ones": int.bit_count,
    "lowest": lambda value: (value & -value).bit_length() - 1,
    "highest": lambda value: value.bit_length() - 1,
    "reverse": lambda value: int(f"{value:032b}"[::-1], 2),
}
