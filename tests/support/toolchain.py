"""Where the compilers are, and how the tests and benchmarks call them."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from gfxgen.backends.load import load_catalog

ROOT = Path(__file__).resolve().parents[2]
GFXGEN = [sys.executable, "-m", "gfxgen"]
AMD_COMPILERS = ["hipcc", "clang-19", "clang-22", "clang-23"]
EVERY_CLANG = ["hipcc", *(f"clang-{version}" for version in range(17, 24))]
DEVICE_ONLY = ["-x", "hip", "-std=c++17", "--cuda-device-only", "--no-gpu-bundle-output", "-nogpulib"]

# What the Makefile installs beside the checkout.
_LOCAL = {
    **{f"clang-{version}": ROOT / f".tools/clang{version}/bin/clang-{version}" for version in (17, 18, 20, 21, 23)},
    "nvcc": ROOT / ".tools/nvidia/nvidia/cu13/bin/nvcc",
}


def find(name):
    return shutil.which(_LOCAL.get(name, name)) or shutil.which(name)


def run(*command, check=True, timeout=300, env=None, **options):
    environment = os.environ | {"HIP_PLATFORM": "amd"} | (env or {})
    words = [str(word) for word in command]
    result = subprocess.run(words, capture_output=True, text=True, timeout=timeout, env=environment, **options)
    if check and result.returncode:
        raise RuntimeError(
            f"{' '.join(words)} exited with {result.returncode}\n{result.stdout[-3000:]}{result.stderr[:3000]}"
        )
    return result


def device_command(compiler, target, *flags, hip_headers=False):
    command = [compiler, *DEVICE_ONLY, f"--offload-arch={target}", *flags]
    if not hip_headers:
        command.append("-nogpuinc")
    if target.endswith("generic"):
        command.append("-mcode-object-version=6")
    return command


@cache
def targets_of(compiler):
    """From gfx8 on, as the compiler itself lists them."""
    if compiler == "hipcc":
        plan = run(
            find(compiler), "--offload-arch=gfx803", "-nogpulib", "-###", "-c", "-x", "hip", os.devnull, check=False
        )
        path = re.search(r'"(\S+)" "-cc1"', plan.stderr)[1]
    else:
        path = find(compiler)
    listed = run(path, "--target=amdgcn-amd-amdhsa", "-nogpulib", "--print-supported-cpus").stderr
    return re.findall(r"^\s+(gfx[189]\S+)", listed, re.MULTILINE)


@cache
def served_by(compiler):
    """Its targets, less those for which the headers refuse it as too old."""
    version = int(compiler.partition("-")[2] or 15)
    families = load_catalog().families
    refused = {target for family in families if family.assembly.oldest_clang > version for target in family.processors}
    return [target for target in targets_of(compiler) if target not in refused]
