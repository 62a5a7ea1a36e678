"""Runs a kernel with no inputs, to learn which bytes of LDS each wave touches between which barriers.

What a wave loads is not known, so the waves cannot affect each other, and each runs alone. Only the instructions that
lead to a branch or to an address in LDS are run.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from math import prod
from operator import or_
from typing import NamedTuple

from gfxgen.isa.control.flow import Flow
from gfxgen.isa.control.loops import Loop, exits_of
from gfxgen.isa.control.slices import blocks_before, needed_by
from gfxgen.isa.decoding.accesses import Access, known_access, touches_lds
from gfxgen.isa.decoding.instructions import Instruction
from gfxgen.isa.decoding.patterns import matches
from gfxgen.isa.decoding.registers import SPECIAL, VECTOR, runs_in
from gfxgen.isa.evaluation.numbers import signed, unsigned
from gfxgen.isa.executor.partial import PartialRegisters, numbers_of
from gfxgen.isa.executor.transfers import lds_spans_of, spans_of
from gfxgen.isa.in_flight import Counters, InFlight
from gfxgen.spec.instructions import instructions

# The instructions that one wave may run. No further wave starts once a kernel has run twice as many.
MOST_STEPS = 1000
_STEPS_FOR_A_GLANCE = 150
# A loop whose end depends on an input is left after this many passes, which is enough for a ring of three tiles.
PASSES = 3
# No LDS is larger.
_BEYOND_LDS = 1 << 19
_DWORD = 4

Shape = tuple[int, int, int]


class Workgroup(NamedTuple):
    """`arguments` has the known dwords of the kernel's arguments, by their offsets."""

    shape: Shape
    wave_size: int
    packs_thread_ids: bool
    arguments: Mapping[int, int]

    @property
    def waves(self) -> int:
        return -(-prod(self.shape) // self.wave_size)


@dataclass
class Touch:
    """One instruction's access to LDS, with a bit for each byte.

    It starts after its wave has left `after` barriers, and is complete before the wave's arrival number `until`.
    `overtaken` has the wave's own accesses that were in flight when it started.
    """

    at: int
    operation: str
    bytes: int
    after: int
    until: int = 0
    overtaken: Sequence["Touch"] = ()


@dataclass
class Trace:
    """What one wave did. `end` is where it passed its last barrier and its last access to LDS, if it got so far.

    `first_cut` is how many barriers it had reached when a loop was first cut short.
    """

    touches: list[Touch] = field(default_factory=list)
    arrivals: list[int] = field(default_factory=list)
    departures: int = 0
    end: int | None = None
    first_cut: int | None = None
    steps: int = 0


class _Step(NamedTuple):
    """An instruction to run, and the vector registers that the skipped ones before it write."""

    at: int
    instruction: Instruction
    lost: Sequence[int]
    computes: bool


def _address_of(access: Access) -> int:
    operand = access.lds_address if access.operation == "copy" else access.by_lane
    return SPECIAL["m0"] if operand is None else operand.registers.mask() if operand.registers else 0


@lru_cache(maxsize=1 << 9)
def _pattern(starts: tuple[int, ...], size: int) -> tuple[int, int]:
    """The lowest address, and a bit for each byte from there on."""
    addresses, each = {signed(start, 32) for start in starts}, (1 << size) - 1
    lowest = min(addresses)
    return lowest, reduce(or_, (each << min(address - lowest, _BEYOND_LDS) for address in addresses))


def _bytes_of(starts: tuple[int, ...], offset: int, size: int) -> int:
    lowest, pattern = _pattern(starts, size)
    return pattern << min(unsigned(lowest + offset, 32), _BEYOND_LDS)


class Rehearsal:
    """One function, ready to be run for any wave."""

    def __init__(self, flow: Flow, loops: list[Loop], counters: Counters) -> None:
        self.flow, self.counters, self.exits = flow, counters, exits_of(flow, loops)
        accesses = (
            (at, known_access(flow.code[at])) for at in flow.of_kind("lds", "load") if touches_lds(flow.code[at])
        )
        self.accesses = {at: access for at, access in accesses if access}
        self.has_copies = any(access.operation == "copy" for access in self.accesses.values())
        self.blocks = blocks_before(flow, [*self.accesses, *flow.of_kind("barrier", "call")])
        self._needed = needed_by(flow, self.blocks, {at: _address_of(access) for at, access in self.accesses.items()})
        self._counted = {queue.counter for at in self.accesses for queue in flow.code[at].queues}
        self._steps: dict[int, list[_Step]] = {}

    def steps_of(self, block: int) -> list[_Step]:
        if block not in self._steps:
            steps, lost, last = self._steps.setdefault(block, []), 0, self.flow.blocks[block] - 1
            for at, instruction in enumerate(self.flow.code[block : last + 1], block):
                is_counted = any(queue.counter in self._counted for queue in instruction.queues)
                computes = at in self._needed
                if computes or is_counted or instruction.waits or instruction.kind in ("barrier", "call") or at == last:
                    steps.append(_Step(at, instruction, numbers_of(lost & VECTOR), computes))
                    lost = 0
                if not computes or instruction.queues:
                    lost |= instruction.writes
        return self._steps[block]

    def uses_rows(self, group: Workgroup) -> bool:
        """Whether the second thread ID matters. A descriptor may ask for it although the kernel has no use for it."""
        rows = (self.trace(group._replace(shape=(group.wave_size, 2, 1)), wave, _STEPS_FOR_A_GLANCE) for wave in (0, 1))
        first, second = ([(touch.at, touch.bytes) for touch in trace.touches] for trace in rows)
        return first != second or not first

    def traces(self, group: Workgroup) -> Iterator[Trace]:
        """Of the last wave, the first, and those at powers of two, with which a reduction pairs the first."""
        left = 2 * MOST_STEPS
        for wave in dict.fromkeys([group.waves - 1, *(n for n in range(group.waves) if n & n - 1 == 0)]):
            if left > 0:
                yield (trace := self.trace(group, wave))
                left -= trace.steps

    def trace(self, group: Workgroup, wave: int, steps: int = MOST_STEPS) -> Trace:
        return _Wave(self, group, wave).run(steps)


class _Wave:
    def __init__(self, rehearsal: Rehearsal, group: Workgroup, number: int) -> None:
        self.rehearsal, self.group, self.trace = rehearsal, group, Trace()
        threads = range(number * group.wave_size, (number + 1) * group.wave_size)
        self.registers = PartialRegisters(group.wave_size, [t - threads[0] for t in threads if t < prod(group.shape)])
        self._give_thread_ids(threads)
        launch = instructions().launch
        self.registers.give_scalar(next(runs_in(launch.wave_number)).first, number << launch.wave_number_bits.low)
        self._in_flight = InFlight(rehearsal.counters)
        # By the bit that stands for each in `_in_flight`.
        self._unfinished: dict[int, Touch] = {}
        self._passes: Counter[int] = Counter()

    def _give_thread_ids(self, threads: range) -> None:
        known, (width, height, _) = instructions(), self.group.shape
        first = next(runs_in(known.thread_number)).first
        ids = [(thread % width, thread // width % height, thread // width // height) for thread in threads]
        if self.group.packs_thread_ids:
            bits = known.launch.thread_id_bits
            self.registers.give(first, [x | y << bits | z << 2 * bits for x, y, z in ids])
        else:
            for number, column in enumerate(zip(*ids, strict=True), first):
                self.registers.give(number, column)

    def run(self, most_steps: int) -> Trace:
        block: int | None = 0
        while block is not None and self.trace.steps < most_steps:
            if block not in self.rehearsal.blocks:
                self.trace.end = block
                break
            self.trace.steps += len(self.rehearsal.steps_of(block))
            block = self._run_block(block)
        self._finish(-1)
        return self.trace

    def _run_block(self, block: int) -> int | None:
        """Gives the next block, if the wave can be followed there."""
        taken = False
        for at, instruction, lost, computes in self.rehearsal.steps_of(block):
            self.registers.lose(lost)
            if instruction.queues:
                self._issue(at, instruction, computes=computes)
            elif instruction.waits:
                self._finish(self._in_flight.wait(instruction.waits))
            elif instruction.kind == "call" or (instruction.kind == "barrier" and not self._meet(at, instruction)):
                return None
            elif computes:
                taken = self.registers.run(instruction)
        # A block's last instruction is always a step, so only its result can be left over.
        if instruction.queues or not computes:
            self.registers.lose(numbers_of(instruction.writes & VECTOR))
        if instruction.kind == "end":
            self.trace.end = at
        onward = self.rehearsal.flow.after(at)
        if instruction.kind != "branch":
            return onward[0] if len(onward) == 1 else None
        return self._branch(at, instruction, onward[-1] if taken else onward[0]) if onward else None

    def _branch(self, at: int, instruction: Instruction, chosen: int) -> int:
        leaving = self.rehearsal.exits.get(at)
        if leaving is not None and instruction.reads & self.registers.guessed:
            self._passes[at] += 1
            if chosen != leaving and self._passes[at] >= PASSES:
                chosen = leaving
                if self.trace.first_cut is None:
                    self.trace.first_cut = len(self.trace.arrivals)
            if chosen == leaving:
                del self._passes[at]
        return chosen

    def _meet(self, at: int, barrier: Instruction) -> bool:
        """False for a barrier that is not the whole workgroup's."""
        known = instructions()
        if not matches(known.group_barriers, barrier.text):
            return False
        if matches(known.arrivals, barrier.mnemonic):
            self.trace.arrivals.append(at)
        self.trace.departures += matches(known.barrier_waits, barrier.mnemonic)
        return True

    def _issue(self, at: int, instruction: Instruction, *, computes: bool) -> None:
        access, bit = self.rehearsal.accesses.get(at), 0
        if access and self.registers.active and self.registers.knows(_address_of(access)):
            bit = 2 * max(self._unfinished, default=0) or 1
            self._unfinished[bit] = self._touch(at, access)
        elif computes and instruction.kind == "scalar_load":
            self._load_scalars(instruction)
        for queue in instruction.queues:
            self._finish(self._in_flight.issue(queue, bit))

    def _touch(self, at: int, access: Access) -> Touch:
        file, is_copy = self.registers.file, access.operation == "copy"
        if is_copy:
            touched = _bytes_of(tuple(span[1] for span in lds_spans_of(access, file, file.active())), 0, access.size)
        else:
            starts = tuple(file.read(access.by_lane, file.active()))
            touched = reduce(or_, (_bytes_of(starts, offset, access.size) for offset in access.offsets))
        touch = Touch(at, access.operation, touched, self.trace.departures)
        if self.rehearsal.has_copies:
            # Copies follow each other in order, and so do the other accesses.
            touch.overtaken = [other for other in self._unfinished.values() if (other.operation == "copy") != is_copy]
        self.trace.touches.append(touch)
        return touch

    def _load_scalars(self, instruction: Instruction) -> None:
        """Every pointer that the kernel starts with is zero, so an argument's address is its offset."""
        access = known_access(instruction)
        is_plain = access is not None and access.space == "scalar" and access.size >= _DWORD
        address = spans_of(access, self.registers.file, [0], None)[0][1] if access and is_plain else None
        for place, number in enumerate(numbers_of(instruction.writes)):
            self.registers.give_scalar(
                number, None if address is None else self.group.arguments.get(address + _DWORD * place)
            )

    def _finish(self, finished: int) -> None:
        for bit in [bit for bit in self._unfinished if bit & finished] if finished else ():
            self._unfinished.pop(bit).until = len(self.trace.arrivals)
