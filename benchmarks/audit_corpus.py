"""Measures audit on compilers' code: findings, time and memory, and how many deleted waits and paddings it notices.

With no arguments it takes generated kernels, and two of Debian's ROCm libraries, which it puts in .tools/corpus
(1.4 GB). Arguments name other files to take in their place.
"""

import json
import random
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from gfxgen.backends.load import load_catalog
from gfxgen.toolchain.llvm import tool_for
from gfxgen.toolchain.objects import DeviceCode, Unpacker
from support import hazard_kernels, random_kernels
from support.text_mutation import compile_text
from support.toolchain import GFXGEN, ROOT, run
from timings import once

BUILDS = {
    "clang-19": "gfx90a gfx942 gfx1100",
    "clang-22": "gfx803 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1201 gfx1250",
}
KERNELS = 30
MUTANTS = 150
ASSEMBLY = load_catalog().amd().assembly


def debian_libraries():
    folder = ROOT / ".tools/corpus"
    if not folder.exists():
        with tempfile.TemporaryDirectory() as downloads:
            run("apt-get", "download", "librocrand1", "librocsparse0", cwd=downloads)
            folder.mkdir(parents=True)
            for package in Path(downloads).glob("*.deb"):
                run("dpkg", "--extract", package, folder)
    return sorted(path for path in folder.rglob("lib*.so.*") if not path.is_symlink())


def _disassembly_seconds(file, folder):
    seconds = 0
    for found in Unpacker(folder, ASSEMBLY, []).find(file):
        if isinstance(found, DeviceCode):
            objdump = tool_for("llvm-objdump", ASSEMBLY.triple, found.processor, found.path)
            seconds += once([objdump, "--disassemble", f"--mcpu={found.processor}", found.path])[0]
            if found.unpacked:
                found.path.unlink()
    return seconds


def measure(file, folder):
    alone, report = _disassembly_seconds(file, folder), folder / "report.json"
    with report.open("w") as output:
        seconds, megabytes = once([*GFXGEN, "audit", "--json", "--jobs", 1, file], output, (0, 1))
    result = json.loads(report.read_text())
    found = Counter((finding["level"], finding["rule"]) for finding in result["findings"])
    warned = {(f["target"], f["kernel"]) for f in result["findings"] if f["level"] == "warning"}
    print(f"{file.name}: {result['functions']} functions, and {len(result['unanalysed'])} not analysed")
    print(f"  {len(warned)} have a warning; findings: {dict(found) or 'none'}")
    print(f"  {seconds:.0f} s against {alone:.0f} s to disassemble ({seconds / alone:.2f}x); {megabytes:.0f} MB")


def _mutated(build):
    """Tallies for one compiler and target. Each kind of mutant is a seeded sample of every one that there is."""
    rng, tally = random.Random(str(build)), Counter()
    with tempfile.TemporaryDirectory() as folder:
        for kind, kernels in (("wait", random_kernels), ("padding", hazard_kernels)):
            compiled = compile_text(kernels.source(rng.random(), KERNELS), *build, rng.choice(["-O1", "-O3"]), folder)
            for findings in compiled.audit(compiled.kernels, folder):
                tally.update(["kernels", *{f"kernels with {finding['level']}s" for finding in findings}])
            for change in ("deleted", "weakened"):
                mutants = compiled.mutants(kind, change)
                found = compiled.caught(rng.sample(mutants, min(MUTANTS, len(mutants))), folder)
                tally.update({f"{change} {kind}s": len(found), f"{change} {kind}s found": sum(found)})
    return tally


def _scores(tally):
    kinds = [f"{change} {kind}s" for kind in ("wait", "padding") for change in ("deleted", "weakened")]
    unchanged = ", ".join(f"{tally[f'kernels with {level}s']} with {level}s" for level in ("error", "warning"))
    scores = "; ".join(f"{kind} {tally[f'{kind} found']} of {tally[kind]}" for kind in kinds)
    return f"{tally['kernels']} kernels, {unchanged}; {scores}"


def generated_kernels():
    builds, whole = [(compiler, target) for compiler in BUILDS for target in BUILDS[compiler].split()], Counter()
    with ProcessPoolExecutor() as pool:
        for build, tally in zip(builds, pool.map(_mutated, builds), strict=True):
            print(f"{' '.join(build)}: {_scores(tally)}", flush=True)
            whole += tally
    print(f"all: {_scores(whole)}")


def main():
    if not sys.argv[1:]:
        generated_kernels()
    with tempfile.TemporaryDirectory() as folder:
        for file in [Path(argument).absolute() for argument in sys.argv[1:]] or debian_libraries():
            measure(file, Path(folder))


if __name__ == "__main__":
    main()
