"""Driving nvcc."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from gfxgen.toolchain.processes import checked, run


class Nvcc:
    kind = "nvcc"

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
