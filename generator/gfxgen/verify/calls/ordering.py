"""Orders and barriers, each in a litmus test beside its twin: the same test with the compiler's own.

A test writes LDS and data, meets a flag, and then loads. In a report, each access goes by the name of its pointer.
"""

from collections.abc import Iterator, Sequence

from gfxgen.operations.base import Operation, acquires, releases
from gfxgen.operations.kinds import Access, Barrier, Fence, Span
from gfxgen.spec.model import ORDERS, SCOPES
from gfxgen.verify.calls.base import TYPES, Argument, Call, Context, covering, data, pointer, policy, uniform
from gfxgen.verify.calls.pointers import function_of, is_load

_BY_COMPILER = "*reinterpret_cast<unsigned*>(data) = 1;"
_BUFFERS = (
    "const auto buffer = api::make_dynamic_buffer<api::AddressSpaceEnum::Global>(source, 64); "
    "auto into = api::make_dynamic_buffer<api::AddressSpaceEnum::Lds>(copy, 256); "
)
_COPY = f"{_BUFFERS}buffer.AsyncCopyToLds<decltype(into), 1>(into, 0, 0, true); "
_OWN_BARRIER = "OWN_FENCE(__ATOMIC_RELEASE, 1); __builtin_amdgcn_s_barrier(); OWN_FENCE(__ATOMIC_ACQUIRE, 1);"


def _our_store(context: Context) -> str:
    """The kind that the compiler knows least about."""
    return "api::store<policy<3, 1>>(data, x);" if "non_caching" in context.headers else _BY_COMPILER


def _litmus(operation: Operation, store: str, middle: str, flag: str = "unsigned") -> Call:
    arguments = {
        "lds": pointer("unsigned", "lds", 0),
        "data": pointer("line", "global", 0x10),
        "seen": pointer("unsigned", "global", 0x20),
        "flag": pointer(flag, "global", 0x30),
        "after": pointer("unsigned", "global", 0x40),
        "x": data("line", 16, lanes=1),
    }
    before = f"*lds = 1; {store} " if releases(operation.order) else ""
    # Every result is taken last, so that no wait is for its sake.
    end = " const unsigned later = *after; result(later);" if acquires(operation.order) else ""
    body = f"{flag} got{{}}; {before}{middle}{end} result(got);"
    return Call(operation, body, arguments, alone=True)


def _around_fence(operation: Operation, fence: str) -> str:
    scope = SCOPES.index(operation.scope)
    load = f"got = own_load<{scope}>((GLOBAL unsigned*)seen); " if acquires(operation.order) else ""
    return load + fence + (f" own_store<{scope}>((GLOBAL unsigned*)flag, 1u);" if releases(operation.order) else "")


def twin_name(shape: str, operation: Operation) -> str:
    return f"{shape} {operation.order} {operation.scope}"


def litmus_twin(name: str) -> Call:
    shape, order_name, scope_name = name.split()
    order = next(order for order in ORDERS if order == order_name)
    scope = next(scope for scope in SCOPES if scope == scope_name)
    operation = Operation(Fence.FENCE, scope=scope, order=order)
    how = f"__ATOMIC_{order.upper()}, {2 + SCOPES.index(scope)}"
    middles = {
        "load": f"got = __hip_atomic_load(flag, {how});",
        "store": f"__hip_atomic_store(flag, 1u, {how});",
        "update": f"got = __hip_atomic_exchange(flag, 1u, {how});",
        "fence": _around_fence(operation, f"OWN_FENCE(__ATOMIC_{order.upper()}, {SCOPES.index(scope)});"),
        "barrier": _OWN_BARRIER,
        "wave": "OWN_FENCE(__ATOMIC_RELEASE, 0); __builtin_amdgcn_wave_barrier(); OWN_FENCE(__ATOMIC_ACQUIRE, 0);",
        "meeting": "__builtin_amdgcn_s_barrier();",
    }
    return _litmus(operation, _BY_COMPILER, middles[shape])


def fences(operations: Sequence[Operation], context: Context) -> Iterator[Call]:
    for operation in operations:
        order = f", api::order::{operation.order}" if operation.kind is Fence.FENCE else ""
        middle = _around_fence(operation, f"api::{operation.kind}<api::scope::{operation.scope}{order}>();")
        yield _litmus(operation, _our_store(context), middle)._replace(twin=twin_name("fence", operation))
        if operation.kind is Fence.RELEASE:
            middle = _around_fence(operation, f"OWN_FENCE(__ATOMIC_RELEASE, {SCOPES.index(operation.scope)});")
            call = _litmus(operation._replace(kind=Access.STORE), _our_store(context), middle)
            yield call._replace(twin=twin_name("fence", operation), detail="then the compiler's own fence")


def ordered(operations: Sequence[Operation], context: Context) -> Iterator[Call]:
    """Those that are the compiler's atomic, and those that are an access beside a fence."""
    for operation in operations:
        forms = ((4, "regular"), (16, "non_temporal")) if operation.order != "relaxed" else ()
        # The names with an order in them are the same functions.
        aliased = operation.kind in (Access.LOAD, Access.STORE) and operation.order != "seq_cst"
        if (
            operation.space == "global"
            and (operation.size, operation.hint) in forms
            and not (aliased and "atomic" in context.headers)
        ):
            name = function_of(operation)
            shape, middle = ("load", f"got = {name}(flag);") if is_load(operation) else ("store", f"{name}(flag, got);")
            call = _litmus(operation, _our_store(context), middle, f"word<{operation.size}>")
            yield call._replace(twin=twin_name(shape, operation))


