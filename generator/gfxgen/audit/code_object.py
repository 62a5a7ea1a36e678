"""Audits one piece of device code. Each job has an Auditor of its own."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gfxgen.audit.findings import Finding, Outcome, Pair, Place, Unanalysed
from gfxgen.audit.launch import Launch, launch_of, launches_in
from gfxgen.audit.rules import Inspector, reader_for
from gfxgen.audit.rules.base import Fault
from gfxgen.audit.sources import at_the_callers, own_lines, places_in, with_sources
from gfxgen.backends.family import Family
from gfxgen.errors import UserError
from gfxgen.files import read_text, scratch_folder
from gfxgen.isa.control.flow import CannotAnalyse, Flow
from gfxgen.isa.control.functions import Function, flow_of
from gfxgen.isa.decoding.instructions import Reader
from gfxgen.isa.decoding.patterns import stem_of
from gfxgen.isa.decoding.text import printed_functions
from gfxgen.spec.instructions import instructions
from gfxgen.toolchain.assembler import Assembler, Refused
from gfxgen.toolchain.disassembly import Disassembly
from gfxgen.toolchain.elf import clang_version, kernels_of, read_elf, target_of
from gfxgen.toolchain.llvm import UnknownProcessor
from gfxgen.toolchain.objects import DeviceCode
from gfxgen.toolchain.processes import NoRoom, ToolError
from gfxgen.toolchain.symbols import demangled

EVERY_FUNCTION = "(every function)"

_MOST_CACHED = 300_000


class Request(NamedTuple):
    """`insisted` says that the user named the rules, which are then applied whatever the compiler."""

    families: tuple[Family, ...]
    assembler: Assembler
    rules: frozenset[str]
    insisted: bool = False
    kernels: tuple[str, ...] = ()


class _Contents(NamedTuple):
    """`symbols` names the functions, at the latest once the first has been taken."""

    functions: Iterable[Function]
    symbols: Sequence[str]
    compiler: int | None
    launch: Callable[[str], Launch]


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
            functions = list(printed_functions(text, self._reader(family)))
            symbols, launches = [function.name for function in functions], launches_in(text)
            contents = _Contents(functions, symbols, compiler, lambda name: launches.get(name, Launch()))
            self._inspect(code, family, contents, outcome)
            lines = {(p.address, p.mnemonic): f"{code.name}:{p.address}" for p in places_in(outcome.findings)}
            outcome.findings = with_sources(outcome.findings, lines)
            return
        self._object(code._replace(path=assembled), family, scratch, outcome, wave64)
        if re.search(r"^\s*\.include\s", text, re.MULTILINE):
            outcome.findings = with_sources(outcome.findings, own_lines(outcome.findings, code.name, text))

    def _object(self, code: DeviceCode, family: Family, scratch: Path, outcome: Outcome, wave64: bool = False) -> None:
        elf = read_elf(code.path)
        code = code._replace(target=":".join([code.processor, *(target_of(code.path, elf) or "").split(":")[1:]]))
        keys = instructions().launch.metadata
        kernels = {str(kernel.get(keys.name)): kernel for kernel in kernels_of(code.path, elf)}
        wave64 = wave64 or {kernel.get(str(family.assembly.wave_key)) == 64 for kernel in kernels.values()} == {True}
        disassembly = Disassembly(code.path, elf, code.processor, self._reader(family), scratch / "copy", wave64)

        def launch(name: str) -> Launch:
            return launch_of(kernels.get(name, {keys.wave_size: 64 * wave64}), disassembly.descriptor_of(name))

        self._inspect(
            code, family, _Contents(disassembly.functions(), disassembly.symbols, elf.compiler, launch), outcome
        )
        lines = disassembly.source_lines({(place.address, place.mnemonic) for place in places_in(outcome.findings)})
        outcome.findings = with_sources(outcome.findings, at_the_callers(lines, code.path))

    def _inspect(self, code: DeviceCode, family: Family, contents: _Contents, outcome: Outcome) -> None:
        request, reader = self.request, self._reader(family)
        inspector = Inspector(
            family, code.target, reader, request.rules, contents.compiler, request.families, insisted=request.insisted
        )
        outcome.code_objects += 1
        outcome.targets.add(code.processor)
        for function in self._chosen(code, contents, outcome):
            try:
                flow = flow_of(function, reader)
            except CannotAnalyse as reason:
                outcome.unanalysed.append(Unanalysed(code.name, code.processor, function.name, str(reason)))
                continue
            outcome.functions += 1
            outcome.kernels += function.is_kernel
            faults = inspector.faults(function, flow, contents.launch(function.name))
            outcome.findings += _by_cause(code, function, flow, faults, is_compiled=contents.compiler is not None)
        names = demangled([finding.kernel for finding in outcome.findings])
        outcome.findings = [finding._replace(name=names[finding.kernel]) for finding in outcome.findings]
        outcome.too_new.update(inspector.target.too_new)
        outcome.partly_run += len(inspector.target.partly_run)

    def _chosen(self, code: DeviceCode, contents: _Contents, outcome: Outcome) -> Iterator[Function]:
        """The functions that --kernel asks for. If the disassembler stops, the rest count as not analysed."""
        globs, reached = self.request.kernels, set()
        names = cache(lambda: demangled(contents.symbols))

        def is_chosen(symbol: str) -> bool:
            return not globs or any(fnmatchcase(s, glob) for s in _spellings(symbol, names()) for glob in globs)

        try:
            for function in contents.functions:
                reached.add(function.name)
                if is_chosen(function.name):
                    yield function
        except ToolError as error:
            outcome.errors.append(f"{code.name}: {error}")
            rest = [name for name in contents.symbols if name not in reached and is_chosen(name)]
            for name in rest if contents.symbols else [EVERY_FUNCTION]:
                outcome.unanalysed.append(Unanalysed(code.name, code.processor, name, "the disassembler stopped"))


def _spellings(symbol: str, names: Mapping[str, str]) -> tuple[str, ...]:
    """The symbol, its whole name in C++, and that with no return type, parameters or template arguments."""
    whole = names.get(symbol, symbol)
    bare = re.split("[<(]", whole.replace("(anonymous namespace)::", ""))[0].rpartition(" ")[2]
    return symbol, whole, bare


def _by_cause(
    code: DeviceCode, function: Function, flow: Flow, faults: Sequence[Fault], *, is_compiled: bool
) -> list[Finding]:
    """A macro or an unrolled loop repeats one mistake on other registers, and a code generator repeats one hazard."""
    causes: dict[tuple[str, ...], list[Fault]] = {}
    for fault in faults:
        stems = [stem_of(flow.code[at].mnemonic) for at in (fault.first, fault.second)]
        causes.setdefault((fault.rule, fault.level, *([fault.cause] if fault.cause else stems)), []).append(fault)
    findings = []
    for leader, *others in causes.values():
        pairs = [
            Pair(*(Place(function.address(at), flow.code[at].text) for at in (fault.first, fault.second)))
            for fault in (leader, *others)
        ]
        fix = f"{leader.in_source}; in assembly, {leader.fix}" if is_compiled and leader.in_source else leader.fix
        about = code.name, code.processor, function.name, leader.rule, leader.level, leader.message
        findings.append(Finding(*about, *pairs[0], fix, tuple(pairs[1:])))
    return findings
