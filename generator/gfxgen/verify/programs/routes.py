"""The ways of making an access, and the C++ for each."""

from collections.abc import Iterator
from itertools import cycle, product

from gfxgen.operations.base import Kind
from gfxgen.operations.kinds import BATCHES, GATHERS, Access, Atomic, Barrier, Buffer, Copy, Span
from gfxgen.spec.model import HINTS, SCOPES, Hint, Scope
from gfxgen.verify.programs.model import Region, Route, Space

PLAIN = Route()
_LOADS = (Access.LOAD, Atomic.LOAD_ACQUIRE, Access.LOAD_BATCH, Access.LOAD_GATHER, Span.LOAD, Buffer.GET)
_STORES = (Access.STORE, Atomic.STORE_RELEASE, Access.STORE_BATCH, Access.STORE_SCATTER, Span.STORE, Buffer.SET)
_TAKE_VOLATILE = (Access.LOAD, Access.STORE, Span.LOAD, Span.STORE, Buffer.GET, Buffer.SET)
# The size and the hint choose between the compiler's atomic, its builtins and a buffer instruction.
_FORMS: tuple[tuple[int, Hint], ...] = ((4, "regular"), (16, "regular"), (8, "non_temporal"), (16, "non_temporal"))
_SPACES: tuple[Space, ...] = ("global", "lds", "generic global", "generic lds")
_BUFFER_SPACES = {"global": "Global", "lds": "Lds"}

# A route, the size of its access, and the memory that it is in.
Way = tuple[Route, int, Space]


def scoped_ways(*, loads: bool) -> Iterator[Way]:
    """Every function, form and memory. The scopes take turns, since they differ only in their bits."""
    scopes = cycle(SCOPES[1:])
    for kind, (size, hint), space in product(_LOADS if loads else _STORES, _FORMS, _SPACES):
        if not isinstance(kind, Span) or space == "global":
            yield Route(kind, next(scopes), hint), size, space
        if isinstance(kind, Buffer) and space == "global":
            yield Route(kind, next(scopes), hint, long=True), size, space
        reaches = space == "global" or (space == "lds" and not isinstance(kind, Span))
        if kind in _TAKE_VOLATILE and hint == "regular" and reaches:
            yield Route(kind, volatile=True), size, space


def own_atomic(scope: Scope) -> Route:
    """It takes an element's first dword."""
    return Route(None, "group" if scope == "wave" else scope)


def offsets(route: Route, region: Region) -> tuple[int, ...]:
    """In elements. A batch or a gather makes two accesses."""
    return (0, region.stride) if route.kind in (*BATCHES, *GATHERS) else (0,)


def _policy(route: Route) -> str:
    return f"policy<{SCOPES.index(route.scope)}, {HINTS.index(route.hint)}>"


def _buffer(route: Route, region: Region, base: str) -> tuple[str, int]:
    """The buffer, and how many of its elements make one of the region's."""
    unit = route.unit or region.size
    space, each = _BUFFER_SPACES.get(region.space, "Generic"), region.size // unit
    parameters = f"api::AddressSpaceEnum::{space}, {_policy(route)}, api::range_check::{route.check}"
    pointer = f"({'volatile ' * route.volatile}element<{unit}>*){base}"
    length = f"{(route.length or 2 * region.stride) * each} * one"
    return f"api::make_{'long_' * route.long}dynamic_buffer<{parameters}>({pointer}, {length})", each


def _value_type(route: Route, region: Region) -> str:
    if route.unit and route.unit < region.size:
        return f"vector_of<word<{route.unit}>, {region.size // route.unit}>"
    return f"element<{region.size}>"


def _span(route: Route, region: Region, pointer: str) -> str:
    return f"api::make_global_span<{_policy(route)}>({pointer}, {2 * region.stride})"