def spans_and_spins(operations: Sequence[Operation], context: Context) -> Iterator[Call]:
    ordered = [o for o in operations if o.order != "relaxed" and o.size == 16 and o.hint == "regular"]
    for operation in covering(ordered, lambda o: (o.kind, o.order), lambda o: (o.kind, o.scope)):
        how, order = policy(operation), f"api::order::{operation.order}"
        span = f"api::make_global_span<{how}>(flag, 1)"
        if operation.kind is Barrier.SPIN_UNTIL:
            shape, middle = "load", f"got = api::spin_until<{how}, {order}>(flag, [](auto) {{ return true; }});"
        elif operation.kind is Span.LOAD:
            shape, middle = "load", f"got = {span}.load<{order}>(0);"
        else:
            shape, middle = "store", f"{span}.store<{order}>(0, got);"
        call = _litmus(operation, _our_store(context), middle, "line")
        arguments = {**call.arguments, "flag": pointer("line", "global", 0x30, source="uniform")}
        yield call._replace(arguments=arguments, twin=twin_name(shape, operation))


def fetches(operations: Sequence[Operation], context: Context) -> Iterator[Call]:
    def each_function(o: Operation) -> object:
        return (o.kind, str(o.element)[0] == "f") if o.order == "acq_rel" and o.scope == "system" else None

    def each_float(o: Operation) -> object:
        return (
            (o.kind, o.element) if str(o.element)[0] == "f" and o.order == "acq_rel" and o.scope == "device" else None
        )

    candidates = [o for o in operations if o.space == "global" and o.order != "relaxed"]
    for operation in covering(candidates, lambda o: (o.scope, o.order), each_function, each_float):
        assert operation.element
        name = f"api::{operation.kind}<api::scope::{operation.scope}, api::order::{operation.order}>"
        middle = f"{name}(flag, got, 1);" if operation.update == "swap" else f"got = {name}(flag, 1);"
        yield _litmus(operation, _our_store(context), middle, TYPES[operation.element])._replace(
            twin=twin_name("update", operation)
        )


def _copying() -> dict[str, Argument]:
    return {
        "source": pointer("unsigned", "global", 0x80, source="uniform"),
        "copy": pointer("unsigned", "lds", 0x400, source="uniform"),
    }


def barriers(operations: Sequence[Operation], context: Context) -> Iterator[Call]:
    for operation in operations:
        kind, told = operation.kind, operation._replace(scope="group", order="acq_rel")
        middle = "api::group_arrive(); api::group_wait();" if kind is Barrier.WAIT else f"api::{kind}();"
        call = _litmus(told, _our_store(context), middle)._replace(operation=operation)
        if kind is Barrier.WAVE:
            yield call._replace(twin=twin_name("wave", told))
        if kind in (Barrier.LDS, Barrier.WAIT):
            yield call._replace(twin=twin_name("meeting", told), finished=["lds"])
        if kind is Barrier.GROUP:
            yield call._replace(twin=twin_name("barrier", told), finished=["lds"])
        if "dynamic_buffer" in context.headers and kind in (Barrier.LDS, Barrier.GROUP):
            copy = (
                _COPY if kind is Barrier.GROUP else f"{_BUFFERS}buffer.CopyToLds<decltype(into), 1>(into, 0, 0, true); "
            )
            yield Call(operation, copy + middle, _copying(), detail="after a copy", alone=True, finished=["copy"])


def waits_for_copies(operations: Sequence[Operation], context: Context) -> Iterator[Call]:
    """The count is of calls, whatever the later one became."""
    (operation,) = operations
    body, lds = "*lds = 1; api::wait_lds_copies(); result(0);", {"lds": pointer("unsigned", "lds", 0)}
    yield Call(operation, body, lds, detail="after a copy that ends in a store", alone=True, finished=["lds"])
    if "dynamic_buffer" not in context.headers:
        return
    call = Call(operation, f"{_COPY}api::wait_lds_copies(); result(0);", _copying(), alone=True, finished=["copy"])
    yield call
    body = f"{_BUFFERS}buffer.CopyToLds<decltype(into), 1>(into, 0, 0, true); {_OWN_BARRIER}"
    yield call._replace(body=body, detail="the compiler's barrier after CopyToLds")
    for words, valid in ((1, 1), (1, 0), (2, 1), (8, 1), (8, 0)):
        later = f"buffer.AsyncCopyToLds<decltype(into), {words}>(into, 8, other, valid);"
        body = f"{_COPY}{later} api::wait_lds_copies<1>(); result(0);"
        arguments = _copying() | {"other": uniform("int", 512), "valid": uniform("int", valid)}
        yield call._replace(
            body=body, arguments=arguments, detail=f"after {'a' if valid else 'an invalid'} copy of {4 * words} bytes"
        )
