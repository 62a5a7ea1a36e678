"""DynamicBuffer's accesses: with each policy, and at the edges with each kind of range check."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from gfxgen.isa.evaluation.numbers import signed, unsigned
from gfxgen.isa.executor.memory import generic, updated
from gfxgen.isa.executor.wave import Trapped
from gfxgen.operations.base import Operation, Space, size_of
from gfxgen.operations.kinds import Buffer as Member
from gfxgen.spec.model import Kind
from gfxgen.verify.calls.atomics import ATOMIC, arithmetic, operands
from gfxgen.verify.calls.base import (
    TYPES,
    Argument,
    Call,
    Context,
    Values,
    covering,
    data,
    given,
    pointer,
    policy,
    uniform,
)  # fmt: skip
from gfxgen.verify.recording import Recording

RangeCheck = Literal["exact", "hardware", "none"]

_SPACES: dict[Space, str] = {"global": "Global", "lds": "Lds", "generic": "Generic"}


class Buffer(NamedTuple):
    """`unit` is the bytes of an element, and `elements` says how many there are in one access."""

    element: str = "unsigned"
    unit: int = 4
    elements: int = 1
    check: RangeCheck = "exact"
    long: bool = False
    space: Space = "global"
    index_bits: int = 32
    packed: int = 1
    namespace: str = "api"

    @property
    def value(self) -> str:
        several = "vector_of" if self.element.startswith("word") else "several"
        return self.element if self.elements == 1 else f"{several}<{self.element}, {self.elements}>"

    @property
    def size(self) -> int:
        """It ends in the middle of an odd-numbered access; with an exact check, in the middle of a dword."""
        inside = self.elements - 1
        return 7 * self.elements + (inside if self.check == "exact" else inside - inside * self.unit % 4 // self.unit)

    def made(self, coherence: str, *more: str) -> str:
        name = f"{self.namespace}::make_{'long_' if self.long else ''}dynamic_buffer"
        parameters = [f"{self.namespace}::AddressSpaceEnum::{_SPACES[self.space]}"]
        if self.namespace == "api":
            parameters += [coherence, *([f"api::range_check::{self.check}"] if self.check != "exact" else [])]
        return f"const auto buffer = {name}<{', '.join(parameters)}>({', '.join(['p', 'size', *more])}); "

    def arguments(self, *, edges: bool) -> dict[str, Argument]:
        n = self.elements
        indices, invalid = [0, 5 * n], []
        if edges:
            # A drop-in has its library's limit: no write, even an invalid one, is 2 GiB or more from the buffer.
            invalid = [3 * n, 7 * n, 1 << 29 if self.namespace == "api" else -2 * n]
        if edges and self.check != "none" and self.space == "global":
            indices += [7 * n, 8 * n, -2 * n, -(1 << 31), (1 << 32) // self.unit + 2 * n]
            indices += [(1 << 32) + 4 * n] if self.index_bits == 64 else []
        return {
            "p": pointer(self.element, self.space, 0xE0, source="uniform"),
            "size": uniform("long long" if self.long else "int", self.size * self.packed - (self.packed - 1)),
            "i": given("int" if self.index_bits == 32 else "long long", *indices, *invalid),
            "valid": given("unsigned", *[1] * len(indices), *[0] * len(invalid)),
        }

    def addresses(self, values: Values) -> list[int | None]:
        """Of each element of the access, if it is to be touched."""
        i = signed(values["i"], self.index_bits)
        if self.check == "hardware":
            i = unsigned(i * self.unit, 32) // self.unit
        size = -(-values["size"] // self.packed)
        unchecked = self.check == "none" or self.space != "global"
        return [
            values["p"] + (i + k) * self.unit if values["valid"] and (unchecked or (i >= 0 and i + k < size)) else None
            for k in range(self.elements)
        ]

    def read(self, memory: Recording, values: Values) -> int:
        places = enumerate(self.addresses(values))
        return sum(memory.load(*generic(at), self.unit) << 8 * self.unit * k for k, at in places if at is not None)

    def parts(self, values: Values) -> Iterator[tuple[int, int]]:
        """Each address that is written, and its part of x."""
        for k, at in enumerate(self.addresses(values)):
            if at is not None:
                yield at, unsigned(values["x"] >> 8 * self.unit * k, 8 * self.unit)

    def __str__(self) -> str:
        kind = f"{'long ' if self.long else ''}{'drop-in ' if self.namespace != 'api' else ''}buffer"
        return f"{self.elements} x {self.element} in a {kind} with the check '{self.check}'"


def access(operation: Operation, buffer: Buffer, *, edges: bool = True, coherence: str = "") -> Call:
    arguments, made = buffer.arguments(edges=edges), buffer.made(coherence or policy(operation))
    operation = operation._replace(size=buffer.unit * buffer.elements, space=buffer.space)

    def get(memory: Recording, values: Values) -> list[int]:
        return [buffer.read(memory, values)]

    def put(memory: Recording, values: Values) -> list[int]:
        for at, part in buffer.parts(values):
            memory.store(*generic(at), buffer.unit, part)
        return []

    if operation.kind is Member.GET:
        call = Call(operation, f"{made}result(buffer.Get<{buffer.value}>(i, valid));", arguments, get, judged="load")
    else:
        arguments["x"] = data(buffer.value, operation.size, lanes=len(arguments["i"].values))
        call = Call(operation, f"{made}buffer.Set<{buffer.value}>(i, valid, x);", arguments, put, judged="store")
    call = call._replace(detail=str(buffer), whole=buffer.elements == 1, at_least=buffer.space == "generic")
    return call._replace(strays=buffer.long, amd_only=buffer.space == "lds" or operation.size > 16)


def _of_three(operation: Operation, buffer: Buffer) -> Call:
    """It takes several narrow instructions. Arguments and results are a power of two in size, so four carry it."""
    call, four = access(operation, buffer, edges=False), buffer._replace(elements=4).value
    made = buffer.made(policy(operation))
    if operation.kind is Member.GET:
        body = f"const auto x = buffer.Get<{buffer.value}>(i, valid); result({four}{{{{x.at[0], x.at[1], x.at[2]}}}});"
        return call._replace(body=made + body, judged=None)
    body = f"buffer.Set(i, valid, {buffer.value}{{{{x.at[0], x.at[1], x.at[2]}}}});"
    return call._replace(body=made + body, arguments={**call.arguments, "x": data(four, 4 * buffer.unit)}, judged=None)


def _with_invalid_value(operation: Operation, buffer: Buffer) -> Call:
    def model(memory: Recording, values: Values) -> list[int]:
        repeated = sum(values["invalid"] << 8 * buffer.unit * k for k in range(buffer.elements))
        return [buffer.read(memory, values) if values["valid"] else repeated]

    call = access(operation, buffer)
    body = buffer.made(policy(operation), "invalid") + f"result(buffer.Get<{buffer.value}>(i, valid));"
    arguments = {**call.arguments, "invalid": given(buffer.element, 0x5A17)}
    return call._replace(body=body, arguments=arguments, model=model, detail=f"{buffer} and an invalid value")


def _edge_buffers(context: Context) -> Iterator[Buffer]:
    checks: tuple[RangeCheck, ...] = ("exact", "hardware", "none")
    for check in checks:
        yield Buffer(check=check)
        yield Buffer("word<2>", 2, 8, check)
        if check != "hardware":
            yield Buffer(elements=4, check=check, long=True, index_bits=64)
    yield Buffer(elements=8, long=True)
    yield Buffer("word<1>", 1)
    yield Buffer("word<1>", 1, 32)
    yield Buffer("u64", 8, index_bits=64)
    yield Buffer(elements=8, check="hardware", index_bits=64)
    yield Buffer("nibbles", 1, packed=2)
    yield Buffer(elements=8, space="lds")
    yield Buffer(elements=2, space="generic")
    if context.drop_in:
        yield Buffer(elements=4, check="hardware", namespace="ck")
        yield Buffer(check="none", long=True, index_bits=64, namespace="ck")


def _enumerator_for(operation: Operation) -> str:
    return f"enumerator((api::load_bits<{policy(operation)}>() | api::store_bits<{policy(operation)}>()))"


def accesses(operations: Sequence[Operation], context: Context) -> Iterator[Call]:
    for operation in covering(operations, lambda o: (o.kind, o.scope, o.hint), lambda o: (o.kind, o.size)):
        for long in (False, True):
            buffer = Buffer(f"word<{operation.size}>", operation.size, long=long)
            yield access(operation, buffer, edges=False)
    for kind in (Member.GET, Member.SET):
        for buffer in _edge_buffers(context):
            yield access(Operation(kind, scope="device" if buffer.namespace == "api" else "wave"), buffer)
        yield access(Operation(kind), Buffer(elements=8, space="lds"))
        yield access(Operation(kind, scope="system"), Buffer(space="generic"), edges=False)
        if context.family and context.family.policy.fields:
            device = Operation(kind, scope="device")
            yield access(device, Buffer(space="generic"), edges=False, coherence=_enumerator_for(device))
        for element, unit in (("unsigned char", 1), ("unsigned short", 2), ("u64", 8)):
            yield _of_three(Operation(kind), Buffer(element, unit, 3))
        values = set(context.family.coherence.enumerators.values()) if context.family else {1, 2}
        for value in sorted(values):
            for long in (False, True):
                call = access(Operation(kind), Buffer(long=long), edges=False, coherence=f"enumerator({value})")
                yield call._replace(
                    twin=f"{kind} with the operand {value}",
                    detail=f"the enumerator of value {value}",
                )
    yield _with_invalid_value(Operation(Member.GET), Buffer("word<2>", 2, 4))
    call = access(Operation(Member.GET), Buffer())
    body = f"{Buffer().made('policy<0, 0>')}result(buffer.Get<unsigned, false>(i, valid));"
    yield call._replace(body=body, detail="with Transpose false")


def subspans(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    """Nothing before the new start or past the old end is touched, wherever the offset is."""
    (operation,) = operations
    for buffer in (Buffer(elements=2), Buffer(check="hardware"), Buffer(long=True), Buffer(check="none")):
        for skipped in (2, *([] if buffer.check == "none" else [buffer.size + 2, -2])):

            def model(memory: Recording, values: Values, buffer: Buffer = buffer, skipped: int = skipped) -> list[int]:
                size = values["size"] - skipped if 0 <= skipped <= values["size"] else 0
                return [buffer.read(memory, {**values, "p": values["p"] + skipped * buffer.unit, "size": size})]

            arguments = buffer.arguments(edges=True) | {"skipped": uniform("int", skipped)}
            if buffer.check == "none":
                arguments["size"] = uniform("int", buffer.size + skipped)
            body = f"{buffer.made('policy<0, 0>')}result(buffer.subspan(skipped).Get<{buffer.value}>(i, valid));"
            yield Call(operation, body, arguments, model, f"{skipped} elements into {buffer}")


def operand_twin(name: str) -> Call:
    kind, value = Member(name.split()[0]), name.split()[-1]
    body = (
        f"result(own_raw_load(line{{}}, i, 0, {value}));"
        if kind is Member.GET
        else f"own_raw_store(i, line{{}}, i, 0, {value});"
    )
    return Call(Operation(kind), body, {"i": given("unsigned", 0)})


def _reduction(operation: Operation, buffer: Buffer, *, edges: bool, update: str = "") -> Call:
    name, size = arithmetic(operation).removesuffix("x2"), buffer.unit * buffer.elements
    arguments = buffer.arguments(edges=edges)
    start = arguments["p"].values[0]
    arguments["x"] = given(
        buffer.value, *operands([start + i * buffer.unit for i in arguments["i"].values], size, buffer.unit)
    )

    def model(memory: Recording, values: Values) -> list[int]:
        for at, part in buffer.parts(values):
            place, address = generic(at)
            old = (
                memory.load(place, address, buffer.unit)
                if update == "Add"
                else memory.peek(place, address, buffer.unit)
            )
            new = part if update == "Set" else updated(name, buffer.unit, old, part)
            memory.store(place, address, buffer.unit, new, "store" if update in ("Set", "Add") else ATOMIC)
        return []

    member = f"Update<{buffer.namespace}::InMemoryDataOperationEnum::{update}>" if update else operation.kind
    body = f"{buffer.made(policy(operation))}buffer.{member}(i, valid, x);"
    judged: Kind = "store" if update in ("Set", "Add") else "atomic"
    shown = operation._replace(kind=Member.UPDATE) if update else operation
    detail = ", ".join(filter(None, (update, str(buffer))))
    return Call(shown, body, arguments, model, detail, judged, amd_only=bool(update) or buffer.space == "lds")


def reductions(operations: Sequence[Operation], context: Context) -> Iterator[Call]:
    for operation in operations:
        assert operation.element
        paired = operation.element.endswith("x2")
        single = operation._replace(element="f16" if operation.element == "f16x2" else "bf16") if paired else operation
        assert single.element
        buffer = Buffer(TYPES[single.element], size_of(single.element), 2 if paired else 1, space=operation.space)
        everywhere = operation.element in ("u32", "f32") and operation.update == "add"
        if operation.scope == "device" or everywhere or operation.element in ("i64", "f64", "f16x2"):
            yield _reduction(operation, buffer, edges=everywhere)
        if operation.scope == "device" and operation.element not in ("f16", "bf16"):
            yield _reduction(operation, buffer._replace(long=True), edges=everywhere)
        if paired and operation.scope == "device":
            yield _reduction(operation, buffer._replace(elements=4), edges=True)
        if everywhere and operation.space == "global":
            yield _reduction(operation, buffer._replace(elements=2, check="hardware"), edges=True)
    yield from _other_reductions(context)


def _other_reductions(context: Context) -> Iterator[Call]:
    operation = Operation(Member.ATOMIC_ADD, 4, scope="device", element="i32", update="add")
    yield _reduction(operation, Buffer("int", elements=2, long=True), edges=True)
    yield _reduction(
        operation._replace(scope="group", space="lds"), Buffer("int", elements=2, space="lds"), edges=False
    )
    operation = Operation(Member.ATOMIC_MAX, 4, scope="system", element="i32", update="max")
    yield _reduction(operation._replace(space="generic"), Buffer("int", space="generic"), edges=True)
    if context.family and context.family.policy.fields:
        call = _reduction(operation, Buffer("int"), edges=False)
        body = f"{Buffer().made(_enumerator_for(operation))}buffer.AtomicMax(i, valid, x);"
        yield call._replace(body=body, detail="an enumerator with the system's bits")
    # In registers it is a load and a store.
    call = _reduction(operation._replace(scope="wave"), Buffer("int", check="none"), edges=True, update="Add")
    body = "api::make_dynamic_buffer<api::AddressSpaceEnum::Vgpr>(p, size).AtomicMax(i, valid, x);"
    yield call._replace(body=body, detail="AtomicMax in registers")


def updates(_: Sequence[Operation], context: Context) -> Iterator[Call]:
    for update in ("Set", "Add", "AtomicAdd", "AtomicMax"):
        operation = Operation(
            Member.UPDATE, 4, scope="device", element="i32", update="max" if update == "AtomicMax" else "add"
        )
        yield _reduction(operation, Buffer("int", elements=2), edges=True, update=update)
        if context.drop_in:
            operation = operation._replace(scope="device" if "Atomic" in update else "wave")
            yield _reduction(operation, Buffer("int", check="none", namespace="ck"), edges=True, update=update)


def trap(_: Recording, __: Values) -> list[int]:
    raise Trapped


def makers(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    """The largest size works to its end, and one past it stops the kernel, as a negative one does."""

    for operation in operations:
        buffer = Buffer(long=operation.kind is Member.MAKE_LONG, index_bits=64)
        call = access(Operation(Member.GET), buffer, edges=False)._replace(operation=operation, judged=None, alone=True)
        largest = 1 << 33 if buffer.long else 1 << 29
        for size in (largest, -1, *([] if buffer.long else [largest + 1])):
            changed = {
                "size": call.arguments["size"]._replace(values=[size]),
                "i": given("long long", largest - 1, largest),
            }
            model = call.model if size == largest else trap
            yield call._replace(arguments={**call.arguments, **changed}, model=model, detail=f"a size of {size}")


def members(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    buffer = Buffer()
    answers: dict[object, str] = {
        Member.ADDRESS_SPACE: "== api::AddressSpaceEnum::Global",
        Member.IS_STATIC: "== false",
        Member.IS_DYNAMIC: "",
    }
    for operation in operations:
        call = access(Operation(Member.SET if operation.kind is Member.WRITE else Member.GET), buffer, edges=False)
        if operation.kind in answers:
            body = f"result(unsigned{{buffer.{operation.kind}() {answers[operation.kind]}}});"
            call = call._replace(model=lambda _, __: [1])
        else:
            body = "buffer(i) = x;" if operation.kind is Member.WRITE else "result(buffer[i]);"
        yield call._replace(operation=operation, body=buffer.made("policy<0, 0>") + body, judged=None, detail="")
