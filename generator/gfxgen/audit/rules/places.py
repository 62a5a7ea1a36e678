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
    if instructions().stack_descriptor not in instruction.words():
        return True
    access = known_access(instruction)
    return subject.function.is_kernel and (access is None or bool(access.by_lane.registers))


class Places:
    def __init__(self, values: Values) -> None:
        self.values = values
        self._spans: dict[int, list[Span]] = {}
        self._waves: dict[int, dict[int, list[int]]] = {}

    def may_share_lds(self, first: int, second: int) -> bool:
        """A copy is taken to be into another buffer of a pipeline, if either address changes from pass to pass."""
        code, ones, others = self.values.flow.code, self._lds(first), self._lds(second)
        if (code[first].copies or code[second].copies) and any(span.rotates for span in (*ones, *others)):
            return False
        return any(a.start < b.end and b.start < a.end for a in ones for b in others)

    def cross_waves(self, read: int, write: int) -> bool:
        """Whether one wave reads the very address that another writes, and both are the same in every pass."""
        # Only some threads are sampled, so a wave's part is taken to reach from its first address to its last.
        parts = {wave: (min(starts), max(starts)) for wave, starts in self._by_wave(write).items()}
        return any(
            low <= start <= high and not parts[wave][0] <= start <= parts[wave][1]
            for wave, starts in (self._by_wave(read) if parts else {}).items()
            for start in starts
            for low, high in parts.values()
        )

    def _by_wave(self, index: int) -> dict[int, list[int]]:
        """The first and last byte of each sampled thread's access; or nothing, if they are not certain."""
        if index not in self._waves:
            found = self._waves[index] = {}
            access = known_access(self.values.flow.code[index])
            samples = self.values.of(index, access.by_lane) if access else None
            if access and samples and samples.by_thread and not (samples.guessed or samples.chosen):
                for base, thread in zip(samples.values, THREADS, strict=True):
                    ends = (base + at + end for at in access.offsets for end in (0, access.size - 1))
                    found.setdefault(thread // _LARGEST_WAVE, []).extend(ends)
        return self._waves[index]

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
        return bool(self.origins(first) & self.origins(second))

    def origins(self, index: int) -> set[tuple[int, int]]:
        access = known_access(self.values.flow.code[index])
        return self.values.origins(index, access.base.registers or access.by_lane.registers) if access else set()
