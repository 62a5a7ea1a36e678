"""Finds registers that are used while a load into them may still be in flight."""

from collections.abc import Iterator
from typing import NamedTuple

from gfxgen.isa.control.dataflow import settle
from gfxgen.isa.control.flow import Flow
from gfxgen.isa.control.walk import Unfinished, Walk
from gfxgen.isa.decoding.instructions import Instruction, Queue
from gfxgen.isa.in_flight import Counters, InFlight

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

    def through(start: int, entry: InFlight) -> InFlight:
        state, suspects[start] = _through(flow, start, entry)
        return state

    # Every block is a start, since hand-written code may hold a second routine that no symbol announces.
    settle(flow, dict.fromkeys(flow.blocks, InFlight(counters)), through, InFlight.joined)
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


def _through(flow: Flow, start: int, entry: InFlight) -> tuple[InFlight, list[_Suspect]]:
    """An operation's mask has the registers that it will write."""
    state, suspects = entry.copy(), []
    pending = state.pending()
    for index, instruction in enumerate(flow.code[start : flow.blocks[start]], start):
        if instruction.touches & pending:
            for suspect in _conflicts(state, instruction, index):
                suspects.append(suspect)
                # One wait would mend the later uses too.
                pending &= ~suspect.registers
        if instruction.queues:
            for queue in instruction.queues:
                state.issue(queue, instruction.writes)
            pending |= instruction.writes
        elif instruction.waits and state.queues:
            state.wait(instruction.waits)
            pending &= state.pending()
        elif instruction.kind == "call":
            # By the calling convention, a function begins with a wait for everything.
            state, pending = InFlight(state.counters), 0
    return state, suspects


def _conflicts(state: InFlight, instruction: Instruction, index: int) -> Iterator[_Suspect]:
    for queue in state.queues:
        follows = queue.name is not None and instruction.queues == (queue,)
        # A flat load may be counted out of turn, but it writes before a later load from memory does.
        follows |= queue.name is None and instruction.kind == "load" and _only_counter(instruction) == queue.counter
        in_order = follows and (state.counters.writes_in_order or instruction.kind == "lds")
        registers = state.pending(queue) & (instruction.reads if in_order else instruction.touches)
        if registers:
            yield _Suspect(index, registers, queue)


def _only_counter(instruction: Instruction) -> str | None:
    return instruction.queues[0].counter if len(instruction.queues) == 1 else None
