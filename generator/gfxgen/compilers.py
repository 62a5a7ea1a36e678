"""Driving clang, its wrappers and nvcc."""

import re
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from gfxgen.errors import UserError, quoted
from gfxgen.machine.instructions import Reader
from gfxgen.machine.listing import Listing, kernel_bodies, read_listing
from gfxgen.model import Assembly
from gfxgen.tools import Finished, ToolError, find_all, run

_AMD_COMPILERS = ("hipcc", "amdclang++", "clang++", "clang")
_DEVICE_ONLY = ("-x", "hip", "-std=c++17", "--cuda-device-only", "--no-gpu-bundle-output", "-nogpulib", "-nogpuinc")


class CompileError(Exception):
    """The compiler refused its input."""


def checked(result: Finished) -> str:
    if not result.ok:
        raise CompileError(result.complaint())
    return result.output


class Clang:
    """Probes are named relative to their folder, because hipcc hands its arguments to a shell."""

    isa = "amdgcn"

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
        return [self.path, *_DEVICE_ONLY, f"--offload-arch={processor}", *generic, "-w", *flags]

    def build(self, folder: Path, source: str, processor: str, flags: Sequence[str]) -> None:
        checked(run([*self.command(processor, flags), "-c", source, "-o", f"{processor}.o"], folder))

    def assemble(self, text: str, processor: str, wave_size: int | None = None) -> Finished:
        """The text as the assembler understood it. So no disassembler is needed, and some compilers come with none."""
        feature = ["-target-feature", f"+{self.assembly.wave_feature}{wave_size}"] if wave_size else []
        target = ["-triple", self.assembly.triple, "-target-cpu", processor, *feature]
        return run([self.clang, "-cc1as", *target, "-filetype", "asm", "-o", "-", "-"], text=text)

    def accepted(self, processor: str, lines: Sequence[str]) -> list[bool]:
        errors = self.assemble("\n".join(lines), processor).errors if lines else ""
        refused = {int(line) for line in re.findall(r"^<stdin>:(\d+):\d+: error", errors, re.MULTILINE)}
        return [number not in refused for number in range(1, len(lines) + 1)]

    def wave_size(self, assembly_text: str) -> int:
        size = re.search(rf"{re.escape(str(self.assembly.wave_key))}:\s*(\d+)", assembly_text)
        if not size:
            raise ToolError(f"{self.path} printed no AMD kernel for a probe")
        return int(size[1])

    def listing(self, folder: Path, source: str, processor: str, flags: Sequence[str] = ()) -> tuple[Listing, int]:
        """A probe's optimised code, and its wave size."""
        text = checked(run([*self.command(processor, flags), "-O3", "-S", source, "-o", "-"], folder))
        wave_size = self.wave_size(text)
        # Only the headers' asm needs the assembler, which refuses a little of what the compiler prints by itself.
        own, others = kernel_bodies(text)
        if others:
            others = checked(self.assemble(others, processor, wave_size))
        return read_listing(own + others, self.reader), wave_size


class Nvcc:
    isa = "ptx"

    def __init__(self, path: str, version: str) -> None:
        self.path = path
        self.version = version
        beside = shutil.which("nvdisasm", path=Path(path).resolve().parent)
        self.disassembler = beside or shutil.which("nvdisasm")

    def processors(self) -> list[str]:
        return run([self.path, "--list-gpu-code"]).output.split()

    def build(self, folder: Path, source: str, processor: str, flags: Sequence[str], output: str) -> Path:
        checked(run([self.path, "-std=c++17", "-w", f"-arch={processor}", *flags, source, "-o", output], folder))
        return folder / output


Compiler = Clang | Nvcc


def open_compiler(name: str, assembly: Assembly) -> Compiler:
    found = shutil.which(name)
    if not found:
        raise UserError(f"the compiler {quoted(name)} was not found, or cannot be run")
    path = str(Path(found).absolute())
    # hipcc looks for a GPU unless it is given one.
    banner = run([path, "--version", *[f"--offload-arch={assembly.oldest}"] * ("hipcc" in Path(path).name)]).output
    release = re.search(r"Cuda compilation tools, release (\S+),", banner)
    return Nvcc(path, f"nvcc {release[1]}") if release else Clang(path, assembly)


def find_compiler(isa: str, assembly: Assembly) -> Compiler | None:
    names = _AMD_COMPILERS if isa == "amdgcn" else ("nvcc",)
    path = next((path for name in names for path in find_all(name)), None)
    return open_compiler(path, assembly) if path else None
