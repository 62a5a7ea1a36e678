"""Scenarios for loads and stores: each thing that an optimiser does to an ordinary access, offered for a scoped one."""

from collections.abc import Iterator
from itertools import product
from typing import Literal, NamedTuple

from gfxgen.operations.kinds import Access, Atomic, Barrier, Buffer, Fence, Span, Wait
from gfxgen.spec.model import SCOPES
from gfxgen.verify.programs.model import (
    If,
    Load,
    Order,
    Patch,
    Region,
    Repeat,
    Route,
    Scenario,
    Spin,
    Statement,
    Store,
    Temptation,
    Use,
)
from gfxgen.verify.programs.routes import PLAIN, Way, own_atomic, scoped_ways


class _Setting(NamedTuple):
    """The access under test, in `region`, and two sides that talk through it.

    One side `leads`. `partner` is `me` of the matching thread on the other side, which is in the same workgroup unless
    the access can reach further. `own` is the compiler's atomic with the same reach.
    """

    route: Route
    region: Region
    own: Route
    leads: str
    partner: str

    @classmethod
    def of(cls, way: Way) -> "_Setting":
        route, size, space = way
        region = Region("a", size, space)
        if region.in_lds or route.scope in ("wave", "group"):
            return cls(route, region, own_atomic("group"), "t < wave", "mate")
        return cls(route, region, own_atomic(route.scope), "g == 0", "peer")

    def scenario(self, temptation: Temptation, story: str, *body: Statement) -> Scenario:
        subject = f"{self.route}, {self.region.size} bytes, {self.region.space}"
        return Scenario(temptation, story, subject, body)

    def fences(self, order: Literal["acquire", "release"]) -> Iterator[tuple[str, Order]]:
        scope = self.own.scope
        yield f"{order}_fence", Order(f"api::{order}_fence<api::scope::{scope}>();", (Fence[order.upper()],))
        yield f"the compiler's {order} fence", Order(f"OWN_FENCE(__ATOMIC_{order.upper()}, {SCOPES.index(scope)});")

    def sides(self, leader: list[Statement], follower: list[Statement]) -> If:
        return If(self.leads, tuple(leader), tuple(follower))


_FLAG = Region("flag", 4)
_USE_BOTH = Use("x"), Use("y")


def _is_made_even_if_unused(route: Route, region: Region) -> bool:
    """As the manual promises. The other loads could be kept only by waiting for each."""
    is_exempt = route.kind in (Span.LOAD, Buffer.GET) or (region.size == 16 and route.hint == "regular")
    return route.volatile or route.kind is Atomic.LOAD_ACQUIRE or not is_exempt


def _loads(way: Way) -> Iterator[Scenario]:
    s = _Setting.of(way)
    route, a, load = s.route, s.region, Load("x", s.route, s.region)
    if _is_made_even_if_unused(route, a):
        yield s.scenario("delete", "a load whose value is not used", load._replace(use="none"))
    if a.size > 4:
        yield s.scenario("narrow", "a load of which one dword is used", load._replace(use="first"), Use("x"))
    yield s.scenario("reuse", "two loads of one address", load, load._replace(variable="y"), *_USE_BOTH)
    yield s.scenario("reuse", "a load of what the thread has just stored", Store(PLAIN, a, "me", "t"), load, Use("x"))
    yield s.scenario("hoist", "the same load in each pass of a loop", Repeat((load, Use("x"))))
    yield s.scenario("hoist", "a load in a branch that is not taken", If("zero", (load,)), Use("x"))
    yield s.scenario("sink", "a load that is used only in a branch that is not taken", load, If("zero", (Use("x"),)))
    yield s.scenario("scalar", "a load of one address in every lane", load._replace(at="one"), Use("x"))
    if a.size < 16:
        neighbours = load._replace(at="2 * me"), Load("y", route, a, "2 * me + 1")
        yield s.scenario("merge", "loads of neighbouring addresses", *neighbours, *_USE_BOTH)
    yield from _spins(s)
    # The follower says that it has read its element, and the leader then overwrites it.
    wait = ("wait_lds", Wait.LDS) if a.in_lds else ("wait_loads", Wait.LOADS)
    for name, order in ((wait[0], Order(f"api::{wait[0]}();", (wait[1],))), *s.fences("release")):
        overwrite: list[Statement] = [Spin(s.own, _FLAG, "me", "7"), next(s.fences("acquire"))[1]]
        overwrite.append(Store(s.own, a, s.partner, "9"))
        read: list[Statement] = [load, order, Store(s.own, _FLAG, s.partner, "7"), If("one", (Use("x"),))]
        yield s.scenario("sink", f"a load before {name} and a flag", s.sides(overwrite, read))


