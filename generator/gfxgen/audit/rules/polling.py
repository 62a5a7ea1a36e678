"""A loop waits for memory to change, and its load has no scope: it can spin on a stale cache line."""

from collections.abc import Iterator, Sequence

from gfxgen.audit.rules.base import Fault, Subject
from gfxgen.audit.rules.places import is_shared
from gfxgen.audit.rules.scopes import has_scope
from gfxgen.backends.amdgcn.operand import operand_of
from gfxgen.isa.control.flow import Flow
from gfxgen.isa.decoding.instructions import Instruction
from gfxgen.isa.decoding.registers import SPECIAL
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
        start, last = places[0], _last_of_loop(subject.flow, places[0], branch)
        if last - start >= _LONGEST_LOOP:
            continue
        loop = code[start : last + 1]
        if any(instruction.kind in _NOT_IN_A_POLL or instruction.copies for instruction in loop):
            continue
        # The branch that closes it, and those that leave it.
        ends = {at - start for at in range(start, last) if any(to > last for to in targets.get(at, ()))}
        ends.add(len(loop) - 1)
        loads = [place for place, load in enumerate(loop) if load.kind == "load" and is_shared(subject, load)]
        # Beside a load that has a scope, one that has none reads a limit, or what the compiler spilled.
        if any(has_scope(target, loop[place], "load", nearest) is not False for place in loads):
            continue
        for place in loads:
            if start + place not in reported and _is_polled(loop, place, ends):
                reported.add(start + place)
                words = operand.spell("load", operand.scope_bits("load", "system"))
                message = "this loop waits on a load that has no scope, and can spin on a stale cache line"
                yield Fault(NAME, "warning", start + place, last, message, f"give the load a scope, such as '{words}'")


def _last_of_loop(flow: Flow, start: int, branch: int) -> int:
    """A compiler may put a loop's end above its body, and more than one branch then leads back to there."""
    last, at = branch, start
    while at <= last < start + _LONGEST_LOOP:
        last = max(last, *flow.sources.get(at, (last,)))
        at += 1
    return last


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
