"""Measures audit on the compiler's own code: false findings, time, memory, and how many removed waits it notices.

With no arguments it fetches two of Debian's ROCm libraries into .tools/corpus, which takes 1.4 GB.
"""

import json
import random
import sys
import tempfile
from collections import Counter
from itertools import islice, product
from pathlib import Path

from wait_mutation import trials

import random_kernels
from gfxgen.backends import load_catalog
from gfxgen.toolchain.disassembly import Disassembly
from gfxgen.toolchain.llvm import tool_for
from gfxgen.toolchain.objects import Unpacker
from static_counts import inspector
from timings import once
from toolchain import GFXGEN, ROOT, device_command, find, run

OWN_TARGETS = {
    "clang-19": ["gfx90a", "gfx940", "gfx942", "gfx1100", "gfx1201"],
    "clang-22": [
        "gfx803",
        "gfx908",
        "gfx90a",
        "gfx942",
        "gfx950",
        "gfx1010",
        "gfx1100",
        "gfx1151",
        "gfx1201",
        "gfx1250",
    ],
}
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


def own_objects(folder):
    builds = [(compiler, target) for compiler, targets in OWN_TARGETS.items() for target in targets]
    for seed, ((compiler, target), level) in enumerate(product(builds, "0123s")):
        source, output = folder / "kernels.hip", folder / f"{compiler}-{target}-O{level}.o"
        source.write_text(random_kernels.source(seed, 40))
        run(*device_command(find(compiler), target, "-w", f"-O{level}", "-c", source, "-o", output))
        yield output


def code_objects(files, folder):
    for file in files:
        for found in Unpacker(folder, ASSEMBLY, []).code_objects(file):
            yield found, tool_for("llvm-objdump", ASSEMBLY.triple, found.processor, found.path)


def measure(files, folder):
    alone = 0
    for found, objdump in code_objects(files, folder):
        alone += once([objdump, "--disassemble", f"--mcpu={found.processor}", found.path])[0]
    report = folder / "report.json"
    with report.open("w") as output:
        seconds, megabytes = once([*GFXGEN, "audit", "--json", *files], output, (0, 1))
    result = json.loads(report.read_text())
    print(
        f"  {result['kernels']} kernels in {result['code_objects']} code objects: {len(result['findings'])} findings,",
        end=" ",
    )
    print(f"{len(result['unanalysed'])} functions not analysed")
    print(
        f"  {seconds:.0f} s against {alone:.0f} s to disassemble ({seconds / alone:.2f}x); {megabytes:.0f} MB",
        flush=True,
    )


def mutate(files, folder, every):
    """Two waits of each function of up to 3000 instructions, in every n-th code object."""
    rng, tally = random.Random(1), Counter()
    for found, objdump in islice(code_objects(files, folder), 0, None, every):
        judge = inspector(found.processor)
        disassembly = Disassembly(objdump, found.path, found.processor, judge.reader)
        for function in disassembly.functions():
            if len(function.code) <= 3000:
                tally.update(trials(disassembly.flow(function), judge, rng, 2))
    for purpose, change in sorted({(trial.purpose, trial.change) for trial in tally}):
        hits, misses = (tally[change, purpose, found] for found in (True, False))
        print(f"  {purpose}, {change}: found {hits} of {hits + misses} ({hits / (hits + misses):.1%})", flush=True)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        libraries = [Path(argument).absolute() for argument in sys.argv[1:]] or debian_libraries()
        print(", ".join(library.name for library in libraries))
        measure(libraries, folder)
        mutate(libraries, folder, 11)
        print("generated kernels")
        own = list(own_objects(folder))
        measure(own, folder)
        mutate(own, folder, 1)


if __name__ == "__main__":
    main()
