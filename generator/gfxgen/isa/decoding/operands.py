"""An operand's text as a thing that can be read or written, and an instruction's modifiers."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from gfxgen.isa.decoding.registers import Registers, runs_in
from gfxgen.isa.evaluation.numbers import float_bits, signed, unsigned
from gfxgen.spec.instructions import instructions
from gfxgen.spec.values import Bits

# A register's 32 bits, by its number.
Read = Callable[[int], int]

_INTEGER = re.compile(r"(?:lit(?:64)?\()?(-?(?:0x[0-9a-fA-F]+|\d+))\)?")
_FLOAT = re.compile(r"-?\d+\.\d+")
_HALVES = {"l": Bits(15, 0), "h": Bits(31, 16)}


class Unknown(Exception):
    """The spec does not say what this instruction or operand does."""


class Operand(NamedTuple):
    """Registers, or else a constant. `sign` is the bit that `negated` and `absolute` act on."""

    registers: Registers | None
    constant: int = 0
    part: Bits | None = None
    extended: bool = False
    negated: bool = False
    absolute: bool = False
    sign: int = 0

    def read(self, read: Read) -> int:
        value = self.constant
        if self.registers:
            for place, number in enumerate(self.registers.numbers()):
                value |= read(number) << 32 * place
        return self.modified(value)

    @property
    def is_modified(self) -> bool:
        return bool(self.part or self.absolute or self.negated)

    def modified(self, value: int) -> int:
        """What an instruction sees, from what the registers hold."""
        if self.part:
            value = (value & self.part.mask) >> self.part.low
            if self.extended:
                value = unsigned(signed(value, self.part.width), 32)
        if self.absolute:
            value &= ~self.sign
        return value ^ self.sign if self.negated else value

    def written(self, value: int, read: Read, *, keep_rest: bool = True) -> dict[int, int]:
        """The registers' new values."""
        if not self.registers:
            return {}
        first = self.registers.first
        if self.part:
            rest = read(first) & ~self.part.mask if keep_rest else 0
            return {first: rest | value << self.part.low & self.part.mask}
        return {first + place: value >> 32 * place & 0xFFFFFFFF for place in range(self.registers.length)}


@lru_cache(maxsize=1 << 14)
def operand_of(text: str, width: int = 32, float_width: int = 32) -> Operand:
    """`width` is a constant's, and `float_width` that of the instruction's floats."""
    if text in instructions().operands.absent:
        return Operand(None)
    if integer := _INTEGER.fullmatch(text):
        return Operand(None, unsigned(int(integer[1], 0), width))
    if _FLOAT.fullmatch(text):
        return Operand(None, float_bits(float(text), 64 if width == 64 else min(float_width, 32)))
    registers = next(runs_in(text), None)
    if registers is None:
        raise Unknown(text)
    negated, absolute = text.startswith(("-", "neg(")), "|" in text or "abs(" in text
    part, sign = _HALVES.get(registers.half), 1 << float_width - 1
    return Operand(registers, 0, part, text.startswith("sext("), negated, absolute, sign)


def options_of(text: str) -> dict[str, str]:
    """The modifiers after the last operand. One that is a plain word has no value."""
    last = text.rpartition(", ")[2] if ", " in text else text.partition(" ")[2]
    return {name: value for name, _, value in (word.partition(":") for word in last.split()[1:])}
