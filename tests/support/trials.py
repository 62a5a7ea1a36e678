"""One trial of seeded kernels: compiled straight to an object, and audited."""

import json
import random
import subprocess
from pathlib import Path
from typing import NamedTuple

from support import user_kernels
from support.toolchain import EVERY_CLANG, GFXGEN, device_command, find, run, served_by, targets_of

LEVELS = ["-O0", "-O1", "-O2", "-O3"]
KERNELS_IN_A_FILE = 10
TIME_LIMIT = 120
# These judge what a kernel's author meant, and kernels that are put together at random do race.
ON_THE_KERNEL = [
    "in-flight-at-barrier", "flag-before-data", "poll-without-scope", "flag-before-other-waves",
    "flag-without-write-back", "read-without-acquire", "lds-reused-without-barrier", "lds-without-barrier",
    "divergent-barrier",
]  # fmt: skip


class Trial(NamedTuple):
    seed: int
    compiler: str
    target: str
    level: str


def draw(seed, *, nvidia=True):
    rng = random.Random(seed)
    if rng.random() < 0.05 and nvidia:
        return Trial(seed, "nvcc", rng.choice(["sm_75", "sm_80", "sm_90", "sm_120"]), rng.choice(["-G", "-O3"]))
    compiler = rng.choice([compiler for compiler in EVERY_CLANG if find(compiler)])
    # Most targets are RDNA, and would crowd out the few that have matrix instructions.
    targets = served_by(compiler)
    cdna = [target for target in targets if target in ("gfx908", "gfx90a", "gfx942", "gfx950")]
    return Trial(seed, compiler, rng.choice(cdna if rng.random() < 0.3 else targets), rng.choice(LEVELS))


def fault_of(trial, headers, folder, count=KERNELS_IN_A_FILE):
    """What went wrong, or nothing."""
    source, output = Path(folder) / f"{trial.seed}.hip", Path(folder) / f"{trial.seed}.o"
    source.write_text(user_kernels.source(trial.seed, count))
    if trial.compiler == "nvcc":
        command = [find("nvcc"), "-std=c++17", "-x", "cu", f"-arch={trial.target}", trial.level]
    else:
        # The last is said of a kernel that asks for more waves than the GPU has room for.
        warnings = ["-Wall", "-Wextra", "-Wno-unused-command-line-argument", "-Wno-pass-failed"]
        command = device_command(find(trial.compiler), trial.target, trial.level, *warnings)
    try:
        result = run(*command, f"-I{headers}", "-c", source, "-o", output, check=False, timeout=TIME_LIMIT)
    except subprocess.TimeoutExpired:
        return f"the compiler did not finish in {TIME_LIMIT} s"
    # Clang 19 says this of every build for a generic target.
    if result.returncode or any("code object v6 is still" not in line for line in result.stderr.splitlines()):
        return result.stderr
    if not is_audited(trial):
        return ""
    audit = run(*GFXGEN, "audit", output, "--json", *(f"--ignore={rule}" for rule in ON_THE_KERNEL), check=False)
    output.unlink()
    if audit.returncode == 2:
        return audit.stderr
    report = json.loads(audit.stdout)
    return "\n".join(map(str, report["findings"] + report["unanalysed"]))


def is_audited(trial):
    """Clang 23 comes with no disassembler."""
    return trial.compiler != "nvcc" and (trial.compiler != "clang-23" or trial.target in targets_of("clang-22"))
