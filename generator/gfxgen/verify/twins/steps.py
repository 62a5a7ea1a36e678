"""The steps that a twin is made of, and the seeded choice of them."""

import random
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from gfxgen.operations.access import Access
from gfxgen.operations.atomic import Atomic
from gfxgen.operations.barrier import Barrier
from gfxgen.operations.base import SPACES, Kind, Operation, acquires, releases
from gfxgen.operations.buffer import Buffer
from gfxgen.operations.fence import Fence
from gfxgen.operations.wait import Wait
from gfxgen.spec.model import HINTS, ORDERS, SCOPES, Hint, Order, Scope
from gfxgen.verify.calls.base import policy

LOADS = (Access.LOAD, Access.LOAD_BATCH, Access.LOAD_GATHER, Atomic.LOAD_ACQUIRE, Buffer.GET)
STORES = (Access.STORE, Access.STORE_BATCH, Access.STORE_NO_WAIT, Atomic.STORE_RELEASE, Buffer.SET)
BARRIERS = (Barrier.LDS, Barrier.GROUP, Barrier.WAIT, Barrier.WAVE)
KINDS = (*LOADS, *STORES, *BARRIERS, Atomic.FETCH_ADD, Fence.FENCE, Wait.LOADS, Buffer.READ)

_UNUSUAL: tuple[tuple[int, Hint], ...] = ((16, "regular"), (4, "non_temporal"))
_SYNC = "OWN_FENCE(__ATOMIC_RELEASE, {0}); __builtin_amdgcn_{1}_barrier(); OWN_FENCE(__ATOMIC_ACQUIRE, {0});"


class Step(NamedTuple):
    """`own` says that both kernels have the compiler's form: its fence, its barrier, or an ordinary access.

    A `uniform` address is the same in every lane. A load that `polls` repeats until it reads 7. A barrier that `reuses`
    stands between the accesses of a helper that writes its LDS twice. An `aliased` pointer is not __restrict__.
    """

    operation: Operation
    own: bool = False
    uniform: bool = False
    polls: bool = False
    reuses: bool = False
    aliased: bool = False

    @property
    def reads(self) -> bool:
        return self.operation.kind in (*LOADS, Atomic.FETCH_ADD)

    @property
    def writes(self) -> bool:
        return self.operation.kind in (*STORES, Atomic.FETCH_ADD)

    def __str__(self) -> str:
        words = [name for name in ("own", "uniform", "polls", "reuses", "aliased") if getattr(self, name)]
        return str(self.operation) + (f" ({', '.join(words)})" if words else "")


_MESSAGE = Step(Operation(Access.LOAD, 4), own=True, uniform=True)


def _order_of(kind: Kind) -> Order:
    return "acquire" if kind is Atomic.LOAD_ACQUIRE else "release" if kind is Atomic.STORE_RELEASE else "relaxed"


def _access(choice: random.Random, kind: Kind) -> Step:
    size, hint, order = choice.choice((4, 8, 16, 16)), choice.choice(HINTS[:2]), _order_of(kind)
    if kind is Atomic.FETCH_ADD:
        size, hint, order = 4, "regular", choice.choice(ORDERS)
    space = SPACES[0 if isinstance(kind, Buffer) else choice.choice((0, 0, 0, 1, 2))]
    operation = Operation(kind, size, space, choice.choice(SCOPES[1:]), order, hint)
    polls = kind in (Access.LOAD, Atomic.LOAD_ACQUIRE, Buffer.GET) and choice.random() < 0.3
    return Step(operation, uniform=choice.random() < 0.4, polls=polls)


def _step(choice: random.Random, kinds: Sequence[Kind]) -> Step:
    kind, roll = choice.choice(kinds), choice.random()
    if roll < 0.2:
        return Step(Operation(choice.choice((Access.LOAD, Access.STORE)), 4), own=True, uniform=choice.random() < 0.7)
    if roll < 0.4 or kind is Fence.FENCE:
        fence = Operation(Fence.FENCE, scope=choice.choice(SCOPES[1:]), order=choice.choice(ORDERS[1:]))
        return Step(fence, own=Fence.FENCE not in kinds or choice.random() < 0.5)
    if kind in BARRIERS:
        barrier = Operation(kind, scope="wave" if kind is Barrier.WAVE else "group", order="acq_rel")
        return Step(barrier, own=kind is Barrier.GROUP and choice.random() < 0.6, reuses=choice.random() < 0.3)
    return _access(choice, kind) if kind in (*LOADS, *STORES, Atomic.FETCH_ADD) else Step(Operation(kind))


