"""Loops that wait for memory to change. If the load has no scope, one can spin on a stale cache line."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gfxgen.audit.rules.base import Fault, Subject, remembered
from gfxgen.audit.rules.places import is_shared
from gfxgen.audit.rules.scopes import has_scope, is_write_back
from gfxgen.backends.amdgcn.operand import operand_of
from gfxgen.isa.control.loops import Loop
from gfxgen.isa.decoding.accesses import known_access, touches_lds
from gfxgen.isa.decoding.instructions import Instruction
from gfxgen.isa.decoding.registers import SPECIAL
from gfxgen.spec.model import Scope

NAME = "poll-without-scope"
NAMES = (NAME,)

_LONGEST_LOOP = 48


class Poll(NamedTuple):
    """`load` may be an atomic too. `body` has the indices of the loop's instructions."""

    load: int
    body: Sequence[int]


@remembered
def polls(subject: Subject) -> list[Poll]:
    flow = subject.flow
    # Most functions have no short loop, and need not have their loops found.
    if not any(0 <= at - to < _LONGEST_LOOP for at, places in flow.targets.items() for to in places):
        return []
    short = (loop for loop in subject.loops if sum(flow.blocks[block] - block for block in loop) <= _LONGEST_LOOP)
    return [poll for loop in short for poll in _polls_in(subject, loop)]


def _polls_in(subject: Subject, loop: Loop) -> Iterator[Poll]:
    flow, code = subject.flow, subject.code
    body = [at for block in sorted(loop) for at in range(block, flow.blocks[block])]
    if any(code[at].kind in ("store", "barrier", "call") or code[at].copies or is_write_back(code[at]) for at in body):
        return
    ends = {at for at in body if code[at].kind == "branch" and not loop.issuperset(flow.after(at))}
    changed = 0
    for at in body:
        changed |= code[at].writes
    for place, at in enumerate(body):
        address = _address_of(subject, code[at])
        if (
            address is not None
            and not address & changed
            and _decides(code, at, [*body[place + 1 :], *body[:place]], ends)
        ):
            yield Poll(at, body)


def _address_of(subject: Subject, instruction: Instruction) -> int | None:
    """The registers of its address, if it reads memory that another wave could write."""
    access = known_access(instruction) if instruction.queues and instruction.writes else None
    if not access or not (is_shared(subject, instruction) or touches_lds(instruction) or access.space == "scalar"):
        return None
    if access.operation == "load":
        return instruction.reads & ~SPECIAL["exec"] & ~(instruction.writes if access.extension != "zero" else 0)
    # A loop that swaps in a value of its own making is an update, and waits for nobody.
    return None if access.space == "lds" else instruction.reads & ~SPECIAL["exec"] & ~instruction.writes


def _decides(code: Sequence[Instruction], load: int, rest: Sequence[int], ends: set[int]) -> bool:
    """Whether what the load gives decides if the loop ends."""
    derived, has_branched = code[load].writes, False
    for at in rest:
        # The compiler may set a mask to a constant on one side of a branch, and leave the loop by that mask.
        if not code[at].reads & derived and (code[at].reads or not has_branched):
            derived &= ~code[at].writes
        elif at in ends:
            return True
        else:
            derived |= code[at].writes
            has_branched |= code[at].kind == "branch"
    return False


def is_coherent(subject: Subject, index: int, scope: Scope) -> bool:
    """Whether a load sees what others write at that scope, or else the family has no bits that would tell."""
    instruction = subject.code[index]
    if instruction.kind == "scalar_load":
        return bool(subject.target.reader.modifiers(instruction.text))
    return instruction.kind != "load" or has_scope(subject.target, instruction, "load", scope) is not False


def find(subject: Subject) -> Iterator[Fault]:
    code, operand = subject.code, operand_of(subject.target.family.policy)
    nearest: Scope = "group" if operand.scope_bits("load", "group") else "device"
    for load, body in polls(subject):
        # Beside an access that is coherent, a load that is not reads a limit, or what the compiler spilled.
        others = (at for at in body if code[at].kind in ("atomic", "cache", "lds") or is_shared(subject, code[at]))
        if any(is_coherent(subject, at, nearest) for at in (load, *others)):
            continue
        words = operand.spell("load", operand.scope_bits("load", "system"))
        fix = "give the load a scope" if code[load].kind == "load" else "use a vector load with a scope"
        message = "this loop waits on a load that has no scope, and can spin on a stale cache line"
        in_source = "wait with spin_until<scope::device>, or with an atomic load"
        yield Fault(NAME, "warning", load, body[-1], message, f"{fix}, such as '{words}'", in_source)
