"""One thread raises a flag after a barrier, while the other waves' stores from before it may be in flight."""

from collections.abc import Iterator

from gfxgen.audit.rules.base import Fault, Subject
from gfxgen.audit.rules.flags import is_data, raised_flags, search
from gfxgen.audit.rules.places import Places
from gfxgen.audit.rules.scopes import is_write_back

NAME = "flag-before-other-waves"


def find(subject: Subject) -> Iterator[Fault]:
    if not subject.flow.of_kind("barrier"):
        return
    code, places = subject.code, Places(subject.values)
    queues = {queue for at in subject.flow.of_kind("store") for queue in code[at].queues}
    for flag in raised_flags(subject):
        # By LLVM's memory model, a write-back covers the stores of the whole group.
        stops = search(subject, flag, lambda i: i.kind == "barrier" or is_write_back(i), forwards=False)
        for barrier in (at for at in stops if code[at].kind == "barrier"):
            for queue in queues:
                pending = subject.walk.unfinished(barrier, queue, lambda i: i.kind in ("store", "atomic"))
                data = (at for at, _ in pending if is_data(subject, at) and not places.same_pointer(at, flag))
                if (store := next(data, None)) is not None:
                    message = "a flag is raised after a barrier at which another wave's data may still be in flight"
                    fix = f"put {subject.target.wait_for(queue.counter)} before the barrier"
                    yield Fault(NAME, "warning", store, flag, message, fix)
