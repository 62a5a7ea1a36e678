"""Where the compilers are, and how the tests and benchmarks call them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GFXGEN = [sys.executable, "-m", "gfxgen"]
DEVICE_ONLY = ["-x", "hip", "-std=c++17", "--cuda-device-only", "--no-gpu-bundle-output", "-nogpulib"]

# What the Makefile installs beside the checkout.
_LOCAL = {"clang-23": ROOT / ".tools/clang23/bin/clang", "nvcc": ROOT / ".tools/nvidia/nvidia/cu13/bin/nvcc"}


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
    generic = ["-mcode-object-version=6"] * target.endswith("generic")
    return [compiler, *DEVICE_ONLY, *["-nogpuinc"] * (not hip_headers), f"--offload-arch={target}", *generic, *flags]
