"""The calls for an NVIDIA target, each with its twin: the same done with CUDA's own atomics and intrinsics."""

from collections.abc import Iterator, Sequence

from gfxgen.operations import FLOATS, INTEGERS, Operation
from gfxgen.spec.model import SCOPES
from gfxgen.verify.calls.base import TYPES, Call, Context

_INTRINSICS = {
    "lds_barrier": ("api::lds_barrier();", "__syncthreads();"),
    "group_barrier": ("api::group_barrier();", "__syncthreads();"),
    "backoff": ("api::backoff<3>();", "__nanosleep(96);"),
    "wave_uniform": (
        "use(api::wave_uniform(any<unsigned>()));",
        "use(__shfl_sync(__activemask(), any<unsigned>(), 0));",
    ),
}
_WAITED = {"wait_loads": "system", "wait_stores": "system", "wait_all": "system"}


def _own_fence(order: str, scope: str) -> str:
    return f"cuda::atomic_thread_fence(cuda::memory_order_{order}, own_scope<{[*map(str, SCOPES)].index(scope)}>);"


def fences(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    for operation in operations:
        order = f", api::order::{operation.order}" if operation.kind == "fence" else ""
        body = f"api::{operation.kind}<api::scope::{operation.scope}{order}>();"
        yield Call(operation, body, twin=_own_fence(operation.order, operation.scope), judged="cache")


def waits(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    """What a wait adds here is order, so each is a fence."""
    for operation in operations:
        twin = _own_fence("acq_rel", _WAITED.get(operation.kind, "group"))
        yield Call(operation, f"api::{operation.kind}();", twin=twin, judged="cache")


def intrinsics(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    for operation in operations:
        body, twin = _INTRINSICS[operation.kind]
        yield Call(operation, body, twin=twin)


def has_twin(call: Call) -> bool:
    """The rest are AMD's own, or need the values that nothing follows in PTX."""
    amd_only = call.twin or "own_raw" in call.body or "ToLds" in call.body or call.condition
    in_lds = any("in_lds" in argument.source for argument in call.arguments.values())
    wide = any(size in call.body for size in ("word<1>, 32", "unsigned, 8"))
    return call.judged is not None and call.operation.kind != "Update" and not (amd_only or in_lds or wide)


def with_twin(call: Call) -> Call:
    """An access's width is judged apart, so its twin is always of four bytes. So is that of an atomic on halves."""
    operation = call.operation
    element, order = "unsigned", f"cuda::memory_order_{operation.order}"
    if call.judged == "load":
        action = f"result(atomic.load({order}))"
    elif call.judged == "store":
        action = f"atomic.store(x, {order})"
    else:
        name = operation.kind.lower().replace("atomic", "fetch_")
        if operation.element in (*INTEGERS, *FLOATS):
            element = TYPES[operation.element]
        action = f"result(atomic.{name}(x, {order}))"
        if name == "compare_exchange":
            action = f"atomic.compare_exchange_strong(x, given<{element}>(), {order}); result(x)"
    atomic = f"cuda::atomic_ref<{element}, own_scope<{SCOPES.index(operation.scope)}>>"
    return call._replace(twin=f"auto x = given<{element}>(); {atomic} atomic(*any<{element}*>()); {action};")
