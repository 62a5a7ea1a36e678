"""A loop waits for memory to change, and its load has no scope: it can spin on a stale cache line."""

from collections.abc import Iterator, Sequence

from gfxgen.audit.rules.base import Fault, Subject
from gfxgen.audit.rules.places import is_global
from gfxgen.audit.rules.scopes import has_scope
from gfxgen.backends.amdgcn.operand import operand_of
from gfxgen.isa.instructions import Instruction
from gfxgen.isa.registers import SPECIAL
from gfxgen.spec.model import Scope

NAME = "poll-without-scope"

_LONGEST_LOOP = 48
_NOT_IN_A_POLL = ("store", "atomic", "cache", "barrier", "call", "lds")


def find(subject: Subject) -> Iterator[Fault]:
    code, target, targets = subject.code, subject.target, subject.flow.targets
    operand = operand_of(target.family.policy)
    nearest: Scope = "group" if operand.scope_bits("load", "group") else "device"
    reported = set()
    for branch, places in targets.items():
        if not places or not 0 < branch - places[0] < _LONGEST_LOOP:
            continue
        loop = code[places[0] : branch + 1]
        if any(instruction.kind in _NOT_IN_A_POLL or instruction.copies for instruction in loop):
            continue
        # The branch that closes it, and those that leave it.
        ends = {at - places[0] for at in range(places[0], branch) if any(to > branch for to in targets.get(at, ()))}
        ends.add(len(loop) - 1)
        for place, load in enumerate(loop):
            index = places[0] + place
            if load.kind != "load" or index in reported or not is_global(load) or not _is_polled(loop, place, ends):
                continue
            if has_scope(target, load, "load", nearest) is False:
                reported.add(index)
                words = operand.spell("load", operand.scope_bits("load", "system"))
                message = "this loop waits on a load that has no scope, and can spin on a stale cache line"
                yield Fault(NAME, "warning", index, branch, message, f"give the load a scope, such as '{words}'")


def _is_polled(loop: Sequence[Instruction], place: int, ends: set[int]) -> bool:
    """The load reads the same address on every trip, and what it reads decides whether the loop ends."""
    address = loop[place].reads & ~SPECIAL["exec"]
    if any(instruction.writes & address for instruction in loop):
        return False
    derived = loop[place].writes
    for at in (*range(place + 1, len(loop)), *range(place)):
        instruction = loop[at]
        if not instruction.reads & derived:
            derived &= ~instruction.writes
        elif instruction.kind == "branch" and at in ends:
            return True
        else:
            derived |= instruction.writes
    return False
