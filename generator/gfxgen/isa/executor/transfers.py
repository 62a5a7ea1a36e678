"""What a memory instruction does: each lane's address, the range check of a buffer, and the data that moves."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from gfxgen.isa.decoding.accesses import Access
from gfxgen.isa.decoding.instructions import Instruction
from gfxgen.isa.decoding.operands import Operand, Unknown
from gfxgen.isa.decoding.registers import M0, Registers
from gfxgen.isa.evaluation.numbers import signed, unsigned
from gfxgen.isa.executor.memory import Event, Memory, Place, generic, updated
from gfxgen.isa.executor.registers import RegisterFile
from gfxgen.spec.values import Bits

_DWORD = 4
_HALVES = {"low": Bits(15, 0), "high": Bits(31, 16)}

# One lane's part of an access: where it is, its address, and how many of its bytes are in range.
Span = tuple[Place, int, int]


class Layout(NamedTuple):
    """A buffer's descriptor has its address from bit 0, its size in bytes from `size_low`, and a constant last word."""

    size_low: int

    def base(self, descriptor: int) -> int:
        """Any bit between the two fields is kept, and so shows as a wrong address."""
        return unsigned(descriptor, self.size_low)

    def size(self, descriptor: int) -> int:
        return unsigned(descriptor, 96) >> self.size_low

    def offset(self, total: int) -> int:
        """The sum of a lane's offset and the instruction's. It wraps only where the size has 32 bits."""
        return unsigned(total, 96 - self.size_low)


def spans_of(access: Access, registers: RegisterFile, lanes: Sequence[int], layout: Layout | None) -> list[Span]:
    """For each of the access's offsets in turn, a span for each lane."""
    size, scale = access.size, access.scale
    by_lane = registers.read(access.by_lane, lanes)
    shared = registers.read_scalar(access.base) + registers.read_scalar(access.scalar_offset)
    if access.space == "buffer":
        return _buffer_spans(access, registers, by_lane, layout)
    addresses = [shared + offset + own * scale for offset in access.offsets for own in by_lane]
    if access.space == "lds" or access.space == "private":
        return [(access.space, address & 0xFFFFFFFF, size) for address in addresses]
    if access.space == "flat":
        return [(*generic(address & 0xFFFFFFFFFFFFFFFF), size) for address in addresses]
    return [("global", address & 0xFFFFFFFFFFFFFFFF, size) for address in addresses]


def _buffer_spans(access: Access, registers: RegisterFile, by_lane: Sequence[int], layout: Layout | None) -> list[Span]:
    """The range is checked for each dword. The offsets of an access's later dwords do not wrap into the buffer."""
    descriptor = registers.read_scalar(access.base)
    if not descriptor:  # It is empty under any layout.
        return [("global", own, 0) for own in by_lane]
    if layout is None:
        raise Unknown("a buffer's descriptor")
    base, end = layout.base(descriptor) + registers.read_scalar(access.scalar_offset), layout.size(descriptor)
    unit = min(access.size, _DWORD) if access.operation in ("load", "store", "copy") else access.size
    offsets = [layout.offset(own + access.offsets[0]) for own in by_lane]
    return [("global", base + at, max(0, min(access.size, (end - at) // unit * unit))) for at in offsets]


def lds_spans_of(copy: Access, registers: RegisterFile, lanes: Sequence[int]) -> list[Span]:
    """Where a copy puts each lane's bytes."""
    if copy.lds_address:
        starts = registers.read(copy.lds_address, lanes)
    else:
        first, stride = registers.scalars[M0], copy.lane_stride()
        starts = [first + lane * stride for lane in lanes]
    return [("lds", unsigned(start + copy.offsets[0], 32), copy.size) for start in starts]


class Transfer:
    """One instruction's accesses to one kind of memory, from when it is issued until it is waited for.

    `operation` is load, store, or an atomic's name in the spec. A copy is a load and then a store, whose `source` is
    that load. Transfers that take the same `path` through the hardware reach any one address in order.
    """

    def __init__(
        self,
        instruction: Instruction,
        access: Access,
        operation: str,
        path: str,
        lanes: Sequence[int],
        spans: Sequence[Span],
        data: Sequence[Sequence[int]] = (),
    ) -> None:
        self.instruction = instruction
        self.access = access
        self.operation = operation
        self.path = path
        self.lanes = lanes
        self.spans = spans
        self.data = data
        self.source: Transfer | None = None
        self.descriptor: int | None = None
        self.values: list[int] = []

    @cached_property
    def dwords(self) -> set[tuple[Place, int]]:
        return {(place, at >> 2) for place, start, length in self.spans for at in range(start, start + length, _DWORD)}

    def events(self) -> list[Event]:
        return [Event(self.operation, place, address, length) for place, address, length in self.spans if length]

    def perform(self, memory: Memory) -> None:
        """Reads or writes memory. The registers get a load's values only later, from `deliver`."""
        if self.operation == "load":
            self.values = [memory.peek(*span) for span in self.spans]
        elif self.operation == "store":
            shift = 16 if self.access.extension == "high" else 0
            values = self.source.values if self.source else [value for column in self.data for value in column]
            for span, value in zip(self.spans, values, strict=True):
                memory.poke(*span, value >> shift)
        else:
            width = 8 * self.access.size
            for lane, span in enumerate(self.spans):
                self.values.append(old := memory.peek(*span))
                if span[2]:
                    operand = sum(column[lane] << position * width for position, column in enumerate(self.data))
                    memory.poke(*span, updated(self.operation, span[2], old, operand))

    def deliver(self, registers: RegisterFile) -> None:
        access, values, width = self.access, self.values, 8 * self.access.size
        target, run = access.result, access.result.registers
        if not run:
            return
        if len(access.offsets) > 1:
            count = len(self.lanes)
            values = [low | high << width for low, high in zip(values[:count], values[count:], strict=True)]
        if access.extension == "sign":
            values = [signed(value, width) for value in values]
        elif access.extension in _HALVES:
            target = target._replace(part=_HALVES[access.extension])
        elif access.operation.startswith("swap"):
            target = Operand(Registers(run.first, access.size // _DWORD))
        registers.write(target, self.lanes, values)
