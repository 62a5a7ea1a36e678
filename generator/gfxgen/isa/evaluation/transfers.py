"""What a memory instruction does in one lane: its address, the range check of a buffer, and its data."""

from typing import NamedTuple

from gfxgen.isa.decoding.accesses import Access
from gfxgen.isa.decoding.operands import Read, Unknown
from gfxgen.isa.decoding.registers import M0
from gfxgen.isa.evaluation.memory import Memory, Place, generic, updated
from gfxgen.isa.evaluation.numbers import signed, unsigned
from gfxgen.spec.values import Bits

_DWORD = 4
_HALVES = {"low": Bits(15, 0), "high": Bits(31, 16)}


class Layout(NamedTuple):
    """A buffer's descriptor has its address from bit 0, its size in bytes from `size_low`, and a constant last word."""

    size_low: int

    def base(self, descriptor: int) -> int:
        """Any bit between the two fields is kept, and so shows as a wrong address."""
        return unsigned(descriptor, self.size_low)

    def size(self, descriptor: int) -> int:
        return unsigned(descriptor, 96) >> self.size_low


class _Span(NamedTuple):
    """Only the first `length` bytes of the access are in range."""

    place: Place
    address: int
    length: int


def _span(access: Access, offset: int, read: Read, memory: Memory, layout: Layout | None) -> _Span:
    base, by_lane = access.base.read(read), access.by_lane.read(read) * access.scale
    if access.space == "buffer":
        if layout is None:
            raise Unknown("a buffer's descriptor")
        memory.last_words.add(base >> 96)
        offset = unsigned(by_lane + offset, 32)
        room = max(0, layout.size(base) - offset)
        unit = access.size if access.operation not in ("load", "store", "copy") else min(access.size, _DWORD)
        address = layout.base(base) + offset + access.scalar_offset.read(read)
        return _Span("global", address, min(access.size, room - room % unit))
    address = unsigned(base + by_lane + offset + access.scalar_offset.read(read), 64)
    if access.space == "lds":
        return _Span("lds", unsigned(address, 32), access.size)
    return _Span(*(generic(address) if access.space == "flat" else ("global", address)), access.size)


def transfer(access: Access, lane: int, read: Read, memory: Memory, layout: Layout | None) -> dict[int, int]:
    """Makes the access, and gives the new values of registers."""
    width, result = 8 * access.size, 0
    data = [operand.read(read) for operand in access.data]
    for number, offset in enumerate(access.offsets):
        place, address, length = _span(access, offset, read, memory, layout)
        if access.operation in ("load", "copy"):
            result |= (memory.load(place, address, length) if length else 0) << number * width
        elif length and access.operation == "store":
            memory.store(place, address, length, data[number] >> (16 if access.extension == "high" else 0))
        elif length:
            result = memory.peek(place, address, length)
            operand = sum(part << position * width for position, part in enumerate(data))
            memory.store(place, address, length, updated(access.operation, length, result, operand), access.operation)
    if access.operation == "copy":
        first = access.lds_address.read(read) if access.lds_address else read(M0) + lane * access.lane_stride()
        memory.store("lds", unsigned(first + access.offsets[0], 32), access.size, result)
    if access.extension == "sign":
        result = signed(result, width)
    target = access.result
    if target.registers and access.extension in _HALVES:
        target = target._replace(part=_HALVES[access.extension])
    elif target.registers and access.operation.startswith("swap"):
        target = target._replace(registers=target.registers._replace(length=access.size // _DWORD))
    return target.written(result, read)
