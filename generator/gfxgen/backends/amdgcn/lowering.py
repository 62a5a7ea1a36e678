"""From an operation to the builtin or the asm that an AMD family needs for it."""

from gfxgen.backends.amdgcn.operand import operand_of
from gfxgen.backends.amdgcn.waits import counted_wait, padding, wait_text
from gfxgen.backends.lowered import Asm, Builtin, Lines, Lowered, Unsupported
from gfxgen.operations import Operation
from gfxgen.spec.model import Direction, Family, Scope, Size

GUARD = "DETAIL_GUARD"


def direction_of(operation: Operation) -> Direction:
    return "load" if operation.kind.startswith("load") else "store"


class Lowering:
    def __init__(self, family: Family) -> None:
        self.family = family
        self.operand = operand_of(family.policy)
        hazards, waits = family.hazards, family.waits
        self.before_access = wait_text(family, hazards.before_access)
        self.before_store = wait_text(family, hazards.before_store)
        self.before_system_store = wait_text(family, hazards.before_system_store)
        self.wide_store_padding = padding(family, hazards.store_data)
        self.left_in_flight = (*padding(family, hazards.clause), *wait_text(family, hazards.after_store))
        # By direction, and by whether the address may be in LDS.
        self.completion = {
            ("load", False): wait_text(family, [waits.loads, *hazards.after_load]),
            ("load", True): wait_text(family, [waits.loads, waits.lds, *hazards.after_load]),
            ("store", False): wait_text(family, [waits.stores]),
            ("store", True): wait_text(family, [waits.stores, waits.lds]),
        }

    def guard(self, *, matrix: bool) -> Lines:
        """Padding for whatever came before. Every operand is a vector register, so a scalar base needs none."""
        hazards = self.family.hazards
        results = [*hazards.dot.values(), *(hazards.matrix.values() if matrix else ())]
        return padding(self.family, max([hazards.clause, *results]))

    def bits(self, operation: Operation, mode: str = "") -> int:
        return self.operand.policy_bits(direction_of(operation), operation.scope, operation.hint, mode)

    def route(self, direction: Direction, reach: Scope, bits: int) -> str | None:
        """Which of the compiler's own accesses has these bits. For a scope, it is not there at every size."""
        if reach == "wave":
            if bits == self.operand.policy_bits(direction, "wave", "regular"):
                return "ordinary"
            return "nontemporal" if bits == self.operand.policy_bits(direction, "wave", "non_temporal") else None
        # The widest scope with these bits, because an older compiler may give a narrower one fewer.
        widest_first: tuple[Scope, ...] = ("system", "device")
        for scope in widest_first:
            if bits == self.operand.scope_bits(direction, scope):
                return scope
        # Group scope's bits change with the compiler's mode, so it never stands in for another.
        modes = ["", *self.family.policy.group_in_mode]
        if reach == "group" and any(bits == self.operand.scope_bits(direction, "group", mode) for mode in modes):
            return "group"
        return None

    def mnemonic(self, direction: Direction, size: Size, *, generic: bool) -> str:
        mnemonic = self.family.access.of(direction)[size]
        for prefix, replacement in self.family.syntax.generic.items():
            if generic and mnemonic.startswith(prefix):
                return replacement + mnemonic.removeprefix(prefix)
        return mnemonic

    def no_base(self, *, generic: bool) -> str:
        return f", {self.family.access.no_base}" if self.family.access.no_base and not generic else ""

    def waits_before(self, direction: Direction, bits: int) -> Lines:
        if direction == "store" and self.before_system_store and self.operand.reaches(direction, bits, "system"):
            return (*self.before_access, *self.before_system_store)
        return self.before_access

    def padding_after(self, direction: Direction, size: int) -> Lines:
        return self.wide_store_padding if direction == "store" and size > self.family.syntax.narrow_store else ()

    def access(self, kind: str, size: Size, bits: int, *, generic: bool) -> Asm:
        """Every operand is "v": an "s" one fails for a pointer that differs by lane, and at -O0."""
        direction: Direction = "load" if kind == "load" else "store"
        mnemonic = self.mnemonic(direction, size, generic=generic)
        modifiers = self.operand.spell_in_asm(direction, bits)
        body = (f"{mnemonic} %0, %1{self.no_base(generic=generic)} {modifiers}".rstrip(),)
        before, after = self.waits_before(direction, bits), self.completion[direction, generic]
        if kind == "load":
            return Asm(body, '"=&v"(data)', '"v"(p)', before, after, GUARD)
        if kind == "store_no_wait":
            after = self.left_in_flight
        after = (*self.padding_after(direction, size), *after)
        return Asm(body, "", '"v"(p), "v"(data)', (*before, *self.before_store), after, GUARD)

    def atomic(self, operation: Operation) -> Lowered:
        """One of floating point, for which a builtin gives the instruction only with some compilers and flags."""
        family, name = self.family, operation.hardware_atomic
        mnemonic = next((text for known, text in family.atomics.pointer.items() if known == name), None)
        returns = operation.kind.startswith("fetch")
        if mnemonic is None or (returns and family.atomics.returning is None):
            return Unsupported("the hardware lacks it")
        if operation.scope == "system" and name not in family.atomics.system:
            return Unsupported("the bus does not carry it")
        scope, base = family.policy.atomic[operation.scope], self.no_base(generic=False)
        before = (*self.before_access, *self.before_store)
        if returns:
            body = f"{mnemonic} %0, %1, %2{base} {family.atomics.returning} {scope}".rstrip()
            return Asm((body,), '"=&v"(old)', '"v"(p), "v"(value)', before, self.completion["load", False], GUARD)
        body = f"{mnemonic} %0, %1{base} {scope}".rstrip()
        return Asm((body,), "", '"v"(p), "v"(value)', before, self.completion["store", False], GUARD)

    def copy_counter(self) -> str | None:
        """A family that has dropped the counter has dropped the copies that it counts."""
        counter = self.family.lds.copy_counter
        return counter if counter in self.family.waits.counters else None

    def wait(self, operation: Operation) -> Asm:
        family, waits = self.family, self.family.waits
        if operation.kind == "wait_all":
            return Asm(wait_text(family, sorted(waits.counters)))
        if operation.kind == "wait_lds_copies":
            # A copy that the hardware lacks ends in an ordinary write to LDS.
            return counted_wait(family, self.copy_counter() or waits.loads)._replace(
                after=wait_text(family, [waits.lds])
            )
        counters = {"wait_loads": waits.loads, "wait_stores": waits.stores, "wait_lds": waits.lds}
        return counted_wait(family, counters[operation.kind])

    def lds_barrier(self) -> Asm | Builtin:
        """In asm where the spec has it: before its own barrier, a compiler may wait for global loads too."""
        barrier = self.family.sync.barrier
        if barrier:
            return Asm(barrier, before=wait_text(self.family, [self.family.waits.lds]))
        return Builtin("compilers_barrier();")

    def trap(self) -> Asm | Builtin:
        return Asm(self.family.sync.trap) if self.family.sync.trap else Builtin("__builtin_trap();")

    def clock(self) -> Lowered:
        """For compilers that have no builtin for it."""
        lines = tuple(line.replace("{result}", "%0") for line in self.family.sync.clock)
        if not lines:
            return Unsupported("the spec has no clock")
        before = padding(self.family, self.family.hazards.clause)
        return Asm(lines, '"=s"(ticks)', before=before, after=wait_text(self.family, [self.family.waits.scalar]))