def _spins(s: _Setting) -> Iterator[Scenario]:
    a = s.region
    signal = Store(s.own, a, s.partner, "7")
    yield s.scenario("hoist", "a spin", s.sides([signal], [Spin(s.route, a, "me", "7")]))
    # Every lane of the follower takes the first lane's message, so the compiler may read it with a scalar load.
    data = Region("data", 4, exclusive=False, acquired=True)
    send: list[Statement] = [Store(PLAIN, data, s.partner, "t + 5"), next(s.fences("release"))[1], signal]
    acquires = s.route.kind in (Atomic.LOAD_ACQUIRE, Barrier.SPIN_UNTIL)
    for name, order in [("its own acquire", Order(""))] if acquires else s.fences("acquire"):
        receive: list[Statement] = [Spin(s.route, a, "lead", "7"), order, Load("x", PLAIN, data, "lead"), Use("x")]
        yield s.scenario("hoist", f"a message that is read after a spin and {name}", s.sides(send, receive))


def _stores(way: Way) -> Iterator[Scenario]:
    s = _Setting.of(way)
    route, a, store = s.route, s.region, Store(s.route, s.region, "me", "t")
    yield s.scenario("delete", "a store that is overwritten, and never read", store, store._replace(value="t + 1"))
    yield s.scenario("delete", "a store of what was just loaded", Patch(route, a, None))
    if a.size > 4:
        yield s.scenario("narrow", "a store that changes one dword", Patch(route, a, "t"))
    yield s.scenario("sink", "a store in each pass of a loop", Repeat((store._replace(value="turn"),)))
    if a.size < 16:
        neighbours = store._replace(at="2 * me"), store._replace(at="2 * me + 1")
        yield s.scenario("merge", "stores to neighbouring addresses", *neighbours)
    yield from _signals(s)
    # The store is a message here, and the flag is the compiler's atomic.
    wait = ("wait_lds", Wait.LDS) if a.in_lds else ("wait_stores", Wait.STORES)
    for name, order in ((wait[0], Order(f"api::{wait[0]}();", (wait[1],))), *s.fences("release")):
        send: list[Statement] = [store._replace(at=s.partner), order, Store(s.own, _FLAG, s.partner, "7")]
        receive: list[Statement] = [Spin(s.own, _FLAG, "me", "7"), next(s.fences("acquire"))[1]]
        receive += Load("x", s.own, a), Use("x")
        yield s.scenario("sink", f"a store before {name} and a flag", s.sides(send, receive))


def _signals(s: _Setting) -> Iterator[Scenario]:
    """The other side waits for each value, so the kernel hangs if one is never stored."""
    a = s.region

    def ask(value: str) -> list[Statement]:
        return [Store(s.route, a, s.partner, value), Spin(s.own, _FLAG, "me", value)]

    def answer(value: str) -> list[Statement]:
        return [Spin(s.own, a, "me", value), Store(s.own, _FLAG, s.partner, value)]

    twice = s.sides([*ask("1"), Store(s.route, a, s.partner, "2")], answer("1"))
    yield s.scenario("delete", "a flag that is overwritten once it is answered", twice)
    turns = s.sides([Repeat(tuple(ask("turn")))], [Repeat(tuple(answer("turn")))])
    yield s.scenario("sink", "a flag that is answered in each pass of a loop", turns)
    data = Region("data", 4, exclusive=False)
    receive: list[Statement] = [Spin(s.own, a, "me", "7"), next(s.fences("acquire"))[1]]
    receive += Load("x", PLAIN, data), Use("x")
    releases = s.route.kind is Atomic.STORE_RELEASE
    for name, order in [("its own release", Order(""))] if releases else s.fences("release"):
        send: list[Statement] = [Store(PLAIN, data, s.partner, "t + 5"), order, Store(s.route, a, s.partner, "7")]
        yield s.scenario("hoist", f"a flag after a message and {name}", s.sides(send, receive))


def _edges() -> Iterator[Scenario]:
    """Neighbouring accesses, of which the first is before the buffer and the last is past it."""
    checks: tuple[Literal["exact", "hardware"], ...] = ("exact", "hardware")
    for check, (size, unit), scope in product(checks, ((4, 1), (4, 2), (4, 4), (8, 1), (8, 4)), SCOPES[::2]):
        a, places = Region("a", size), [f"3 * (t + 64 * g) - one + {k}" for k in range(3)]
        get, put = (Route(kind, scope, check=check, length=188, unit=unit) for kind in (Buffer.GET, Buffer.SET))
        reads: list[Statement] = [Load(name, get, a, at) for name, at in zip("xyz", places, strict=True)]
        writes = tuple(Store(put, a, at, f"t + {k}") for k, at in enumerate(places))
        story = "of neighbouring elements at a buffer's edges"
        yield Scenario("merge", f"loads {story}", f"{get}, {size} bytes", (*reads, *map(Use, "xyz")))
        yield Scenario("merge", f"stores {story}", f"{put}, {size} bytes", (If("t < 64", writes),))


def scenarios() -> Iterator[Scenario]:
    for way in scoped_ways(loads=True):
        yield from _loads(way)
        if way[0].kind is Access.LOAD and not way[0].volatile:
            yield from _spins(_Setting.of((way[0]._replace(kind=Barrier.SPIN_UNTIL), *way[1:])))
    for way in scoped_ways(loads=False):
        yield from _stores(way)
        if way[0].kind is Access.STORE and way[1] <= 8 and not way[0].volatile:
            yield from _signals(_Setting.of((Route(Atomic.EXCHANGE, way[0].scope), *way[1:])))
    yield from _edges()
