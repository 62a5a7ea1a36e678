"""Asks the compiler everything that it can answer about one processor."""

from pathlib import Path
from typing import NamedTuple

from gfxgen.compilers import Clang, CompileError
from gfxgen.derive import assembler
from gfxgen.derive.fields import derive_fields, derive_respellings, read_spellings
from gfxgen.errors import UserError, quoted, suggestion
from gfxgen.lower.policy import Operand
from gfxgen.machine.listing import Listing
from gfxgen.machine.registers import registers_in
from gfxgen.model import DIRECTIONS, SCOPES, SIZES, Access, Direction, Hazards, Modifications, Policy, Waits
from gfxgen.output import scratch_folder, write_files
from gfxgen.probes import probe_files
from gfxgen.probes.reference import Accesses, Padding, read_accesses, read_counting, read_padding, reference_flags


class Facts(NamedTuple):
    wave_sizes: list[int]
    policy: Policy
    enumerators: dict[str, int]
    access: Access
    waits: Waits
    system_add: bool
    hazards: Hazards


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
        self.listing, self.wave_size = compiler.listing(folder, "reference.hip", processor, self.flags)
        self.own = read_accesses(self.listing, compiler)

    def facts(self) -> Facts:
        source = self.compiler.version
        counting = read_counting(self.listing, self.compiler, self.processor)
        counters = assembler.counters(self.compiler, self.processor, counting)
        roles = counting.by_role
        waits = Waits(
            source,
            counters,
            roles["loads"],
            roles["stores"],
            roles["lds"],
            roles["scalar"],
            immediate=counting.combined,
        )
        wide = self._in_mode(self.compiler.assembly.wave_flag)
        sizes = list(dict.fromkeys([self.wave_size, *([wide[1]] if wide else [])]))
        policy = self._policy()
        added = [self._access("own_atomic_add", SCOPES.index(scope)).split()[0] for scope in ("device", "system")]
        hazards = _hazards(source, read_padding(self.listing, self.compiler, self.processor))
        return Facts(sizes, policy, _enumerators(policy), self._pointer_access(), waits, added[0] == added[1], hazards)

    def _in_mode(self, flag: str | None) -> tuple[Listing, int] | None:
        try:
            flags = [*self.flags, "-DMODE", flag] if flag else None
            return self.compiler.listing(self.folder, "reference.hip", self.processor, flags) if flags else None
        except CompileError:
            return None

    def _access(self, name: str, number: int) -> str:
        segment = self.listing.segments[name, number, 0, 0]
        return segment.code[segment.find()[-1]].text

    def _policy(self) -> Policy:
        operands, _ = self.compiler.listing(self.folder, "operands.hip", self.processor)
        spellings = read_spellings(operands, self.compiler.reader)
        own = self.own
        load, store = (_modifications(own, direction) for direction in DIRECTIONS)
        atomic = {scope: _text(own.modifiers["atomic"][SCOPES.index(scope)]) for scope in SCOPES[2:]}
        modes = {}
        for name, mode in self.compiler.assembly.modes.items():
            compiled = self._in_mode(mode.flag)
            if compiled and (group := _group(read_accesses(compiled[0], self.compiler))) != _group(own):
                modes[name] = group
        policy = Policy(self.compiler.version, load, store, atomic, derive_fields(spellings), group_in_mode=modes)
        return policy._replace(respell=derive_respellings(spellings, policy))

    def _pointer_access(self) -> Access:
        load, store = ({size: self.own.mnemonics[direction, size] for size in SIZES} for direction in DIRECTIONS)
        example = self._access("own_load", 4)
        last = example.rpartition(",")[2].split()[0]
        width = assembler.offset_bits(self.compiler, self.processor, example)
        return Access(self.compiler.version, load, store, None if registers_in(last) else last, width)


def _text(words: frozenset[str]) -> str:
    return " ".join(sorted(words))


def _modifications(own: Accesses, direction: Direction) -> Modifications:
    wave, group, device, system = map(_text, own.modifiers[direction])
    return Modifications(wave, group, device, system, _text(own.non_temporal[direction] - own.modifiers[direction][0]))


def _group(own: Accesses) -> dict[Direction, str]:
    return {direction: _text(own.modifiers[direction][SCOPES.index("group")]) for direction in DIRECTIONS}


def _enumerators(policy: Policy) -> dict[str, int]:
    """The names that every family has, each with the bits that the name claims."""
    operand = Operand(policy)
    hint = operand.hint_bits("load", "non_temporal") | operand.hint_bits("store", "non_temporal")
    values: dict[str, int] = {}
    for scope in SCOPES[2:]:
        bits = operand.scope_bits("load", scope) | operand.scope_bits("store", scope)
        values |= {f"{scope.upper()}_NT0": bits, f"{scope.upper()}_NT1": bits | hint}
    return values | {"GLC": values["DEVICE_NT1"], "SLC": values["SYSTEM_NT1"], "GLC_SLC": values["SYSTEM_NT1"]}


def _hazards(source: str, seen: Padding) -> Hazards:
    waits = (seen.before_access, seen.before_store, seen.before_system_store, seen.after_store)
    return Hazards(
        source, seen.store_data, seen.scalar_base, seen.clause, seen.matrix, *(tuple(sorted(w)) for w in waits)
    )
