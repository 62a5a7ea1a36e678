"""global_span, and the other loads whose caller knows more than a pointer tells."""

from collections.abc import Iterator, Sequence

from gfxgen.operations.base import Operation
from gfxgen.operations.kinds import Span
from gfxgen.verify.calls.base import Call, Context, Values, covering, data, given, pointer, policy, uniform
from gfxgen.verify.calls.buffers import trap
from gfxgen.verify.calls.pointers import single
from gfxgen.verify.recording import Recording

_LARGEST = (1 << 32) - 64


def _made(operation: Operation) -> str:
    return f"const auto span = api::make_global_span<{policy(operation)}>(p, count); "


def _access(operation: Operation, *, qualifier: str = "", source: str = "uniform") -> Call:
    size, word = operation.size, f"word<{operation.size}>"
    # The last element of the largest span needs every bit of the offset.
    arguments = {
        "p": pointer(qualifier + word, "global", 0xE0, *[0x2000] * (source == "given"), source=source),
        "count": uniform("unsigned", _LARGEST // size),
        "i": given("unsigned", 5, _LARGEST // size - 1),
    }
    order = f"<api::order::{operation.order}>"

    def load(memory: Recording, values: Values) -> list[int]:
        return [memory.load("global", values["p"] + values["i"] * size, size)]

    def store(memory: Recording, values: Values) -> list[int]:
        memory.store("global", values["p"] + values["i"] * size, size, values["x"])
        return []

    if operation.kind is Span.LOAD:
        call = Call(operation, f"{_made(operation)}result(span.load{order}(i));", arguments, load, judged="load")
    else:
        arguments["x"] = data(word, size)
        call = Call(operation, f"{_made(operation)}span.store{order}(i, x);", arguments, store, judged="store")
    promoted = operation.scope == "wave" and bool(qualifier or operation.order != "relaxed")
    detail = qualifier.strip() or ("a pointer for each lane" if source == "given" else "")
    return call._replace(whole=operation.scope != "wave" or promoted, at_least=promoted, detail=detail)


def accesses(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    def choice(o: Operation) -> object:
        return (o.kind, o.scope, o.hint) if o.order == "relaxed" else (o.kind, o.order)

    yield from map(_access, covering(operations, choice, lambda o: (o.kind, o.size)))
    for kind in (Span.LOAD, Span.STORE):
        yield _access(Operation(kind, 16, scope="system", hint="non_temporal"), source="given")
        yield _access(Operation(kind, 4), qualifier="volatile ")


def members(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    loading = Operation(Span.LOAD, 4, scope="device")
    call = _access(loading)._replace(judged=None)

    def rest(memory: Recording, values: Values) -> list[int]:
        return [memory.load("global", values["p"] + values["i"] * 4, 4), values["count"] - 3]

    for operation in operations:
        if operation.kind is Span.MAKE:
            for count in (_LARGEST // 4 + 1, -1):
                arguments = {**call.arguments, "count": uniform("long long", count)}
                detail = f"a count of {count}"
                yield call._replace(operation=operation, arguments=arguments, model=trap, detail=detail, alone=True)
        elif operation.kind is Span.SUBSPAN:
            body = f"{_made(loading)}const auto rest = span.subspan(3); result(rest.load(i - 3)); result(rest.size());"
            yield call._replace(operation=operation, body=body, model=rest)
        else:
            body = f"{_made(loading)}result(span.size());"
            yield call._replace(operation=operation, body=body, model=lambda _, values: [values["count"]])


def read_only(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    for operation in covering(operations, lambda o: o.size, lambda o: o.hint):
        yield single(operation)._replace(body=f"result(api::load_read_only<api::temporal::{operation.hint}>(p));")


def spins(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    """One that ends at once. The programs have spins that must wait."""
    unhinted = [o for o in operations if o.hint == "regular" and o.order == "relaxed"]
    for operation in covering(unhinted, lambda o: (o.scope, o.size > 8), lambda o: o.size):
        body = f"result(api::spin_until<{policy(operation)}, api::order::relaxed>(p, [](auto) {{ return true; }}));"
        yield single(operation)._replace(body=body, whole=True, at_least=True, strays=True)
