"""Runs every generated program and seeded mixtures of them on the executor, and compiles and audits seeded kernels.

The programs are dealt out in files, each to one clang and one GPU. Another --first-seed deals them differently.
"""

import argparse
import os
import random
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

from gfxgen.backends.load import load_catalog
from gfxgen.emit.headers import generate
from gfxgen.emit.write import own_headers
from gfxgen.isa.executor.timing import EXTREMES, Schedule
from gfxgen.options import Options
from gfxgen.toolchain.processes import CompileError, ToolError
from gfxgen.verify.programs.choice import every_program, mixture, scenarios_for
from gfxgen.verify.programs.source import source_of
from gfxgen.verify.subject import Subject
from support import trials
from support.running import bench
from support.toolchain import GFXGEN, find, run, served_by

COMPILERS = [f"clang-{version}" for version in range(18, 24)]
# One of each family. The CDNA ones stand twice, because they are where these headers are used most.
TARGETS = ["gfx803", "gfx900", "gfx908", *["gfx90a", "gfx942", "gfx950"] * 2, "gfx1010", "gfx1030", "gfx1100",
           "gfx1201", "gfx1250", "gfx1310"]  # fmt: skip
PROGRAMS_IN_A_FILE = 150


@cache
def subject(folder):
    headers = own_headers(folder) if folder else generate(load_catalog(), Options()).headers
    return Subject(headers, "gfxgen", [], [])


@cache
def programs(folder, first_seed, mixtures):
    """Less those for functions that older headers lack."""
    names = set(re.findall(r"\w+", "".join(subject(folder).headers.values())))
    scenarios = scenarios_for({kind for kind in subject(folder).kinds() if names >= {*str(kind).split("::")}})
    every = [*every_program(scenarios), *(mixture(scenarios, first_seed + number) for number in range(mixtures))]
    return random.Random(first_seed).sample(every, len(every))


def run_file(number, arguments):
    choice = random.Random(arguments.first_seed << 32 | number)
    compilers = list(filter(find, arguments.compiler or COMPILERS))
    compiler = compilers[number % len(compilers)]
    target = choice.choice([target for target in arguments.arch or TARGETS if target in served_by(compiler)])
    some = programs(arguments.headers, arguments.first_seed, arguments.mixtures)
    some = some[number * PROGRAMS_IN_A_FILE :][:PROGRAMS_IN_A_FILE]
    with bench(compiler, target, subject=subject(arguments.headers)) as found:
        level = choice.choice(["-O2", "-O3"])
        build = f"file {number}, {compiler} {target} {level}"
        try:
            judged = found.faults(some, (*EXTREMES, Schedule(seed=number)), level=level)
        except (CompileError, ToolError) as error:
            faults = [("no build", str(error), source_of(some))]
        else:
            faults = [
                (_kind(p), f"{o.what}\n    expected: {o.expected}; actual: {o.actual}", source_of([p]))
                for p, o in judged
            ]
    return build, len(some), faults


def _kind(program):
    return program.scenarios[0].temptation if len(program.scenarios) == 1 else "mixture"


def run_programs(pool, arguments):
    files = -(-len(programs(arguments.headers, arguments.first_seed, arguments.mixtures)) // PROGRAMS_IN_A_FILE)
    total, kinds = 0, Counter()
    numbers = arguments.file or range(files)[: arguments.files]
    for build, count, faults in pool.map(partial(run_file, arguments=arguments), numbers):
        total += count
        for kind, what, source in faults:
            kinds[kind] += 1
            print(f"{build}: {what}", flush=True)
            if arguments.keep:
                arguments.keep.mkdir(parents=True, exist_ok=True)
                (arguments.keep / f"{kinds.total()}.hip").write_text(source)
    print(f"{total} programs: {kinds.total()} failed", dict(kinds) or "", flush=True)
    return kinds.total()


def compile_kernels(pool, arguments, folder):
    files = -(-arguments.kernels // trials.KERNELS_IN_A_FILE)
    drawn, faults = [trials.draw(arguments.first_seed + number) for number in range(files)], 0
    run(*GFXGEN, "generate", "-o", headers := Path(folder) / "headers")
    for trial, fault in zip(
        drawn, pool.map(partial(trials.fault_of, headers=headers, folder=folder), drawn), strict=True
    ):
        if fault:
            faults += 1
            print(f"{trial}\n{fault[:1500]}\n", flush=True)
    print(f"{len(drawn) * trials.KERNELS_IN_A_FILE} kernels: {faults} of {len(drawn)} files had a fault")
    return faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, help="run only this many files of programs")
    parser.add_argument("--file", type=int, action="append", help="run only the file of programs with this number")
    parser.add_argument("--keep", type=Path, help="a folder for the source of each program that fails")
    parser.add_argument("--mixtures", type=int, default=1_000)
    parser.add_argument("--kernels", type=int, default=10_000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--compiler", action="append", help="for the programs, such as clang-22")
    parser.add_argument("--arch", action="append", help="for the programs, such as gfx942")
    parser.add_argument("--headers", type=Path, help="for the programs: a folder of headers, from any version")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(arguments.jobs) as pool:
        faults = run_programs(pool, arguments) + compile_kernels(pool, arguments, folder)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
