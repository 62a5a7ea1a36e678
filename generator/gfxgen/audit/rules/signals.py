"""Tells the accesses that hand data to another workgroup from the data itself. Machine code does not say which."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain, takewhile

from gfxgen.audit.rules.base import Subject, remembered
from gfxgen.audit.rules.places import is_global, is_in_one_wave, is_shared, origins, same_pointer
from gfxgen.audit.rules.polling import polls
from gfxgen.audit.rules.scopes import has_scope, is_write_back
from gfxgen.isa.control import conditions
from gfxgen.isa.control.conditions import Facts
from gfxgen.isa.decoding.accesses import known_access
from gfxgen.isa.decoding.instructions import Instruction
from gfxgen.isa.decoding.patterns import matches
from gfxgen.isa.decoding.registers import numbers_in
from gfxgen.isa.evaluation.values import AT_ENTRY
from gfxgen.spec.instructions import instructions

_LARGEST_FLAG = 8


def search(subject: Subject, start: int, stops: Callable[[int], bool], *, forwards: bool = True) -> Iterator[int]:
    """The first instruction on each path that stops it, nearest first.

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
            if not stops(at):
                queue.append((at, facts))
            elif at not in found and conditions.can_arrive(flow, facts, at):
                found.add(at)
                yield at


def is_narrow(instruction: Instruction) -> bool:
    access = known_access(instruction)
    return access is not None and access.size <= _LARGEST_FLAG


def is_swap(instruction: Instruction) -> bool:
    access = known_access(instruction)
    return access is not None and access.operation == "exchange_i"


def is_write(subject: Subject, index: int) -> bool:
    return subject.code[index].kind in ("store", "atomic") and is_global(subject, index)


def _writes_one_value(subject: Subject, index: int) -> bool:
    """A narrow value that is the same for every thread."""
    access = known_access(subject.code[index])
    if not access or not access.data or not is_narrow(subject.code[index]):
        return False
    return not subject.values.of(index, access.data[0]).by_thread


def is_count(subject: Subject, index: int) -> bool:
    """An atomic that adds one for each thread. The compiler may have one lane add the number of active ones."""
    code, values, access = subject.code, subject.values, known_access(subject.code[index])
    if not access or access.operation != "add_i" or not (addend := access.data[0].registers):
        return False
    # A flat pointer from no kernel's argument is often to a barrier in LDS.
    if access.space == "flat" and all(load == AT_ENTRY for load, _ in origins(subject, index)):
        return False
    moves = [at for at in values.writers(index, addend.first) if at != AT_ENTRY and len(code[at].masks) == 2]
    sources = {at for move in moves for n in numbers_in(code[move].masks[1]) for at in values.writers(move, n)}
    counts_lanes = any(at != AT_ENTRY and matches(instructions().lanes.counting, code[at].mnemonic) for at in sources)
    return counts_lanes or values.constant(index, addend) == 1


@remembered
def looks_like_signal(subject: Subject, index: int) -> bool:
    """A count, or a swap or a store with a scope of a value that is the same for every thread."""
    instruction = subject.code[index]
    if instruction.kind == "store":
        return bool(has_scope(subject.target, instruction, "store", "device")) and _writes_one_value(subject, index)
    return _writes_one_value(subject, index) if is_swap(instruction) else is_count(subject, index)


def _follows(subject: Subject, index: int, is_wanted: Callable[[Instruction], bool]) -> bool:
    """Whether such an instruction comes between this one and the write before it, on every path."""
    code = subject.code
    stops = search(subject, index, lambda at: is_wanted(code[at]) or is_write(subject, at), forwards=False)
    first = next(stops, None)
    return first is not None and all(is_wanted(code[at]) for at in chain([first], stops))


@remembered
def data_read_after(subject: Subject, count: int) -> list[int]:
    """The stores before a count, to memory that is read after it: the last workgroup to count reads them all."""
    code = subject.code
    loads = [at for at in subject.flow.of_kind("load", "scalar_load") if at > count] if code[count].writes else []
    stores = search(subject, count, lambda at: is_write(subject, at), forwards=False) if loads else ()
    return [at for at in stores if code[at].kind == "store" and any(same_pointer(subject, at, load) for load in loads)]


def _is_released_constant(subject: Subject, index: int) -> bool:
    """Where stores have no bits for a scope, this is what a flag looks like: one wave waits and stores a constant."""
    code, access = subject.code, known_access(subject.code[index])
    before = takewhile(lambda other: not other.queues, reversed(code[subject.flow.block_of(index) : index]))
    if not any((other.waits or {}).get(subject.target.family.waits.stores) == 0 for other in before):
        return False
    value = access.data[0].registers if access and access.data else None
    return bool(value and subject.values.constant(index, value)) and is_in_one_wave(subject, index)


def _is_signal(subject: Subject, index: int, polled: list[int], *, has_write_backs: bool) -> bool:
    """A count is often only a count. It is a signal where part of a release, or its reader, is there to see."""
    instruction = subject.code[index]
    is_scoped = instruction.kind == "atomic" or has_scope(subject.target, instruction, "store", "device")
    if is_scoped is False or not is_narrow(instruction):
        return False
    if has_write_backs and (is_scoped or _writes_one_value(subject, index)) and _follows(subject, index, is_write_back):
        return True
    if index not in polled and any(same_pointer(subject, index, load) for load in polled):
        return _writes_one_value(subject, index) or is_count(subject, index)
    if is_scoped is None:
        return _is_released_constant(subject, index)
    if not looks_like_signal(subject, index):
        return False
    if instruction.kind == "store" or not is_count(subject, index):
        return index not in polled
    return _follows(subject, index, lambda other: other.kind == "barrier") or bool(data_read_after(subject, index))


def signals(subject: Subject) -> list[int]:
    """Less any that another follows at once, since that is a part of the second one's message."""
    code = subject.code
    # Only in a kernel can a pointer be traced to where it came from.
    polled = [poll.load for poll in polls(subject) if subject.starts_threads and is_global(subject, poll.load)]
    write_backs = any(is_write_back(code[at]) for at in subject.flow.of_kind("cache"))
    writes = (at for at in subject.flow.of_kind("store", "atomic") if is_shared(subject, code[at]))
    found = [
        at for at in writes if _is_signal(subject, at, polled, has_write_backs=write_backs) and is_global(subject, at)
    ]

    def ends_message(at: int) -> bool:
        return code[at].kind in ("barrier", "end") or at in polled or is_write(subject, at)

    return [at for at in found if not any(at < later and later in found for later in search(subject, at, ends_message))]
