"""One wave's registers. A vector operand is read and written as a column, with a value for each lane."""

from collections.abc import Sequence

from gfxgen.isa.decoding.operands import Operand
from gfxgen.isa.decoding.registers import EXEC, FIRST_ACCUMULATOR, Registers

# With its number in the low bits, this is what a register holds until something writes it. No check expects it.
UNWRITTEN = 0xBAD00000
_WORD = 0xFFFFFFFF


class _Scalars(dict[int, int]):
    def __missing__(self, number: int) -> int:
        return UNWRITTEN | number


class RegisterFile:
    def __init__(self, size: int, lanes: Sequence[int]) -> None:
        """`lanes` are those that start active."""
        self.size = size
        self.scalars = _Scalars()
        self._vectors: dict[int, list[int]] = {}
        self._active: tuple[int, Sequence[int]] = 0, ()
        self.write_mask(Registers(EXEC), sum(1 << lane for lane in lanes))

    def active(self) -> Sequence[int]:
        mask = self.read_mask(Registers(EXEC))
        if mask != self._active[0]:
            self._active = mask, [lane for lane in range(self.size) if mask >> lane & 1]
        return self._active[1]

    def read_mask(self, registers: Registers) -> int:
        """One bit for each lane."""
        low = self.scalars[registers.first]
        return low | self.scalars[registers.first + 1] << 32 if self.size > 32 else low

    def write_mask(self, registers: Registers, mask: int) -> None:
        self.write_scalar(Operand(Registers(registers.first, self.size // 32)), mask)

    def read_scalar(self, operand: Operand) -> int:
        return operand.read(self.scalars.__getitem__)

    def write_scalar(self, operand: Operand, value: int) -> None:
        self.scalars.update(operand.written(value, self.scalars.__getitem__))

    def read(self, operand: Operand, lanes: Sequence[int]) -> Sequence[int]:
        run = operand.registers
        if run is None or run.first < FIRST_ACCUMULATOR:
            return [self.read_scalar(operand)] * len(lanes)
        values = self._column(run.first, lanes)
        for place in range(1, run.length):
            upper, shift = self._column(run.first + place, lanes), 32 * place
            values = [low | high << shift for low, high in zip(values, upper, strict=True)]
        return list(map(operand.modified, values)) if operand.is_modified else values

    def write(self, operand: Operand, lanes: Sequence[int], values: Sequence[int], *, keep_rest: bool = True) -> None:
        """With `keep_rest`, an operand that is part of a register leaves the other part as it was."""
        run, part = operand.registers, operand.part
        if run is None or not lanes:
            return
        if run.first < FIRST_ACCUMULATOR:
            self.write_scalar(operand, values[-1])
        elif part:
            mask, rest = part.mask, ~part.mask if keep_rest else 0
            pairs = zip(self._column(run.first, lanes), values, strict=True)
            self._set_column(run.first, lanes, [old & rest | new << part.low & mask for old, new in pairs])
        else:
            for place in range(run.length):
                shift = 32 * place
                self._set_column(run.first + place, lanes, [value >> shift & _WORD for value in values])

    def _whole(self, number: int) -> list[int]:
        return self._vectors.get(number) or [UNWRITTEN | number] * self.size

    def _column(self, number: int, lanes: Sequence[int]) -> list[int]:
        whole = self._whole(number)
        return whole if len(lanes) == self.size else [whole[lane] for lane in lanes]

    def _set_column(self, number: int, lanes: Sequence[int], values: list[int]) -> None:
        # A column is never changed in place, because an access in flight may still hold the old one.
        if len(lanes) < self.size:
            whole = list(self._whole(number))
            for lane, value in zip(lanes, values, strict=True):
                whole[lane] = value
            values = whole
        self._vectors[number] = values
