"""The functions that read and write no memory."""

from collections.abc import Iterator, Sequence

from gfxgen.isa.evaluation.numbers import as_float, float_bits, from_bfloat, to_bfloat
from gfxgen.isa.executor.wave import CLOCK
from gfxgen.operations.base import Operation
from gfxgen.operations.kinds import Access, Buffer, Constant
from gfxgen.spec.model import SIZES
from gfxgen.verify.calls.base import Call, Context, Model, Values, data, given, pointer, policy
from gfxgen.verify.recording import Recording


def _always(*results: int) -> Model:
    return lambda _, __: results


def operand_bits(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    """As users pass them, to the compiler's buffer intrinsics."""
    for operation in operations:
        bits = f"api::{operation.kind}<{policy(operation)}>()"
        arguments = {"i": given("unsigned", 0)}
        if operation.kind is Constant.LOAD_BITS:
            yield Call(
                operation, f"result(own_raw_load(line{{}}, i, 0, {bits}));", arguments, judged="load", amd_only=True
            )
        else:
            yield Call(
                operation, f"own_raw_store(i, line{{}}, i, 0, {bits});", arguments, judged="store", amd_only=True
            )


def prefetches(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    """No load may stand in for one, because that could fault."""
    buffer = "api::make_dynamic_buffer<api::AddressSpaceEnum::Global>(p, 8)"
    for operation in operations:
        body = "api::prefetch(p);" if operation.kind is Access.PREFETCH else f"{buffer}.Prefetch(3, true);"
        yield Call(operation, body, {"p": pointer("unsigned", "global", 0)}, _always())


def joining(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    body = "result(unsigned{(api::temporal::non_temporal | api::scope::device) == policy<2, 1>});"
    return (Call(operation, body, model=_always(1)) for operation in operations)


def wave_uniform(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    for operation in operations:
        for size in SIZES:
            x = data(f"word<{size}>", size)
            yield Call(operation, "result(api::wave_uniform(x));", {"x": x}, _always(x.values[0]), f"{size} bytes")


def backoff(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    for operation in operations:
        for units in (1, 5, 300):
            yield Call(operation, f"api::backoff<{units}>();", model=_always(), detail=f"{units} units", pause=units)


def wall_clock(operations: Sequence[Operation], context: Context) -> Iterator[Call]:
    """For a family with no clock, the call is meant not to compile."""
    for operation in operations if context.family and context.family.sync.clock else ():
        yield Call(operation, "result(api::wall_clock());", model=_always(CLOCK))


def cache_type(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    body = (
        "constexpr auto listed = api::find_device(TEXT(TARGET))->cache_type; "
        "result(unsigned{api::cache_type(api::backend::hip) == listed});"
    )
    return (Call(operation, body, model=_always(1), detail="beside find_device's") for operation in operations)


def conversions(operations: Sequence[Operation], _: Context) -> Iterator[Call]:
    def half(_: Recording, values: Values) -> list[int]:
        return [float_bits(as_float(values["x"], 32), 16), float_bits(as_float(values["y"], 16), 32)]

    def bfloat16(_: Recording, values: Values) -> list[int]:
        return [to_bfloat(as_float(values["x"], 32)), float_bits(from_bfloat(values["y"]), 32)]

    for operation in operations:
        # Two ties for bfloat16, of which one rounds up, and a number that rounds up in either.
        arguments = {
            "x": given("float", 0x3F818000, 0xC0828000, 0x4049FFDB),
            "y": data(f"api::{operation.kind}", 2, lanes=3),
        }
        body = f"result(api::{operation.kind}(x)); result(float(y));"
        yield Call(operation, body, arguments, half if operation.kind is Buffer.HALF else bfloat16)
