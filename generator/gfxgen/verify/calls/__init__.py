"""Walks the list of operations, and gives the calls that check each."""

from collections.abc import Callable, Collection, Iterator, Sequence

from gfxgen.operations import WAITS, Operation, every_operation
from gfxgen.verify.calls import atomics, buffers, copies, cuda, ordering, others, pointers
from gfxgen.verify.calls.base import Call, Context

Maker = Callable[[Sequence[Operation], Context], Iterator[Call]]

_FETCHES = "fetch_add fetch_sub fetch_and fetch_or fetch_xor fetch_min fetch_max exchange compare_exchange"

VALUES: dict[str, Maker] = {
    "load store store_no_wait non_caching_load non_caching_store": pointers.singles,
    "__non_caching_load __non_caching_store __non_caching_store_vec4": pointers.singles,
    "load_batch store_batch load_gather store_scatter": pointers.batches,
    "load_acquire store_release": pointers.ordered,
    _FETCHES: atomics.fetches,
    "Get Set": buffers.accesses,
    "AtomicAdd AtomicMax": buffers.reductions,
    "Update": buffers.updates,
    "make_dynamic_buffer make_long_dynamic_buffer": buffers.makers,
    "operator[] operator() GetAddressSpace IsStaticBuffer IsDynamicBuffer": buffers.members,
    "CopyToLds DirectCopyToLds": copies.copies,
    "half bfloat16": others.conversions,
    "load_bits store_bits": others.operand_bits,
    "operator|": others.joining,
    "wave_uniform": others.wave_uniform,
    "backoff": others.backoff,
    "wall_clock": others.wall_clock,
    "cache_type": others.cache_type,
}
ORDERS: dict[str, Maker] = {
    "fence acquire_fence release_fence": ordering.fences,
    "load_acquire store_release": ordering.ordered,
    _FETCHES: ordering.fetches,
    "lds_barrier group_barrier": ordering.barriers,
    "wait_lds_copies": ordering.waits_for_copies,
}
# On NVIDIA these have twins of their own. The accesses and atomics are those of VALUES.
_CUDA: dict[str, Maker] = {
    "fence acquire_fence release_fence": cuda.fences,
    " ".join(WAITS): cuda.waits,
    "lds_barrier group_barrier backoff wave_uniform": cuda.intrinsics,
}
# probes/subject.hip has these, and their code is read without being run.
_READ = "wait_loads wait_stores wait_lds wait_all waitcnt_immediate wave_size find_device"


def calls_for(makers: dict[str, Maker], headers: Collection[str], context: Context) -> list[Call]:
    by_header = every_operation()
    checked = " ".join([*VALUES, *ORDERS, _READ]).split()
    unchecked = {operation.kind for operations in by_header.values() for operation in operations} - set(checked)
    if unchecked:
        raise NotImplementedError(f"verify has no check for {', '.join(sorted(unchecked))}")
    offered = [operation for header, operations in by_header.items() if header in headers for operation in operations]
    calls: list[Call] = []
    for kinds, maker in makers.items():
        if operations := [operation for operation in offered if operation.kind in kinds.split()]:
            calls += maker(operations, context)
    return calls


def cuda_calls(headers: Collection[str]) -> list[Call]:
    context = Context(None, drop_in=False)
    accesses = filter(cuda.has_twin, calls_for(VALUES, headers, context))
    return [*map(cuda.with_twin, accesses), *calls_for(_CUDA, headers, context)]


def twin_of(name: str) -> Call:
    return buffers.operand_twin(name) if "operand" in name else ordering.story_twin(name)
