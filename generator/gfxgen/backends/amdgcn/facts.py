"""What templates/amdgcn/family.j2 prints that a spec does not state outright."""

from typing import NamedTuple

from gfxgen.backends.amdgcn.counters import padding, wait_text, width_of
from gfxgen.backends.amdgcn.operand import operand_of
from gfxgen.backends.amdgcn.policy import PolicyFacts, named, policy_facts
from gfxgen.backends.family import Family
from gfxgen.backends.lowered import Asm, Code, Lowered
from gfxgen.spec.model import HINTS, SIZES, Counter, Size

# The buffer atomics for which LLVM has an intrinsic.
_INTRINSICS = (
    "add_i32", "add_i64", "add_f32", "add_f64", "add_f16x2", "add_bf16x2",
    "max_i32", "max_u32", "max_i64", "max_u64", "max_f32", "max_f64",
)  # fmt: skip
# Where the compiler's builtin has always put a descriptor's size.
_USUAL_SIZE_SHIFT = 64
# Unlike asm, the builtin keeps no load above it.
_BUILTIN_BARRIER = "clobber_memory();\n__builtin_amdgcn_s_barrier();"


class Field(NamedTuple):
    """`terms` are C++: the parts of the combined wait's operand that this counter gives."""

    counter: str
    terms: tuple[str, ...]


class WaitFacts(NamedTuple):
    """Each of `functions` waits for a count of Count."""

    fields: tuple[Field, ...]
    intrinsics: tuple[tuple[str, str], ...]
    functions: tuple[tuple[str, Lowered | None], ...]
    everything: Asm


class AsmStore(NamedTuple):
    bits: str
    by_size: tuple[tuple[int, Asm], ...]


class Facts(NamedTuple):
    policy: PolicyFacts
    waits: WaitFacts
    finish_stores: Asm
    finish_accesses: Asm
    before_store: Asm | None
    clobber: Asm
    asm_stores: tuple[AsmStore, ...]
    has_wide_descriptor: bool
    trap: Lowered
    buffer_atomics: tuple[str, ...]
    barrier_arrive: Asm | None
    barrier_wait: Lowered
    clock: Asm | None
    buffer_copies: tuple[int, ...]
    global_copies: tuple[int, ...]
    asm_copies: dict[int, Asm]
    pointer_copies: dict[Size, str]
    widest_copy: int


def facts_of(family: Family) -> Facts:
    waits, sync, descriptor = family.waits, family.sync, family.descriptor
    before_store = wait_text(family, family.hazards.before_store)
    end_of_clause = padding(family, family.hazards.clause)
    clock = (line.replace("{result}", "%0") for line in sync.clock)
    buffer_copies = descriptor.copy_to_lds if descriptor else ()
    global_copies = tuple(size for size in family.lds.global_copies if size in buffer_copies)
    # A family that has dropped the counter has dropped the copies that it counts.
    pointer_copies = family.lds.copies if family.lds.copy_counter in waits.counters else {}
    copy_counter = waits.loads if buffer_copies else family.lds.copy_counter if pointer_copies else None
    return Facts(
        policy=policy_facts(family),
        waits=_waits(family, copy_counter),
        finish_stores=Asm(wait_text(family, [waits.stores])),
        finish_accesses=Asm(wait_text(family, [waits.loads, waits.stores, waits.lds])),
        before_store=Asm(before_store) if before_store else None,
        clobber=Asm(end_of_clause),
        asm_stores=_asm_stores(family),
        has_wide_descriptor=descriptor is not None and descriptor.size.low != _USUAL_SIZE_SHIFT,
        trap=Asm(sync.trap) if sync.trap else Code("__builtin_trap();"),
        buffer_atomics=tuple(name for name in _INTRINSICS if name in family.atomics.buffer),
        barrier_arrive=Asm(sync.barrier[:-1]) if sync.barrier[:-1] else None,
        barrier_wait=Asm(sync.barrier[-1:]) if sync.barrier else Code(_BUILTIN_BARRIER),
        clock=Asm((*end_of_clause, *clock, *wait_text(family, [waits.scalar])), '"=s"(ticks)') if sync.clock else None,
        buffer_copies=buffer_copies,
        global_copies=global_copies,
        asm_copies=_asm_copies(family, global_copies),
        pointer_copies=pointer_copies,
        widest_copy=max([0, *buffer_copies, *pointer_copies]),
    )


