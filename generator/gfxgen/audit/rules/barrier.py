"""An access is still in flight at a barrier, and what follows the barrier may touch the same memory."""

from collections.abc import Iterator
from itertools import islice

from gfxgen.audit.rules.base import Fault, Subject
from gfxgen.audit.rules.places import Places, is_shared, only_reads, touches_lds
from gfxgen.isa.control.walk import Unfinished
from gfxgen.isa.decoding.instructions import Instruction, Queue
from gfxgen.isa.decoding.patterns import matches
from gfxgen.spec.instructions import instructions

NAME = "in-flight-at-barrier"

_MOST_ACCESSES = 64


def find(subject: Subject) -> Iterator[Fault]:
    code = subject.code
    barriers = [at for at in subject.flow.of_kind("barrier") if _arrives(code[at])]
    if not barriers:
        return
    # Where a group shares one cache, its accesses reach that in order.
    stores_matter = subject.target.family.waits.group_spans_caches
    watched = {
        instruction: instruction.queues[0]
        for instruction in {code[at] for at in subject.flow.of_kind("lds", "load", "store")}
        if touches_lds(instruction)
        or (stores_matter and instruction.kind == "store" and is_shared(subject, instruction))
    }
    places = Places(subject.values)
    for barrier in barriers:
        for queue in sorted(set(watched.values()), key=str):
            crossing = list(islice(subject.walk.unfinished(barrier, queue, watched.get), _MOST_ACCESSES))
            if crossing and (fault := _fault(subject, places, barrier, queue, crossing)):
                yield fault


def _arrives(instruction: Instruction) -> bool:
    return instruction.kind == "barrier" and matches(instructions().arrivals, instruction.mnemonic)


def _following(subject: Subject, barrier: int) -> Iterator[int]:
    """The accesses between this barrier and the next."""
    seen, stack = {barrier}, [barrier]
    while stack and len(seen) < subject.walk.steps:
        for at in subject.flow.after(stack.pop()):
            if at not in seen and not _arrives(subject.code[at]):
                seen.add(at)
                stack.append(at)
                if subject.code[at].queues:
                    yield at


def _fault(subject: Subject, places: Places, barrier: int, queue: Queue, crossing: list[Unfinished]) -> Fault | None:
    code = subject.code
    following = list(_following(subject, barrier))
    in_lds = [at for at in following if touches_lds(code[at])][:_MOST_ACCESSES]
    loads = [at for at in following if code[at].kind == "load" and is_shared(subject, code[at])][:_MOST_ACCESSES]
    for index, younger in crossing:
        earlier = code[index]
        if touches_lds(earlier):
            what = "a copy into LDS" if earlier.copies else "an LDS read" if only_reads(earlier) else "an LDS write"
            # Copies follow each other in order, and two reads do not disturb each other.
            others = (at for at in in_lds if not (earlier.copies and code[at].copies))
            clashing = (at for at in others if not (only_reads(earlier) and only_reads(code[at])))
            later = next((at for at in clashing if places.may_share_lds(index, at)), None)
        else:
            what = "a global store"
            later = next((at for at in loads if places.same_pointer(index, at)), None)
        if later is not None:
            message = f"{what} may be in flight at this barrier, after which '{code[later].text}' may touch its memory"
            fix = f"put {subject.target.wait_for(queue.counter, younger)} before the barrier"
            return Fault(NAME, "warning", index, barrier, message, fix)
    return None
