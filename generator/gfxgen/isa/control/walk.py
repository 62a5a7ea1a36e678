"""Searches a function's paths for the operations that may be in flight at an instruction."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from gfxgen.isa.control import conditions
from gfxgen.isa.control.conditions import Facts
from gfxgen.isa.control.flow import Flow
from gfxgen.isa.decoding.instructions import Instruction, Queue
from gfxgen.isa.in_flight import Counters


class Unfinished(NamedTuple):
    """A wait for a count of `younger` would cover the operation at the index `at`."""

    at: int
    younger: int


class Walk:
    """Each search stops after `steps` instructions, so that time stays linear in a function's size."""

    def __init__(self, flow: Flow, counters: Counters, steps: int) -> None:
        self.flow = flow
        self.counters = counters
        self.steps = steps
        self.taken = 0
        self.gave_up = False

    def unfinished(
        self, index: int, queue: Queue, wanted: Callable[[Instruction], object], *, by_conditions: bool = True
    ) -> Iterator[Unfinished]:
        """Backwards from before an instruction, the nearest first on each path."""
        flow, code = self.flow, self.flow.code
        none: Facts = frozenset()
        stack = [(index, self.counters.depth(queue), 0, none)]
        seen: dict[tuple[int, Facts], int] = {}
        limit, self.gave_up = self.taken + self.steps, False
        while stack:
            later, room, younger, known = stack.pop()
            for at in reversed(flow.before(later)):
                self.taken += 1
                instruction, left, passed = code[at], room, younger
                facts = conditions.before(flow, known, at, later) if by_conditions else none
                if facts is None or instruction.kind == "call":
                    continue
                if instruction.waits:
                    left = min(room, self.counters.left_after(queue, instruction.waits))
                elif queue in instruction.queues:
                    if wanted(instruction) and conditions.can_arrive(flow, facts, at):
                        yield Unfinished(at, younger)
                    left, passed = (room - 1, younger + 1) if queue.name else (room, 0)
                if at in flow.targets:
                    if seen.get((at, facts), 0) >= left:
                        continue
                    seen[at, facts] = left
                if left:
                    stack.append((at, left, passed, facts))
            if self.taken > limit:
                self.gave_up = True
                return
