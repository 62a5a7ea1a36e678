"""The writer's half of a hand-off: every path from the data to its signal needs the compiler's whole release."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from gfxgen.audit.rules.base import Fault, Subject
from gfxgen.audit.rules.places import is_in_every_wave, is_in_one_wave, is_shared, same_pointer
from gfxgen.audit.rules.scopes import does_as_much, has_scope, scope_of_write
from gfxgen.audit.rules.signals import is_swap, is_write, looks_like_signal, search, signals
from gfxgen.audit.rules.workgroup import AT_BARRIER
from gfxgen.isa.control import conditions
from gfxgen.isa.control.conditions import Facts
from gfxgen.isa.decoding.instructions import Instruction, Queue
from gfxgen.isa.decoding.patterns import matches
from gfxgen.spec.instructions import instructions

IN_FLIGHT = "flag-before-data"
OTHER_WAVES = "flag-before-other-waves"
NO_WRITE_BACK = "flag-without-write-back"
NAMES = (IN_FLIGHT, OTHER_WAVES, NO_WRITE_BACK, AT_BARRIER)

Lack = Literal["barrier", "wait at the barrier", "wait", "write-back", "wait for the write-back"]
# The rule and the message for each, in the order in which they are reported.
_LACKS: dict[Lack, tuple[str, str]] = {
    "barrier": (OTHER_WAVES, "one wave raises a flag with no barrier since the other waves wrote their data"),
    "wait": (IN_FLIGHT, "a flag is raised while the data before it may be in flight, so a reader may see it first"),
    "wait at the barrier": (
        OTHER_WAVES,
        "a flag is raised after a barrier at which other waves' data may be in flight",
    ),
    "write-back": (
        NO_WRITE_BACK,
        "a flag is raised while the data before it may rest in a cache that the reader lacks",
    ),
    "wait for the write-back": (NO_WRITE_BACK, "a flag is raised while the write-back of its data may be in flight"),
}


class _Seen(NamedTuple):
    """What lies between an instruction and the signal.

    `room` is how many earlier stores may be in flight at the signal, and `room_at_barrier` at the last barrier.
    `covers_group` says that a whole release follows a barrier, on a GPU where that is enough for the other waves.
    """

    room: int
    write_back: Literal["none", "in flight", "complete"] = "none"
    room_at_barrier: int | None = None
    covers_group: bool = False


class _HandOff:
    def __init__(self, subject: Subject, signal: int, others: list[int]) -> None:
        family = subject.target.family
        self.subject, self.signal, self.others = subject, signal, others
        self.scope = scope_of_write(subject.target, subject.code[signal])
        self.write_back = family.sync.write_back if self.scope == "system" else family.sync.device_write_back
        self.queue = Queue(family.waits.stores, "vector")
        self.is_elected = is_in_one_wave(subject, signal)

    def lacks(self) -> dict[Lack, int]:
        """With the nearest store of data that lacks each."""
        flow, found = self.subject.flow, dict[Lack, int]()
        stack = [(self.signal, _Seen(self.subject.walk.counters.depth(self.queue)), Facts())]
        visited = set(stack)
        while stack and len(visited) < self.subject.walk.steps:
            later, seen, known = stack.pop()
            for at in flow.before(later):
                facts = conditions.before(flow, known, at, later)
                if facts is None or at in self.others or flow.code[at].kind == "call":
                    continue
                new = set(self._lacks_of(at, seen)) - found.keys() if flow.code[at].kind in ("store", "atomic") else ()
                if new and self._is_data(at) and conditions.can_arrive(flow, facts, at):
                    found |= dict.fromkeys(new, at)
                step = at, self._before(flow.code[at], seen), facts
                if step not in visited and not self._is_whole(step[1]):
                    visited.add(step)
                    stack.append(step)
        return found

    def _before(self, instruction: Instruction, seen: _Seen) -> _Seen:
        counters = self.subject.walk.counters
        room, write_back, at_barrier, covers_group = seen
        if instruction.waits:
            left = counters.left_after(self.queue, instruction.waits)
            room, at_barrier = min(room, left), at_barrier and min(at_barrier, left)
        elif self.write_back and does_as_much(self.subject.target, instruction, self.write_back, "store"):
            write_back = "in flight" if room and write_back != "complete" else "complete"
        elif _arrives(instruction):
            at_barrier = counters.depth(self.queue) if at_barrier is None else at_barrier
            is_released = write_back == "complete" if self.write_back else not room
            covers_group |= is_released and not self.subject.target.family.waits.group_spans_caches
        if self.queue in instruction.queues:
            room, at_barrier = max(room - 1, 0), at_barrier and at_barrier - 1
        return _Seen(room, write_back, at_barrier, covers_group)

    def _is_whole(self, seen: _Seen) -> bool:
        has_group = not self.is_elected or seen.covers_group or seen.room_at_barrier == 0
        return not seen.room and (not self.write_back or seen.write_back == "complete") and has_group

    def _is_data(self, index: int) -> bool:
        """An atomic that returns a value is waited for as a load is. A swap is another signal, whatever its value."""
        subject, instruction = self.subject, self.subject.code[index]
        return (
            not instruction.writes
            and not is_swap(instruction)
            and is_write(subject, index)
            and not looks_like_signal(subject, index)
        )

    def _lacks_of(self, data: int, seen: _Seen) -> Iterator[Lack]:
        subject, instruction = self.subject, self.subject.code[data]
        if self.is_elected and not seen.covers_group and seen.room_at_barrier != 0 and is_in_every_wave(subject, data):
            yield "wait at the barrier" if seen.room_at_barrier else "barrier"
        goes_through = instruction.kind == "atomic" or has_scope(subject.target, instruction, "store", self.scope)
        if self.write_back and not goes_through and seen.write_back != "complete":
            yield "write-back" if seen.write_back == "none" else "wait for the write-back"
        if seen.room and (goes_through or seen.write_back == "none"):
            yield "wait"

    def fault(self) -> Fault | None:
        lacks, target = self.lacks(), self.subject.target
        worst = next((lack for lack in _LACKS if lack in lacks), None)
        if worst is None:
            return None
        wait = target.wait_for(self.queue.counter).strip("'")
        fixes, in_source = [], []
        if "barrier" in lacks or "wait at the barrier" in lacks:
            meeting = [wait, *(target.family.sync.barrier if "barrier" in lacks else ())]
            fixes.append(f"'{'; '.join(meeting)}' after the data, where every wave runs it")
            in_source.append("call __syncthreads() after the data")
        if lacks.keys() - {"barrier", "wait at the barrier"}:
            release = f"{wait}; {self.write_back}; {wait}" if "write-back" in lacks else wait
            fixes.append(f"'{release}' before the flag")
            in_source.append(f"raise the flag with a release, such as store_release<scope::{self.scope}>")
        rule, message = _LACKS[worst]
        return Fault(
            rule, "warning", lacks[worst], self.signal, message, f"put {', and '.join(fixes)}", ", and ".join(in_source)
        )


def _arrives(instruction: Instruction) -> bool:
    return instruction.kind == "barrier" and matches(instructions().arrivals, instruction.mnemonic)


def find(subject: Subject) -> Iterator[Fault]:
    found = signals(subject)
    yield from filter(None, (_HandOff(subject, signal, found).fault() for signal in found))
    # Where a workgroup shares one cache, its accesses reach that in order.
    if subject.target.family.waits.group_spans_caches:
        yield from _across_barriers(subject)


def _across_barriers(subject: Subject) -> Iterator[Fault]:
    """A barrier is the signal of a hand-off between the waves of one workgroup."""
    code, queue = subject.code, Queue(subject.target.family.waits.stores, "vector")

    def is_data(instruction: Instruction) -> bool:
        return instruction.kind == "store" and is_shared(subject, instruction)

    for barrier in (at for at in subject.flow.of_kind("barrier") if _arrives(code[at])):
        for store, younger in subject.walk.unfinished(barrier, queue, is_data):

            def stops(at: int, store: int = store) -> bool:
                return _arrives(code[at]) or (code[at].kind == "load" and same_pointer(subject, store, at))

            if load := next((at for at in search(subject, barrier, stops) if code[at].kind == "load"), None):
                message = (
                    f"a global store may be in flight at this barrier, after which '{code[load].text}' may read it"
                )
                fix = f"put {subject.target.wait_for(queue.counter, younger)} before the barrier"
                yield Fault(
                    AT_BARRIER, "warning", store, barrier, message, fix, "use __syncthreads() or group_barrier()"
                )
                break
