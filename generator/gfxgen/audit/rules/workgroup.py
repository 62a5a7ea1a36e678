"""Races within a workgroup. Some of its waves are run, and their accesses to LDS are compared."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations, permutations, product, zip_longest
from operator import or_

from gfxgen.audit.rules.base import Fault, Subject
from gfxgen.audit.rules.places import is_global
from gfxgen.audit.rules.polling import polls
from gfxgen.isa.decoding.accesses import touches_lds
from gfxgen.isa.executor.rehearsal import Rehearsal, Touch, Trace, Workgroup

NO_BARRIER = "lds-without-barrier"
REUSED = "lds-reused-without-barrier"
AT_BARRIER = "in-flight-at-barrier"
COPY = "copy-in-flight"
DIVERGENT = "divergent-barrier"
NO_WAIT = "arrival-without-wait"
NAMES = (DIVERGENT, NO_WAIT, NO_BARRIER, REUSED, AT_BARRIER, COPY)

_NOUNS = {"load": "an LDS read", "copy": "a copy into LDS"}


def find(subject: Subject) -> Iterator[Fault]:
    code, flow = subject.code, subject.flow
    in_lds = {at for at in flow.of_kind("lds", "load") if touches_lds(code[at])}
    # With one wave, only a copy can race.
    is_alone = subject.launch.most_threads <= (subject.launch.wave_size or 0) and not any(
        code[at].copies for at in in_lds
    )
    if is_alone or not (in_lds or flow.of_kind("barrier")):
        return
    traces = _traces(subject) if subject.starts_threads else []
    if in_lds - {touch.at for trace in traces for touch in trace.touches}:
        subject.target.partly_run.add(subject.function.name)
    if fault := _barrier_fault(subject, traces):
        yield fault
        return
    faults = list(_races(subject, traces))
    # Waves that wait on a flag in LDS have an order of their own, which this does not follow.
    if faults and all(is_global(subject, poll.load) for poll in polls(subject)):
        yield from {fault.first: fault for fault in reversed(faults)}.values()


def _traces(subject: Subject) -> list[Trace]:
    """For the first likely shape of workgroup that stays within the kernel's LDS."""
    launch, family = subject.launch, subject.target.family
    rehearsal = Rehearsal(subject.flow, subject.loops, subject.walk.counters)
    group = Workgroup((1, 1, 1), launch.wave_size or family.wave.sizes[0], family.syntax.packs_thread_ids, {})
    # The compiler asks for all three thread IDs whenever it is unsure.
    has_rows = launch.dimensions == 2 or (launch.dimensions > 2 and rehearsal.uses_rows(group))
    for shape in launch.likely_shapes(has_rows=has_rows):
        group = group._replace(shape=shape, arguments=launch.arguments(shape))
        traces = []
        for trace in rehearsal.traces(group):
            if launch.lds_bytes and any(touch.bytes.bit_length() > launch.lds_bytes for touch in trace.touches):
                break
            traces.append(trace)
        else:
            return traces
    return []


def _barrier_fault(subject: Subject, traces: Sequence[Trace]) -> Fault | None:
    """Waves may meet at different barriers, and one may end early. A wave that skips one and goes on is out of step."""
    ended = [trace for trace in traces if trace.end is not None]
    for trace in ended:
        if trace.end is not None and trace.departures < len(trace.arrivals):
            message = "a wave arrives at a barrier and ends without waiting there, which can leave the barrier unusable"
            fix = f"put '{subject.target.family.sync.barrier[-1]}' before the second instruction"
            return Fault(NO_WAIT, "warning", trace.arrivals[-1], trace.end, message, fix, "call group_wait() too")
    for longer, shorter in permutations(ended, 2):
        place = _first_difference(longer, shorter)
        if place is None or len(longer.arrivals) <= len(shorter.arrivals) or _was_cut(place, longer, shorter):
            continue
        if shorter.arrivals[place] in longer.arrivals[place:]:
            message = "only some waves reach the first barrier, so it pairs with the second one in the others"
            fix = "move the first barrier out of the branch that only some waves take"
            return Fault(DIVERGENT, "warning", longer.arrivals[place], shorter.arrivals[place], message, fix)
    return None


def _first_difference(one: Trace, other: Trace) -> int | None:
    return next((n for n, (a, b) in enumerate(zip(one.arrivals, other.arrivals, strict=False)) if a != b), None)


def _was_cut(place: int, *traces: Trace) -> bool:
    return any(trace.first_cut is not None and trace.first_cut <= place for trace in traces)


def _conflict(one: Touch, other: Touch) -> bool:
    """Atomics do not race with each other. A loop that compares and swaps may read again between tries."""
    operations = {one.operation, other.operation}
    if operations & {"store", "copy"}:
        return True
    return "load" in operations and any(not name.startswith(("load", "swap")) for name in operations)


