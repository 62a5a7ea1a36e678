"""Every public function of the headers, by group. A member's value is the function's name in C++."""

from gfxgen.operations.base import FLOATS, INTEGERS, Element, Kind, Update


class Access(Kind):
    LOAD = "load"
    STORE = "store"
    LOAD_BATCH = "load_batch"
    STORE_BATCH = "store_batch"
    LOAD_GATHER = "load_gather"
    STORE_SCATTER = "store_scatter"
    READ_ONLY = "load_read_only"
    PREFETCH = "prefetch"
    NON_CACHING_LOAD = "non_caching_load"
    NON_CACHING_STORE = "non_caching_store"
    RCCL_LOAD = "__non_caching_load"
    RCCL_STORE = "__non_caching_store"
    RCCL_VECTOR_STORE = "__non_caching_store_vec4"


class Span(Kind):
    MAKE = "make_global_span"
    LOAD = "global_span::load"
    STORE = "global_span::store"
    SUBSPAN = "global_span::subspan"
    SIZE = "global_span::size"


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


class Fence(Kind):
    FENCE = "fence"
    ACQUIRE = "acquire_fence"
    RELEASE = "release_fence"


class Wait(Kind):
    LOADS = "wait_loads"
    STORES = "wait_stores"
    LDS = "wait_lds"
    LDS_COPIES = "wait_lds_copies"
    ALL = "wait_all"
    IMMEDIATE = "waitcnt_immediate"


class Barrier(Kind):
    """Barriers, and what a spin needs."""

    WAVE = "wave_barrier"
    LDS = "lds_barrier"
    GROUP = "group_barrier"
    ARRIVE = "group_arrive"
    WAIT = "group_wait"
    NAMED_RESET = "named_barriers::reset"
    NAMED = "named_barriers::sync"
    SPIN_UNTIL = "spin_until"
    WAVE_UNIFORM = "wave_uniform"
    BACKOFF = "backoff"
    WALL_CLOCK = "wall_clock"


class Buffer(Kind):
    """DynamicBuffer, but for its copies."""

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


class Copy(Kind):
    TO_LDS = "CopyToLds"
    ASYNC = "AsyncCopyToLds"
    DIRECT = "DirectCopyToLds"
    BYTES = "lds_copy_bytes"


class Constant(Kind):
    LOAD_BITS = "load_bits"
    STORE_BITS = "store_bits"
    JOIN = "operator|"
    WAVE_SIZE = "wave_size"
    FIND_DEVICE = "find_device"
    CACHE_TYPE = "cache_type"


SINGLES = (Access.LOAD, Access.STORE)
BATCHES = (Access.LOAD_BATCH, Access.STORE_BATCH)
GATHERS = (Access.LOAD_GATHER, Access.STORE_SCATTER)
VALUE_FIRST = (Access.RCCL_STORE, Access.RCCL_VECTOR_STORE)
NON_CACHING = (Access.NON_CACHING_LOAD, Access.NON_CACHING_STORE, Access.RCCL_LOAD, *VALUE_FIRST)
LOADS = (Access.LOAD, Access.LOAD_BATCH, Access.LOAD_GATHER, Access.NON_CACHING_LOAD, Access.RCCL_LOAD)
COPIES = (Copy.TO_LDS, Copy.ASYNC, Copy.DIRECT)
REDUCTIONS: dict[Buffer, Update] = {Buffer.ATOMIC_ADD: "add", Buffer.ATOMIC_MAX: "max"}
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
