"""Asks the compiler everything that it can answer about one processor."""

from pathlib import Path
from typing import NamedTuple

from gfxgen.backends.amdgcn.operand import Operand
from gfxgen.backends.amdgcn.sections import Hazards
from gfxgen.derive import assembler
from gfxgen.derive.fields import derive_fields, derive_respellings, read_spellings
from gfxgen.errors import UserError, quoted, suggestion
from gfxgen.files import scratch_folder, write_files
from gfxgen.isa.decoding.registers import registers_in
from gfxgen.probes import probe_files
from gfxgen.probes.listing import Compiled, compile_probes
from gfxgen.probes.reference import (
    Accesses,
    Padding,
    read_accesses,
    read_counting,
    read_padding,
    reference_flags,
    shares_cache,
)
from gfxgen.spec.model import DIRECTIONS, SCOPES, SIZES, Access, Direction, Modifications, Policy, Waits
from gfxgen.toolchain.clang import Clang
from gfxgen.toolchain.processes import CompileError


class Facts(NamedTuple):
    wave_sizes: list[int]
    policy: Policy
    enumerators: dict[str, int]
    access: Access
    waits: Waits
    system_add: bool
    hazards: Hazards
    wait_states: dict[str, int]


def derive(compiler: Clang, processor: str) -> Facts:
    known = compiler.processors()
    if processor not in known:
        hint = suggestion(processor, known) or "."
        raise UserError(f"{compiler.version} does not know {quoted(processor)}{hint} It knows: {' '.join(known)}")
    with scratch_folder() as folder:
        write_files(probe_files(folder))
        try:
            return _Deriver(compiler, processor, folder).facts()
        except CompileError as error:
            raise UserError(f"{compiler.version} cannot build the probes for {processor}: {error}") from None


class _Deriver:
    def __init__(self, compiler: Clang, processor: str, folder: Path) -> None:
        self.compiler = compiler
        self.processor = processor
        self.folder = folder
        self.flags = reference_flags(compiler.assembly)
        compiled = compile_probes(compiler, folder, "reference.hip", processor, self.flags)
        self.listing, self.wave_size = compiled.own, compiled.wave_size
        self.reference = read_accesses(self.listing, compiler)

    def facts(self) -> Facts:
        source = self.compiler.version
        counting = read_counting(self.listing, self.compiler, self.processor)
        counters = assembler.counters(self.compiler, self.processor, counting)
        roles = counting.by_role
        waits = Waits(
            source,
            roles["loads"],
            roles["stores"],
            roles["lds"],
            roles["scalar"],
            counters,
            immediate=counting.combined,
            group_spans_caches=not shares_cache(self.listing),
        )
        wide = self._in_mode(self.compiler.assembly.wave_flag)
        sizes = list(dict.fromkeys([self.wave_size, *([wide.wave_size] if wide else [])]))
        policy = self._policy()
        added = [self._access("own_atomic_add", SCOPES.index(scope)).split()[0] for scope in ("device", "system")]
        seen = read_padding(self.listing)
        hazards = Hazards(source, clause=seen.clause, before_store=tuple(sorted(seen.before_store)))
        states = {"store_data": seen.store_data, "scalar_base": seen.scalar_base}
        access = self._pointer_access(seen)
        return Facts(sizes, policy, _enumerators(policy), access, waits, added[0] == added[1], hazards, states)

    def _in_mode(self, flag: str | None) -> Compiled | None:
        if flag is None:
            return None
        try:
            flags = [*self.flags, "-DMODE", flag]
            return compile_probes(self.compiler, self.folder, "reference.hip", self.processor, flags)
        except CompileError:
            return None

    def _access(self, name: str, number: int) -> str:
        segment = self.listing.segments[name, number, 0, 0]
        return segment.code[segment.find()[-1]].text

    def _policy(self) -> Policy:
        operands = compile_probes(self.compiler, self.folder, "operands.hip", self.processor).own
        spellings = read_spellings(operands, self.compiler.reader)
        reference = self.reference
        load, store = (_modifications(reference, direction) for direction in DIRECTIONS)
        atomic = {scope: _text(reference.modifiers["atomic"][SCOPES.index(scope)]) for scope in SCOPES[2:]}
        modes = {}
        for name, mode in self.compiler.assembly.modes.items():
            compiled = self._in_mode(mode.flag)
            if compiled and (group := _group(read_accesses(compiled.own, self.compiler))) != _group(reference):
                modes[name] = group
        policy = Policy(self.compiler.version, load, store, atomic, derive_fields(spellings), group_in_mode=modes)
        return policy._replace(respell=derive_respellings(spellings, policy))

    def _pointer_access(self, seen: Padding) -> Access:
        last_operand = self._access("own_load", 4).rpartition(",")[2].split()[0]
        # A GPU with no global instructions also cannot reach private memory more than a dword at a time.
        has_only_flat = bool(registers_in(last_operand))
        access = Access(self.compiler.version, splits_generic=has_only_flat)
        if not seen.serial_system_stores:
            return access
        store = {size: self.reference.mnemonics["store", size] for size in SIZES}
        return access._replace(serial_system_stores=True, store=store, no_base=None if has_only_flat else last_operand)


def _text(words: frozenset[str]) -> str:
    return " ".join(sorted(words))


def _modifications(reference: Accesses, direction: Direction) -> Modifications:
    wave, group, device, system = map(_text, reference.modifiers[direction])
    return Modifications(
        wave, group, device, system, _text(reference.non_temporal[direction] - reference.modifiers[direction][0])
    )


def _group(reference: Accesses) -> dict[Direction, str]:
    return {direction: _text(reference.modifiers[direction][SCOPES.index("group")]) for direction in DIRECTIONS}


def _enumerators(policy: Policy) -> dict[str, int]:
    """The names that every family has, each with the bits that the name claims."""
    operand = Operand(policy)
    hint = operand.hint_bits("load", "non_temporal") | operand.hint_bits("store", "non_temporal")
    values: dict[str, int] = {}
    for scope in SCOPES[2:]:
        bits = operand.scope_bits("load", scope) | operand.scope_bits("store", scope)
        values |= {f"{scope.upper()}_NT0": bits, f"{scope.upper()}_NT1": bits | hint}
    return values | {"GLC": values["DEVICE_NT1"], "SLC": values["SYSTEM_NT1"], "GLC_SLC": values["SYSTEM_NT1"]}
