"""With XNACK, a page fault runs a run of loads again, so none of them may overwrite what another reads."""

from collections.abc import Iterator

from gfxgen.audit.rules.base import Fault, Level, Subject
from gfxgen.backends.amdgcn.waits import padding
from gfxgen.isa.instructions import ACCESSES
from gfxgen.isa.registers import name_of_first

NAME = "replayed-clause"


def find(subject: Subject) -> Iterator[Fault]:
    """It is an error in code that is built for XNACK, and a warning in code that merely may be loaded with it."""
    target, code = subject.target, subject.code
    feature = target.family.assembly.replay_feature
    level: Level = "error" if f"{feature}+" in target.features else "warning"
    if not target.family.hazards.clause or not (
        level == "error" or (feature in target.features and target.for_any_mode)
    ):
        return
    fix = f"put '{padding(target.family, target.family.hazards.clause)[0]}' before the second instruction"
    for kinds in (ACCESSES, ("scalar_load",)):
        start = previous = -2
        reads = writes = 0
        for index in subject.flow.of_kind(*kinds):
            instruction = code[index]
            if index != previous + 1 or index - start == target.family.assembly.longest_clause:
                start, reads, writes = index, 0, 0
            previous, loaded = index, writes
            reads, writes = reads | instruction.reads, writes | instruction.writes
            if loaded and reads & writes:
                message = f"{name_of_first(reads & writes)} is overwritten in a run of loads that may be replayed"
                yield Fault(NAME, level, start, index, message, fix)
                start, reads, writes = index, instruction.reads, instruction.writes
            elif loaded and instruction.kind in ("store", "atomic"):
                message = "a store follows loads that may be replayed, and would then read what it wrote"
                yield Fault(NAME, "warning", start, index, message, fix)
                start, reads, writes = index, instruction.reads, instruction.writes
