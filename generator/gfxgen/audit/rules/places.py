"""Which memory an access is to, and which threads make it, as far as that can be worked out."""

from gfxgen.audit.rules.base import Subject, remembered
from gfxgen.isa.decoding.accesses import known_access, space_of
from gfxgen.isa.decoding.instructions import Instruction
from gfxgen.isa.decoding.operands import Operand
from gfxgen.isa.decoding.patterns import matches
from gfxgen.isa.decoding.registers import EXEC, Registers
from gfxgen.isa.evaluation.values import AT_ENTRY, THREADS
from gfxgen.spec.instructions import instructions

_LARGEST_WAVE = 64


def is_shared(subject: Subject, instruction: Instruction) -> bool:
    """In global memory, and not on the thread's own stack. A kernel may put another descriptor where the stack's is."""
    if space_of(instruction) not in ("global", "flat", "buffer"):
        return False
    if instructions().stack_descriptor not in instruction.words():
        return True
    access = known_access(instruction)
    return subject.function.is_kernel and (access is None or bool(access.by_lane.registers))


@remembered
def is_global(subject: Subject, index: int) -> bool:
    """As is_shared, and not through a flat pointer that was made from an address in LDS or on the stack."""
    access = known_access(subject.code[index])
    if access and access.space == "flat" and (pointer := access.by_lane.registers):
        writers = (at for at, _ in subject.values.ancestors(index, pointer.numbers()[-1]) if at != AT_ENTRY)
        return not any(matches(instructions().memory.apertures, subject.code[at].text) for at in writers)
    return is_shared(subject, subject.code[index])


@remembered
def origins(subject: Subject, index: int) -> set[tuple[int, int]]:
    access = known_access(subject.code[index])
    return subject.values.origins(index, access.base.registers or access.by_lane.registers) if access else set()


def same_pointer(subject: Subject, first: int, second: int) -> bool:
    """Global memory is too large to guess at: this holds only for addresses made from the same argument."""
    return bool(origins(subject, first) & origins(subject, second))


def is_in_one_wave(subject: Subject, index: int) -> bool:
    """Whether a test of the thread's number keeps every wave but the first from this instruction."""
    if not subject.starts_threads:
        return False
    active = subject.values.of(index, Operand(Registers(EXEC)))
    others = (active.at(place) for place, thread in enumerate(THREADS) if thread >= _LARGEST_WAVE)
    return active.by_thread and not active.guessed and not any(others)


@remembered
def is_in_every_wave(subject: Subject, index: int) -> bool:
    """Whether the waves of a workgroup each access a part of their own here."""
    access = known_access(subject.code[index])
    if not access or subject.launch.most_threads <= _LARGEST_WAVE or is_in_one_wave(subject, index):
        return False
    return subject.values.of(index, access.by_lane).by_thread
