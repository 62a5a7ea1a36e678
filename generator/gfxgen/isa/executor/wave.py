"""Runs one wave, an instruction at a time."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from gfxgen.isa.decoding.accesses import Access, access_of, space_of
from gfxgen.isa.decoding.instructions import Instruction, Queue, Reader
from gfxgen.isa.decoding.operands import Operand, Unknown, operand_of
from gfxgen.isa.decoding.patterns import matches, stem_of
from gfxgen.isa.decoding.registers import runs_in
from gfxgen.isa.evaluation.numbers import unsigned
from gfxgen.isa.executor.compute import compute, move_across_lanes
from gfxgen.isa.executor.image import Image, Routine
from gfxgen.isa.executor.memory import LDS_APERTURE, PRIVATE_APERTURE, TABLE, ZEROS
from gfxgen.isa.executor.registers import UNWRITTEN, RegisterFile
from gfxgen.isa.executor.timing import Backlog
from gfxgen.isa.executor.transfers import Layout, Span, Transfer, lds_spans_of, spans_of
from gfxgen.isa.in_flight import Counters, InFlight
from gfxgen.spec.instructions import instructions

# What the clock always reads.
CLOCK = 0x0123_4567_89AB_CDEF
_PLACES = {"lds": LDS_APERTURE, "private": PRIVATE_APERTURE, "zeros": ZEROS, "table": TABLE}
_PARTS = (("low", 0), ("high", 32), ("top", 48))

Action = Literal["nothing", "wait", "trap", "pause", "clock", "access", "lanes", "compute", "jump", "call", "end"]


class Trapped(Exception):
    """The kernel stopped itself."""


class Endless(Exception):
    """The kernel passed the limit on steps, or its waves wait for each other."""


class Hardware(NamedTuple):
    """What the executor needs to know of a GPU. `shared_cache` says that a workgroup uses one vector cache."""

    reader: Reader
    wave_size: int
    layout: Layout | None
    counters: Counters
    lds_counter: str
    shared_cache: bool = False


@lru_cache(maxsize=1 << 16)
def _prepared(instruction: Instruction, reader: Reader) -> tuple[Instruction, Action]:
    """The instruction with its stand-ins in place, and what it does."""
    known, text = instructions(), instruction.text
    for pattern, replacement in known.stand_ins.items():
        if re.search(pattern, text):
            parts = {f"{name}_{part}": unsigned(at >> low, 32) for name, at in _PLACES.items() for part, low in _PARTS}
            text = re.sub(pattern, replacement.format(**_PLACES, **parts), text)
    if text != instruction.text:
        instruction = reader.read(text)
    return instruction, _action_of(instruction)


def _action_of(instruction: Instruction) -> Action:
    known, stem, kind = instructions(), stem_of(instruction.mnemonic), instruction.kind
    if kind == "wait" or kind == "jump" or kind == "end":
        return kind
    if kind in ("call", "set_address"):
        return "call"
    if kind in ("hint", "padding", "barrier", "cache", "other") or matches(known.inert, stem):
        return "pause" if matches(known.pauses, stem) else "nothing"
    if matches(known.traps, stem):
        return "trap"
    if matches(known.clocks, instruction.text):
        return "clock"
    if space_of(instruction):
        return "access"
    if matches((*known.lanes.first, *known.lanes.read, *known.lanes.write), stem):
        return "lanes"
    if kind in ("vector", "scalar", "branch", "get_address"):
        return "compute"
    raise Unknown(instruction.mnemonic)


class Issued(NamedTuple):
    """An instruction that a counter counts, and what it does to memory."""

    instruction: Instruction
    transfers: Sequence[Transfer]


class Wave:
    """`number` tells it from the other waves of its workgroup. `paused` adds up the lengths of its pauses.

    `on_issue` is told of each transfer but those of the stack. `used_stack` is of the instruction that ran last.
    """

    def __init__(
        self,
        hardware: Hardware,
        routine: Routine,
        lanes: Sequence[int],
        backlog: Backlog,
        number: int = 0,
        image: Image | None = None,
    ) -> None:
        self.hardware = hardware
        self.routine = routine
        self.backlog = backlog
        self.number = number
        self.image = image
        self.registers = RegisterFile(hardware.wave_size, lanes)
        self.index = 0
        self.ended = False
        self.paused = 0
        self.used_stack = False
        self.on_issue: Callable[[Transfer], None] = lambda _: None
        self._in_flight = InFlight(hardware.counters)
        # By the bit that stands for each in `_in_flight`, the oldest first.
        self._issued: dict[int, Issued] = {}

    def in_flight(self) -> list[Issued]:
        return list(self._issued.values())

    def step(self) -> Instruction:
        """Runs the next instruction, and gives it. A barrier is left to the caller. Raises Unknown or Trapped."""
        index = self.index
        instruction, action = _prepared(self.routine.code[index], self.hardware.reader)
        self.index += 1
        self.used_stack = False
        match action:
            case "compute":
                pc = self.routine.pc(index) if instruction.kind == "get_address" else 0
                if compute(self.registers, instruction, pc):
                    self._jump(index)
            case "access":
                self._access(instruction)
            case "wait":
                self._retire(self._in_flight.wait(instruction.waits or {}))
            case "lanes":
                move_across_lanes(self.registers, instruction)
            case "jump":
                self._jump(index)
            case "call":
                self._call(instruction, index)
            case "pause":
                self.paused += self.registers.read_scalar(instruction.operands()[0])
            case "clock":
                self.registers.write_scalar(operand_of(instruction.words()[0]), CLOCK)
            case "trap":
                raise Trapped
            case "nothing":
                self._count(instruction, instruction.queues, ())
        self.ended = action == "end" or self.index == len(self.routine.code)
        return instruction

    def _jump(self, index: int) -> None:
        target = self.routine.target(index)
        if target is None:
            raise Unknown(self.routine.code[index].text)
        self.index = target

    def _call(self, instruction: Instruction, index: int) -> None:
        """A return is a call that keeps no address."""
        if self.image is None:
            raise Unknown(instruction.mnemonic)
        *link, destination = instruction.operands()
        address = self.registers.read_scalar(destination)
        for operand in link:
            self.registers.write_scalar(operand, self.routine.address(index + 1))
        self.routine, self.index = self.image.locate(address)

    def _access(self, instruction: Instruction) -> None:
        access, registers = access_of(instruction), self.registers
        lanes = [0] if instruction.kind == "scalar_load" else registers.active()
        self.used_stack = on_stack = self._is_on_stack(access)
        spans = (
            self._stack_spans(access, lanes) if on_stack else spans_of(access, registers, lanes, self.hardware.layout)
        )
        if access.operation == "copy":
            load = Transfer(instruction, access, "load", "vector", lanes, spans)
            store = Transfer(instruction, access, "store", "copy", lanes, lds_spans_of(access, registers, lanes))
            store.source = load
            self._count(instruction, instruction.queues, transfers := [load, store])
        elif access.space == "flat":
            transfers = self._flat(instruction, access, lanes, spans)
        else:
            path = access.space if access.space in ("lds", "scalar") else "vector"
            self._count(instruction, instruction.queues, transfers := [self._transfer(instruction, path, lanes, spans)])
        if access.space == "buffer" and not on_stack:
            transfers[0].descriptor = registers.read_scalar(access.base)
        for transfer in transfers:
            if not on_stack:
                self.on_issue(transfer)
            self.backlog.add(transfer, self.number)

    def _transfer(self, instruction: Instruction, path: str, lanes: Sequence[int], spans: Sequence[Span]) -> Transfer:
        access = access_of(instruction)
        data = [self.registers.read(operand, lanes) for operand in access.data]
        return Transfer(instruction, access, access.operation, path, lanes, spans, data)

    def _flat(
        self, instruction: Instruction, access: Access, lanes: Sequence[int], spans: list[Span]
    ) -> list[Transfer]:
        """Its lanes in LDS finish with the LDS counter, and the others with the counter of global accesses."""
        transfers = []
        for path, in_lds in (("lds", True), ("vector", False)):
            chosen = [(lane, span) for lane, span in zip(lanes, spans, strict=True) if (span[0] == "lds") == in_lds]
            part = self._transfer(instruction, path, [lane for lane, _ in chosen], [span for _, span in chosen])
            queues = [queue for queue in instruction.queues if (queue.counter == self.hardware.lds_counter) == in_lds]
            if in_lds and not queues:
                # The vocabulary that all families share leaves the LDS counter out.
                queues = [Queue(self.hardware.lds_counter, instruction.queues[0].name)]
            self._count(instruction, queues, [part] if chosen else [])
            transfers += [part] if chosen else []
        return transfers

    def _is_on_stack(self, access: Access) -> bool:
        """A kernel is given its stack's descriptor, so the last word of that is one that nothing has written."""
        if access.space != "buffer":
            return access.space == "private"
        last = next(runs_in(instructions().stack_descriptor)).numbers()[-1]
        return self.registers.read_scalar(access.base) >> 96 == UNWRITTEN | last

    def _stack_spans(self, access: Access, lanes: Sequence[int]) -> list[Span]:
        """Each lane has a stack of its own."""
        base = Operand(None) if access.space == "buffer" else access.base
        spans = spans_of(access._replace(space="private", base=base), self.registers, lanes, None)
        first = self.number * self.registers.size
        return [(place, first + lane << 32 | at, size) for lane, (place, at, size) in zip(lanes, spans, strict=True)]

    def _count(self, instruction: Instruction, queues: Sequence[Queue], transfers: Sequence[Transfer]) -> None:
        if queues:
            bit = 2 * max(self._issued, default=0) or 1
            self._issued[bit] = Issued(instruction, transfers)
            for queue in queues:
                self._retire(self._in_flight.issue(queue, bit))

    def _retire(self, finished: int) -> None:
        """A load writes its registers as late as it can, which is when a missing wait shows."""
        for bit in [bit for bit in self._issued if bit & finished]:
            for transfer in self._issued.pop(bit).transfers:
                self.backlog.perform(transfer)
                transfer.deliver(self.registers)
