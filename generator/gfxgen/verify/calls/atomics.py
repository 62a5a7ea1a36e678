"""Read-modify-writes through a pointer."""

from collections.abc import Iterator, Sequence

from gfxgen.isa.evaluation.numbers import unsigned
from gfxgen.isa.executor.memory import generic, pattern, updated
from gfxgen.operations.base import Operation
from gfxgen.verify.calls.base import TYPES, Call, Context, Values, covering, given, pointer
from gfxgen.verify.recording import Recording

ATOMIC = "atomic"


def arithmetic(operation: Operation) -> str:
    """As isa/executor/memory.py names it."""
    name, element = operation.update, str(operation.element)
    return f"{name}_{element[0] if element[1:] in ('32', '64') else element}"


def operands(addresses: Sequence[int], size: int, unit: int) -> list[int]:
    """Beside what is there, they are in turn of the other sign, larger and smaller. `unit` is an element's size."""
    signs = sum(0x80 << 8 * (at + unit - 1) for at in range(0, size, unit))
    step = signs >> 8 * unit // 2 + 1
    changes = [lambda old: old ^ signs ^ step, lambda old: old + 3 * step, lambda old: old - 5 * step]
    return [unsigned(changes[lane % 3](pattern(generic(at)[1], size)), 8 * size) for lane, at in enumerate(addresses)]


def _fetch(operation: Operation, *, used: bool = True) -> Call:
    assert operation.element
    size, kind = operation.size, TYPES[operation.element]
    # The last two lanes meet at one address, so a loop of swaps goes round again.
    p = pointer(kind, operation.space, 0x20, 0x88, 0x48, *([0x30, 0x48] if operation.space == "generic" else [0x48]))
    x = given(kind, *operands(p.values, size, size))
    name = f"api::{operation.kind}<api::scope::{operation.scope}, api::order::{operation.order}>"

    def fetch(memory: Recording, values: Values) -> list[int]:
        place, address = generic(values["p"])
        old = memory.peek(place, address, size)
        memory.store(place, address, size, updated(arithmetic(operation), size, old, values["x"]), ATOMIC)
        return [old] if used else []

    def swap(memory: Recording, values: Values) -> list[int]:
        place, address = generic(values["p"])
        old = memory.peek(place, address, size)
        memory.store(place, address, size, values["x"] if old == values["expected"] else old, ATOMIC)
        return [old == values["expected"], old]

    if operation.update == "swap":
        guesses = [pattern(generic(at)[1], size) ^ (lane == 1) << 8 * size - 2 for lane, at in enumerate(p.values)]
        body = f"auto seen = expected; result(unsigned{{{name}(p, seen, x)}}); result(seen);"
        call = Call(operation, body, {"p": p, "x": x, "expected": given(kind, *guesses)}, swap)
    else:
        body = f"result({name}(p, x));" if used else f"{name}(p, x);"
        call = Call(operation, body, {"p": p, "x": x}, fetch, "" if used else "with its result unused")
    return call._replace(judged="atomic", at_least=operation.scope in ("wave", "group"))


def fetches(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    def each_instruction(o: Operation) -> object:
        return (o.kind, o.element, o.scope) if o.space == "global" and o.scope in ("device", "system") else None

    def each_memory(o: Operation) -> object:
        return (o.update == "swap", str(o.element)[0] == "f", o.space, o.scope)

    def each_order(o: Operation) -> object:
        return o.kind, o.order

    for operation in covering(operations, each_instruction, each_memory, each_order):
        yield _fetch(operation)
        if operation.update == "add" and operation.scope == "device" and operation.space == "global":
            yield _fetch(operation, used=False)
