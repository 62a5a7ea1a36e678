"""Counts from the disassembly of AMD kernels. Nothing here is timed, so the tests can hold the numbers.

The disassembly is read with none of gfxgen's own code or specs. Run as a script, this rewrites static_counts.json.
"""

import json
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from toolchain import GFXGEN, ROOT, device_command, find, run

# One of each family from gfx9 on. gfx13 has no disassembler yet.
TARGETS = "gfx900 gfx908 gfx90a gfx940 gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1201 gfx1250".split()  # noqa: SIM905
LOOP_TARGETS = ["gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201"]
COPY_TARGETS = ["gfx90a", "gfx942", "gfx1100", "gfx1201"]
EXAMPLES = ["batch_norm", "lines", "wave_reduction"]
RECORD = Path(__file__).with_suffix(".json")

_ACCESS = re.compile(r"(?:global|flat|buffer)_(load|store|atomic)")
_WAITS = {
    "loads": re.compile(r"vmcnt\((\d+)\)|s_wait_loadcnt(?:_dscnt)? (\w+)"),
    "stores": re.compile(r"s_waitcnt_vscnt null, (\w+)|s_wait_storecnt(?:_dscnt)? (\w+)"),
}


class Counts(NamedTuple):
    """`instructions` has every one, padding and waits too. `idle` is the wait states of that padding."""

    instructions: int
    idle: int
    vector_alu: int
    round_trips: int
    registers: int
    scratch: int
    occupancy: int


def round_trips(code, target):
    """The longest chain of global accesses in which each is issued only after a wait for the one before."""
    in_flight = {"loads": [], "stores": []}
    done = longest = 0
    for line in code:
        if access := _ACCESS.match(line):
            longest = done + 1
            apart = access[1] == "store" and target.startswith("gfx1")
            in_flight["stores" if apart else "loads"].append(longest)
        for counter, pattern in _WAITS.items():
            if wait := pattern.search(line):
                left = int(wait[1] or wait[2], 0) >> (8 if "_dscnt" in line else 0)
                done = max([done, *in_flight[counter][: max(0, len(in_flight[counter]) - left)]])
    return longest


def _main_loop(code):
    """The longest run of instructions that ends in a branch back to its start."""
    loops = []
    for end, line in code.items():
        if (branch := re.fullmatch(r"s_c?branch\w* (\d+)", line)) and int(branch[1]) >= 1 << 15:
            start = end + 4 + 4 * (int(branch[1]) - (1 << 16))
            loops.append([text for address, text in code.items() if start <= address <= end])
    return max(loops, key=len)


def count(command, target, folder, loop_only=False):
    """By kernel."""
    output = Path(folder) / f"{target}.o"
    remarks = run(*command, "-O3", "-w", "-c", "-Rpass-analysis=kernel-resource-usage", "-o", output).stderr
    listing = run(find("llvm-objdump-19" if target == "gfx940" else "llvm-objdump-22"), "-d", output).stdout
    counts = {}
    for part in remarks.split("Function Name: ")[1:]:
        name = part.split()[0]
        body = listing.partition(f"<{name}>:\n")[2].partition("\n\n")[0]
        code = {int(address, 16): text for text, address in re.findall(r"\t(\S.*?)\s*// (\w+):", body)}
        lines = _main_loop(code) if loop_only else list(code.values())
        while lines[-1] in ("s_nop 0", "s_code_end"):
            lines.pop()
        idle = sum(int(line.split()[1]) + 1 for line in lines if line.startswith("s_nop"))
        vector = len([line for line in lines if line.startswith("v_")])
        resources = (int(re.search(rf" {key}[^:]*: (\d+)", part)[1]) for key in ("VGPRs", "ScratchSize", "Occupancy"))
        counts[name] = Counts(len(lines), idle, vector, round_trips(lines, target), *resources)
    return counts


def kernel_counts(target, headers, folder):
    compiler = find("clang-19" if target == "gfx940" else "clang-22")
    return count(device_command(compiler, target, f"-I{headers}", ROOT / "benchmarks/kernels.hip"), target, folder)


def loop_counts(way, compiler, target, headers, folder, *flags):
    command = device_command(find(compiler), target, f"-I{headers}", f"-DWAY={way}", *flags)
    return count([*command, ROOT / "benchmarks/loops.hip"], target, folder, loop_only=True)


def example_counts(example, target, headers, folder):
    """With clang 19, because Debian's HIP headers are too old for 22."""
    source = ROOT / "examples" / f"{example}.cpp"
    command = device_command(find("clang-19"), target, "--rocm-path=/usr", f"-I{headers}", source, hip_headers=True)
    (counts,) = count(command, target, folder).values()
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
