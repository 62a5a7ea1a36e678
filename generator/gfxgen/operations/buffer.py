"""DynamicBuffer, but for its copies."""

from collections.abc import Iterator
from itertools import product

from gfxgen.operations.base import FLOATS, HALVES, INTEGERS, Kind, Operation, Space, Update, size_of
from gfxgen.spec.model import HINTS, SCOPES, SIZES, Scope


class Buffer(Kind):
    GET = "Get"
    SET = "Set"
    ATOMIC_ADD = "AtomicAdd"
    ATOMIC_MAX = "AtomicMax"
    UPDATE = "Update"
    SUBSPAN = "subspan"
    PREFETCH = "Prefetch"
    MAKE = "make_dynamic_buffer"
    MAKE_LONG = "make_long_dynamic_buffer"
    READ = "operator[]"
    WRITE = "operator()"
    ADDRESS_SPACE = "GetAddressSpace"
    IS_STATIC = "IsStaticBuffer"
    IS_DYNAMIC = "IsDynamicBuffer"
    HALF = "half"
    BFLOAT16 = "bfloat16"


REDUCTIONS: dict[Buffer, Update] = {Buffer.ATOMIC_ADD: "add", Buffer.ATOMIC_MAX: "max"}
_PLACES: tuple[tuple[Scope, Space], ...] = (("device", "global"), ("system", "global"), ("group", "lds"))


def operations() -> Iterator[Operation]:
    for size, kind, scope, hint in product(SIZES, (Buffer.GET, Buffer.SET), SCOPES, HINTS):
        yield Operation(kind, size, scope=scope, hint=hint)
    for (scope, space), kind, element in product(_PLACES, REDUCTIONS, (*INTEGERS, *FLOATS, *HALVES)):
        yield Operation(kind, size_of(element), space, scope, element=element, update=REDUCTIONS[kind])
    yield from (Operation(kind) for kind in Buffer if kind not in (Buffer.GET, Buffer.SET, *REDUCTIONS))
