"""DynamicBuffer's copies into LDS, and its transposed loads."""

from collections.abc import Iterator, Sequence

from gfxgen.isa.executor.memory import generic
from gfxgen.operations.base import Operation
from gfxgen.operations.kinds import COPIES, Copy
from gfxgen.operations.kinds import Buffer as Member
from gfxgen.verify.calls.base import Call, Context, Values, covering, given, pointer, policy, uniform
from gfxgen.verify.calls.buffers import Buffer, access, trap
from gfxgen.verify.recording import Recording

LANE = "int(__builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0u)))"


def _copy(operation: Operation, buffer: Buffer, *, edges: bool) -> Call:
    size = buffer.unit * buffer.elements
    for_the_wave = operation.kind is not Copy.DIRECT or buffer.namespace != "api"
    pitch = 16 if size == 12 and for_the_wave else size
    arguments = buffer.arguments(edges=edges) | {
        "q": pointer(buffer.element, "lds", 0x100, source="uniform"),
        "first": uniform("int", 16),
    }

    def model(memory: Recording, values: Values) -> list[int]:
        address = generic(values["q"])[1] + values["first"] * buffer.unit + values["lane"] * pitch
        memory.store("lds", address, size, buffer.read(memory, values))
        return []

    space = buffer.namespace
    body = (
        f"{buffer.made(policy(operation))}"
        f"auto lds = {space}::make_dynamic_buffer<{space}::AddressSpaceEnum::Lds>(q, 999); "
        f"buffer.{operation.kind}<decltype(lds), {buffer.elements}>"
        f"(lds, i, first{'' if for_the_wave else f' + {LANE} * {buffer.elements}'}, valid);"
    )
    return Call(
        operation._replace(size=size), body, arguments, model, str(buffer), "load", strays=buffer.long, amd_only=True
    )


def copies(operations: Sequence[Operation], context: Context) -> Iterator[Call]:
    for operation in covering(operations, lambda o: (o.kind is Copy.ASYNC, o.scope), lambda o: (o.kind, o.hint)):
        yield _copy(operation, Buffer(), edges=False)
    for kind in COPIES:
        for buffer in (
            Buffer("word<2>", 2, 2),
            Buffer(elements=3),
            Buffer(elements=4, check="hardware"),
            Buffer(long=True),
        ):
            yield _copy(Operation(kind, scope="device"), buffer, edges=True)
    if context.drop_in:
        yield _copy(Operation(Copy.DIRECT), Buffer(check="hardware", namespace="ck"), edges=True)
    yield from _transposed(context)


def widest(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    """A copy of that many bytes must not pass through registers."""
    (operation,) = operations
    call = _copy(Operation(Copy.ASYNC), Buffer(), edges=False)
    body = (
        f"{Buffer().made('policy<0, 0>')}auto lds = api::make_dynamic_buffer<api::AddressSpaceEnum::Lds>(q, 999); "
        "constexpr int words = api::lds_copy_bytes() / 4; "
        "if (words) buffer.AsyncCopyToLds<decltype(lds), words ? words : 1>(lds, i, first, valid);"
    )
    yield Call(operation, body, call.arguments)


def _transposed(context: Context) -> Iterator[Call]:
    """The executor does not exchange rows between lanes, so this shows what is read and by which instruction."""
    for builtin, load in context.family.lds.transposed.items() if context.family else ():
        buffer = Buffer(f"word<{load.element}>", load.element, load.size // load.element, space=load.space)
        call = access(Operation(Member.GET), buffer, edges=False)
        if load.space == "global":
            changed = {"i": given("int", 0, 8 * buffer.elements, buffer.elements), "valid": given("unsigned", 1, 1, 0)}
            call = call._replace(arguments={**call.arguments, **changed})
        body = f"{buffer.made('policy<0, 0>')}result(buffer.Get<{buffer.value}, true>(i, valid));"
        call = call._replace(
            body=body, detail=f"transposed, {buffer}", condition=f"__has_builtin({builtin})", transposes=True
        )
        yield call
        if load.space == "lds":
            invalid = {**call.arguments, "valid": given("unsigned", 1, 0)}
            yield call._replace(arguments=invalid, model=trap, detail=f"{call.detail}, not valid", alone=True)
