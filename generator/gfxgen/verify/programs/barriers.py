"""Scenarios for barriers, and for copies into LDS."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from gfxgen.operations.kinds import COPIES, Access, Barrier, Buffer, Copy, Span, Wait
from gfxgen.verify.programs import model
from gfxgen.verify.programs.model import (
    WAVES,
    If,
    Load,
    Order,
    Region,
    Repeat,
    Route,
    Scenario,
    Space,
    Statement,
    Store,
    Use,
)
from gfxgen.verify.programs.routes import PLAIN


class _Meeting(NamedTuple):
    """`partner` is a thread that meets this one. `setup` comes once, before the first use."""

    name: str
    barrier: Order
    partner: str
    covers_global: bool
    setup: tuple[Statement, ...] = ()


def _named(name: str, arguments: str, waves: int, partner: str) -> _Meeting:
    state = Region("state", 4, "lds", exclusive=False)
    barriers = "reinterpret_cast<api::named_barriers*>(STATE)"
    reset = Order(f"if (t == 0) {barriers}->reset(); OWN_BARRIER();", (Barrier.NAMED_RESET,), WAVES, state)
    return _Meeting(
        name, Order(f"{barriers}->sync({arguments});", (Barrier.NAMED,), waves, state), partner, True, (reset,)
    )


_WAVE = _Meeting("wave_barrier", Order("api::wave_barrier();", (Barrier.WAVE,), 1), "me ^ 1", True)
_LDS = _Meeting("lds_barrier", Order("api::lds_barrier();", (Barrier.LDS,), WAVES), "mate", False)
_GROUP = _Meeting("group_barrier", Order("api::group_barrier();", (Barrier.GROUP,), WAVES), "mate", True)
_SPLIT = _Meeting(
    "group_arrive and group_wait",
    Order("api::group_arrive(); api::group_wait();", (Barrier.ARRIVE, Barrier.WAIT), WAVES),
    "mate",
    False,
)
_NAMED = _named("a named barrier", "15, 2", WAVES, "mate")
_OURS = (
    _WAVE,
    _LDS,
    _GROUP,
    _SPLIT,
    _NAMED,
    _named("a named barrier for each wave", "1 + (t >= wave), 1", 1, "me ^ 1"),
)
_OWN = _Meeting("__syncthreads", Order("OWN_BARRIER();", (), WAVES), "mate", True)

# A way to load, and one to store.
_PAIRS = (
    (PLAIN, PLAIN),
    (Route(Buffer.GET), Route(Buffer.SET)),
    (Route(Span.LOAD), Route(Span.STORE)),
    (Route(Access.LOAD, hint="non_temporal"), Route(Access.STORE, hint="non_temporal")),
    (Route(Access.LOAD, "system", "non_temporal"), Route(Access.STORE, "system", "non_temporal")),
    (Route(Buffer.GET, "system"), Route(Buffer.SET, "system")),
)
_SPACES: tuple[Space, ...] = ("global", "lds", "generic lds")


def _barriers() -> Iterator[Scenario]:
    for meeting, (get, put), space, size in product((*_OURS, _OWN), _PAIRS, _SPACES, (4, 16)):
        a = Region("a", size, space, exclusive=not get.is_ordinary)
        if (not a.in_lds and not meeting.covers_global) or (isinstance(get.kind, Span) and a.in_lds):
            continue
        # The compiler's own barrier does let an ordinary load cross it.
        if meeting is _OWN and get.is_ordinary:
            continue
        barrier, subject = meeting.barrier, f"{get}, {size} bytes, {space}"
        read = Load("x", get, a, meeting.partner)
        exchange = Store(put, a, "me", "t"), barrier, read, barrier, Store(put, a, "me", "x + 1"), barrier, read
        yield Scenario("reorder", f"exchanges across {meeting.name}", subject, (*meeting.setup, *exchange, Use("x")))
        in_branch = read, barrier, If("one", (Store(put, a, "me", "x"), Use("x")))
        story = f"a load before {meeting.name} that is used in a branch after it"
        yield Scenario("sink", story, subject, (*meeting.setup, *in_branch))
        passes = Repeat((Store(put, a, "me", "t + turn"), barrier, read, Use("x"), barrier))
        yield Scenario("hoist", f"a loop with {meeting.name}", subject, (*meeting.setup, passes))


def _copies(route: Route, size: int) -> Iterator[Scenario]:
    source, tile = Region("source", size, exclusive=False), Region("tile", size, "lds", exclusive=False)
    subject = f"{route}, {size} bytes"
    copy, refill = model.Copy(route, source, "me", tile), model.Copy(route, source, f"me + {source.stride}", tile)
    wait, wait_for_older = (Order(f"api::wait_lds_copies<{count}>();", (Wait.LDS_COPIES,)) for count in (0, 1))
    finish = (wait, _LDS.barrier) if route.kind is Copy.ASYNC else (_LDS.barrier,)
    read, take = Load("x", PLAIN, tile, "mate"), Use("x")

    def scenario(temptation: model.Temptation, story: str, *body: Statement) -> Scenario:
        return Scenario(temptation, story, subject, body)

    yield scenario(
        "hoist", "a copy of what was just stored", Store(PLAIN, source, "me", "t"), copy, *finish, read, take
    )
    yield scenario(
        "hoist", "a copy over what was just stored", Store(PLAIN, tile, "me", "t"), copy, *finish, read, take
    )
    old = Load("y", PLAIN, tile), refill, Use("y")
    yield scenario("hoist", "a copy over what was just read", *old, *finish, read, take)
    yield scenario(
        "sink", "a copy whose source then changes", copy, *finish, Store(PLAIN, source, "mate", "t"), read, take
    )
    for meeting in (*_OURS, _OWN) if route.kind is not Copy.ASYNC else (_GROUP, _NAMED):
        across = copy, meeting.barrier, read._replace(at=meeting.partner), take
        yield scenario("sink", f"a copy before {meeting.name}", *meeting.setup, *across)
    for meeting in (_WAVE, _LDS):
        reading = wait, meeting.barrier, read._replace(at=meeting.partner), meeting.barrier
        loop = Repeat((*reading, refill._replace(at="me + turn"), take))
        yield scenario("reorder", f"a tile that is refilled after {meeting.name}", copy, loop, wait)
    # Two stages: one is read while the other fills.
    stage, other = (f"(turn & 1 ^ {odd}) * {tile.stride}" for odd in (0, 1))
    ahead = model.Copy(route, source, "me + turn", tile, stage)
    ring = Repeat((ahead, wait_for_older, _LDS.barrier, read._replace(at=f"mate + {other}"), take, _LDS.barrier))
    yield scenario("reorder", "a ring of two tiles", copy, ring, wait)
    if not route.is_ordinary:
        yield scenario(
            "reuse", "the same copy in each pass of a loop", Repeat((copy, *finish, read, take, _LDS.barrier))
        )


def scenarios() -> Iterator[Scenario]:
    yield from _barriers()
    for kind, size in product(COPIES, (4, 16)):
        for route in (Route(kind), Route(kind, long=True), Route(kind, "device", check="hardware")):
            yield from _copies(route, size)
