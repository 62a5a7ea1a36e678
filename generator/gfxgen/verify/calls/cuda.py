"""The calls for an NVIDIA target, each with its twin: the same done with CUDA's own atomics and intrinsics."""

from collections.abc import Iterator, Sequence

from gfxgen.operations.base import FLOATS, INTEGERS, Kind, Operation
from gfxgen.operations.kinds import Access, Barrier, Copy, Fence, Wait
from gfxgen.spec.model import SCOPES
from gfxgen.verify.calls.base import TYPES, Call, Context, covering

_INTRINSICS: dict[Kind, tuple[str, str]] = {
    Access.PREFETCH: ("api::prefetch(any<char*>());", 'asm volatile("prefetch.L2 [%0];" : : "l"(any<char*>()));'),
    Wait.LDS_COPIES: ("api::wait_lds_copies<1>();", "__pipeline_wait_prior(1);"),
    Copy.ASYNC: (
        "__shared__ line tile[64]; auto lds = api::make_dynamic_buffer<api::AddressSpaceEnum::Lds>(tile, 64); "
        "api::make_dynamic_buffer<api::AddressSpaceEnum::Global>(any<line*>(), 64)"
        ".AsyncCopyToLds<decltype(lds), 1>(lds, any<int>(), 0, true);",
        "__shared__ line tile[64]; __pipeline_memcpy_async(tile, any<line*>(), 16); __pipeline_commit();",
    ),
    Barrier.WAVE: ("api::wave_barrier();", "__syncwarp();"),
    Barrier.WAIT: ("api::group_arrive(); api::group_wait();", "__syncthreads();"),
    Barrier.LDS: ("api::lds_barrier();", "__syncthreads();"),
    Barrier.GROUP: ("api::group_barrier();", "__syncthreads();"),
    Barrier.NAMED: (
        "__shared__ api::named_barriers barriers; barriers.sync(3, 2);",
        'asm volatile("bar.sync 3, 64;");',
    ),
    Barrier.BACKOFF: ("api::backoff<3>();", "__nanosleep(96);"),
    Barrier.WAVE_UNIFORM: (
        "use(api::wave_uniform(any<unsigned>()));",
        "use(__shfl_sync(__activemask(), any<unsigned>(), 0));",
    ),
}


def _own_fence(order: str, scope: str) -> str:
    return f"cuda::atomic_thread_fence(cuda::memory_order_{order}, own_scope<{[*map(str, SCOPES)].index(scope)}>);"


def fences(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    for operation in operations:
        order = f", api::order::{operation.order}" if operation.kind is Fence.FENCE else ""
        body = f"api::{operation.kind}<api::scope::{operation.scope}{order}>();"
        yield Call(operation, body, twin=_own_fence(operation.order, operation.scope), judged="cache")


def waits(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    """What a wait adds here is order, so each is a fence."""
    for operation in operations:
        twin = _own_fence("acq_rel", "group" if operation.kind is Wait.LDS else "system")
        yield Call(operation, f"api::{operation.kind}();", twin=twin, judged="cache")


def intrinsics(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    for operation in covering(operations, lambda o: o.kind):
        body, twin = _INTRINSICS[operation.kind]
        yield Call(operation, body, twin=twin)


def has_twin(call: Call) -> bool:
    """The rest are AMD's own, or need the values that nothing follows in PTX."""
    return call.judged is not None and not (call.amd_only or call.twin or call.operation.space == "lds")


def with_twin(call: Call) -> Call:
    """An access's width is judged apart, so its twin is always of four bytes. So is that of an atomic on halves."""
    operation = call.operation
    element, order = "unsigned", f"cuda::memory_order_{operation.order}"
    if call.judged == "load":
        action = f"result(atomic.load({order}))"
    elif call.judged == "store":
        action = f"atomic.store(x, {order})"
    else:
        name = "exchange" if operation.update == "exchange" else f"fetch_{operation.update}"
        if operation.element in (*INTEGERS, *FLOATS):
            element = TYPES[operation.element]
        action = f"result(atomic.{name}(x, {order}))"
        if operation.update == "swap":
            action = f"atomic.compare_exchange_strong(x, given<{element}>(), {order}); result(x)"
    atomic = f"cuda::atomic_ref<{element}, own_scope<{SCOPES.index(operation.scope)}>>"
    return call._replace(twin=f"auto x = given<{element}>(); {atomic} atomic(*any<{element}*>()); {action};")
