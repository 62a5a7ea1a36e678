"""Counts from the disassembly of AMD kernels. Nothing here is timed, so the tests can hold the numbers.

Run as a script, it rewrites static_counts.json.
"""

import json
import re
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gfxgen.audit.disassembly import Disassembly
from gfxgen.audit.findings import Inspector
from gfxgen.specs.load import load_catalog
from toolchain import GFXGEN, ROOT, device_command, find, run

# One of each family from gfx9 on. gfx13 has no disassembler yet.
TARGETS = [
    "gfx900",
    "gfx908",
    "gfx90a",
    "gfx940",
    "gfx942",
    "gfx950",
    "gfx1010",
    "gfx1030",
    "gfx1100",
    "gfx1201",
    "gfx1250",
]
COPY_TARGETS = ["gfx90a", "gfx942", "gfx1100", "gfx1201"]
EXAMPLES = ["batch_norm", "lines", "wave_reduction"]
RECORD = Path(__file__).with_suffix(".json")


class Counts(NamedTuple):
    """`instructions` leaves out `padding`: no-ops, and waits that are there only for a hazard."""

    instructions: int
    padding: int
    vector_alu: int
    round_trips: int
    registers: int
    scratch: int
    occupancy: int


@cache
def inspector(target):
    return Inspector(load_catalog().family_of(target))


def round_trips(code, counters):
    """The longest chain of global accesses in which each was issued only after a wait for the one before.

    In a kernel that loads, it is the chain of loads: nothing in it needs its stores to finish.
    """
    depths, done = {}, 0
    loads = any(instruction.kind == "load" for instruction in code)
    for instruction in code:
        if instruction.kind in ("load", "store", "atomic"):
            depths.setdefault(counters.of(instruction)[0], []).append(
                0 if loads and instruction.kind != "load" else done + 1
            )
        for counter, count in (instruction.waits or {}).items():
            issued = depths.get(counter, [])
            done = max([done, *issued[: max(0, len(issued) - count)]])
    return done


def padding(code, family):
    """No-ops, and the waits of the family's hazards: those that stand just before an access and cover none."""
    hazards = family.hazards
    counters = {*hazards.before_access, *hazards.before_store, *hazards.before_system_store}
    total = sum(instruction.kind == "padding" for instruction in code)
    for index, instruction in enumerate(code):
        if instruction.waits and instruction.waits.keys() <= counters:
            rest = (later.kind for later in code[index:] if later.kind not in ("wait", "padding"))
            earlier = (before.kind for before in reversed(code[:index]) if before.kind not in ("wait", "padding"))
            completes = next(earlier, "") == "store" and family.waits.stores in instruction.waits
            total += next(rest) in ("load", "store") and not completes
    return total


def count(command, target, objdump, folder):
    """By kernel."""
    output = Path(folder) / f"{target}.o"
    remarks = run(*command, "-O3", "-w", "-c", "-Rpass-analysis=kernel-resource-usage", "-o", output).stderr
    resources = {
        part.split()[0]: [
            int(re.search(rf" {key}[^:]*: (\d+)", part)[1]) for key in ("VGPRs", "ScratchSize", "Occupancy")
        ]
        for part in remarks.split("Function Name: ")[1:]
    }
    judge = inspector(target)
    counts = {}
    for function in Disassembly(objdump, output, target, judge.reader).functions():
        if function.is_kernel:
            code = function.code
            pads = padding(code, judge.family)
            vector = sum(instruction.kind == "vector" for instruction in code)
            trips = round_trips(code, judge.counters)
            counts[function.name] = Counts(len(code) - pads, pads, vector, trips, *resources[function.name])
    return counts


def kernel_counts(target, headers, folder):
    version = 19 if target == "gfx940" else 22
    command = device_command(find(f"clang-{version}"), target, f"-I{headers}", ROOT / "benchmarks/kernels.hip")
    return count(command, target, find(f"llvm-objdump-{version}"), folder)


def example_counts(example, target, headers, folder):
    """With clang 19, because Debian's HIP headers are too old for 22."""
    source = ROOT / "examples" / f"{example}.cpp"
    command = device_command(find("clang-19"), target, "--rocm-path=/usr", f"-I{headers}", source, hip_headers=True)
    (counts,) = count(command, target, find("llvm-objdump-19"), folder).values()
    return counts


def held(counts):
    """What CI holds: the generated code's own kernels, and the numbers of which fewer is better."""
    return {name: list(found[:-1]) for name, found in counts.items() if "batch" in name or "guarded" in name}


def main():
    with tempfile.TemporaryDirectory() as folder:
        run(*GFXGEN, "generate", "-o", folder)
        record = {target: held(kernel_counts(target, folder, folder)) for target in TARGETS}
    rows = (
        f'"{target} {name}": {json.dumps(numbers)}' for target in record for name, numbers in record[target].items()
    )
    RECORD.write_text("{\n" + ",\n".join([f'"columns": {json.dumps(Counts._fields[:-1])}', *rows]) + "\n}\n")


if __name__ == "__main__":
    main()
