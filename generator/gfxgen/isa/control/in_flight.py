"""Finds registers that are used while a load into them may still be in flight. counting.py has the rules."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from gfxgen.isa.control.counting import Counters, Unfinished, Walk
from gfxgen.isa.control.dataflow import settle
from gfxgen.isa.control.flow import Flow
from gfxgen.isa.decoding.instructions import Instruction, Queue

# The registers that each operation of a queue will write, the youngest first.
State = dict[Queue, tuple[int, ...]]

_STEPS_WITH_CONDITIONS = 20_000


class EarlyUse(NamedTuple):
    """The use is safe after a wait until `counter` is at most `allowed`."""

    load: int
    use: int
    registers: int
    counter: str
    allowed: int


class _Suspect(NamedTuple):
    use: int
    registers: int
    queue: Queue


def early_uses(flow: Flow, counters: Counters) -> list[EarlyUse]:
    """The first use of each load. A fast pass that joins all paths finds suspects, and a search then finds the load."""
    suspects: dict[int, list[_Suspect]] = {}

    def through(start: int, entry: State) -> State:
        state, suspects[start] = _through(flow, counters, start, entry)
        return state

    # Every block is a start, since hand-written code may hold a second routine that no symbol announces.
    nothing: State = {}
    settle(flow, dict.fromkeys(flow.blocks, nothing), through, _joined)
    found: dict[int, EarlyUse] = {}
    walk = Walk(flow, counters, _STEPS_WITH_CONDITIONS)
    for suspect in sorted(suspect for listed in suspects.values() for suspect in listed):
        load = _blamed(walk, suspect)
        if load:
            registers = flow.code[load.at].writes & suspect.registers
            found.setdefault(load.at, EarlyUse(load.at, suspect.use, registers, suspect.queue.counter, load.younger))
        if found and walk.taken > 20 * (len(flow.code) + _STEPS_WITH_CONDITIONS):
            # The function has its error, and to name every other would take time in the square of its size.
            break
    return list(found.values())


def _blamed(walk: Walk, suspect: _Suspect) -> Unfinished | None:
    def writes_them(instruction: Instruction) -> int:
        return instruction.writes & suspect.registers

    load = next(walk.unfinished(suspect.use, suspect.queue, writes_them), None)
    if load or not walk.gave_up:
        return load
    thorough = Walk(walk.flow, walk.counters, walk.counters.depth(suspect.queue) * 2 * len(walk.flow.code))
    load = next(thorough.unfinished(suspect.use, suspect.queue, writes_them, by_conditions=False), None)
    walk.taken += thorough.taken
    return load


def _through(flow: Flow, counters: Counters, start: int, entry: State) -> tuple[State, list[_Suspect]]:
    state, suspects = dict(entry), []
    pending = _pending(state)
    for index, instruction in enumerate(flow.code[start : flow.blocks[start]], start):
        if instruction.touches & pending:
            for suspect in _conflicts(state, instruction, index, counters):
                suspects.append(suspect)
                # One wait would mend the later uses too.
                pending &= ~suspect.registers
        if instruction.queues:
            for queue in instruction.queues:
                if instruction.writes or queue in state:
                    _issue(state, queue, instruction.writes, counters.depth(queue))
            pending |= instruction.writes
        elif instruction.waits and state:
            _wait(state, instruction.waits)
            pending &= _pending(state)
        elif instruction.kind == "call":
            # By the calling convention, a function begins with a wait for everything.
            state, pending = {}, 0
    return state, suspects


def _pending(state: State) -> int:
    mask = 0
    for ages in state.values():
        for registers in ages:
            mask |= registers
    return mask


def _keep(state: State, queue: Queue, ages: tuple[int, ...]) -> None:
    length = len(ages)
    while length and not ages[length - 1]:
        length -= 1
    if length:
        state[queue] = ages[:length]
    else:
        state.pop(queue, None)


def _joined(old: State, new: State) -> State:
    """A register stays only at its youngest age, or a loop would be followed once for each age."""
    joined = dict(old)
    for queue, ages in new.items():
        if ages != old.get(queue):
            younger, merged = 0, []
            for first, second in zip_longest(ages, old.get(queue, ()), fillvalue=0):
                merged.append((first | second) & ~younger)
                younger |= first | second
            _keep(joined, queue, tuple(merged))
    return joined


def _issue(state: State, queue: Queue, registers: int, depth: int) -> None:
    ages = state.get(queue, ())
    if queue.name is None:
        state[queue] = (registers | sum(ages),)
    elif len(ages) < depth:
        state[queue] = (registers, *ages)
    else:
        _keep(state, queue, (registers, *ages[: depth - 1]))


def _wait(state: State, counts: dict[str, int]) -> None:
    for queue in [queue for queue in state if queue.counter in counts]:
        count = counts[queue.counter]
        if not count:
            del state[queue]
        elif queue.name is not None:
            _keep(state, queue, state[queue][:count])


def _conflicts(state: State, instruction: Instruction, index: int, counters: Counters) -> Iterator[_Suspect]:
    for queue, ages in state.items():
        follows = queue.name is not None and instruction.queues == (queue,)
        # A flat load may be counted out of turn, but it writes before a later load from memory does.
        follows |= queue.name is None and instruction.kind == "load" and _only_counter(instruction) == queue.counter
        in_order = follows and (counters.writes_in_order or instruction.kind == "lds")
        mask = instruction.reads if in_order else instruction.touches
        registers = _pending({queue: ages}) & mask
        if registers:
            yield _Suspect(index, registers, queue)


def _only_counter(instruction: Instruction) -> str | None:
    return instruction.queues[0].counter if len(instruction.queues) == 1 else None
