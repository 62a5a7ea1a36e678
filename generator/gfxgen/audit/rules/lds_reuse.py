"""The next pass of a loop overwrites LDS that a slower wave may not have read yet."""

from collections.abc import Iterable, Iterator
from itertools import islice, product

from gfxgen.audit.rules.base import Fault, Subject
from gfxgen.audit.rules.flags import search
from gfxgen.audit.rules.places import Places, known_access

NAME = "lds-reused-without-barrier"

_MOST_ACCESSES = 32


def find(subject: Subject) -> Iterator[Fault]:
    code, places = subject.code, Places(subject.values)

    def some(among: Iterable[int], operation: str) -> list[int]:
        accesses = ((at, known_access(code[at])) for at in among if code[at].kind == "lds")
        return list(islice((at for at, access in accesses if access and access.operation == operation), _MOST_ACCESSES))

    # Only in a kernel is it known which wave an address belongs to.
    for barrier in subject.flow.of_kind("barrier") if subject.values.thread_number is not None else ():
        passed = [*search(subject, barrier, lambda i: i.kind == "barrier", every=True)]
        # A split barrier's arrival is the instruction before it.
        if barrier not in passed and barrier - 1 not in passed:
            continue
        writes = some((at for at in passed if at < barrier), "store")
        pairs = product(some((at for at in passed if at > barrier), "load"), writes)
        if pair := next((pair for pair in pairs if places.cross_waves(*pair)), None):
            message = "LDS is overwritten in the next pass, while a slower wave may not have read it"
            fix = f"put '{'; '.join(subject.target.family.sync.barrier)}' after the read and its wait"
            yield Fault(NAME, "warning", *pair, message, fix)
