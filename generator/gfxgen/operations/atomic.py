"""Read-modify-writes through a pointer, and the ordered accesses that have names of their own."""

from collections.abc import Iterator
from itertools import product

from gfxgen.operations.access import accesses
from gfxgen.operations.base import FLOATS, INTEGERS, SPACES, Element, Kind, Operation, Update, size_of
from gfxgen.spec.model import ORDERS, SCOPES


class Atomic(Kind):
    LOAD_ACQUIRE = "load_acquire"
    STORE_RELEASE = "store_release"
    FETCH_ADD = "fetch_add"
    FETCH_SUB = "fetch_sub"
    FETCH_MIN = "fetch_min"
    FETCH_MAX = "fetch_max"
    FETCH_AND = "fetch_and"
    FETCH_OR = "fetch_or"
    FETCH_XOR = "fetch_xor"
    EXCHANGE = "exchange"
    COMPARE_EXCHANGE = "compare_exchange"


# What each does, and the types that it takes.
FETCHES: dict[Atomic, tuple[Update, tuple[Element, ...]]] = {
    Atomic.FETCH_ADD: ("add", (*INTEGERS, *FLOATS)),
    Atomic.FETCH_MIN: ("min", (*INTEGERS, *FLOATS)),
    Atomic.FETCH_MAX: ("max", (*INTEGERS, *FLOATS)),
    Atomic.FETCH_SUB: ("sub", INTEGERS),
    Atomic.FETCH_AND: ("and", INTEGERS),
    Atomic.FETCH_OR: ("or", INTEGERS),
    Atomic.FETCH_XOR: ("xor", INTEGERS),
    Atomic.EXCHANGE: ("exchange", ("u32", "u64")),
    Atomic.COMPARE_EXCHANGE: ("swap", ("u32", "u64")),
}


def operations() -> Iterator[Operation]:
    yield from accesses(Atomic.LOAD_ACQUIRE, "acquire")
    yield from accesses(Atomic.STORE_RELEASE, "release")
    for scope, order, space, (kind, (update, elements)) in product(SCOPES, ORDERS, SPACES, FETCHES.items()):
        for element in elements:
            yield Operation(kind, size_of(element), space, scope, order, element=element, update=update)
