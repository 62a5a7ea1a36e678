"""With XNACK, a page fault runs a run of loads again, so none of them may overwrite what another reads."""

from collections.abc import Iterator

from gfxgen.audit.rules.base import Fault, Level, Subject
from gfxgen.backends.amdgcn.counters import padding
from gfxgen.isa.decoding.instructions import ACCESSES
from gfxgen.isa.decoding.registers import name_of_first

NAME = "replayed-clause"
NAMES = (NAME,)


def find(subject: Subject) -> Iterator[Fault]:
    """It is an error in code that is built for XNACK, and a warning in code that merely may be loaded with it."""
    target, code = subject.target, subject.code
    feature, window = target.family.assembly.replay_feature, target.family.assembly.clause_window
    level: Level = "error" if f"{feature}+" in target.features else "warning"
    if not target.family.hazards.clause or not (
        level == "error" or (feature in target.features and target.for_any_mode)
    ):
        return
    fix = f"put '{padding(target.family, target.family.hazards.clause)[0]}' before the second instruction"
    for kinds in (ACCESSES, ("scalar_load",)):
        start = previous = -2
        for index in subject.flow.of_kind(*kinds):
            start = max(start, index - window) if index == previous + 1 else index
            previous, instruction = index, code[index]
            reads, loaded = instruction.reads, 0
            for earlier in code[start:index]:
                # LLVM lets a run of loads overwrite the data of a store before it.
                if earlier.writes:
                    reads, loaded = reads | earlier.reads, loaded | earlier.writes
            if loaded and (overwritten := reads & (loaded | instruction.writes)):
                message = f"{name_of_first(overwritten)} is overwritten in a run of loads that may be replayed"
                yield Fault(NAME, level, start, index, message, fix)
                start = index
            elif loaded and instruction.kind in ("store", "atomic"):
                message = "a store follows loads that may be replayed, and would then read what it wrote"
                yield Fault(NAME, "warning", start, index, message, fix)
                start = index
