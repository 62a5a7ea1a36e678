"""A wave's registers when its inputs are not known.

A value is one of three kinds. It is *known* if it follows from the thread's number and constants. It is *guessed* if it
depends on an argument: it then has a plausible value, so that all the branches on it agree with each other. It is
*lost* if it comes from a vector load, or from an instruction that the spec does not describe.
"""

from collections.abc import Sequence
from functools import lru_cache

from gfxgen.isa.decoding.instructions import Instruction
from gfxgen.isa.decoding.operands import Operand, Unknown
from gfxgen.isa.decoding.patterns import matches, stem_of
from gfxgen.isa.decoding.registers import EXEC, FIRST_ACCUMULATOR, SPECIAL, VECTOR, Registers, numbers_in
from gfxgen.isa.executor.compute import chosen_lane, compute, move_across_lanes
from gfxgen.isa.executor.registers import RegisterFile
from gfxgen.spec.instructions import instructions

# As a size, this puts every thread of the first workgroup in range. It is a multiple of every likely tile.
GUESS = 1 << 14
_EXEC = SPECIAL["exec"]


@lru_cache(maxsize=1 << 14)
def numbers_of(mask: int) -> tuple[int, ...]:
    return tuple(numbers_in(mask))


@lru_cache(maxsize=1 << 12)
def _moves_one_lane(mnemonic: str) -> bool:
    lanes = instructions().lanes
    return matches((*lanes.first, *lanes.read, *lanes.write), stem_of(mnemonic))


class PartialRegisters:
    """`guessed` is a mask of registers. `doubtful` has the scalar ones that stand in for something lost."""

    def __init__(self, size: int, lanes: Sequence[int]) -> None:
        self.file = RegisterFile(size, lanes)
        # Most of these are pointers. The workgroup's number is among them, so this is the first workgroup.
        self.file.scalars.update({number: 0 for number in range(FIRST_ACCUMULATOR) if not _EXEC >> number & 1})
        self.guessed = (1 << FIRST_ACCUMULATOR) - 1 & ~_EXEC
        self.doubtful = 0
        self.active = self._sure_lanes = self.file.read_mask(Registers(EXEC))
        # By vector register, the lanes in which it is not lost.
        self._held: dict[int, int] = {}

    def give(self, number: int, values: Sequence[int]) -> None:
        self.file.write(Operand(Registers(number)), range(self.file.size), values)
        self._held[number] = -1

    def give_scalar(self, number: int, value: int | None) -> None:
        self.file.scalars[number] = GUESS if value is None else value
        self.guessed = self.guessed & ~(1 << number) | (value is None) << number
        self.doubtful &= ~(1 << number)

    def lose(self, vectors: Sequence[int]) -> None:
        for number in vectors:
            self._held.pop(number, None)

    def knows(self, registers: int) -> bool:
        """Whether those registers are known, and so is the set of active lanes."""
        return not (registers & self.guessed or self.doubtful & _EXEC) and self._holds(registers, self.active)

    def _holds(self, registers: int, lanes: int) -> bool:
        return not any(lanes & ~self._held.get(number, 0) for number in numbers_of(registers & VECTOR))

    def run(self, instruction: Instruction) -> bool:
        """Whether it branches."""
        reads, writes, lanes, taken = instruction.reads, instruction.writes, self.active, False
        is_guessed, is_doubtful = reads & self.guessed & ~_EXEC, reads & self.doubtful
        try:
            if _moves_one_lane(instruction.mnemonic):
                lanes = 1 << chosen_lane(self.file, instruction)
            if has_values := self._holds(reads, lanes):
                if _moves_one_lane(instruction.mnemonic):
                    move_across_lanes(self.file, instruction)
                else:
                    taken = compute(self.file, instruction)
        except Unknown:
            has_values = False
        if not has_values:
            self._stand_in(instruction)
        self._mark(writes, lanes, is_guessed=bool(is_guessed or is_doubtful), has_values=has_values)
        self.doubtful = self.doubtful | writes & ~VECTOR if is_doubtful or not has_values else self.doubtful & ~writes
        if writes & _EXEC:
            self._change_lanes(instruction)
        return taken

    def _mark(self, writes: int, lanes: int, *, is_guessed: bool, has_values: bool) -> None:
        still_guessed = 0
        for number in numbers_of(writes & VECTOR):
            others = self._held.get(number, 0) & ~lanes
            self._held[number] = others | lanes if has_values else others
            if others:
                still_guessed |= Registers(number).mask()
        self.guessed = (
            self.guessed | writes if is_guessed or not has_values else self.guessed & (~writes | still_guessed)
        )

    def _stand_in(self, instruction: Instruction) -> None:
        """A test of lost values holds in every lane but the last, so that both sides of a branch on it are run."""
        is_mask = instruction.kind == "vector" and not _moves_one_lane(instruction.mnemonic)
        mask = self.active & ~(1 << self.active.bit_length() >> 1)
        for place, number in enumerate(numbers_of(instruction.writes & ~VECTOR)):
            self.file.scalars[number] = mask >> 32 * (place % 2) & 0xFFFFFFFF if is_mask else GUESS

    def _change_lanes(self, instruction: Instruction) -> None:
        """The doubt about which lanes are active ends when all those from before it are active again."""
        before, self.active = self.active, self.file.read_mask(Registers(EXEC))
        if self.active != before and not self._sure_lanes & ~self.active:
            self.doubtful &= ~_EXEC
        if not self.doubtful & _EXEC:
            self._sure_lanes = self.active
        # What it saves is the earlier set of lanes, whatever the condition was.
        if instruction.kind == "scalar" and instruction.writes & ~_EXEC & ~SPECIAL["scc"]:
            self.guessed &= ~instruction.masks[0] | _EXEC
            self.doubtful &= ~instruction.masks[0] | _EXEC
