"""The next pass of a loop overwrites LDS that a slower wave may not have read yet."""

from collections.abc import Iterator
from itertools import islice

from gfxgen.audit.rules.base import Fault, Subject
from gfxgen.audit.rules.flags import search
from gfxgen.audit.rules.places import Places, known_access

NAME = "lds-reused-without-barrier"

_MOST_ACCESSES = 32


def find(subject: Subject) -> Iterator[Fault]:
    code, places = subject.code, Places(subject.values)

    def near(barrier: int, operation: str, *, forwards: bool) -> list[int]:
        """Those with no other barrier between."""
        passed = search(subject, barrier, lambda i: i.kind == "barrier", forwards=forwards, every=True)
        accesses = ((at, known_access(code[at])) for at in passed if code[at].kind == "lds")
        return list(islice((at for at, access in accesses if access and access.operation == operation), _MOST_ACCESSES))

    for barrier in subject.flow.of_kind("barrier"):
        # Such a barrier is the only one in its loop.
        following = set(search(subject, barrier, lambda i: i.kind == "barrier"))
        if not any(at == barrier or at + 1 == barrier for at in following):
            continue
        reads = near(barrier, "load", forwards=True)
        pairs = (
            (read, write)
            for write in near(barrier, "store", forwards=False)
            for read in reads
            if write < barrier < read
        )
        if pair := next((pair for pair in pairs if places.cross_waves(*pair)), None):
            message = "LDS is overwritten in the next pass, while a slower wave may not have read it"
            fix = f"put '{'; '.join(subject.target.family.sync.barrier)}' after the read and its wait"
            yield Fault(NAME, "warning", *pair, message, fix)