def _field(name: str, counter: Counter) -> Field:
    count, (low, *rest) = f"saturated({name}, {width_of(counter)})", counter.bits
    if not rest:
        return Field(name, (f"{count} << {low.low}",))
    return Field(name, (f"{count} % {1 << low.width} << {low.low}", f"{count} / {1 << low.width} << {rest[0].low}"))


def _counted(family: Family, name: str, *, in_asm: bool) -> Lowered:
    counter = family.waits.counters[name]
    count = f"saturated(Count, {width_of(counter)})"
    if in_asm or not (counter.bits or counter.intrinsic):
        return Asm(wait_text(family, [name], "%c0"), inputs=f'"n"({count})')
    if counter.intrinsic:
        return Code(f"constexpr u16 count = {count};\nwait_on_{name}(count);")
    counts = ", ".join("Count" if other == name else "no_wait" for other in family.waits.immediate)
    return Code(f"__builtin_amdgcn_{family.assembly.combined_wait}(waitcnt_immediate({counts}));")


def _waits(family: Family, copy_counter: str | None) -> WaitFacts:
    """The compiler sees the waits for results, and adds none of its own. It would delete a later fence's wait for
    stores if it saw ours, so that one is asm.
    """
    waits, counters = family.waits, family.waits.counters
    awaited = {"loads": waits.loads, "stores": waits.stores, "lds": waits.lds, "copies": copy_counter}
    used = {name: counters[name] for name in awaited.values() if name}
    return WaitFacts(
        tuple(_field(name, counters[name]) for name in waits.immediate),
        tuple((f"wait_on_{name}", counter.intrinsic) for name, counter in used.items() if counter.intrinsic),
        tuple(
            (f"wait_{what}", _counted(family, name, in_asm=what == "stores") if name else None)
            for what, name in awaited.items()
        ),
        Asm(wait_text(family, sorted(counters))),
    )


def _asm_copies(family: Family, sizes: tuple[int, ...]) -> dict[int, Asm]:
    """m0 has the address in LDS. It is an output, because the compiler refuses to have it clobbered."""

    def copy(mnemonic: str, *modifiers: str) -> Asm:
        load = " ".join([f"{mnemonic} %1, {family.access.no_base}", *modifiers])
        lines = ("s_mov_b32 m0, %2", *padding(family, 1), load, *padding(family, family.hazards.clause))
        return Asm(lines, '"={m0}"(m0)', '"v"(from), "s"(__builtin_amdgcn_readfirstlane(to))')

    known = family.lds.copies_in_asm if family.access.no_base else {}
    return {size: copy(*text.split()) for size, text in known.items() if size in sizes}


def _asm_stores(family: Family) -> tuple[AsmStore, ...]:
    """The compiler does not pad asm, so asm is no use where a store has hazards."""
    access = family.access
    has_hazards = family.hazards.clause or any(row.first_uses == "data" for row in family.pipeline.hazards.values())
    if has_hazards or not (access.serial_system_stores and family.descriptor):
        return ()
    operand, base = operand_of(family.policy), f", {access.no_base}" if access.no_base else ""

    def store(size: Size, bits: int) -> Asm:
        return Asm((f"{access.store[size]} %0, %1{base} {operand.spell('store', bits)}",), inputs='"v"(p), "v"(data)')

    policies = dict.fromkeys(operand.policy_bits("store", "system", hint) for hint in HINTS)
    return tuple(
        AsmStore(named(family, "store", bits), tuple((size, store(size, bits)) for size in SIZES)) for bits in policies
    )
