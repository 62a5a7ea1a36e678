"""Finds registers that are used while a load into them may still be in flight.

A counter says how many operations are unfinished, not which. Those of one queue finish in order, so a wait for a count
of n covers the ones that have n or more behind them. The others are covered only by a wait for zero.
"""

import heapq
from collections.abc import Mapping
from itertools import zip_longest
from typing import NamedTuple

from gfxgen.isa.flow import Flow
from gfxgen.isa.instructions import Instruction
from gfxgen.spec.model import Role

# No counter is deeper; older operations share the last place.
_DEEPEST = 64

# By counter and queue: the registers that each operation will write, the youngest first.
State = dict[tuple[str, str | None], tuple[int, ...]]


class Counters(NamedTuple):
    by_role: Mapping[Role, str]
    writes_in_order: bool

    def of(self, instruction: Instruction) -> list[str]:
        return [self.by_role.get(role) or self.by_role["loads"] for role in instruction.counted]


class EarlyUse(NamedTuple):
    """The use is safe after a wait until `counter` is at most `allowed`."""

    load: int
    use: int
    registers: int
    counter: str
    allowed: int


def _pending(state: State) -> int:
    mask = 0
    for ages in state.values():
        for registers in ages:
            mask |= registers
    return mask


def _trimmed(ages: tuple[int, ...]) -> tuple[int, ...]:
    while ages and not ages[-1]:
        ages = ages[:-1]
    return ages


def _merged(old: State, new: State) -> State:
    merged = dict(old)
    for key, ages in new.items():
        if ages != old.get(key):
            merged[key] = tuple(a | b for a, b in zip_longest(ages, old.get(key, ()), fillvalue=0))
    return merged


def _issue(state: State, key: tuple[str, str | None], registers: int) -> None:
    ages = state.get(key, ())
    if key[1] is None:
        ages = (registers | sum(ages),)
    elif len(ages) < _DEEPEST:
        ages = (registers, *ages)
    else:
        ages = (registers, *ages[:-2], ages[-2] | ages[-1])
    if ages[-1]:
        state[key] = ages


def _wait(state: State, counts: dict[str, int]) -> None:
    for key in [key for key in state if key[0] in counts]:
        count = counts[key[0]]
        if key[1] is not None or count == 0:
            state[key] = _trimmed(state[key][:count])
            if not state[key]:
                del state[key]


def early_uses(flow: Flow, counters: Counters) -> list[EarlyUse]:
    code, blocks = flow.code, flow.blocks()
    # Every block is a start, since hand-written code may hold a second routine that no symbol announces.
    entries: dict[int, State] = {start: {} for start in blocks}
    queue, queued = list(blocks), set(blocks)
    found: dict[int, EarlyUse] = {}
    while queue:
        start = heapq.heappop(queue)
        queued.remove(start)
        state = dict(entries[start])
        pending = _pending(state)
        for index in range(start, blocks[start]):
            instruction = code[index]
            if instruction.touches & pending and (use := _conflict(state, instruction, index, counters)):
                found[index] = use
            if instruction.counted:
                for counter in counters.of(instruction):
                    _issue(state, (counter, instruction.queue), instruction.writes)
                pending |= instruction.writes
            elif instruction.waits:
                _wait(state, instruction.waits)
                pending = _pending(state)
            elif instruction.kind == "call":
                # By the calling convention, a function begins with a wait for everything.
                state, pending = {}, 0
        for successor in flow.after(blocks[start] - 1):
            merged = _merged(entries[successor], state)
            if merged != entries[successor]:
                entries[successor] = merged
                if successor not in queued:
                    queued.add(successor)
                    heapq.heappush(queue, successor)
    # One wait would mend every use of a load, so only the first is reported.
    first: dict[int, EarlyUse] = {}
    for index in sorted(found):
        use = _with_load(flow, found[index], counters)
        first.setdefault(use.load, use)
    return list(first.values())


def _conflict(state: State, instruction: Instruction, index: int, counters: Counters) -> EarlyUse | None:
    own = counters.of(instruction)
    for (counter, queue), ages in state.items():
        follows = queue is not None and instruction.queue == queue and own == [counter]
        in_order = follows and (counters.writes_in_order or instruction.kind == "lds")
        mask = instruction.reads if in_order else instruction.touches
        for age, registers in enumerate(ages):
            if registers & mask:
                return EarlyUse(index, index, registers & mask, counter, age)
    return None


def _with_load(flow: Flow, use: EarlyUse, counters: Counters) -> EarlyUse:
    earlier = flow.reachable(use.use, backwards=True)
    code = flow.code
    return use._replace(
        load=next(i for i in earlier if code[i].writes & use.registers and use.counter in counters.of(code[i]))
    )