def _phrases(load: Step, store: Step, scope: Scope, *, own: bool) -> list[list[Step]]:
    """Steps that mean something together: take a message, free a slot, and send a message."""
    acquire, release = (Step(Operation(Fence.FENCE, scope=scope, order=order), own) for order in ORDERS[1:3])
    # Even the compiler's own atomic is no acquire for the scalar cache if its pointer is __restrict__.
    take = [load._replace(aliased=True), acquire, _MESSAGE]
    return [take, [load, Step(Operation(Wait.LOADS)), store], [store, release, store]]


def _chosen(kinds: Sequence[Kind]) -> Iterator[list[Step]]:
    """Each kind of access in each phrase, in the forms of which the compiler knows least."""
    loads, stores = ([kind for kind in kinds if kind in some] for some in (LOADS, STORES))
    yield [Step(Operation(Fence.FENCE, scope="device", order="acquire")), _MESSAGE]
    for (load, store), (size, hint) in product(zip(loads, stores, strict=True), _UNUSUAL):
        steps = (
            Step(Operation(kind, size, scope="device", order=_order_of(kind), hint=hint)) for kind in (load, store)
        )
        yield from _phrases(next(steps), next(steps), "device", own=True)


def steps_of(seed: int, offered: Collection[Kind]) -> list[Step]:
    """The first seeds give the chosen ones."""
    choice, kinds = random.Random(seed), [kind for kind in KINDS if kind in offered]

    def is_offered(steps: list[Step]) -> bool:
        return all(step.own or step.operation.kind in kinds for step in steps)

    if chosen := list(filter(is_offered, _chosen(kinds)))[seed : seed + 1]:
        return chosen[0]
    steps = [_step(choice, kinds) for _ in range(choice.randint(3, 6))]
    if set(kinds) & set(LOADS) and choice.random() < 0.4:
        load, store = (_access(choice, choice.choice([k for k in kinds if k in some])) for some in (LOADS, STORES))
        phrases = _phrases(load, store, choice.choice(SCOPES[1:]), own=choice.random() < 0.5)
        start = choice.randint(0, len(steps) - 3)
        steps[start : start + 3] = choice.choice([phrase for phrase in phrases if is_offered(phrase)])
    return steps


def _ours(step: Step, at: str, base: str, index: str) -> str:
    """An expression for a load, and a statement for the rest."""
    operation, kind = step.operation, step.operation.kind
    word, name = f"word<{operation.size}>", f"api::{kind}<{policy(operation)}>"
    buffer = f"api::make_dynamic_buffer<api::AddressSpaceEnum::Global, {policy(operation)}>({base}, 999)"
    forms: dict[Kind, str] = {
        Access.LOAD_BATCH: f"({{ {word} x[2]; {name}(x, {at}, 64); low(x[0]) + low(x[1]); }})",
        Access.LOAD_GATHER: f"({{ {word} x[2]; {word}* const at[] = {{{base}, {base} + 64}}; "
        f"{name}(x, at, {index}); low(x[0]) + low(x[1]); }})",
        Access.STORE_BATCH: f"{{ const {word} x[] = {{{word}(n), {word}(n)}}; {name}({at}, x, 64); }}",
        Buffer.GET: f"low({buffer}.Get<{word}>({index}, true))",
        Buffer.SET: f"{buffer}.Set({index}, true, {word}(n));",
        Atomic.FETCH_ADD: f"api::fetch_add<api::scope::{operation.scope}, api::order::{operation.order}>({at}, n)",
    }
    return forms.get(kind, f"low({name}({at}))" if step.reads else f"{name}({at}, {word}(n));")


