"""Audits files, one code object at a time."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from gfxgen.audit.findings import Inspector
from gfxgen.errors import UserError
from gfxgen.files import scratch_folder
from gfxgen.spec.catalog import Catalog
from gfxgen.toolchain.disassembly import CannotAnalyse, Disassembly
from gfxgen.toolchain.llvm import tool_for
from gfxgen.toolchain.objects import CodeObject, Unpacker


class Place(NamedTuple):
    address: int
    instruction: str
    source: str | None = None


class Finding(NamedTuple):
    file: str
    target: str
    kernel: str
    rule: str
    message: str
    first: Place
    second: Place
    fix: str


class Unanalysed(NamedTuple):
    file: str
    target: str
    kernel: str
    reason: str


class Audit:
    def __init__(self, catalog: Catalog, wanted: list[str]) -> None:
        self.catalog = catalog
        self.wanted = wanted
        self.findings: list[Finding] = []
        self.unanalysed: list[Unanalysed] = []
        self.errors: list[str] = []
        self.code_objects = self.functions = self.kernels = 0
        self._inspectors: dict[tuple[str, ...], Inspector] = {}

    def run(self, files: Sequence[Path], progress: Callable[[int, int], None]) -> None:
        """A file that cannot be read is noted in `errors`, and does not hide the findings in the others."""
        with scratch_folder() as folder:
            for index, file in enumerate(files):
                unpacker = Unpacker(folder, self.catalog.amd().assembly, self.wanted)
                seen = self.functions + len(self.unanalysed)
                try:
                    for code_object in unpacker.code_objects(file.absolute()):
                        self._audit(str(file), code_object)
                        progress(int(1000 * (index + code_object.progress)), 1000 * len(files))
                    if self.functions + len(self.unanalysed) == seen:
                        others = f" for {', '.join(self.wanted)}, only for {', '.join(sorted(unpacker.passed_over))}"
                        raise UserError(f"it has no AMD GPU device code{others * bool(unpacker.passed_over)}")
                except UserError as error:
                    self.errors.append(f"{file}: {error}")

    def _audit(self, file: str, code_object: CodeObject) -> None:
        processor = code_object.processor
        family = self.catalog.family_of(processor)
        if family is None:
            reason = f"there is no spec for {processor}; 'gfxgen derive' writes one"
            self.unanalysed.append(Unanalysed(file, processor, "(every function)", reason))
            return
        if family.processors not in self._inspectors:
            self._inspectors[family.processors] = Inspector(family)
        inspector = self._inspectors[family.processors]
        objdump = tool_for("llvm-objdump", family.assembly.triple, processor, code_object.path)
        disassembly = Disassembly(objdump, code_object.path, processor, inspector.reader)
        self.code_objects += 1
        found = []
        for function in disassembly.functions():
            try:
                flow = disassembly.flow(function)
            except CannotAnalyse as reason:
                self.unanalysed.append(Unanalysed(file, processor, function.name, str(reason)))
                continue
            self.functions += 1
            self.kernels += function.is_kernel
            for fault in sorted(inspector.faults(flow), key=lambda fault: fault.second):
                first, second = (
                    Place(function.address(at), function.code[at].text) for at in (fault.first, fault.second)
                )
                found.append(
                    Finding(file, processor, function.name, fault.rule, fault.message, first, second, fault.fix)
                )
        lines = disassembly.source_lines(list(dict.fromkeys(finding.kernel for finding in found)))
        for finding in found:
            first, second = (
                p._replace(source=lines.get((finding.kernel, p.address))) for p in (finding.first, finding.second)
            )
            self.findings.append(finding._replace(first=first, second=second))
