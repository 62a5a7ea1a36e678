"""Orders and barriers, each in a little story beside its twin: the same story told with the compiler's own.

A story writes LDS and data, meets a flag, and then loads. Its pointers have the names that the accesses are told by.
"""

from collections.abc import Iterator, Sequence

from gfxgen.operations import Operation
from gfxgen.spec.model import SCOPES, Order
from gfxgen.verify.calls.base import TYPES, Argument, Call, Context, covering, data, pointer, policy, uniform

_BY_COMPILER = "*reinterpret_cast<unsigned*>(data) = 1;"
# Where any store is asm, this is.
_IN_ASM = "api::store_no_wait<policy<1, 1>>(data, x);"
_COPY = (
    "const auto buffer = api::make_dynamic_buffer<api::AddressSpaceEnum::Global>(source, 64); "
    "auto into = api::make_dynamic_buffer<api::AddressSpaceEnum::Lds>(copy, 64); "
    "buffer.DirectCopyToLds<decltype(into), 1>(into, 0, 0, true); "
)


def _releases(order: Order) -> bool:
    return order in ("release", "acq_rel", "seq_cst")


def _acquires(order: Order) -> bool:
    return order in ("acquire", "acq_rel", "seq_cst")


def _story(operation: Operation, store: str, middle: str, flag: str = "unsigned") -> Call:
    arguments = {
        "lds": pointer("unsigned", "lds", 0),
        "data": pointer("line", "global", 0x10),
        "seen": pointer("unsigned", "global", 0x20),
        "flag": pointer(flag, "global", 0x30),
        "after": pointer("unsigned", "global", 0x40),
        "x": data("line", 16, lanes=1),
    }
    before = f"*lds = 1; {store} " if _releases(operation.order) else ""
    # Every result is taken last, so that no wait is for its sake.
    end = " const unsigned later = *after; result(later);" if _acquires(operation.order) else ""
    body = f"{flag} got{{}}; {before}{middle}{end} result(got);"
    return Call(operation, body, arguments, alone=True)


def _around_fence(operation: Operation, fence: str) -> str:
    scope = SCOPES.index(operation.scope)
    load = f"got = own_load<{scope}>((GLOBAL unsigned*)seen); " if _acquires(operation.order) else ""
    return load + fence + (f" own_store<{scope}>((GLOBAL unsigned*)flag, 1u);" if _releases(operation.order) else "")


def twin_name(shape: str, operation: Operation) -> str:
    return f"{shape} {operation.order} {operation.scope}"


def story_twin(name: str) -> Call:
    shape, order_name, scope_name = name.split()
    order = next(order for order in ("acquire", "release", "acq_rel", "seq_cst") if order == order_name)
    scope = next(scope for scope in SCOPES if scope == scope_name)
    operation = Operation(shape, scope=scope, order=order)
    how = f"__ATOMIC_{order.upper()}, {2 + SCOPES.index(scope)}"
    middles = {
        "load": f"got = __hip_atomic_load(flag, {how});",
        "store": f"__hip_atomic_store(flag, 1u, {how});",
        "update": f"got = __hip_atomic_exchange(flag, 1u, {how});",
        "fence": _around_fence(operation, f"OWN_FENCE(__ATOMIC_{order.upper()}, {SCOPES.index(scope)});"),
        "barrier": "OWN_FENCE(__ATOMIC_RELEASE, 1); __builtin_amdgcn_s_barrier(); OWN_FENCE(__ATOMIC_ACQUIRE, 1);",
        "meeting": "__builtin_amdgcn_s_barrier();",
    }
    return _story(operation, _BY_COMPILER, middles[shape])


def fences(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    for operation in operations:
        order = f", api::order::{operation.order}" if operation.kind == "fence" else ""
        middle = _around_fence(operation, f"api::{operation.kind}<api::scope::{operation.scope}{order}>();")
        yield _story(operation, _IN_ASM, middle)._replace(twin=twin_name("fence", operation))
        if operation.kind == "release_fence":
            middle = _around_fence(operation, f"OWN_FENCE(__ATOMIC_RELEASE, {SCOPES.index(operation.scope)});")
            call = _story(operation._replace(kind="store"), _IN_ASM.replace("_no_wait", ""), middle)
            yield call._replace(twin=twin_name("fence", operation), detail="then the compiler's own fence")


def ordered(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    """Those that are the compiler's atomic, and those that are an access beside a fence."""
    for operation in operations:
        if operation.space == "global" and (operation.size, operation.hint) in ((4, "regular"), (16, "non_temporal")):
            name = f"api::{operation.kind}<{policy(operation)}>"
            shape, middle = (
                ("load", f"got = {name}(flag);") if operation.order == "acquire" else ("store", f"{name}(flag, got);")
            )
            call = _story(operation, _IN_ASM, middle, f"word<{operation.size}>")
            yield call._replace(twin=twin_name(shape, operation))


def fetches(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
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
        middle = f"{name}(flag, got, 1);" if operation.kind == "compare_exchange" else f"got = {name}(flag, 1);"
        yield _story(operation, _IN_ASM, middle, TYPES[operation.element])._replace(twin=twin_name("update", operation))


def _copying() -> dict[str, Argument]:
    return {
        "source": pointer("unsigned", "global", 0x80, source="uniform"),
        "copy": pointer("unsigned", "lds", 0x400, source="uniform"),
    }


def barriers(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    for operation in operations:
        told = operation._replace(scope="group", order="acq_rel")
        call = _story(told, _IN_ASM, f"api::{operation.kind}();")._replace(operation=operation)
        if operation.kind == "lds_barrier":
            yield call._replace(twin=twin_name("meeting", told), finished=["lds"])
        else:
            yield call._replace(twin=twin_name("barrier", told), finished=["lds", "data"])
            body = f"{_COPY}api::group_barrier();"
            yield Call(operation, body, _copying(), detail="after a copy", alone=True, finished=["copy"])


def waits_for_copies(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    (operation,) = operations
    arguments = _copying()
    yield Call(operation, f"{_COPY}api::wait_lds_copies(); result(0);", arguments, alone=True, finished=["copy"])
    body = (
        f"{_COPY}buffer.DirectCopyToLds<decltype(into), 1>(into, 1, other, true); api::wait_lds_copies<1>(); result(0);"
    )
    yield Call(operation, body, arguments | {"other": uniform("int", 32)}, None, "of 1", alone=True, finished=["copy"])
