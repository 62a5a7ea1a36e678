"""A register is used while a load into it may still be in flight."""

from collections.abc import Iterator

from gfxgen.audit.rules.base import Fault, Subject
from gfxgen.isa.control.early_uses import EarlyUse, early_uses
from gfxgen.isa.decoding.registers import name_of_first

NAME = "load-in-flight"
NAMES = (NAME,)

_IN_SOURCE = "if the load is in an asm statement, put its wait in the same statement, or use load<Scope>"


def find(subject: Subject) -> Iterator[Fault]:
    leaders: dict[str, EarlyUse] = {}
    for use in sorted(early_uses(subject.flow, subject.walk.counters), key=lambda use: use.use):
        # Loads that were all in flight at one use lack one wait between them.
        leader = leaders.get(use.counter)
        if leader and use.load < leader.use <= use.use and leader.load < leader.use:
            continue
        leaders[use.counter] = use
        verb = "read" if subject.code[use.use].reads & use.registers else "overwritten"
        message = f"{name_of_first(use.registers)} is {verb} while a load into it may still be in flight"
        fix = f"put {subject.target.wait_for(use.counter, use.allowed)} before the second instruction"
        yield Fault(NAME, "error", use.load, use.use, message, fix, _IN_SOURCE)
