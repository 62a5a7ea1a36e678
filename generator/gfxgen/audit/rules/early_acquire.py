"""A cache is emptied before the flag has arrived, so stale data can fill it again in between."""

from collections.abc import Iterator

from gfxgen.audit.rules.base import Fault, Subject
from gfxgen.audit.rules.flags import is_narrow, search
from gfxgen.audit.rules.scopes import has_scope, is_write_back
from gfxgen.isa.decoding.instructions import ACCESSES

NAME = "acquire-before-flag"


def find(subject: Subject) -> Iterator[Fault]:
    code = subject.code
    for acquire in (at for at in subject.flow.of_kind("cache") if not is_write_back(code[at])):
        # An acquire is for the access just before it. Earlier ones may be relaxed.
        for flag in search(subject, acquire, lambda i: i.kind in (*ACCESSES, "cache"), forwards=False):
            access = code[flag]
            scoped = access.kind == "atomic" or has_scope(subject.target, access, "load", "device")
            if access.writes and scoped and is_narrow(access):
                queue = access.queues[0]
                if any(at == flag for at, _ in subject.walk.unfinished(acquire, queue, lambda i: i.writes)):
                    message = "a cache is emptied while the load of a flag may be in flight, so stale data may follow"
                    fix = f"put {subject.target.wait_for(queue.counter)} before the second instruction"
                    yield Fault(NAME, "warning", flag, acquire, message, fix)
                    break
