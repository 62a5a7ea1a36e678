"""Finding compilers."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from gfxgen.errors import UserError, quoted
from gfxgen.spec.model import Assembly
from gfxgen.toolchain.clang import Clang
from gfxgen.toolchain.nvcc import Nvcc
from gfxgen.toolchain.processes import find_all, run

Compiler = Clang | Nvcc

# By kind, in the order in which they are tried.
NAMES = {"clang": ("hipcc", "amdclang++", "clang++", "clang"), "nvcc": ("nvcc",)}


def open_compiler(name: str, assembly: Assembly) -> Compiler:
    found = shutil.which(name)
    if not found:
        raise UserError(f"the compiler {quoted(name)} was not found, or cannot be run")
    path = str(Path(found).absolute())
    # hipcc looks for a GPU unless it is given one.
    target = [f"--offload-arch={assembly.oldest}"] if "hipcc" in Path(path).name else []
    release = re.search(r"Cuda compilation tools, release (\S+),", run([path, "--version", *target]).output)
    return Nvcc(path, f"nvcc {release[1]}") if release else Clang(path, assembly)


def installed_compilers(kind: str, assembly: Assembly) -> Iterator[Compiler]:
    """Each is opened only when it is asked for. One that cannot compile for a GPU is passed over."""
    paths = {Path(path).resolve(): path for name in reversed(NAMES[kind]) for path in reversed(find_all(name))}
    in_order = [path for name in NAMES[kind] for path in find_all(name) if path in paths.values()]
    for path in dict.fromkeys(in_order):
        try:
            yield open_compiler(path, assembly)
        except UserError:
            continue
