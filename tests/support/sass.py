"""NVIDIA's machine code, which is where ptxas shows what it did."""

import re
from pathlib import Path

from support import CPP, need
from support.toolchain import run


def machine_code(build, text, target, *flags):
    """Each instruction, without its predicate."""
    nvcc, cubin = need("nvcc"), build.folder / "device.cubin"
    options = ["-std=c++17", "-x", "cu", f"-arch={target}", f"-I{build.headers}", f"-I{CPP}", *flags]
    run(nvcc, *options, "-cubin", build.source(text), "-o", cubin)
    listing = run(Path(nvcc).with_name("nvdisasm"), "--print-code", cubin).stdout
    return re.findall(r"^\s+/\*\w+\*/\s+(?:@!?\w+ )?(.*?) *;", listing, re.MULTILINE)
