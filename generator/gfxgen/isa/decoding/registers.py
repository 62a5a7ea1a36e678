"""Registers by number, and sets of them as bit masks. A vector register has two bits: a load can fill half of one."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from gfxgen.backends.amdgcn.sections import RegisterKind
from gfxgen.spec.instructions import instructions

_SPECIAL = instructions().registers
VCC, M0, EXEC, _TRAP = _SPECIAL["vcc"], _SPECIAL["m0"], _SPECIAL["exec"], _SPECIAL["ttmp"]
SCC = 128  # Past the scalar registers that an operand can name.
FIRST_ACCUMULATOR = 136
FIRST_VECTOR = FIRST_ACCUMULATOR + 256
_VECTORS = 1024

_ACCUMULATORS = (1 << FIRST_VECTOR) - (1 << FIRST_ACCUMULATOR)
_PLAIN_VECTORS = ((1 << 2 * _VECTORS) - 1) << FIRST_VECTOR
LOW_HALVES = int("01" * _VECTORS, 2) << FIRST_VECTOR
HIGH_HALVES = LOW_HALVES << 1
SCALAR = (1 << M0) - 1
VECTOR = _ACCUMULATORS | _PLAIN_VECTORS
SPECIAL = {"vcc": 3 << VCC, "exec": 3 << EXEC, "m0": 1 << M0, "scc": 1 << SCC}
OF_KIND: dict[RegisterKind | None, int] = {
    None: (1 << SCC) - 1 | VECTOR,
    "vector": VECTOR,
    "plain_vector": _PLAIN_VECTORS,
    "accumulator": _ACCUMULATORS,
    "scalar": SCALAR,
    "numbered_scalar": SCALAR & ~SPECIAL["vcc"],
    "vcc": SPECIAL["vcc"],
    "exec": SPECIAL["exec"],
    "m0": SPECIAL["m0"],
    "scratch_low": 1 << _SPECIAL["scratch"],
    "scratch_high": 2 << _SPECIAL["scratch"],
}

_BANKS = {"s": 0, "ttmp": _TRAP, "a": FIRST_ACCUMULATOR, "v": FIRST_VECTOR}
_NAMED = {"vcc": VCC, "exec": EXEC}
_REGISTER = re.compile(
    r"(?<![\w.])(?:([sva]|ttmp)(?:(\d{1,4})|\[(\d{1,4})(?::(\d{1,4}))?\])(\.[lh])?|(vcc|exec)(_lo|_hi)?|(m0|src_scc))(?!\w)"
)


class Registers(NamedTuple):
    """A run of registers. `half` is "l" or "h" for 16 bits of one."""

    first: int
    length: int = 1
    half: str = ""

    def mask(self) -> int:
        if self.first < FIRST_VECTOR:
            return ((1 << self.length) - 1) << self.first
        bits = {"l": 1, "h": 2}.get(self.half) or (1 << 2 * self.length) - 1
        return bits << 2 * self.first - FIRST_VECTOR

    def numbers(self) -> range:
        return range(self.first, self.first + self.length)


def runs_in(operand: str) -> Iterator[Registers]:
    for bank, single, low, high, half, named, part, other in _REGISTER.findall(operand):
        if bank:
            first = int(single or low)
            yield Registers(_BANKS[bank] + first, max(0, int(high or first) - first) + 1, half[1:])
        elif named:
            yield Registers(_NAMED[named] + 1) if part == "_hi" else Registers(_NAMED[named], 1 if part else 2)
        else:
            yield Registers(M0 if other == "m0" else SCC)


@lru_cache(maxsize=1 << 16)
def registers_in(operand: str) -> int:
    mask = 0
    for run in runs_in(operand):
        mask |= run.mask()
    return mask


def numbers_in(mask: int) -> Iterator[int]:
    while mask:
        bit = (mask & -mask).bit_length() - 1
        number = bit if bit < FIRST_VECTOR else (bit + FIRST_VECTOR) // 2
        yield number
        mask &= ~Registers(number).mask()


def vector_count(mask: int) -> int:
    return (mask >> FIRST_VECTOR).bit_count() // 2 + (mask & _ACCUMULATORS).bit_count()


def first_half(mask: int) -> int:
    """The first half of a run of registers."""
    return mask & ((mask & -mask) << mask.bit_count() // 2) - 1


def name_of_first(mask: int) -> str:
    number = next(numbers_in(mask))
    for name, special in SPECIAL.items():
        if special >> number & 1:
            return name
    bank = max((bank for bank, first in _BANKS.items() if first <= number), key=_BANKS.__getitem__)
    return f"{bank}{number - _BANKS[bank]}"
