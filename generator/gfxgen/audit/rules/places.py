"""Whether two accesses may touch the same memory, as far as their addresses can be worked out."""

from typing import NamedTuple

from gfxgen.audit.rules.base import Subject
from gfxgen.isa.decoding.accesses import Access, access_of, space_of
from gfxgen.isa.decoding.instructions import Instruction
from gfxgen.isa.decoding.operands import Operand, Unknown
from gfxgen.isa.decoding.registers import M0, Registers
from gfxgen.isa.evaluation.values import THREADS, Values
from gfxgen.spec.instructions import instructions

_LARGEST_WAVE = 64
# No LDS is larger, so an address beyond this comes from a guess.
_BEYOND_LDS = 1 << 20


class Span(NamedTuple):
    start: int
    end: int
    rotates: bool = False


def known_access(instruction: Instruction) -> Access | None:
    try:
        return access_of(instruction)
    except Unknown:
        return None


def touches_lds(instruction: Instruction) -> bool:
    return instruction.copies or (instruction.kind == "lds" and space_of(instruction) == "lds")


def only_reads(instruction: Instruction) -> bool:
    access = known_access(instruction)
    return access is not None and access.operation == "load"


def is_shared(subject: Subject, instruction: Instruction) -> bool:
    """In global memory, and not on the thread's own stack. A kernel may put another descriptor where the stack's is."""
    if space_of(instruction) not in ("global", "flat", "buffer"):
        return False
    if instructions().stack_descriptor not in instruction.operands():
        return True
    access = known_access(instruction)
    return subject.function.is_kernel and (access is None or bool(access.by_lane.registers))


class Places:
    def __init__(self, values: Values) -> None:
        self.values = values
        self._spans: dict[int, list[Span]] = {}

    def may_share_lds(self, first: int, second: int) -> bool:
        """A copy is taken to be into another buffer of a pipeline, if either address changes from pass to pass."""
        code, ones, others = self.values.flow.code, self._lds(first), self._lds(second)
        if (code[first].copies or code[second].copies) and any(span.rotates for span in (*ones, *others)):
            return False
        return any(a.start < b.end and b.start < a.end for a in ones for b in others)

    def cross_waves(self, read: int, write: int) -> bool:
        """Whether one wave reads the very address that another writes, and both are the same in every pass."""
        owners = []
        for index in (read, write):
            access = known_access(self.values.flow.code[index])
            samples = self.values.of(index, access.by_lane) if access else None
            if not access or not samples or samples.guessed or samples.chosen or not samples.by_thread:
                return False
            spans = zip(samples.values, THREADS, strict=True)
            owners.append(
                [(base + at, base + at + access.size, t // _LARGEST_WAVE) for base, t in spans for at in access.offsets]
            )
        # Only some threads are sampled, so a wave's part is taken to reach from its first address to its last.
        parts = {
            w: (min(a for a, _, o in owners[1] if o == w), max(b for _, b, o in owners[1] if o == w))
            for *_, w in owners[1]
        }
        return any(
            low <= start < high and other != wave and not parts[wave][0] <= start < parts[wave][1]
            for start, _, wave in owners[0]
            for other, (low, high) in parts.items()
        )

    def _lds(self, index: int) -> list[Span]:
        if index not in self._spans:
            access = known_access(self.values.flow.code[index])
            self._spans[index] = self._spans_of(index, access) if access else [Span(0, _BEYOND_LDS)]
        return self._spans[index]

    def _spans_of(self, index: int, access: Access) -> list[Span]:
        operand, size = access.by_lane, access.size
        if access.lds_address:
            operand = access.lds_address
        elif access.operation == "copy":
            operand, size = Operand(Registers(M0)), _LARGEST_WAVE * access.lane_stride()
        samples = self.values.of(index, operand)
        bases = samples.values
        low, high = (min(bases), max(bases)) if max(bases) < _BEYOND_LDS else (0, _BEYOND_LDS)
        return [Span(low + offset, high + offset + size, samples.chosen) for offset in access.offsets]

    def same_pointer(self, first: int, second: int) -> bool:
        """Global memory is too large to guess at: this holds only for addresses made from the same argument."""
        return bool(self._origins(first) & self._origins(second))

    def _origins(self, index: int) -> set[tuple[int, int]]:
        access = known_access(self.values.flow.code[index])
        return self.values.origins(index, access.base.registers or access.by_lane.registers) if access else set()
