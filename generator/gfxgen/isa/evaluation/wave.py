"""Runs a function for a few lanes of one wave, with concrete values."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from gfxgen.isa.control.flow import Flow
from gfxgen.isa.decoding.accesses import Access, access_of, space_of
from gfxgen.isa.decoding.instructions import Instruction, Reader
from gfxgen.isa.decoding.operands import Operand, Unknown, operand_of
from gfxgen.isa.decoding.patterns import matches, stem_of
from gfxgen.isa.decoding.registers import EXEC, FIRST_ACCUMULATOR, Registers, runs_in
from gfxgen.isa.evaluation.arithmetic import Lane, effects_of
from gfxgen.isa.evaluation.memory import LDS_APERTURE, PRIVATE_APERTURE, TABLE, ZEROS, Memory
from gfxgen.isa.evaluation.numbers import unsigned
from gfxgen.isa.evaluation.transfers import Layout, transfer
from gfxgen.spec.instructions import instructions

UNWRITTEN = 0xBAD00000
CLOCK = 0x0123_4567_89AB_CDEF

_LONGEST_RUN = 100_000
_PASSIVE = frozenset(("wait", "hint", "padding", "barrier", "cache", "other"))
_PLACES = {"lds": LDS_APERTURE, "private": PRIVATE_APERTURE, "zeros": ZEROS, "table": TABLE}
_PARTS = (("low", 0), ("high", 32), ("top", 48))


class Trapped(Exception):
    pass


class Endless(Exception):
    pass


class _Scalars(dict[int, int]):
    def __missing__(self, number: int) -> int:
        """A register that nothing has written holds a value that no check expects."""
        return UNWRITTEN | number


class _LaneRegisters(dict[int, int]):
    def __init__(self, scalars: _Scalars) -> None:
        self.scalars = scalars

    def __missing__(self, number: int) -> int:
        return self.scalars[number]


@lru_cache(maxsize=1 << 14)
def _with_stand_ins(text: str) -> str:
    for pattern, replacement in instructions().stand_ins.items():
        if re.search(pattern, text):
            parts = {f"{name}_{part}": unsigned(at >> low, 32) for name, at in _PLACES.items() for part, low in _PARTS}
            text = re.sub(pattern, replacement.format(**_PLACES, **parts), text)
    return text


class Wave:
    """`paused` adds up the lengths of its pauses. `used_stack` is of the instruction that ran last."""

    def __init__(self, reader: Reader, size: int, lanes: Sequence[int], layout: Layout | None) -> None:
        self.reader = reader
        self.size = size
        self.layout = layout
        self.memory = Memory()
        self.paused = 0
        self.used_stack = False
        self._stacks: dict[int, Memory] = defaultdict(Memory)
        self._scalars = _Scalars()
        self._lanes = {lane: _LaneRegisters(self._scalars) for lane in lanes}
        self._exec = Operand(Registers(EXEC, size // 32))
        self.write(self._exec, lanes[0], sum(1 << lane for lane in lanes))

    def read(self, operand: Operand, lane: int) -> int:
        return operand.read(self._registers(lane).__getitem__)

    def write(self, operand: Operand, lane: int, value: int) -> None:
        self._set(lane, operand.written(value, self._registers(lane).__getitem__))

    def run(self, flow: Flow) -> Iterator[int]:
        """Gives each instruction's index once it has run. Raises Unknown, Trapped or Endless."""
        index = 0
        for _ in range(_LONGEST_RUN):
            if index == len(flow.code) or flow.code[index].kind == "end":
                return
            self.used_stack = False
            taken = flow.code[index].kind not in _PASSIVE and self._step(flow.code[index])
            yield index
            index = flow.targets.get(index, [len(flow.code)])[0] if taken else index + 1
        raise Endless

    def _registers(self, lane: int) -> _LaneRegisters:
        if lane not in self._lanes:
            self._lanes[lane] = _LaneRegisters(self._scalars)
        return self._lanes[lane]

    def _set(self, lane: int, values: dict[int, int]) -> None:
        for number, value in values.items():
            (self._lanes[lane] if number >= FIRST_ACCUMULATOR else self._scalars)[number] = value

    def _active(self) -> list[int]:
        mask = self._exec.read(self._scalars.__getitem__)
        return sorted(lane for lane in self._lanes if mask >> lane & 1)

    def _step(self, instruction: Instruction) -> bool:
        """Whether it branches."""
        if (text := _with_stand_ins(instruction.text)) != instruction.text:
            instruction = self.reader.cache.get(text) or self.reader.read(text)
        known, stem, any_lane = instructions(), stem_of(instruction.mnemonic), next(iter(self._lanes))
        if instruction.kind == "jump":
            return True
        if matches(known.traps, stem):
            raise Trapped
        if matches(known.pauses, stem):
            self.paused += self.read(instruction.operands()[0], any_lane)
        elif matches(known.clocks, text):
            self.write(operand_of(instruction.words()[0]), any_lane, CLOCK)
        elif matches(known.inert, stem):
            pass
        elif space_of(instruction):
            access = access_of(instruction)
            self.used_stack = self._is_on_stack(access)
            for lane in [any_lane] if instruction.kind == "scalar_load" else self._active():
                self._set(lane, self._transfer(access, lane))
        elif matches((*known.lanes.first, *known.lanes.read, *known.lanes.write), stem):
            self._across_lanes(instruction, any_lane)
        elif instruction.kind in ("vector", "scalar", "branch", "get_address"):
            return self._arithmetic(instruction, self._active() if instruction.kind == "vector" else [any_lane])
        else:
            raise Unknown(instruction.mnemonic)
        return False

    def _is_on_stack(self, access: Access) -> bool:
        """A kernel is given its stack's descriptor, so the last word of that is one that nothing has written."""
        if access.space != "buffer":
            return access.space == "private"
        last = next(runs_in(instructions().stack_descriptor)).numbers()[-1]
        return access.base.read(self._scalars.__getitem__) >> 96 == _Scalars()[last]

    def _transfer(self, access: Access, lane: int) -> dict[int, int]:
        read = self._lanes[lane].__getitem__
        if not self.used_stack:
            return transfer(access, lane, read, self.memory, self.layout)
        base = Operand(None) if access.space == "buffer" else access.base
        return transfer(access._replace(space="global", base=base), lane, read, self._stacks[lane], None)

    def _across_lanes(self, instruction: Instruction, any_lane: int) -> None:
        result, source, *selector = instruction.operands()
        lane = self.read(selector[0], any_lane) % self.size if selector else min(self._active(), default=0)
        self.write(result, lane, self.read(source, lane))

    def _arithmetic(self, instruction: Instruction, lanes: list[int]) -> bool:
        # Every source is read before any result is written: in all lanes, and in both halves of a pair.
        outcomes = [
            (effect, [effect.apply(self._lanes[lane].__getitem__, Lane(lane, self.size)) for lane in lanes])
            for effect in effects_of(instruction.text)
        ]
        for effect, by_lane in outcomes:
            mask = 0
            for lane, outcome in zip(lanes, by_lane, strict=True):
                self._set(lane, outcome.registers)
                mask |= outcome.bit << lane
            for registers in effect.masks:
                self.write(Operand(registers._replace(length=self.size // 32)), next(iter(self._lanes)), mask)
        return instruction.kind == "branch" and outcomes[0][1][0].taken
