"""Scores audit on right kernels from which one barrier, or one part of a release or an acquire, has been deleted.

Triton's kernels are included if Triton is installed. It puts in some barriers that no result needs, and they count too.
"""

import sys
import tempfile
from collections import Counter
from importlib.util import find_spec
from itertools import product

from support import CPP, race_mutation
from support.counts import KERNELS
from support.toolchain import device_command, find, run

TARGETS = ["gfx90a", "gfx942", "gfx1100", "gfx1201"]
TRITON_KERNELS = ["matmul", "softmax", "transpose", "scan", "attention"]


def texts():
    for target in TARGETS:
        yield (
            "clang",
            target,
            run(*device_command(find("clang-22"), target, "-O3", "-S", CPP / "synchronised.hip"), "-o", "-").stdout,
        )
    for target, kernel in product(TARGETS[1::2], TRITON_KERNELS) if find_spec("triton") else ():
        yield "Triton", target, run(sys.executable, KERNELS / "triton_kernels.py", kernel, target).stdout


def main():
    made, found = Counter(), Counter()
    for compiler, target, text in texts():
        with tempfile.TemporaryDirectory() as folder:
            unchanged, results = race_mutation.score(text, folder)
        for kernel in unchanged:
            print(f"{compiler} {target}: {kernel} has a warning as it is")
        for change, is_found in results:
            keys = [f"{compiler}: {change.part}", f"{compiler}: {target}", "all"]
            made.update(keys)
            found.update(keys * is_found)
        missed = Counter(f"{change.part} in {change.kernel}" for change, is_found in results if not is_found)
        print(f"{compiler} {target}: missed {dict(missed) or 'none'}", flush=True)
    for key in sorted(made):
        print(f"{key}: found {found[key]} of {made[key]}")


if __name__ == "__main__":
    main()