def _races(subject: Subject, traces: Sequence[Trace]) -> Iterator[Fault]:
    for trace in traces:
        for later in trace.touches:
            for earlier in (touch for touch in later.overtaken if touch.bytes & later.bytes):
                yield _overtaking(subject, earlier, later)
    phases = [_by_phase(trace) for trace in traces]
    for (one, ones), (other, others) in combinations(zip(traces, phases, strict=True), 2):
        # Once loops have been cut short, waves that run different code are no longer in step.
        parting = _first_difference(one, other)
        cuts = [trace.first_cut for trace in (one, other) if trace.first_cut is not None and parting is not None]
        for phase in sorted(ones.keys() & others.keys()):
            if all(phase < max(cut, parting or 0) for cut in cuts):
                yield from _between_waves(subject, one, ones[phase], other, others[phase])


def _with_loops_of_swaps(touches: Sequence[Touch]) -> Iterator[Touch]:
    """A loop that compares and swaps starts with a plain read, which is part of that atomic."""
    for touch, following in zip_longest(touches, touches[1:]):
        is_guess = following and following.operation.startswith("swap") and following.bytes == touch.bytes
        yield replace(touch, operation="swap") if is_guess and touch.operation == "load" else touch


def _by_phase(trace: Trace) -> dict[int, list[Touch]]:
    """The accesses that may happen between each barrier and the next."""
    phases = defaultdict(list)
    for touch in _with_loops_of_swaps(trace.touches):
        for phase in range(touch.after, touch.until + 1):
            phases[phase].append(touch)
    return phases


def _union(touches: Sequence[Touch], *, writing: bool) -> int:
    return reduce(or_, (touch.bytes for touch in touches if not writing or touch.operation != "load"), 0)


def _between_waves(
    subject: Subject, one: Trace, ones: list[Touch], other: Trace, others: list[Touch]
) -> Iterator[Fault]:
    shared = _union(ones, writing=True) & _union(others, writing=False)
    shared |= _union(others, writing=True) & _union(ones, writing=False)
    ones, others = ([touch for touch in touches if touch.bytes & shared] for touches in (ones, others))
    # Where every wave stores to the same place by the same instruction, they are taken to store the same value.
    for a, b in product(ones, others):
        if a.at == b.at and a.after == b.after and a.operation in ("store", "copy"):
            shared &= ~(a.bytes & b.bytes)
    for a, b in product(ones, others) if shared else ():
        if a.bytes & b.bytes & shared and _conflict(a, b):
            # In a loop, the access that comes first in a phase may have the higher address.
            a_first = (a.after, _turn(one, a)) <= (b.after, _turn(other, b))
            yield _unordered(subject, one, a, b) if a_first else _unordered(subject, other, b, a)


def _turn(trace: Trace, touch: Touch) -> tuple[bool, int]:
    opening = trace.arrivals[touch.after - 1] if 0 < touch.after <= len(trace.arrivals) else 0
    return touch.at < opening, touch.at


def _noun(touch: Touch) -> str:
    return _NOUNS.get(touch.operation, "an LDS write")


def _wait_for(subject: Subject, touch: Touch) -> str:
    return subject.target.wait_for(subject.code[touch.at].queues[0].counter)


def _overtaking(subject: Subject, earlier: Touch, later: Touch) -> Fault:
    message = f"{_noun(later)} starts while {_noun(earlier)} of the same bytes may be in flight"
    fix = f"put {_wait_for(subject, earlier)} before the second instruction, and before any barrier between the two"
    in_source = (
        "call wait_lds_copies() before the read" if earlier.operation == "copy" else "call wait_lds() before the copy"
    )
    return Fault(COPY, "warning", earlier.at, later.at, message, fix, in_source)


def _unordered(subject: Subject, trace: Trace, earlier: Touch, later: Touch) -> Fault:
    """`trace` is that of the earlier access."""
    wait = _wait_for(subject, earlier)
    if earlier.after < later.after <= len(trace.arrivals):
        following = subject.code[later.at].text
        message = (
            f"{_noun(earlier)} may be in flight at this barrier, and then another wave's '{following}' races with it"
        )
        in_source = "use __syncthreads() or lds_barrier()"
        if earlier.operation == "copy":
            in_source = "before the barrier, call wait_lds_copies with a count that covers this copy"
        barrier = trace.arrivals[later.after - 1]
        return Fault(AT_BARRIER, "warning", earlier.at, barrier, message, f"put {wait} before the barrier", in_source)
    meeting = "; ".join([wait.strip("'"), *subject.target.family.sync.barrier])
    fixes = f"put '{meeting}' between the two, where every wave runs it", "call __syncthreads() between the two"
    if earlier.operation == "load":
        message = "LDS is overwritten while another wave may not have read it, with no barrier between"
        return Fault(REUSED, "warning", earlier.at, later.at, message, *fixes)
    verb = "read" if later.operation == "load" else "written"
    message = f"LDS is {verb} while another wave may not have written it, with no barrier between"
    return Fault(NO_BARRIER, "warning", earlier.at, later.at, message, *fixes)
