"""Driving clang and its wrappers."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from gfxgen.errors import UserError
from gfxgen.isa.decoding.instructions import Reader
from gfxgen.spec.model import Assembly
from gfxgen.toolchain.processes import Finished, checked, run

_DEVICE_ONLY = ("-x", "hip", "-std=c++17", "--cuda-device-only", "--no-gpu-bundle-output", "-nogpulib", "-nogpuinc")


class Clang:
    """Probes are named relative to their folder, because hipcc hands its arguments to a shell."""

    kind = "clang"

    def __init__(self, path: str, assembly: Assembly) -> None:
        self.path = path
        self.assembly = assembly
        self.reader = Reader(assembly)
        plan = run([path, *_DEVICE_ONLY, f"--offload-arch={assembly.oldest}", "-S", "-###", "/dev/null"])
        job = re.search(r'^ ?("(?:[^"\\]|\\.)+") "-cc1"', plan.errors, re.MULTILINE)
        version = re.search(r"^.*clang version \S+", plan.errors, re.MULTILINE)
        if not job or not version:
            raise UserError(f"{path} is not a clang that compiles HIP: {plan.complaint()}")
        # The clang behind a wrapper, whose assembler can print what it read.
        self.clang = shlex.split(job[1])[0]
        self.version = version[0]

    def processors(self) -> list[str]:
        result = run([self.clang, f"--target={self.assembly.triple}", "-nogpulib", "--print-supported-cpus"])
        return re.findall(
            rf"^\s+({self.assembly.processors.rstrip('*')}\S+)", result.errors + result.output, re.MULTILINE
        )

    def command(self, processor: str, flags: Sequence[str]) -> list[str]:
        generic = [self.assembly.generic_flag] if self.assembly.generic_flag and processor.endswith("generic") else []
        return [self.path, *_DEVICE_ONLY, f"--offload-arch={processor}", *generic, "-w", "-I.", *flags]

    def build(self, folder: Path, source: str, processor: str, flags: Sequence[str]) -> None:
        checked(run([*self.command(processor, flags), "-c", source, "-o", f"{source}.o"], folder))

    def assembly_text(self, folder: Path, source: str, processor: str, flags: Sequence[str]) -> str:
        return checked(run([*self.command(processor, flags), "-O3", "-S", source, "-o", "-"], folder))

    def assemble(self, text: str, processor: str, wave_size: int | None = None) -> Finished:
        """The text as the assembler understood it. So no disassembler is needed, and some compilers come with none."""
        feature = ["-target-feature", f"+{self.assembly.wave_feature}{wave_size}"] if wave_size else []
        target = ["-triple", self.assembly.triple, "-target-cpu", processor, *feature]
        return run([self.clang, "-cc1as", *target, "-filetype", "asm", "-o", "-", "-"], text=text)

    def accepted(self, processor: str, lines: Sequence[str]) -> list[bool]:
        errors = self.assemble("\n".join(lines), processor).errors if lines else ""
        refused = {int(line) for line in re.findall(r"^<stdin>:(\d+):\d+: error", errors, re.MULTILINE)}
        return [number not in refused for number in range(1, len(lines) + 1)]
