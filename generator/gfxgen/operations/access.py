"""Loads and stores through a pointer."""

from collections.abc import Iterator
from itertools import product

from gfxgen.operations.base import Kind, Operation
from gfxgen.spec.model import HINTS, SCOPES, SIZES, Order


class Access(Kind):
    LOAD = "load"
    STORE = "store"
    STORE_NO_WAIT = "store_no_wait"
    LOAD_BATCH = "load_batch"
    STORE_BATCH = "store_batch"
    LOAD_GATHER = "load_gather"
    STORE_SCATTER = "store_scatter"
    PREFETCH = "prefetch"
    NON_CACHING_LOAD = "non_caching_load"
    NON_CACHING_STORE = "non_caching_store"
    RCCL_LOAD = "__non_caching_load"
    RCCL_STORE = "__non_caching_store"
    RCCL_VECTOR_STORE = "__non_caching_store_vec4"


SINGLES = (Access.LOAD, Access.STORE, Access.STORE_NO_WAIT)
BATCHES = (Access.LOAD_BATCH, Access.STORE_BATCH)
GATHERS = (Access.LOAD_GATHER, Access.STORE_SCATTER)
VALUE_FIRST = (Access.RCCL_STORE, Access.RCCL_VECTOR_STORE)
NON_CACHING = (Access.NON_CACHING_LOAD, Access.NON_CACHING_STORE, Access.RCCL_LOAD, *VALUE_FIRST)
LOADS = (Access.LOAD, Access.LOAD_BATCH, Access.LOAD_GATHER, Access.NON_CACHING_LOAD, Access.RCCL_LOAD)


def accesses(kind: Kind, order: Order = "relaxed") -> Iterator[Operation]:
    """With every size and policy, in global memory and through a pointer that may be to LDS."""
    for size, scope, hint in product(SIZES, SCOPES, HINTS):
        yield Operation(kind, size, "global", scope, order, hint)
        yield Operation(kind, size, "generic", scope, order, hint)


def operations() -> Iterator[Operation]:
    for kind in (*SINGLES, *BATCHES, *GATHERS):
        yield from accesses(kind)
    yield from (*accesses(Access.LOAD, "acquire"), *accesses(Access.LOAD, "seq_cst"))
    yield from (*accesses(Access.STORE, "release"), *accesses(Access.STORE, "seq_cst"))
    for kind in NON_CACHING:
        yield Operation(kind, 16 if kind is Access.RCCL_VECTOR_STORE else 8, scope="system", hint="non_temporal")
    yield Operation(Access.PREFETCH)
