"""Finds pairs of instructions that are closer than the hardware allows. It does not check this itself."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from gfxgen.isa.flow import Flow
from gfxgen.isa.instructions import ACCESSES, Instruction, best_match
from gfxgen.isa.registers import SCALAR
from gfxgen.spec.model import Hazards

Rule = Literal["store-data", "matrix-result", "scalar-base"]


class TooSoon(NamedTuple):
    rule: Rule
    first: int
    second: int
    registers: int
    missing: int


def _within(
    flow: Flow, index: int, states: int, registers: int, clash: Callable[[Instruction], int], *, backwards: bool = False
) -> tuple[int, int, int] | None:
    """The worst clash with fewer than `states` between: its index, its registers, and the states that it lacks."""
    step = flow.before if backwards else flow.after
    stack, seen = [(index, states, registers)], set()
    worst = None
    while stack:
        at, missing, live = stack.pop()
        for neighbour in step(at):
            instruction = flow.code[neighbour]
            if (both := clash(instruction) & live) and (worst is None or missing > worst[2]):
                worst = neighbour, both, missing
            item = neighbour, missing - instruction.states, live & ~instruction.writes
            if item[1] > 0 and item[2] and item not in seen:
                seen.add(item)
                stack.append(item)
    return worst


def _written_by_vector(instruction: Instruction) -> int:
    return instruction.writes if instruction.kind == "vector" else 0


def _read_by_memory(instruction: Instruction) -> int:
    return instruction.reads if instruction.kind in ACCESSES or instruction.kind == "lds" else 0


class HazardFinder:
    def __init__(self, hazards: Hazards) -> None:
        self.hazards = hazards
        self._matrix: dict[str, int] = {}

    def find(self, flow: Flow) -> Iterator[TooSoon]:
        hazards = self.hazards
        if hazards.store_data or hazards.scalar_base:
            for index in [index for index, instruction in enumerate(flow.code) if instruction.counted]:
                yield from self._around_access(flow, index)
        if hazards.matrix:
            mnemonics = {instruction.mnemonic for instruction in flow.code}
            self._matrix |= {m: best_match(hazards.matrix, m) or 0 for m in mnemonics - self._matrix.keys()}
            for index, instruction in enumerate(flow.code if any(map(self._matrix.get, mnemonics)) else ()):
                states = self._matrix[instruction.mnemonic]
                if states and (clash := _within(flow, index, states, instruction.writes, _read_by_memory)):
                    yield TooSoon("matrix-result", index, *clash)

    def _around_access(self, flow: Flow, index: int) -> Iterator[TooSoon]:
        access, hazards = flow.code[index], self.hazards
        if access.data and hazards.store_data:
            clash = _within(flow, index, hazards.store_data, access.data, _written_by_vector)
            if clash:
                yield TooSoon("store-data", index, *clash)
        if access.kind in ACCESSES and access.reads & SCALAR and hazards.scalar_base:
            clash = _within(flow, index, hazards.scalar_base, access.reads & SCALAR, _written_by_vector, backwards=True)
            if clash:
                yield TooSoon("scalar-base", clash[0], index, *clash[1:])
