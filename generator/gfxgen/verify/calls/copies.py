"""DynamicBuffer's copies into LDS, and its transposed loads."""

from collections.abc import Iterator, Sequence

from gfxgen.isa.memory import Memory, generic
from gfxgen.operations import Operation
from gfxgen.verify.calls.base import Call, Context, Values, covering, given, pointer, policy, uniform
from gfxgen.verify.calls.buffers import Buffer, access, trap

LANE = "int(__builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0u)))"


def _copy(operation: Operation, buffer: Buffer, *, edges: bool) -> Call:
    size = buffer.unit * buffer.elements
    for_the_wave = operation.kind == "CopyToLds" or buffer.namespace != "api"
    pitch = 16 if size == 12 and for_the_wave else size
    arguments = buffer.arguments(edges=edges) | {
        "q": pointer(buffer.element, "lds", 0x100, source="uniform"),
        "first": uniform("int", 16),
    }

    def model(memory: Memory, values: Values) -> list[int]:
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
    return Call(operation._replace(size=size), body, arguments, model, str(buffer), "load")


def copies(operations: Sequence[Operation], context: Context) -> Iterator[Call]:
    for operation in covering(operations, lambda o: (o.kind, o.scope), lambda o: (o.kind, o.hint)):
        yield _copy(operation, Buffer(), edges=False)
    for kind in ("CopyToLds", "DirectCopyToLds"):
        for buffer in (
            Buffer("word<2>", 2, 2),
            Buffer(elements=3),
            Buffer(elements=4, check="hardware"),
            Buffer(long=True),
        ):
            yield _copy(Operation(kind, scope="device"), buffer, edges=True)
    if context.drop_in:
        yield _copy(Operation("DirectCopyToLds"), Buffer(check="hardware", namespace="ck"), edges=True)
    yield from _transposed(context)


def _transposed(context: Context) -> Iterator[Call]:
    """The evaluator does not exchange rows between lanes, so this shows what is read and by which instruction."""
    for builtin, load in context.family.lds.transposed.items() if context.family else ():
        buffer = Buffer(f"word<{load.element}>", load.element, load.size // load.element, space=load.space)
        call = access(Operation("Get"), buffer, edges=False)
        if load.space == "global":
            changed = {"i": given("int", 0, 7 * buffer.elements, buffer.elements), "valid": given("unsigned", 1, 1, 0)}
            call = call._replace(arguments={**call.arguments, **changed})
        body = call.body.replace(">(i, valid)", ", true>(i, valid)")
        call = call._replace(body=body, detail=f"transposed, {buffer}", condition=f"__has_builtin({builtin})")
        yield call
        if load.space == "lds":
            invalid = {**call.arguments, "valid": given("unsigned", 1, 0)}
            yield call._replace(arguments=invalid, model=trap, detail=f"{call.detail}, not valid", alone=True)
