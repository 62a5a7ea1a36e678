"""Each wait's instruction."""

from typing import NamedTuple

from gfxgen.backends.amdgcn.counters import largest, wait_text
from gfxgen.backends.family import Family
from gfxgen.backends.lowered import Asm, Builtin, Lowered


class Waits(NamedTuple):
    """`fields` has the arguments of C++'s field() for each counter. `statements` wait for a count of Count."""

    fields: tuple[tuple[str, str], ...]
    intrinsics: tuple[tuple[str, str], ...]
    statements: tuple[tuple[str, Lowered], ...]
    descriptor_copies: str


def copy_counter(family: Family) -> str | None:
    """A family that has dropped the counter has dropped the copies through a pointer, which it counts."""
    return family.lds.copy_counter if family.lds.copies and family.lds.copy_counter in family.waits.counters else None


def _counted(family: Family, name: str, *, hidden: bool) -> Lowered:
    counter = family.waits.counters[name]
    count = f"at_most<Count, {largest(counter)}>"
    if hidden or not (counter.bits or counter.intrinsic):
        return Asm(wait_text(family, [name], "%c0"), inputs=f'"n"({count})')
    if counter.intrinsic:
        return Builtin(f"{name}({count});")
    counts = ", ".join("Count" if other == name else "any" for other in family.waits.immediate)
    return Builtin(f"__builtin_amdgcn_{family.assembly.combined_wait}(waitcnt_immediate({counts}));")


def facts(family: Family) -> Waits:
    waits, sizes = family.waits, family.descriptor.copy_to_lds if family.descriptor else ()
    copies = waits.loads if sizes else copy_counter(family)
    awaited = {"loads": waits.loads, "stores": waits.stores, "lds": waits.lds, "lds_copies": copies}
    counted = ((what, _counted(family, name, hidden=what == "stores")) for what, name in awaited.items() if name)
    counters = waits.counters
    return Waits(
        tuple((name, ", ".join(f"{b.low}, {b.width}" for b in counters[name].bits)) for name in waits.immediate),
        tuple((name, c.intrinsic) for name, c in counters.items() if c.intrinsic and name in awaited.values()),
        (*counted, ("all", Asm(wait_text(family, sorted(counters))))),
        " || ".join(f"bytes == {size}" for size in sizes) or "bytes == 0",
    )
