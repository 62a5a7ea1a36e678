"""Carries a state along a function's control flow until it no longer changes."""

from collections.abc import Callable, Mapping
from heapq import heapify, heappop, heappush
from typing import TypeVar

from gfxgen.isa.control.flow import Flow

State = TypeVar("State")


def settle(
    flow: Flow,
    given: Mapping[int, State],
    through: Callable[[int, State], State],
    join: Callable[[State, State], State],
) -> dict[int, State]:
    """The state at the start of each block that `given` leads to. `through` gives the state at a block's end.

    The sweeps go down and up in turn. Going always to the lowest block would cross a chain of overlapping loops once
    for each of them.
    """
    entries = dict(given)
    waiting, direction = set(entries), 1
    while waiting:
        sweep = [direction * start for start in waiting]
        heapify(sweep)
        while sweep:
            start = direction * heappop(sweep)
            waiting.remove(start)
            state = through(start, entries[start])
            for successor in flow.after(flow.blocks[start] - 1):
                joined = join(entries[successor], state) if successor in entries else state
                if successor not in entries or joined != entries[successor]:
                    entries[successor] = joined
                    if successor not in waiting and direction * successor > direction * start:
                        heappush(sweep, direction * successor)
                    waiting.add(successor)
        direction = -direction
    return entries
