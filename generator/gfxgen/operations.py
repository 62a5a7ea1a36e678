"""What the headers offer, as values. Back ends lower these, and verify has a check for each."""

from collections.abc import Iterator
from itertools import product
from typing import Literal, NamedTuple, get_args

from gfxgen.spec.model import HINTS, SCOPES, SIZES, Hint, Order, Scope

# A generic address may be global or in LDS, and the compiler cannot tell which.
Space = Literal["global", "generic", "lds"]
Element = Literal["i32", "u32", "i64", "u64", "f32", "f64", "f16", "bf16", "f16x2", "bf16x2"]

ORDERS: tuple[Order, ...] = get_args(Order)
INTEGERS: tuple[Element, ...] = ("i32", "u32", "i64", "u64")
FLOATS: tuple[Element, ...] = ("f32", "f64")
HALVES: tuple[Element, ...] = ("f16", "bf16", "f16x2", "bf16x2")
WAITS = ("wait_loads", "wait_stores", "wait_lds", "wait_lds_copies", "wait_all")

# Only these scopes can be asked of an access that may be to LDS.
NEAR_SCOPES: tuple[Scope, ...] = ("wave", "group")

LONGEST_BATCH = 16

HEADERS = (
    "cache_policy", "non_caching", "atomic", "fence", "waitcnt", "sync", "wave", "device_info", "dynamic_buffer",
)  # fmt: skip

_ELEMENT_SIZES: dict[Element, int] = {"i64": 8, "u64": 8, "f64": 8, "f16": 2, "bf16": 2}
_FETCHES: dict[str, tuple[Element, ...]] = {
    **dict.fromkeys(("fetch_add", "fetch_min", "fetch_max"), (*INTEGERS, *FLOATS)),
    **dict.fromkeys(("fetch_sub", "fetch_and", "fetch_or", "fetch_xor"), INTEGERS),
    **dict.fromkeys(("exchange", "compare_exchange"), ("u32", "u64")),
}


class Operation(NamedTuple):
    """`kind` is the name of the public function, and `size` is in bytes."""

    kind: str
    size: int = 0
    space: Space = "global"
    scope: Scope = "wave"
    order: Order = "relaxed"
    hint: Hint = "regular"
    element: Element | None = None

    @property
    def hardware_atomic(self) -> str:
        """Its name in the specs. A difference is a sum, and only a minimum or a maximum minds the sign."""
        arithmetic = self.kind.lower().removeprefix("fetch_").removeprefix("atomic").replace("sub", "add")
        element = str(self.element)
        return f"{arithmetic}_{element if arithmetic in ('min', 'max') else element.replace('u', 'i')}"

    def __str__(self) -> str:
        parts = [self.kind, self.element or (f"{self.size} bytes" if self.size else "")]
        if self.size or "fence" in self.kind:
            parts.append(f"{self.scope} scope")
        defaults = ("global", "relaxed", "regular")
        parts += [value for value in (self.space, self.order, self.hint) if value not in defaults]
        return ", ".join(filter(None, parts))


def size_of(element: Element) -> int:
    return _ELEMENT_SIZES.get(element, 4)


def accesses(kind: str) -> Iterator[Operation]:
    """Every size and policy of a relaxed access through a pointer."""
    for size, scope, hint in product(SIZES, SCOPES, HINTS):
        yield Operation(kind, size, "global", scope, hint=hint)
    for size, scope, hint in product(SIZES, NEAR_SCOPES, HINTS):
        yield Operation(kind, size, "generic", scope, hint=hint)


def ordered_accesses(kind: Literal["load_acquire", "store_release"]) -> Iterator[Operation]:
    order: Order = "acquire" if kind == "load_acquire" else "release"
    for size, scope, hint in product(SIZES, SCOPES, HINTS):
        yield Operation(kind, size, "global", scope, order, hint)
    for size, scope in product(SIZES, SCOPES):
        yield Operation(kind, size, "generic", scope, order)


def fetches(scope: Scope = "device", order: Order = "relaxed", space: Space = "global") -> Iterator[Operation]:
    """The atomics that give the old value."""
    for kind, elements in _FETCHES.items():
        for element in elements:
            yield Operation(kind, size_of(element), space, scope, order, element=element)


def reductions(scope: Scope = "device", space: Space = "global") -> Iterator[Operation]:
    """DynamicBuffer's atomics, which give nothing back."""
    for kind, element in product(("AtomicAdd", "AtomicMax"), (*INTEGERS, *FLOATS, *HALVES)):
        yield Operation(kind, size_of(element), space, scope, element=element)


def fences() -> Iterator[Operation]:
    for scope, order in product(SCOPES, ORDERS[1:]):
        yield Operation("fence", scope=scope, order=order)


def _named(*kinds: str) -> Iterator[Operation]:
    return map(Operation, kinds)


def _by_policy(*kinds: str) -> Iterator[Operation]:
    for kind, scope, hint in product(kinds, SCOPES, HINTS):
        yield Operation(kind, 4, scope=scope, hint=hint)


def _unordered() -> Iterator[Operation]:
    for kind in ("load", "store", "store_no_wait", "load_batch", "store_batch", "load_gather", "store_scatter"):
        yield from accesses(kind)
    for kind in ("non_caching_load", "non_caching_store", "__non_caching_load", "__non_caching_store"):
        yield Operation(kind, 8, scope="system", hint="non_temporal")
    yield Operation("__non_caching_store_vec4", 16, scope="system", hint="non_temporal")


def _atomics() -> Iterator[Operation]:
    yield from ordered_accesses("load_acquire")
    yield from ordered_accesses("store_release")
    for scope, order, space in product(SCOPES, ORDERS, get_args(Space)):
        yield from fetches(scope, order, space)


def _fences() -> Iterator[Operation]:
    yield from fences()
    for scope in SCOPES:
        yield Operation("acquire_fence", scope=scope, order="acquire")
        yield Operation("release_fence", scope=scope, order="release")


def _buffers() -> Iterator[Operation]:
    for size, kind, scope, hint in product(SIZES, ("Get", "Set"), SCOPES, HINTS):
        yield Operation(kind, size, scope=scope, hint=hint)
    yield from (*reductions("device"), *reductions("system"), *reductions("group", "lds"))
    yield from _by_policy("CopyToLds", "DirectCopyToLds")
    yield from _named("make_dynamic_buffer", "make_long_dynamic_buffer", "Update", "operator[]", "operator()")
    yield from _named("GetAddressSpace", "IsStaticBuffer", "IsDynamicBuffer", "half", "bfloat16")


def every_operation() -> dict[str, list[Operation]]:
    """By the header that offers it."""
    return {
        "cache_policy": [*_by_policy("load_bits", "store_bits"), *_named("operator|")],
        "non_caching": [*_unordered()],
        "atomic": [*_atomics()],
        "fence": [*_fences()],
        "waitcnt": [*_named(*WAITS, "waitcnt_immediate")],
        "sync": [*_named("lds_barrier", "group_barrier", "wave_uniform", "backoff", "wall_clock")],
        "wave": [*_named("wave_size")],
        "device_info": [*_named("find_device", "cache_type")],
        "dynamic_buffer": [*_buffers()],
    }
