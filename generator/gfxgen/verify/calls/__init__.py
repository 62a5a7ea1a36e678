"""Walks the list of operations, and gives the calls that check each."""

from collections.abc import Callable, Collection, Iterator, Sequence

from gfxgen.operations import by_header
from gfxgen.operations.base import Kind, Operation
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
from gfxgen.verify.calls import atomics, buffers, copies, cuda, ordering, others, pointers, spans
from gfxgen.verify.calls.base import Call, Context

Makers = dict[tuple[Kind, ...], Callable[[Sequence[Operation], Context], Iterator[Call]]]

_ORDERED = (Atomic.LOAD_ACQUIRE, Atomic.STORE_RELEASE)
_BARRIERS = (Barrier.WAVE, Barrier.LDS, Barrier.GROUP, Barrier.WAIT)

VALUES: Makers = {
    (*SINGLES, *NON_CACHING): pointers.singles,
    (*BATCHES, *GATHERS): pointers.batches,
    _ORDERED: pointers.ordered,
    (Span.LOAD, Span.STORE): spans.accesses,
    (Span.MAKE, Span.SUBSPAN, Span.SIZE): spans.members,
    (Access.READ_ONLY,): spans.read_only,
    (Barrier.SPIN_UNTIL,): spans.spins,
    (Access.PREFETCH, Buffer.PREFETCH): others.prefetches,
    (*FETCHES,): atomics.fetches,
    (Buffer.GET, Buffer.SET): buffers.accesses,
    (Buffer.SUBSPAN,): buffers.subspans,
    (*REDUCTIONS,): buffers.reductions,
    (Buffer.UPDATE,): buffers.updates,
    (Buffer.MAKE, Buffer.MAKE_LONG): buffers.makers,
    (Buffer.READ, Buffer.WRITE, Buffer.ADDRESS_SPACE, Buffer.IS_STATIC, Buffer.IS_DYNAMIC): buffers.members,
    COPIES: copies.copies,
    (Copy.BYTES,): copies.widest,
    (Buffer.HALF, Buffer.BFLOAT16): others.conversions,
    (Constant.LOAD_BITS, Constant.STORE_BITS): others.operand_bits,
    (Constant.JOIN,): others.joining,
    (Barrier.WAVE_UNIFORM,): others.wave_uniform,
    (Barrier.BACKOFF,): others.backoff,
    (Barrier.WALL_CLOCK,): others.wall_clock,
    (Constant.CACHE_TYPE,): others.cache_type,
}
ORDERS: Makers = {
    (*Fence,): ordering.fences,
    (*_ORDERED, Access.LOAD, Access.STORE): ordering.ordered,
    (Span.LOAD, Span.STORE, Barrier.SPIN_UNTIL): ordering.spans_and_spins,
    (*FETCHES,): ordering.fetches,
    (*_BARRIERS, Barrier.ARRIVE): ordering.barriers,
    (Wait.LDS_COPIES,): ordering.waits_for_copies,
}
# On NVIDIA these have twins of their own. The accesses and atomics are those of VALUES.
_CUDA: Makers = {
    (*Fence,): cuda.fences,
    (Wait.LOADS, Wait.STORES, Wait.LDS, Wait.ALL): cuda.waits,
    (*_BARRIERS, Barrier.NAMED, Barrier.BACKOFF, Barrier.WAVE_UNIFORM): cuda.intrinsics,
    (Wait.LDS_COPIES, Copy.ASYNC, Access.PREFETCH): cuda.intrinsics,
}
# probes/subject.hip has these, and their code is read without being run.
_READ = (Wait.LOADS, Wait.STORES, Wait.LDS, Wait.ALL, Wait.IMMEDIATE, Constant.WAVE_SIZE, Constant.FIND_DEVICE)
# These need several waves, so verify/programs has them.
_IN_PROGRAMS = (Barrier.NAMED_RESET, Barrier.NAMED)


def calls_for(makers: Makers, context: Context) -> list[Call]:
    operations = by_header()
    checked = {kind for kinds in (*VALUES, *ORDERS, _READ, _IN_PROGRAMS) for kind in kinds}
    if unchecked := {operation.kind for some in operations.values() for operation in some} - checked:
        raise NotImplementedError(f"verify has no check for {', '.join(sorted(map(str, unchecked)))}")
    offered = [operation for header in operations if header in context.headers for operation in operations[header]]
    calls: list[Call] = []
    for kinds, maker in makers.items():
        if chosen := [operation for operation in offered if operation.kind in kinds]:
            calls += maker(chosen, context)
    return calls


def cuda_calls(headers: Collection[str]) -> list[Call]:
    context = Context(None, headers)
    accesses = filter(cuda.has_twin, calls_for(VALUES, context))
    return [*map(cuda.with_twin, accesses), *calls_for(_CUDA, context)]


def twin_of(name: str) -> Call:
    return buffers.operand_twin(name) if "operand" in name else ordering.litmus_twin(name)
