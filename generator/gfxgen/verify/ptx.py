"""The compilations that verify one NVIDIA target: its PTX, and then its machine code."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from gfxgen.files import write_files
from gfxgen.probes.listing import mark_key
from gfxgen.spec.model import HINTS, SCOPES, SIZES, Assembly
from gfxgen.toolchain.nvcc import Nvcc
from gfxgen.toolchain.processes import CompileError, ToolError, checked, run
from gfxgen.verify.calls import cuda_calls
from gfxgen.verify.calls.base import Call
from gfxgen.verify.calls.kernels import kernels_of
from gfxgen.verify.qualifiers import PtxJudge
from gfxgen.verify.results import Outcome, expect
from gfxgen.verify.subject import Subject


class PtxTarget:
    def __init__(self, compiler: Nvcc, folder: Path, processor: str, subject: Subject, assembly: Assembly) -> None:
        self.compiler = compiler
        self.folder = folder
        self.processor = processor
        self.calls = cuda_calls(subject.parts)
        self.judge = PtxJudge(assembly)

    def optimised(self) -> Iterator[Outcome]:
        yield from self._compared("most", [call for place, call in enumerate(self.calls) if place % 5 < 3], [])

    def variants(self) -> Iterator[Outcome]:
        # With these calls here, the target's two jobs take about as long as each other.
        others = [call for place, call in enumerate(self.calls) if place % 5 >= 3]
        yield from self._compared("others", others, ["-DCALLS_ONLY"])
        sample = kernels_of(list({call.operation.kind: call for call in self.calls}.values()), "")
        source = f'#include "values.hpp"\n#include "subject.hip"\n{sample.source()}'
        try:
            self._build("debug", source, ["-G", "-cubin", "-DCALLS_ONLY"], "cubin")
        except CompileError as error:
            yield Outcome("assembly", "failed", "the probes with -G", "no error", str(error))

    def _compared(self, name: str, calls: Sequence[Call], flags: Sequence[str]) -> Iterator[Outcome]:
        # Each has a kernel to itself, because nothing follows the branches of PTX.
        ours = kernels_of([call._replace(alone=True) for call in calls], "")
        texts = list(dict.fromkeys(call.twin for call in calls))
        twins = kernels_of([Call(calls[0].operation, text, alone=True) for text in texts], "Own")
        own = f'#include "reference.cu"\n#include "values.hpp"\n{twins.source()}'
        try:
            ptx = self._build(name, f'{own}#include "subject.hip"\n{ours.source()}', [*flags, "-ptx"], "ptx")
            cubin = self.compiler.build(self.folder, ptx.name, self.processor, ["-cubin"], f"{ptx.stem}.cubin")
        except CompileError as error:
            try:
                self._build(f"{name}-own", own, ["-ptx"], "ptx")
            except CompileError:
                raise ToolError(f"{self.compiler.path} cannot build for {self.processor}: {error}") from None
            yield Outcome("assembly", "failed", "the probes", "no error", str(error))
            return
        yield Outcome("assembly", "passed")
        text = ptx.read_text(encoding="utf-8")
        bodies = dict(re.findall(r"\.entry (probe\w+)\((.*?)^}$", text, re.DOTALL | re.MULTILINE))
        own_code = {texts[number]: self.judge.read(bodies[kernel]) for kernel, (number,) in twins.numbers.items()}
        for kernel, (number,) in ours.numbers.items():
            yield from self.judge.check(calls[number], self.judge.read(bodies[kernel]), own_code[calls[number].twin])
        yield from self._polling(bodies)
        if "probeWave" not in bodies:
            return
        if self.compiler.disassembler:
            yield from self._machine_code(checked(run([self.compiler.disassembler, "-c", str(cubin)])), text)
        else:
            yield Outcome(
                "accesses",
                "note",
                "the final machine code was not read",
                "nvdisasm on PATH",
                "none",
                "install nvdisasm, to have the final machine code checked too",
            )

    def _build(self, name: str, text: str, flags: Sequence[str], suffix: str) -> Path:
        stem = f"{self.processor}-{name}"
        write_files({self.folder / f"{stem}.cu": text})
        flags = [*flags, f"-DTARGET={self.processor}"]
        return self.compiler.build(self.folder, f"{stem}.cu", self.processor, flags, f"{stem}.{suffix}")

    def _polling(self, bodies: dict[str, str]) -> Iterator[Outcome]:
        for name, body in bodies.items():
            if name.startswith("probePoll"):
                loops = re.findall(r"^(\$\w+):(?=(.*?)\s\1;)", body, re.DOTALL | re.MULTILINE)
                looping = any(step.kind == "load" for _, loop in loops for step in self.judge.read(loop))
                what = f"polling with {name.removeprefix('probePoll')[:-1]} at {SCOPES[int(name[-1])]} scope"
                actual = "; ".join(step.mnemonic for step in self.judge.read(body))
                yield expect("polling", looping, what, "a load inside the loop", actual)

    def _machine_code(self, text: str, ptx: str) -> Iterator[Outcome]:
        parts = re.split(r"^\.text\.probe(\w+):", text, flags=re.MULTILINE)
        kernels, bits = dict(zip(parts[1::2], parts[2::2], strict=True)), 8 * max(SIZES)
        for name, body in kernels.items():
            if re.fullmatch(r"Whole\d+", name):
                loads = [step.mnemonic for step in self.judge.read(body) if step.kind == "load"]
                whole = len(loads) == 1 and str(bits) in loads[0].split(".")
                what = f"a load of which one word is used, {SCOPES[int(name[-2])]} scope, {HINTS[int(name[-1])]}"
                yield expect("accesses", whole, what, f"one load of {bits} bits", "; ".join(loads))
        if "WrongWave" in kernels:
            sizes = {key[0]: key[1] for key in map(mark_key, re.findall(r"// probe_\w+", ptx)) if key}
            size, listed = sizes["wave_size"], sizes.get("listed_wave_size", sizes["wave_size"])
            # ptxas knows the warp's size, and deletes the probe's store if wave_size() is that.
            wrong = any(step.kind == "store" for step in self.judge.read(kernels["WrongWave"]))
            yield expect("wave", not wrong, "wave_size()", "warpSize", str(size))
            yield expect("wave", listed == size, "find_device()'s wave size", str(size), str(listed))
