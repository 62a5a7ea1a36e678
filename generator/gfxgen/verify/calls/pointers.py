"""Loads and stores through pointers: single, in batches, and gathered."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from gfxgen.isa.memory import Memory, generic
from gfxgen.operations import LONGEST_BATCH, Operation
from gfxgen.spec.model import SIZES, Kind
from gfxgen.verify.calls.base import Call, Context, Values, covering, data, given, pointer, policy

# In elements: whether the compiler knows it, and its value. The large ones pass the instruction's offset.
_STRIDES = [(True, 3), (False, 5), (True, -7), (False, -2), (True, 300), (True, -(1 << 21) - 1), (False, 1 << 31)]
_IN_LDS_STRIDES = _STRIDES[:4]


def _is_performed(operation: Operation) -> bool:
    return operation.scope != "wave"


def _single(operation: Operation, qualifier: str = "") -> Call:
    size, kind = operation.size, operation.kind
    word = f"word<{size}>"
    name = f"api::{kind}" if "non_caching" in kind else f"api::{kind}<{policy(operation)}>"
    arguments = {"p": pointer(qualifier + word, operation.space, 0x1A0, 0x40)}

    def load(memory: Memory, values: Values) -> list[int]:
        return [memory.load(*generic(values["p"]), size)]

    def store(memory: Memory, values: Values) -> list[int]:
        memory.store(*generic(values["p"]), size, values["x"])
        return []

    if "load" in kind:
        call = Call(operation, f"result({name}(p));", arguments, load, judged="load")
    else:
        body = f"{name}(x, p);" if kind.startswith("__") else f"{name}(p, x);"
        call = Call(operation, body, arguments | {"x": data(word, size)}, store, judged="store")
    # A volatile or ordered access is never an ordinary one, which is all that wave scope otherwise asks.
    promoted = operation.scope == "wave" and bool(qualifier or operation.order != "relaxed")
    return call._replace(whole=_is_performed(operation) or promoted, at_least=promoted, detail=qualifier.strip())


def _part(operation: Operation) -> Call:
    """The compiler would narrow a load of which only one word is used."""

    def model(memory: Memory, values: Values) -> list[int]:
        return [memory.load("global", values["p"], operation.size) & 0xFFFFFFFF]

    body = f"result(first(api::load<{policy(operation)}>(p)));"
    return _single(operation)._replace(body=body, model=model, detail="of which one word is used")


def _twice(operation: Operation) -> Call:
    """The compiler would merge two ordinary accesses into one."""
    call = _single(operation)

    def model(memory: Memory, values: Values) -> list[int]:
        assert call.model
        return [*call.model(memory, values), *call.model(memory, values)]

    body = f"{call.body} {call.body}"
    if operation.kind == "load":
        load = f"api::load<{policy(operation)}>(p)"
        body = f"const auto one = {load}, other = {load}; result(one); result(other);"
    return call._replace(body=body, model=model, detail="twice in a row")


def singles(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    # Each of these is a line of its own in a family's header.
    yield from map(_single, operations)
    for operation in operations:
        if operation.space != "global" or operation.kind not in ("load", "store"):
            continue
        if (
            operation.kind == "load"
            and operation.size >= 8
            and _is_performed(operation)
            and operation.hint != "high_temporal"
        ):
            yield _part(operation)
        if operation.scope == "wave" and operation.size in (4, 16) and operation.hint == "regular":
            yield _single(operation, "volatile ")
        if operation.size in (2, 16) and operation.scope in ("group", "system") and operation.hint == "non_temporal":
            yield _single(operation._replace(space="lds"))
        if operation.size in (4, 16) and operation.scope == "device" and operation.hint == "regular":
            yield from (_twice(operation), _twice(operation._replace(space="lds")))


def ordered(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    aspects = (lambda o: (o.kind, o.scope, o.hint, o.space), lambda o: (o.kind, o.size, o.space, o.hint == "regular"))
    return map(_single, covering(operations, *aspects))


def _several(operation: Operation, count: int, known: bool, stride: int) -> Call:
    size, word = operation.size, f"word<{operation.size}>"
    loads, strided = operation.kind.startswith("load"), operation.kind.endswith("batch")
    step = str(stride) if known else "step"
    arguments = {} if known else {"step": given("long long", stride)}
    if strided:
        arguments["p"] = pointer(word, operation.space, 0x10, 0x1000)
    else:
        arguments |= {
            f"p{k}": pointer(word, operation.space, 0x130 * (count - k), 0x2000 + 0x50 * k) for k in range(count)
        }
    where = "p" if strided else "at"
    body = "" if strided else f"{word}* const at[] = {{{', '.join(f'p{k}' for k in range(count))}}}; "
    name = f"api::{operation.kind}<{policy(operation)}>"
    if loads:
        body += f"{word} x[{count}]; {name}(x, {where}, {step});" + "".join(f" result(x[{k}]);" for k in range(count))
    else:
        arguments |= {f"x{k}": data(word, size, k) for k in range(count)}
        body += f"const {word} x[] = {{{', '.join(f'x{k}' for k in range(count))}}}; {name}({where}, x, {step});"

    def model(memory: Memory, values: Values) -> list[int]:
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
    return Call(operation, body, arguments, model, detail, judged, whole=_is_performed(operation), together=count)


def batches(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    """Each policy, size and length has its own text in the headers, and no two of those depend on each other."""

    def in_asm(operation: Operation) -> bool:
        return operation.hint == "non_temporal" and operation.scope == (
            "system" if operation.space == "global" else "group"
        )

    def policies(o: Operation) -> object:
        return (o.kind, o.scope, o.hint, o.space) if o.kind.endswith("batch") else (o.kind, o.scope)

    def sizes(o: Operation) -> object:
        return (o.kind, o.size if o.kind.endswith("batch") else 0, o.space) if in_asm(o) else None

    strides, near = cycle(_STRIDES), cycle(_IN_LDS_STRIDES)
    for operation in covering(operations, policies, sizes):
        yield _several(operation, 2, *next(strides if operation.space == "global" else near))
    for operation in filter(in_asm, operations):
        if operation.space == "global" and operation.size == 4 and operation.kind.endswith("batch"):
            for count in (1, *range(3, LONGEST_BATCH + 2)):
                yield _several(operation, count, *next(strides))
        elif operation.space == "global" and operation.size == max(SIZES):
            yield _several(operation, 8 if operation.kind.endswith("batch") else 9, *next(strides))
        elif operation.space == "global" and operation.size == 8:
            yield _several(operation._replace(space="lds"), 3, *next(near))
            if not operation.kind.endswith("batch"):
                yield from _mixed(operation)


def _mixed(operation: Operation) -> Iterator[Call]:
    """The first pointer says nothing of the others."""
    call = _several(operation._replace(space="lds"), 2, True, 1)
    for name in ("p0", "p1"):
        arguments = {**call.arguments, name: pointer(f"word<{operation.size}>", "global", 0x10, 0x80)}
        # Beyond the group, only the global one is in asm.
        space = call.operation.space if operation.scope in ("wave", "group") else "global"
        mixed = call._replace(operation=call.operation._replace(space=space), arguments=arguments)
        yield mixed._replace(detail=f"only {name} is global", judged=None, together=0)
