"""The timed rows: each side is measured in the same run, alternately, and the medians are compared."""

import compileall
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

from support.toolchain import GFXGEN, ROOT, device_command, find, run


def once(command, output=subprocess.DEVNULL, fine=(0,)):
    """Seconds and peak megabytes of a whole process."""
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=output)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in fine:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def beside(*commands, runs=11):
    samples = [[once(command(n)) for command in commands] for n in range(runs + 1)][1:]
    return [tuple(map(statistics.median, zip(*side, strict=True))) for side in zip(*samples, strict=True)]


def compile_times(target, headers, folder):
    kernel = 'extern "C" __attribute__((global)) void kernel() {}\n'
    commands = []
    for name, text in (("with", f'#include "gfxgen.hpp"\n{kernel}'), ("without", kernel)):
        source = Path(folder) / f"{name}.hip"
        source.write_text(text)
        command = device_command(
            find("clang-22"), target, "-O3", f"-I{headers}", "-c", source, "-o", source.with_suffix(".o")
        )
        commands.append(lambda _, command=command: command)
    return [seconds for seconds, _ in beside(*commands)]


def write_copies(folder, copies):
    """Whole copies of every family's spec, under other names."""
    folder.mkdir()
    for file in (ROOT / "arch_specs").glob("*.yaml"):
        for n in range(1, copies + 1):
            text = re.sub(r"^(family|inherits): (\w+)", rf"\1: \2_copy{n}", file.read_text(), flags=re.MULTILINE)

            def renamed(found, n=n):
                return re.sub(r"\b(gfx|sm_)", rf"\g<1>{n}00", found[0])

            (folder / f"{file.stem}_{n}.yaml").write_text(
                re.sub(r"^processors: \[[^]]*]|^products: \{[^}]*}", renamed, text, flags=re.MULTILINE)
            )


def generate_times(folder):
    """For the imports alone, for today's families, and for ten times as many. Each run writes into a new folder."""
    folder = Path(folder)
    write_copies(folder / "copies", 9)
    # pip does this for an installed package, and has done it for the three that are imported.
    compileall.compile_dir(ROOT / "generator", quiet=1)
    return beside(
        lambda _: [sys.executable, "-c", "import click, jinja2, yaml"],
        lambda n: [*GFXGEN, "generate", "-o", folder / f"today{n}"],
        lambda n: [*GFXGEN, "generate", "-o", folder / f"tenfold{n}", "--spec-dir", folder / "copies"],
    )


def nvidia_times(headers, folder):
    """None without an NVIDIA GPU."""
    if not find("nvidia-smi") or "GPU" not in run("nvidia-smi", "-L", check=False).stdout:
        return None
    program = Path(folder) / "nvidia"
    run(
        "nvcc",
        "-std=c++17",
        "-O3",
        "-arch=native",
        f"-I{headers}",
        ROOT / "benchmarks/kernels/nvidia.cu",
        "-o",
        program,
    )
    return run(program).stdout.splitlines()
