"""The reader's half of a hand-off: every path from seeing the signal to the data needs the compiler's whole acquire."""

from collections.abc import Iterator
from itertools import takewhile

from gfxgen.audit.rules.base import Fault, Subject, remembered
from gfxgen.audit.rules.places import is_global, is_in_every_wave, is_in_one_wave, origins, same_pointer
from gfxgen.audit.rules.polling import Poll, is_coherent, polls
from gfxgen.audit.rules.scopes import does_as_much, has_scope, is_write_back
from gfxgen.audit.rules.signals import data_read_after, is_count, is_narrow, is_write, search
from gfxgen.isa.decoding.instructions import ACCESSES
from gfxgen.isa.decoding.registers import SPECIAL
from gfxgen.isa.evaluation.values import AT_ENTRY

NO_ACQUIRE = "read-without-acquire"
TOO_EARLY = "acquire-before-flag"
NAMES = (NO_ACQUIRE, TOO_EARLY)

_IN_SOURCE = "call acquire_fence<scope::device>() before the read"


def find(subject: Subject) -> Iterator[Fault]:
    code = subject.code
    yield from _too_early(subject)
    # Only in a kernel can the data be told from the kernel's own inputs.
    for poll in polls(subject) if subject.starts_threads else ():
        if is_global(subject, poll.load) and is_coherent(subject, poll.load, "device") and _is_flag(subject, poll):
            yield from _first_fault(subject, poll.load, _after_poll(subject, poll))
    for count in subject.flow.of_kind("atomic"):
        if code[count].writes and is_count(subject, count) and (stores := data_read_after(subject, count)):
            loads = (at for at in subject.flow.of_kind("load", "scalar_load") if at > count)
            yield from _first_fault(
                subject, count, {at for at in loads if any(same_pointer(subject, at, s) for s in stores)}
            )


def _is_flag(subject: Subject, poll: Poll) -> bool:
    """A value that is used after its loop may be the data itself, which then needs no acquire."""
    code = subject.code
    value = code[poll.load].writes
    uses = search(subject, poll.load, lambda at: at not in poll.body and bool(code[at].touches & value))
    return is_narrow(code[poll.load]) and not any(code[at].reads & value for at in uses)


def _is_data(subject: Subject, index: int) -> bool:
    """A scalar load is of data only through a pointer that the kernel was given, and not of its arguments."""
    instruction = subject.code[index]
    if instruction.kind == "scalar_load":
        sources = {load for load, _ in origins(subject, index)}
        return bool(sources - {AT_ENTRY} if subject.function.is_kernel else sources and subject.starts_threads)
    return instruction.kind == "load" and is_global(subject, index)


def _after_poll(subject: Subject, poll: Poll) -> set[int]:
    """The first read on each path. One from memory that the kernel reads earlier and never writes is an input."""
    other_polls = {other.load for other in polls(subject)}

    def is_input(load: int) -> bool:
        first_reads, written = _pointers(subject)
        pointers = origins(subject, load)
        return not pointers & written and any(first_reads.get(pointer, load) < poll.load for pointer in pointers)

    first = search(subject, poll.load, lambda at: at not in poll.body and _is_data(subject, at) and not is_input(at))
    return set(first) - other_polls


@remembered
def _pointers(subject: Subject) -> tuple[dict[tuple[int, int], int], set[tuple[int, int]]]:
    """Where a kernel first reads through each pointer, and the pointers that it writes through."""
    loads, writes = (subject.flow.of_kind(*kinds) for kinds in (("load", "scalar_load"), ("store", "atomic")))
    first_reads = {pointer: at for at in reversed(loads) for pointer in origins(subject, at)}
    return first_reads, {pointer for at in writes if is_write(subject, at) for pointer in origins(subject, at)}


def _for_some_lanes(subject: Subject, branch: int, data: set[int]) -> Iterator[int]:
    """What a test of the active lanes skips, up to a read of the data. A lane that has seen its flag runs it."""
    code = subject.code
    if code[branch].kind == "branch" and code[branch].reads & SPECIAL["exec"]:
        yield from takewhile(
            lambda at: at not in data and code[at].kind not in ("branch", "jump"), range(branch + 1, len(code))
        )


def _first_fault(subject: Subject, signal: int, data: set[int]) -> Iterator[Fault]:
    code, target = subject.code, subject.target
    cached = {at for at in data if not is_coherent(subject, at, "device")}
    invalidation = "; ".join(target.family.sync.invalidate)
    for load in sorted(at for at in cached if code[at].kind == "scalar_load"):
        message = "another workgroup's data is read through the scalar cache, which no acquire empties"
        fix = f"use a vector load, after '{invalidation}'"
        yield Fault(
            NO_ACQUIRE, "warning", signal, load, message, fix, f"{_IN_SOURCE}, through no const __restrict__ pointer"
        )
        return
    for line in target.family.sync.invalidate if cached else ():

        def stops(at: int, line: str = line) -> bool:
            return at in cached or any(
                does_as_much(target, code[ahead], line, "load") for ahead in (at, *_for_some_lanes(subject, at, cached))
            )

        if load := next((at for at in search(subject, signal, stops) if at in cached), 0):
            message = "another workgroup's data is read after its signal with no acquire, and may be stale"
            fix = f"put '{invalidation}' before the second instruction"
            yield Fault(NO_ACQUIRE, "warning", signal, load, message, fix, _IN_SOURCE)
            return
    spread = {at for at in data if is_in_every_wave(subject, at)} if is_in_one_wave(subject, signal) else set()
    reached = search(subject, signal, lambda at: at in spread or code[at].kind == "barrier") if spread else ()
    if load := next((at for at in reached if at in spread), 0):
        message = "one wave waits for the signal, and the others read the data with no barrier between"
        fix = f"put '{'; '.join(target.family.sync.barrier)}' before the second instruction"
        yield Fault(NO_ACQUIRE, "warning", signal, load, message, fix, "call __syncthreads() before the read")


def _too_early(subject: Subject) -> Iterator[Fault]:
    code = subject.code
    for acquire in (at for at in subject.flow.of_kind("cache") if not is_write_back(code[at])):
        # An acquire is for the access just before it. Earlier ones may be relaxed.
        for flag in search(subject, acquire, lambda at: code[at].kind in (*ACCESSES, "cache"), forwards=False):
            access = code[flag]
            scoped = access.kind == "atomic" or has_scope(subject.target, access, "load", "device")
            if access.writes and scoped and is_narrow(access):
                queue = access.queues[0]
                if any(at == flag for at, _ in subject.walk.unfinished(acquire, queue, lambda i: i.writes)):
                    message = "a cache is emptied while the load of a flag may be in flight, so stale data may follow"
                    fix = f"put {subject.target.wait_for(queue.counter)} before the second instruction"
                    yield Fault(TOO_EARLY, "warning", flag, acquire, message, fix, "use load_acquire or acquire_fence")
                    break
