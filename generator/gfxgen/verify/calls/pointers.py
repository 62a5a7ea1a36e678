"""Loads and stores through pointers: single, in batches, and gathered."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from gfxgen.isa.executor.memory import PRIVATE_APERTURE, generic
from gfxgen.operations.base import Operation
from gfxgen.operations.kinds import BATCHES, LOADS, NON_CACHING, VALUE_FIRST, Access, Atomic, Barrier, Span
from gfxgen.spec.model import Kind
from gfxgen.verify.calls.base import GLOBAL, Argument, Call, Context, Values, covering, data, given, pointer, policy
from gfxgen.verify.recording import Recording

# In elements: whether the compiler knows it, and its value. The last ones pass an instruction's offset, and 32 bits.
_STRIDES = [(True, 3), (False, 5), (True, -7), (False, -2), (True, 300), (True, -(1 << 21) - 1), (False, 1 << 31)]
_NEAR_STRIDES = _STRIDES[:4]

_BOUNDARY = (GLOBAL >> 32) + 1 << 32
# Where a 32-bit offset could go wrong, for each lane: round a multiple of 4 GiB, and in private memory.
_EDGES = (
    [_BOUNDARY - 0x100, _BOUNDARY - 0x10, _BOUNDARY + 0x100, _BOUNDARY - (1 << 32), PRIVATE_APERTURE + 0x40],
    [_BOUNDARY, _BOUNDARY - 0x40, _BOUNDARY + (1 << 32) - 0x20, _BOUNDARY + (1 << 31), _BOUNDARY + (1 << 40)],
    [PRIVATE_APERTURE + 0x40, 0x1040, _BOUNDARY - 0x20, (1 << 47) - 0x1000, PRIVATE_APERTURE + 0x400],
)


def _inside(word: str, operation: Operation, *offsets: int) -> Argument:
    """Far from any edge."""
    return pointer(word, operation.space, *offsets, start=_BOUNDARY - (1 << 31) + (1 << 29))


def _at_edges(call: Call, name: str) -> Iterator[Call]:
    for addresses in _EDGES:
        edges = Argument(f"anywhere<word<{call.operation.size}>>(given<u64>())", addresses)
        detail = ", ".join(filter(None, (call.detail, f"from {addresses[0]:#x}")))
        # No other thread can see a private access in parts.
        whole = call.whole and max(addresses) < PRIVATE_APERTURE
        yield call._replace(
            arguments={**call.arguments, name: edges}, strays=True, whole=whole, detail=detail, together=0
        )


def function_of(operation: Operation) -> str:
    if operation.kind in NON_CACHING:
        return f"api::{operation.kind}"
    ordered = operation.kind in (Access.LOAD, Access.STORE) and operation.order != "relaxed"
    return f"api::{operation.kind}<{policy(operation)}{f', api::order::{operation.order}' if ordered else ''}>"


def is_load(operation: Operation) -> bool:
    return operation.kind in (*LOADS, Atomic.LOAD_ACQUIRE, Access.READ_ONLY, Span.LOAD, Barrier.SPIN_UNTIL)


def single(operation: Operation, qualifier: str = "") -> Call:
    size, word, name = operation.size, f"word<{operation.size}>", function_of(operation)
    arguments = {"p": _inside(qualifier + word, operation, 0x1A0, 0x40)}

    def load(memory: Recording, values: Values) -> list[int]:
        return [memory.load(*generic(values["p"]), size)]

    def store(memory: Recording, values: Values) -> list[int]:
        memory.store(*generic(values["p"]), size, values["x"])
        return []

    if is_load(operation):
        call = Call(operation, f"result({name}(p));", arguments, load, judged="load")
    else:
        body = f"{name}(x, p);" if operation.kind in VALUE_FIRST else f"{name}(p, x);"
        call = Call(operation, body, arguments | {"x": data(word, size)}, store, judged="store")
    # A volatile or ordered access is never an ordinary one, which is all that wave scope otherwise asks.
    promoted = operation.scope == "wave" and bool(qualifier or operation.order != "relaxed")
    whole, strays = operation.scope != "wave" or promoted, operation.space == "generic"
    return call._replace(whole=whole, at_least=promoted, strays=strays, detail=qualifier.strip())


def _part(operation: Operation) -> Call:
    """The compiler would narrow a load of which only one word is used."""

    def model(memory: Recording, values: Values) -> list[int]:
        return [memory.load("global", values["p"], operation.size) & 0xFFFFFFFF]

    body = f"result(first({function_of(operation)}(p)));"
    return single(operation)._replace(body=body, model=model, detail="of which one word is used")


def _twice(operation: Operation) -> Call:
    """The compiler would merge two ordinary accesses into one."""
    call = single(operation)

    def model(memory: Recording, values: Values) -> list[int]:
        assert call.model
        return [*call.model(memory, values), *call.model(memory, values)]

    body = f"{call.body} {call.body}"
    if is_load(operation):
        load = f"{function_of(operation)}(p)"
        body = f"const auto one = {load}, other = {load}; result(one); result(other);"
    return call._replace(body=body, model=model, detail="twice in a row")


def singles(operations: Sequence[Operation], context: Context) -> Iterator[Call]:
    # A size and a policy choose the instruction together. The rest has less to do with that.
    def choice(o: Operation) -> object:
        return (o.kind, o.size, o.scope, o.hint) if o.space == "global" and o.kind in _PLAIN else o.kind

    yield from ordered([o for o in operations if o.order != "relaxed"], context)
    relaxed = [o for o in operations if o.order == "relaxed"]
    for operation in covering(relaxed, choice, lambda o: (is_load(o), o.size > 8, o.scope, o.hint, o.space)):
        yield single(operation)
    for operation in (o for o in relaxed if o.space == "global" and o.kind in _PLAIN):
        size, scope, hint = operation.size, operation.scope, operation.hint
        if is_load(operation) and size >= 8 and scope != "wave" and hint != "high_temporal":
            yield _part(operation)
        if scope == "wave" and size in (4, 16) and hint == "regular":
            yield single(operation, "volatile ")
        if size in (2, 16) and scope in ("group", "system") and hint == "non_temporal":
            yield single(operation._replace(space="lds"))
        if size in (4, 16) and scope == "device" and hint == "regular":
            yield from (_twice(operation), _twice(operation._replace(space="lds")))
        if (size, scope, hint) in ((16, "system", "non_temporal"), (1, "device", "non_temporal")):
            yield from _at_edges(single(operation._replace(space="generic")), "p")


_PLAIN = (Access.LOAD, Access.STORE)


def ordered(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    aspects = (lambda o: (o.kind, o.order, o.scope), lambda o: (o.kind, o.size > 8, o.space, o.hint == "regular"))
    return map(single, covering(operations, *aspects))


def _several(operation: Operation, count: int, known: bool, stride: int) -> Call:
    size, word = operation.size, f"word<{operation.size}>"
    loads, strided, name = is_load(operation), operation.kind in BATCHES, function_of(operation)
    step = str(stride) if known else "step"
    arguments = {} if known else {"step": given("long long", stride)}
    if strided:
        arguments["p"] = _inside(word, operation, 0x10, 0x1000)
    else:
        arguments |= {f"p{k}": _inside(word, operation, 0x130 * (count - k), 0x2000 + 0x50 * k) for k in range(count)}
    where = "p" if strided else "at"
    body = "" if strided else f"{word}* const at[] = {{{', '.join(f'p{k}' for k in range(count))}}}; "
    if loads:
        body += f"{word} x[{count}]; {name}(x, {where}, {step});" + "".join(f" result(x[{k}]);" for k in range(count))
    else:
        arguments |= {f"x{k}": data(word, size, k) for k in range(count)}
        body += f"const {word} x[] = {{{', '.join(f'x{k}' for k in range(count))}}}; {name}({where}, x, {step});"

    def model(memory: Recording, values: Values) -> list[int]:
        results = []
        for k in range(count):
            place, address = generic(values["p"] + k * stride * size if strided else values[f"p{k}"] + stride * size)
            if loads:
                results.append(memory.load(place, address, size))
            else:
                memory.store(place, address, size, values[f"x{k}"])
        return results

    detail = f"{count} with {'the constant' if known else 'a run-time'} {'stride' if strided else 'offset'} {stride}"
    judged: Kind = "load" if loads else "store"
    call = Call(operation, body, arguments, model, detail, judged, whole=operation.scope != "wave")
    return call._replace(together=count, strays=operation.space == "generic")


def batches(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    strides, near = cycle(_STRIDES), cycle(_NEAR_STRIDES)
    for operation in covering(operations, lambda o: (o.kind, o.scope, o.hint == "regular"), lambda o: (o.kind, o.size)):
        yield _several(operation, 2, *next(strides if operation.space == "global" else near))
    for operation in operations:
        if (operation.size, operation.scope, operation.hint) != (16, "system", "non_temporal"):
            continue
        if operation.space == "global":
            yield from (_several(operation, count, *next(strides)) for count in (1, 5))
            yield _several(operation._replace(space="lds"), 3, *next(near))
        else:
            yield from _at_edges(_several(operation, 2, *next(near)), "p" if operation.kind in BATCHES else "p1")
            if operation.kind not in BATCHES:
                yield from _mixed(operation)


def _mixed(operation: Operation) -> Iterator[Call]:
    """The first pointer says nothing of the others."""
    call = _several(operation._replace(space="lds"), 2, True, 1)
    for name in ("p0", "p1"):
        arguments = {**call.arguments, name: pointer(f"word<{operation.size}>", "global", 0x10, 0x80)}
        yield call._replace(arguments=arguments, detail=f"only {name} is global", judged=None, together=0)
