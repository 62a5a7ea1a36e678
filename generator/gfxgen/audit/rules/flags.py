"""What the rules about hand-offs share: telling a flag from data, and looking round an instruction."""

from collections import deque
from collections.abc import Callable, Iterator

from gfxgen.audit.rules.base import Subject
from gfxgen.audit.rules.places import Places, is_shared, known_access
from gfxgen.audit.rules.scopes import has_scope, is_write_back
from gfxgen.isa.control import conditions
from gfxgen.isa.control.conditions import Facts
from gfxgen.isa.decoding.instructions import Instruction
from gfxgen.isa.evaluation.values import AT_ENTRY

_LARGEST_FLAG = 8


def is_narrow(instruction: Instruction) -> bool:
    access = known_access(instruction)
    return access is not None and access.size <= _LARGEST_FLAG


def _is_uniform(subject: Subject, index: int) -> bool:
    access = known_access(subject.code[index])
    if not access or not access.data or not is_narrow(subject.code[index]):
        return False
    return not subject.values.of(index, access.data[0]).by_thread


def is_flag(subject: Subject, index: int) -> bool:
    """A narrow store, for the whole device or more, of a value that is the same for every thread."""
    instruction = subject.code[index]
    scoped = is_shared(subject, instruction) and has_scope(subject.target, instruction, "store", "device")
    return bool(scoped) and _is_uniform(subject, index)


def is_released(subject: Subject, index: int) -> bool:
    """A scoped store that comes straight after a write-back is a flag, whatever its value."""
    stops = [*search(subject, index, lambda i: i.kind == "store" or is_write_back(i), forwards=False)]
    after_one = bool(stops) and all(is_write_back(subject.code[at]) for at in stops)
    return after_one and bool(has_scope(subject.target, subject.code[index], "store", "device"))


def is_ticket(subject: Subject, index: int) -> bool:
    """An atomic that counts by one. A flat pointer from no kernel's argument is often to a barrier in LDS."""
    access = known_access(subject.code[index])
    if not access or access.operation != "add_i" or not (addend := access.data[0].registers):
        return False
    if access.space == "flat" and all(load == AT_ENTRY for load, _ in Places(subject.values).origins(index)):
        return False
    return subject.values.constant(index, addend) == 1


def is_data(subject: Subject, index: int) -> bool:
    signals = is_ticket if subject.code[index].kind == "atomic" else is_flag
    return is_shared(subject, subject.code[index]) and not signals(subject, index)


def raised_flags(subject: Subject) -> Iterator[int]:
    yield from (at for at in subject.flow.of_kind("store") if is_flag(subject, at))
    yield from (at for at in subject.flow.of_kind("atomic") if is_ticket(subject, at))


def search(
    subject: Subject, start: int, stops: Callable[[Instruction], bool], *, forwards: bool = True, every: bool = False
) -> Iterator[int]:
    """The first instruction on each path that stops it, nearest first; or with `every`, all up to those.

    Backwards, it drops a path whose branches contradict each other.
    """
    flow, none = subject.flow, Facts()
    queue, seen, found = deque([(start, none)]), set[tuple[int, Facts]](), set[int]()
    while queue and len(seen) < subject.walk.steps:
        last, known = queue.popleft()
        for at in flow.after(last) if forwards else flow.before(last):
            facts = none if forwards else conditions.before(flow, known, at, last)
            if facts is None or (at, facts) in seen or flow.code[at].kind == "call":
                continue
            seen.add((at, facts))
            stopped = stops(flow.code[at])
            if (stopped or every) and at not in found and conditions.can_arrive(flow, facts, at):
                found.add(at)
                yield at
            if not stopped:
                queue.append((at, facts))
