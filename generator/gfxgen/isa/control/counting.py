"""Which operations may still be in flight at an instruction, and for how long one may be.

A counter says how many operations are unfinished, not which. Those of one queue finish in order, so a wait for a count
of n covers the ones that have n or more behind them. The others are covered only by a wait for zero. A full counter
stalls the next instruction, so that is a wait too.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from gfxgen.isa.control import conditions
from gfxgen.isa.control.conditions import Facts
from gfxgen.isa.control.flow import Flow
from gfxgen.isa.decoding.instructions import Instruction, Queue

# For a counter whose width the spec does not give.
_BOTTOMLESS = 1 << 8


class Counters(NamedTuple):
    """`depths` has the largest count of each."""

    depths: Mapping[str, int]
    writes_in_order: bool

    def depth(self, queue: Queue) -> int:
        return self.depths.get(queue.counter) or _BOTTOMLESS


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
                if instruction.waits and queue.counter in instruction.waits:
                    count = instruction.waits[queue.counter]
                    left = min(room, count) if queue.name or not count else room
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

    def meanwhile(self, index: int, queue: Queue) -> Iterator[Unfinished]:
        """Forwards: the instructions that may run while the operation at `index` is in flight."""
        flow, depth = self.flow, self.counters.depth(queue)
        stack = [(at, 0) for at in flow.after(index)]
        seen: dict[int, int] = {}
        for _ in range(self.steps):
            if not stack:
                return
            at, younger = stack.pop()
            instruction = flow.code[at]
            if seen.get(at, depth) <= younger or instruction.kind == "call":
                continue
            seen[at] = younger
            if instruction.waits and instruction.waits.get(queue.counter, depth) <= younger:
                continue
            yield Unfinished(at, younger)
            if queue.name and queue in instruction.queues:
                younger += 1
            stack += [(following, younger) for following in flow.after(at)]
