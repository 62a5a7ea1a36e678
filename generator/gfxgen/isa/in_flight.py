"""The one model of which memory operations a wave has in flight. The executor and audit's analyses all use it.

A wait counter says how many operations are unfinished, not which. Operations in one queue finish in order, so a wait
for a count of n covers those that have n or more behind them. Operations in no queue are covered only by a wait for
zero. A full counter stalls the next instruction, so it acts as a wait too.
"""

from collections.abc import Mapping
from functools import reduce
from itertools import zip_longest
from operator import or_
from typing import NamedTuple

from gfxgen.isa.decoding.instructions import Queue

# For a counter whose width is not known.
_BOTTOMLESS = 1 << 8


class Counters(NamedTuple):
    """`depths` has the largest count of each counter."""

    depths: Mapping[str, int]
    writes_in_order: bool

    def depth(self, queue: Queue) -> int:
        return self.depths.get(queue.counter) or _BOTTOMLESS

    def left_after(self, queue: Queue, waits: Mapping[str, int] | None) -> int:
        """How many of the queue's youngest operations may still be in flight after these waits."""
        count = waits.get(queue.counter) if waits else None
        if count is None or (count and queue.name is None):
            return self.depth(queue)
        return min(count, self.depth(queue))


def _union(masks: tuple[int, ...]) -> int:
    return reduce(or_, masks, 0)


class InFlight:
    """Each operation is a bit mask, whose bits mean what the caller likes: registers, or the operations themselves.

    `queues` has the masks in each queue, the youngest first.
    """

    def __init__(self, counters: Counters, queues: Mapping[Queue, tuple[int, ...]] | None = None) -> None:
        self.counters = counters
        self.queues = dict(queues or {})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, InFlight) and self.queues == other.queues

    def copy(self) -> "InFlight":
        return InFlight(self.counters, self.queues)

    def pending(self, queue: Queue | None = None) -> int:
        return _union(self.queues.get(queue, ()) if queue else tuple(map(_union, self.queues.values())))

    def issue(self, queue: Queue, mask: int) -> int:
        """Gives the operations that had to finish to make room."""
        ages = self.queues.get(queue, ())
        if queue.name is None:
            return self._keep(queue, (mask | _union(ages),), 1)
        return self._keep(queue, (mask, *ages), self.counters.depth(queue))

    def wait(self, waits: Mapping[str, int]) -> int:
        """Gives the operations that have finished."""
        finished = 0
        for queue in [queue for queue in self.queues if queue.counter in waits]:
            finished |= self._keep(queue, self.queues[queue], self.counters.left_after(queue, waits))
        return finished

    def joined(self, other: "InFlight") -> "InFlight":
        """What may be in flight where two paths meet.

        A bit stays only at its youngest age. Otherwise a loop would be followed once for each age.
        """
        joined = self.copy()
        for queue, ages in other.queues.items():
            if ages != self.queues.get(queue):
                younger, merged = 0, []
                for first, second in zip_longest(ages, self.queues.get(queue, ()), fillvalue=0):
                    merged.append((first | second) & ~younger)
                    younger |= first | second
                joined._keep(queue, tuple(merged), len(merged))
        return joined

    def _keep(self, queue: Queue, ages: tuple[int, ...], count: int) -> int:
        length = min(count, len(ages))
        while length and not ages[length - 1]:
            length -= 1
        if length:
            self.queues[queue] = ages[:length]
        else:
            self.queues.pop(queue, None)
        return _union(ages[length:])
