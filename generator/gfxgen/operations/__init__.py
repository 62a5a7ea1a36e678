"""What the headers offer, as values: each function, with the sizes and policies that it takes. verify checks each."""

from collections.abc import Iterable, Iterator
from itertools import product

from gfxgen.operations.base import FLOATS, HALVES, INTEGERS, SPACES, Kind, Operation, Space, size_of
from gfxgen.operations.kinds import (
    BATCHES,
    COPIES,
    FETCHES,
    GATHERS,
    NON_CACHING,
    REDUCTIONS,
    SINGLES,
    Access,
    Atomic,
    Barrier,
    Buffer,
    Constant,
    Copy,
    Fence,
    Span,
    Wait,
)
from gfxgen.spec.model import HINTS, ORDERS, SCOPES, SIZES, Order, Scope

# The public headers that each brings with it.
_INCLUDES = {
    "non_caching": ["fence"],
    "atomic": ["non_caching"],
    "fence": ["cache_policy"],
    "waitcnt": ["fence"],
    "sync": ["waitcnt"],
    "dynamic_buffer": ["waitcnt"],
}
_BUFFER_ATOMICS: tuple[tuple[Scope, Space], ...] = (("device", "global"), ("system", "global"), ("group", "lds"))


def _with_policies(kinds: Iterable[Kind], sizes: Iterable[int] = SIZES) -> Iterator[Operation]:
    for size, kind, scope, hint in product(sizes, kinds, SCOPES, HINTS):
        yield Operation(kind, size, scope=scope, hint=hint)


def _through_pointers(kind: Kind, order: Order = "relaxed") -> Iterator[Operation]:
    """In global memory, and through a pointer that may be to LDS."""
    for operation in _with_policies([kind]):
        yield operation._replace(order=order)
        yield operation._replace(order=order, space="generic")


def _with_orders(kind: Kind, *orders: Order) -> Iterator[Operation]:
    return (operation._replace(order=order) for operation in _with_policies([kind]) for order in orders)


def _accesses() -> Iterator[Operation]:
    for kind in (*SINGLES, *BATCHES, *GATHERS):
        yield from _through_pointers(kind)
    yield from (*_through_pointers(Access.LOAD, "acquire"), *_through_pointers(Access.LOAD, "seq_cst"))
    yield from (*_through_pointers(Access.STORE, "release"), *_through_pointers(Access.STORE, "seq_cst"))
    for kind in NON_CACHING:
        yield Operation(kind, 16 if kind is Access.RCCL_VECTOR_STORE else 8, scope="system", hint="non_temporal")
    yield from (Operation(Access.READ_ONLY, size, hint=hint) for size, hint in product(SIZES, HINTS))
    yield from _with_orders(Span.LOAD, "relaxed", "acquire", "seq_cst")
    yield from _with_orders(Span.STORE, "relaxed", "release", "seq_cst")


def _atomics() -> Iterator[Operation]:
    yield from _through_pointers(Atomic.LOAD_ACQUIRE, "acquire")
    yield from _through_pointers(Atomic.STORE_RELEASE, "release")
    for scope, order, space, (kind, (update, elements)) in product(SCOPES, ORDERS, SPACES, FETCHES.items()):
        for element in elements:
            yield Operation(kind, size_of(element), space, scope, order, element=element, update=update)


def _fences() -> Iterator[Operation]:
    for scope in SCOPES:
        yield from (Operation(Fence.FENCE, scope=scope, order=order) for order in ORDERS[1:])
        yield Operation(Fence.ACQUIRE, scope=scope, order="acquire")
        yield Operation(Fence.RELEASE, scope=scope, order="release")


def _buffers() -> Iterator[Operation]:
    yield from _with_policies((Buffer.GET, Buffer.SET))
    for (scope, space), kind, element in product(_BUFFER_ATOMICS, REDUCTIONS, (*INTEGERS, *FLOATS, *HALVES)):
        yield Operation(kind, size_of(element), space, scope, element=element, update=REDUCTIONS[kind])
    yield from _with_policies(COPIES, [4])


def _every(kinds: Iterable[Kind], varied: Iterable[Operation] = ()) -> list[Operation]:
    """A function that has no variants stands once."""
    operations = list(varied)
    listed = {operation.kind for operation in operations}
    return [*operations, *(Operation(kind) for kind in kinds if kind not in listed)]


def by_header() -> dict[str, list[Operation]]:
    """By the header that offers it, without .hpp."""
    return {
        "cache_policy": _every([Constant.JOIN], _with_policies((Constant.LOAD_BITS, Constant.STORE_BITS), [4])),
        "non_caching": _every([*Access, *Span], _accesses()),
        "atomic": _every(Atomic, _atomics()),
        "fence": _every(Fence, _fences()),
        "waitcnt": _every(Wait),
        "sync": _every(
            Barrier, (o for o in _with_orders(Barrier.SPIN_UNTIL, "relaxed", "acquire") if o.scope != "wave")
        ),
        "wave": _every([Constant.WAVE_SIZE]),
        "device_info": _every([Constant.FIND_DEVICE, Constant.CACHE_TYPE]),
        "dynamic_buffer": _every([*Buffer, *Copy], _buffers()),
    }


def offered_by(headers: Iterable[str]) -> list[str]:
    """Those of `by_header` that a program has once it includes these."""
    found = list(headers)
    for header in found:
        found += _INCLUDES.get(header, [])
    return [header for header in by_header() if header in found or "gfxgen" in found]
