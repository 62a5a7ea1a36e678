"""Each wait's instruction."""

from typing import NamedTuple

from gfxgen.backends.amdgcn.counters import largest, wait_text
from gfxgen.backends.family import Family
from gfxgen.backends.lowered import Asm, Builtin, Lowered
from gfxgen.operations.wait import Wait


class Field(NamedTuple):
    """`numbers` are the arguments of C++'s field()."""

    name: str
    numbers: str


class Waits(NamedTuple):
    """`counted` has the functions that take a count Count."""

    fields: tuple[Field, ...]
    intrinsics: tuple[tuple[str, str], ...]
    counted: tuple[tuple[Wait, Lowered], ...]
    all: Asm
    descriptor_copies: str


def copy_counter(family: Family) -> str | None:
    """A family that has dropped the counter has dropped the copies through a pointer, which it counts."""
    return family.lds.copy_counter if family.lds.copies and family.lds.copy_counter in family.waits.counters else None


def _counted(family: Family, name: str | None, *, hidden: bool) -> Lowered:
    if name is None:
        return Builtin("")
    counter = family.waits.counters[name]
    count = f"at_most<Count, {largest(counter)}>"
    if hidden or not (counter.bits or counter.intrinsic):
        return Asm(wait_text(family, [name], "%c0"), inputs=f'"n"({count})')
    if counter.intrinsic:
        return Builtin(f"{name}({count});")
    counts = ", ".join("Count" if other == name else "any" for other in family.waits.immediate)
    return Builtin(f"__builtin_amdgcn_{family.assembly.combined_wait}(combined_wait({counts}));")


def facts(family: Family) -> Waits:
    waits, sizes = family.waits, family.descriptor.copy_to_lds if family.descriptor else ()
    counters = {
        Wait.LOADS: waits.loads,
        Wait.STORES: waits.stores,
        Wait.LDS: waits.lds,
        Wait.LDS_COPIES: waits.loads if sizes else copy_counter(family),
    }
    return Waits(
        tuple(
            Field(name, ", ".join(f"{bits.low}, {bits.width}" for bits in waits.counters[name].bits))
            for name in waits.immediate
        ),
        tuple(
            (name, counter.intrinsic)
            for name, counter in waits.counters.items()
            if counter.intrinsic and name in counters.values()
        ),
        tuple((kind, _counted(family, name, hidden=kind is Wait.STORES)) for kind, name in counters.items()),
        Asm(wait_text(family, sorted(waits.counters))),
        " || ".join(f"bytes == {size}" for size in sizes) or "bytes == 0",
    )
