"""Sets of registers, as bit masks. A vector register has two bits, because a load can fill half of one."""

import re
from functools import lru_cache

_FIRST_ACCUMULATOR = 256
_FIRST_VECTOR = 512
_CONDITION = 254  # Past the numbered scalar registers.

SCALAR = (1 << _FIRST_ACCUMULATOR) - 1
LOW_HALVES = int("01" * 256, 2) << _FIRST_VECTOR

_REGISTER = re.compile(
    r"(?<![\w.])(?:([sva])(?:(\d{1,3})(\.[lh])?(?!\w)|\[(\d{1,3})(?::(\d{1,3}))?\])|vcc(_lo|_hi)?\b)"
)


@lru_cache(maxsize=1 << 14)
def registers_in(operand: str) -> int:
    mask = 0
    for bank, single, half, low, high, part in _REGISTER.findall(operand):
        if not bank:
            mask |= {"": 3, "_lo": 1, "_hi": 2}[part] << _CONDITION
            continue
        first = int(single or low)
        count = max(0, int(high or first) - first) + 1
        if bank == "v":
            mask |= {"": (1 << 2 * count) - 1, ".l": 1, ".h": 2}[half] << _FIRST_VECTOR + 2 * first
        else:
            mask |= ((1 << count) - 1) << first + (_FIRST_ACCUMULATOR if bank == "a" else 0)
    return mask


def vector_count(mask: int) -> int:
    return (mask >> _FIRST_VECTOR).bit_count() // 2 + (mask >> _FIRST_ACCUMULATOR & SCALAR).bit_count()


def first_half(mask: int) -> int:
    """The first half of a run of registers."""
    return mask & ((mask & -mask) << mask.bit_count() // 2) - 1


def name_of_first(mask: int) -> str:
    bit = (mask & -mask).bit_length() - 1
    if bit >= _FIRST_VECTOR:
        return f"v{(bit - _FIRST_VECTOR) // 2}"
    return f"a{bit - _FIRST_ACCUMULATOR}" if bit >= _FIRST_ACCUMULATOR else "vcc" if bit >= _CONDITION else f"s{bit}"
