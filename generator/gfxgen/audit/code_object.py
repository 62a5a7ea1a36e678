"""Audits one piece of device code. Each job has an Auditor of its own."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from gfxgen.audit.findings import Finding, Outcome, Pair, Place, Unanalysed
from gfxgen.audit.rules import Inspector, reader_for
from gfxgen.audit.rules.base import Fault
from gfxgen.backends.family import Family
from gfxgen.errors import UserError
from gfxgen.files import read_text, scratch_folder
from gfxgen.isa.control.flow import CannotAnalyse, Flow
from gfxgen.isa.control.functions import Function, flow_of
from gfxgen.isa.decoding.instructions import Reader
from gfxgen.isa.decoding.patterns import stem_of
from gfxgen.isa.decoding.text import printed_functions
from gfxgen.toolchain.assembler import Assembler, Refused
from gfxgen.toolchain.disassembly import Disassembly
from gfxgen.toolchain.elf import clang_version, kernels_of, read_elf, target_of
from gfxgen.toolchain.llvm import UnknownProcessor
from gfxgen.toolchain.objects import DeviceCode
from gfxgen.toolchain.processes import NoRoom

EVERY_FUNCTION = "(every function)"

_MOST_CACHED = 300_000


class Request(NamedTuple):
    """`insisted` says that the user named the rules, which are then applied whatever the compiler."""

    families: tuple[Family, ...]
    assembler: Assembler
    rules: frozenset[str]
    insisted: bool = False
    kernels: tuple[str, ...] = ()


class Auditor:
    def __init__(self, request: Request) -> None:
        self.request = request
        self._readers: dict[tuple[str, ...], Reader] = {}

    def audit(self, code: DeviceCode) -> Outcome:
        outcome = Outcome()
        family = next((family for family in self.request.families if code.processor in family.processors), None)
        try:
            if family is None:
                reason = f"there is no spec for {code.processor}; 'gfxgen derive' writes one"
                outcome.unanalysed.append(Unanalysed(code.name, code.processor, EVERY_FUNCTION, reason))
            else:
                with scratch_folder() as scratch:
                    (self._text if code.is_text else self._object)(code, family, scratch, outcome)
        except NoRoom:
            raise
        except UserError as error:
            outcome.errors.append(f"{code.name}: {error}")
        if code.unpacked:
            code.path.unlink()
        return outcome

    def _reader(self, family: Family) -> Reader:
        if family.processors not in self._readers:
            self._readers[family.processors] = reader_for(family)
        # A library has many families, and their caches together must stay small.
        if sum(len(reader.cache) for reader in self._readers.values()) > _MOST_CACHED:
            for reader in self._readers.values():
                reader.cache.clear()
        return self._readers[family.processors]

    def _text(self, code: DeviceCode, family: Family, scratch: Path, outcome: Outcome) -> None:
        text, assembled = read_text(code.path), scratch / "assembled"
        try:
            wave64 = self.request.assembler.assemble(text, code.name, code.folder, code.target, assembled)
        except (Refused, UnknownProcessor):
            compiler = clang_version(text)
            if compiler is None and not re.search(r"^\.Lfunc_end\d+:", text, re.MULTILINE):
                raise
            # A compiler's text needs no assembler, and may be too new for the one that is installed.
            self._inspect(code, family, printed_functions(text, self._reader(family)), compiler, outcome)
            lines = {(p.address, p.mnemonic): f"{code.name}:{p.address}" for p in _places(outcome.findings)}
            outcome.findings = _with_sources(outcome.findings, lines)
            return
        self._object(code._replace(path=assembled), family, scratch, outcome, wave64)
        if re.search(r"^\s*\.include\s", text, re.MULTILINE):
            outcome.findings = _with_sources(outcome.findings, _own_lines(outcome.findings, code.name, text))

    def _object(self, code: DeviceCode, family: Family, scratch: Path, outcome: Outcome, wave64: bool = False) -> None:
        elf = read_elf(code.path)
        code = code._replace(target=":".join([code.processor, *(target_of(code.path, elf) or "").split(":")[1:]]))
        is_wide = {kernel.get(str(family.assembly.wave_key)) == 64 for kernel in kernels_of(code.path, elf)}
        wave64 = wave64 or is_wide == {True}
        disassembly = Disassembly(code.path, elf, code.processor, self._reader(family), scratch / "copy", wave64)
        self._inspect(code, family, disassembly.functions(), elf.compiler, outcome)
        lines = disassembly.source_lines({(place.address, place.mnemonic) for place in _places(outcome.findings)})
        outcome.findings = _with_sources(outcome.findings, lines)

    def _inspect(
        self, code: DeviceCode, family: Family, functions: Iterable[Function], compiler: int | None, outcome: Outcome
    ) -> None:
        request, reader = self.request, self._reader(family)
        inspector = Inspector(
            family, code.target, reader, request.rules, compiler, request.families, insisted=request.insisted
        )
        outcome.code_objects += 1
        for function in functions:
            if request.kernels and not any(fnmatchcase(function.name, glob) for glob in request.kernels):
                continue
            try:
                flow = flow_of(function, reader)
            except CannotAnalyse as reason:
                outcome.unanalysed.append(Unanalysed(code.name, code.processor, function.name, str(reason)))
                continue
            outcome.functions += 1
            outcome.kernels += function.is_kernel
            outcome.findings += _by_cause(code, function, flow, inspector.faults(function, flow))
        outcome.too_new.update(inspector.target.too_new)


def _by_cause(code: DeviceCode, function: Function, flow: Flow, faults: Sequence[Fault]) -> list[Finding]:
    """A macro or an unrolled loop repeats one mistake, with the same instructions on other registers."""
    causes: dict[tuple[str, str, str, str], list[Fault]] = {}
    for fault in faults:
        first, second = (stem_of(flow.code[at].mnemonic) for at in (fault.first, fault.second))
        causes.setdefault((fault.rule, fault.level, first, second), []).append(fault)
    findings = []
    for leader, *others in causes.values():
        pairs = [
            Pair(*(Place(function.address(at), flow.code[at].text) for at in (fault.first, fault.second)))
            for fault in (leader, *others)
        ]
        about = code.name, code.processor, function.name, leader.rule, leader.level, leader.message
        findings.append(Finding(*about, *pairs[0], leader.fix, tuple(pairs[1:])))
    return findings


def _places(findings: Iterable[Finding]) -> list[Place]:
    return [place for finding in findings for pair in finding.pairs() for place in pair]


def _with_sources(findings: Iterable[Finding], lines: dict[tuple[int, str], str]) -> list[Finding]:
    def sourced(pair: Pair) -> Pair:
        return Pair(*(place._replace(source=lines.get((place.address, place.mnemonic))) for place in pair))

    changed = []
    for finding in findings:
        (first, second), *repeats = map(sourced, finding.pairs())
        changed.append(finding._replace(first=first, second=second, repeats=tuple(repeats)))
    return changed


def _own_lines(findings: Iterable[Finding], name: str, text: str) -> dict[tuple[int, str], str]:
    """The assembler gives an included file's line under the main file's name. Those are dropped."""
    lines = text.split("\n")
    kept = {}
    for place in _places(findings):
        file, _, number = (place.source or "").rpartition(":")
        written = " ".join(lines[int(number) - 1 : int(number)]) if file else ""
        if place.source and (file != name.removeprefix("./") or stem_of(place.mnemonic)[:6] in written):
            kept[place.address, place.mnemonic] = place.source
    return kept
