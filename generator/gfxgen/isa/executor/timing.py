"""When an access takes effect: at once, or only when something forces it to."""

import random
from typing import NamedTuple

from gfxgen.isa.executor.memory import Memory
from gfxgen.isa.executor.transfers import Transfer


class Schedule(NamedTuple):
    """Whether reads and writes take effect as late as they can, and whether the last wave runs first.

    With a `seed`, each of those is drawn anew for every access and every round.
    """

    late_reads: bool = False
    late_writes: bool = False
    backwards: bool = False
    seed: int | None = None

    def __str__(self) -> str:
        if self.seed is not None:
            return f"the random schedule {self.seed}"
        reads, writes = ("late" if late else "early" for late in (self.late_reads, self.late_writes))
        return f"{reads} reads, {writes} writes and the {'last' if self.backwards else 'first'} wave ahead"


# Early reads with late writes show a read that passes a write. The opposite shows a write that passes a read.
EXTREMES = tuple(Schedule(late, not late, backwards) for late in (False, True) for backwards in (False, True))


class Backlog:
    """A workgroup's transfers that have been issued and have not yet taken effect, the oldest first.

    With `shared_cache`, the waves' global accesses go through one cache, which serves them in order.
    """

    def __init__(self, memory: Memory, schedule: Schedule, *, shared_cache: bool = False) -> None:
        self.memory = memory
        self.schedule = schedule
        self.shared_cache = shared_cache
        self._random = None if schedule.seed is None else random.Random(schedule.seed)
        # The number of the wave that issued each.
        self._waiting: dict[Transfer, int] = {}

    def add(self, transfer: Transfer, wave: int) -> None:
        self._waiting[transfer] = wave
        if self._random:
            late = self._random.random() < 0.5
        else:
            late = self.schedule.late_reads if transfer.operation == "load" else self.schedule.late_writes
        if not late:
            self.perform(transfer)

    def perform(self, transfer: Transfer) -> None:
        """First performs whatever the hardware would not let it pass."""
        if transfer not in self._waiting:
            return
        if transfer.source:
            self.perform(transfer.source)
        own_wave = self._waiting[transfer]
        whole_group = self.shared_cache and transfer.path == "vector"
        for earlier, wave in list(self._waiting.items()):
            if earlier is transfer:
                break
            in_order = earlier.path == transfer.path and (whole_group or wave == own_wave)
            if in_order and not earlier.dwords.isdisjoint(transfer.dwords):
                self.perform(earlier)
        del self._waiting[transfer]
        transfer.perform(self.memory)

    def pass_barrier(self) -> None:
        """One cache serves every access from before a barrier ahead of any from after it."""
        if self.shared_cache:
            for transfer in [transfer for transfer in self._waiting if transfer.path == "vector"]:
                self.perform(transfer)

    def perform_youngest_write(self) -> None:
        """No write stays in flight for ever. The youngest is the one most likely to be a flag that passes its data."""
        writes = [transfer for transfer in self._waiting if transfer.operation != "load"]
        if writes:
            self.perform(writes[-1])

    def drain(self) -> None:
        for transfer in list(self._waiting):
            self.perform(transfer)