def load_source(route: Route, region: Region, base: str, at: str, use: str, *, whole_batch: bool = True) -> str:
    """An expression: `use` of what is loaded. For a batch it is the sum over both loads, or else of the first alone."""
    kind, element = route.kind, f"element<{region.size}>"
    pointer = f"({'volatile ' * route.volatile}{element}*){base}"
    function, second = f"api::{kind}<{_policy(route)}>", f" + {use}(x[1])" * whole_batch
    if kind is None and route.scope != "wave":
        return f"__hip_atomic_load((unsigned*)({pointer} + ({at})), __ATOMIC_RELAXED, {2 + SCOPES.index(route.scope)})"
    if kind is Access.LOAD_BATCH:
        return f"({{ {element} x[2]; {function}(x, {pointer} + ({at}), {region.stride}); {use}(x[0]){second}; }})"
    if kind is Access.LOAD_GATHER:
        bases = f"{element}* const bases[] = {{{pointer}, {pointer} + {region.stride}}}"
        return f"({{ {element} x[2]; {bases}; {function}(x, bases, {at}); {use}(x[0]){second}; }})"
    if kind is Buffer.GET:
        buffer, each = _buffer(route, region, base)
        return (
            f"{use}(__builtin_bit_cast({element}, {buffer}.Get<{_value_type(route, region)}>({each} * ({at}), true)))"
        )
    if kind is Span.LOAD:
        return f"{use}({_span(route, region, pointer)}.load({at}))"
    return f"{use}({function}({pointer} + ({at})))" if kind else f"{use}(({pointer})[{at}])"


def spin_source(route: Route, region: Region, base: str, at: str, value: str) -> str:
    if route.kind is Barrier.SPIN_UNTIL:
        pointer = f"(element<{region.size}>*){base} + ({at})"
        return f"api::spin_until<{_policy(route)}>({pointer}, [=](auto x) {{ return first(x) == unsigned({value}); }});"
    return f"while ({load_source(route, region, base, at, 'first', whole_batch=False)} != unsigned({value})) {{}}"


def store_source(route: Route, region: Region, base: str, at: str, value: str) -> str:
    """A statement. `value` is C++ for a whole element."""
    kind, element = route.kind, f"element<{region.size}>"
    pointer = f"({'volatile ' * route.volatile}{element}*){base}"
    function, both = f"api::{kind}<{_policy(route)}>", f"const {element} x[] = {{{value}, {value}}}"
    if kind is None and route.scope != "wave":
        how = f"__ATOMIC_RELAXED, {2 + SCOPES.index(route.scope)}"
        return f"__hip_atomic_store((unsigned*)({pointer} + ({at})), first({value}), {how});"
    if kind is Atomic.EXCHANGE:
        return f"api::exchange<api::scope::{route.scope}>({pointer} + ({at}), {value});"
    if kind is Access.STORE_BATCH:
        return f"{{ {both}; {function}({pointer} + ({at}), x, {region.stride}); }}"
    if kind is Access.STORE_SCATTER:
        bases = f"{element}* const bases[] = {{{pointer}, {pointer} + {region.stride}}}"
        return f"{{ {both}; {bases}; {function}(bases, x, {at}); }}"
    if kind is Buffer.SET:
        buffer, each = _buffer(route, region, base)
        return f"{buffer}.Set({each} * ({at}), true, __builtin_bit_cast({_value_type(route, region)}, {value}));"
    if kind is Span.STORE:
        return f"{_span(route, region, pointer)}.store({at}, {value});"
    return f"{function}({pointer} + ({at}), {value});" if kind else f"({pointer})[{at}] = {value};"


def copy_source(route: Route, region: Region, base: str, at: str, tile: str, stage: str) -> str:
    kind: Kind | None = route.kind
    buffer, count = _buffer(route._replace(unit=4), region, base)
    into = f"api::make_dynamic_buffer<api::AddressSpaceEnum::Lds>({tile}, {2 * region.stride * count})"
    place = f"{count} * ({stage} + {'me' if kind is Copy.DIRECT else 'lead'})"
    return f"{{ auto into = {into}; {buffer}.{kind}<decltype(into), {count}>(into, {count} * ({at}), {place}, true); }}"
