"""A buffer descriptor's last word is a constant that is wrong for this GPU, such as another family's."""

from collections.abc import Iterator

from gfxgen.audit.rules.base import Fault, Subject
from gfxgen.backends.amdgcn.sections import Descriptor
from gfxgen.isa.decoding.accesses import known_access, space_of
from gfxgen.isa.decoding.patterns import matches
from gfxgen.isa.decoding.registers import Registers
from gfxgen.spec.instructions import instructions

NAME = "foreign-descriptor"
NAMES = (NAME,)


def find(subject: Subject) -> Iterator[Fault]:
    descriptor, code = subject.target.family.descriptor, subject.code
    if descriptor is None:
        return
    seen: set[tuple[int, int]] = set()
    for index in subject.flow.of_kind("load", "store", "atomic"):
        if space_of(code[index]) != "buffer" or matches(instructions().memory.formatted, code[index].mnemonic):
            continue
        access = known_access(code[index])
        if not access or not access.base.registers:
            continue
        last = access.base.registers.numbers()[-1]
        for writer in subject.values.writers(index, last):
            if writer < 0 or (writer, last) in seen or code[writer].kind != "scalar":
                continue
            seen.add((writer, last))
            word = subject.values.result(writer, Registers(last))
            if word is not None and (message := _complaint(word, descriptor, subject.target.other_words.get(word))):
                yield Fault(NAME, "warning", writer, index, message, f"use {descriptor.word3:#010x}")


def _complaint(word: int, descriptor: Descriptor, owner: str | None) -> str:
    """`owner` is another family that has this very word."""
    faults = descriptor.faults_of(word)
    # A word that is merely different may be right. So may one for scratch memory, which is laid out by lane.
    by_lane = descriptor.fields.get("add_tid")
    if not faults or not (owner or descriptor.fields) or (by_lane and word & by_lane.bits.mask):
        return ""
    whose = f", which is {owner}'s" if owner else ""
    return f"the descriptor's word 3 is {word:#010x}{whose}; {faults[0]}"