def _theirs(step: Step, at: str) -> str:
    """The compiler has no atomic of 16 bytes, so it takes the first four of any."""
    operation, kind = step.operation, step.operation.kind
    how = f"__ATOMIC_{operation.order.upper()}, {2 + SCOPES.index(operation.scope)}"
    several = kind in (Access.LOAD_BATCH, Access.LOAD_GATHER, Access.STORE_BATCH)
    places = [f"(unsigned*)({at} + {offset})" for offset in ((0, 64) if several else (0,))]
    if kind is Atomic.FETCH_ADD:
        return f"__hip_atomic_fetch_add({at}, n, {how})"
    if step.reads:
        return " + ".join(f"__hip_atomic_load({place}, {how})" for place in places)
    return " ".join(f"__hip_atomic_store({place}, n, {how});" for place in places)


def _ordering(step: Step, *, ours: bool) -> str:
    operation, kind = step.operation, step.operation.kind
    if kind is Fence.FENCE:
        own = f"OWN_FENCE(__ATOMIC_{operation.order.upper()}, {SCOPES.index(operation.scope)});"
        return f"api::fence<api::scope::{operation.scope}, api::order::{operation.order}>();" if ours else own
    if kind is Wait.LOADS:
        return "api::wait_loads();" if ours else "__atomic_signal_fence(__ATOMIC_SEQ_CST);"
    if ours:
        return "api::group_arrive(); api::group_wait();" if kind is Barrier.WAIT else f"api::{kind}();"
    return _SYNC.format(*((0, "wave") if kind is Barrier.WAVE else (1, "s")))


def source_of(step: Step, number: int, *, ours: bool) -> str:
    """Step k has the __restrict__ pointer pk, and place k of `plain` and of LDS. A load's value goes in `sum`."""
    operation, index, ours = step.operation, "0" if step.uniform else "lane", ours and not step.own
    if operation.kind is Buffer.READ:
        buffer = f"api::make_dynamic_buffer<api::AddressSpaceEnum::Global>(p{number}, 999)"
        update = f"{buffer}.Set(lane, true, {buffer}[lane] + n);" if ours else f"p{number}[lane] += n;"
        return f"{update} sum += p{number}[lane];"
    if not (step.reads or step.writes):
        text = _ordering(step, ours=ours)
        if not step.reuses:
            return text
        body = f"s[lane] = n; {text} x = s[lane ^ 6]; {text} s[lane] = x + 1; {text} return x + s[lane ^ 3];"
        return f"sum += [&](unsigned* __restrict__ s, unsigned x) {{ {body} }}(lds_place({number}) + n, 0);"
    if step.own:
        return f"sum += plain[{number} * PLACE + {index}];" if step.reads else f"plain[{number} * PLACE + {index}] = n;"
    spaces = {
        "global": f"(plain + {number} * PLACE)" if step.aliased else f"p{number}",
        "lds": f"lds_place({number})",
        "generic": f"(n ? lds_place({number}) : p{number})",
    }
    base = f"(word<{operation.size}>*){spaces[operation.space]}"
    text = _ours(step, f"({base} + {index})", base, index) if ours else _theirs(step, f"({base} + {index})")
    return f"while ({text} != 7) {{}}" if step.polls else f"sum += {text};" if step.reads else text


def orders(steps: list[Step], first: int, last: int) -> list[Operation]:
    """The fences, barriers and ordered accesses by which one step's access must come before a later one's."""
    early, late = steps[first], steps[last]
    found = [early.operation] if early.reads and acquires(early.operation.order) else []
    found += [late.operation] if late.writes and releases(late.operation.order) else []
    for step in steps[first + 1 : last]:
        operation = step.operation
        is_acquire = acquires(operation.order) and early.reads and not early.own
        is_release = releases(operation.order) and late.writes and not late.own
        in_lds = early.operation.space != "global" and late.operation.space != "global"
        if (
            (operation.kind is Fence.FENCE and (is_acquire or is_release))
            or (operation.kind is Wait.LOADS and early.operation.kind in LOADS and not (early.own or late.own))
            or operation.kind is Barrier.GROUP
            or (operation.kind in BARRIERS and in_lds)
        ):
            found.append(operation)
    return found
