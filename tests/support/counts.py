"""Counts from the disassembly of AMD kernels. Nothing here is timed, so the tests can hold the numbers.

The disassembly is read with none of gfxgen's own code or specs.
"""

import heapq
import re
from pathlib import Path
from typing import NamedTuple

from support.toolchain import ROOT, device_command, find, run

KERNELS = ROOT / "benchmarks/kernels"
RECORD = ROOT / "tests/data/counts.json"
HELD = [("clang-22", "gfx90a"), ("clang-22", "gfx942"), ("clang-23", "gfx942"), ("clang-22", "gfx1201")]
EXAMPLES = ["batch_norm", "lines", "wave_reduction"]
OUR_WAYS = ("obvious", "gathered", "spans")
# The global accesses in one pass of each loop.
LOOPS = {"all_reduce": 9, "broadcast": 9, "flagged_step": 16, "ring_step": 12, "fan_out": 4, "copy_row": 8}

_ACCESS = re.compile(r"(?:global|flat|buffer)_(load|store|atomic)")
_WAITS = {
    "loads": re.compile(r"vmcnt\((\d+)\)|s_wait_loadcnt(?:_dscnt)? (\w+)"),
    "stores": re.compile(r"s_waitcnt_vscnt null, (\w+)|s_wait_storecnt(?:_dscnt)? (\w+)"),
}


class Counts(NamedTuple):
    """The first four are of the usual path. `instructions` has padding and waits too, and `idle` is their states.

    `whole` counts every instruction of the kernel, on any path.
    """

    instructions: int
    round_trips: int
    idle: int
    vector_alu: int
    whole: int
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


def _successors(code):
    places = {address: at for at, address in enumerate(code)}
    for at, (address, line) in enumerate(code.items()):
        onward = [at + 1] if at + 1 < len(code) and not line.startswith(("s_endpgm", "s_branch", "s_trap")) else []
        if branch := re.fullmatch(r"s_c?branch\w* (\d+)", line):
            onward.append(places[address + 4 + 4 * (int(branch[1]) - (int(branch[1]) >> 15 << 16))])
        yield onward


def usual_path(code, accesses, *, loop):
    """The shortest way with that many accesses through the kernel, or round a loop. `code` is by address.

    Beside a buffer load or store, a flat one is only for a lane that no descriptor reaches, which is not usual.
    """
    lines, successors = list(code.values()), list(_successors(code))
    counted = [bool(_ACCESS.match(line)) and not re.match(r"buffer_store_b32 \w+, off", line) for line in lines]
    avoided = tuple(f"flat_{way}" for way in ("load", "store") if any(f"buffer_{way}" in line for line in lines))
    tops = {to for at, onward in enumerate(successors) for to in onward if to <= at} if loop else {0}
    heap, seen = [(1, counted[top], (top,)) for top in sorted(tops)], set()
    while heap:
        length, made, path = heapq.heappop(heap)
        at = path[-1]
        if made == accesses and (path[0] in successors[at] if loop else lines[at].startswith("s_endpgm")):
            # A pass starts with its first load, wherever the compiler put the top.
            first = min(range(length), key=lambda n: (not counted[path[n]], "load" not in lines[path[n]], path[n]))
            return [lines[at] for at in (path[first:] + path[:first] if loop else path)]
        if (path[0], at, made) not in seen and made <= accesses and not lines[at].startswith(avoided):
            seen.add((path[0], at, made))
            for to in successors[at]:
                heapq.heappush(heap, (length + 1, made + counted[to], (*path, to)))
    raise RuntimeError(f"there is no path with {accesses} accesses")


def count(command, target, folder, accesses=lambda _: None, *, loop=False):
    """By kernel. `accesses` gives, from its name, those of its usual path; with none, all of it counts."""
    output = Path(folder) / f"{target}.o"
    remarks = run(*command, "-O3", "-w", "-c", "-Rpass-analysis=kernel-resource-usage", "-o", output).stderr
    listing = run(find("llvm-objdump-22"), "-d", output).stdout
    counts = {}
    for part in remarks.split("Function Name: ")[1:]:
        name = part.split()[0]
        body = listing.partition(f"<{name}>:\n")[2].partition("\n\n")[0]
        code = {int(address, 16): text for text, address in re.findall(r"\t(\S.*?)\s*// (\w+):", body)}
        while next(reversed(code.values())) in ("s_nop 0", "s_code_end"):
            code.popitem()
        lines = usual_path(code, accesses(name), loop=loop) if accesses(name) else list(code.values())
        idle = sum(int(line.split()[1]) + 1 for line in lines if line.startswith("s_nop"))
        vector = len([line for line in lines if line.startswith("v_")])
        resources = (int(re.search(rf" {key}[^:]*: (\d+)", part)[1]) for key in ("VGPRs", "ScratchSize", "Occupancy"))
        counts[name] = Counts(len(lines), round_trips(lines, target), idle, vector, len(code), *resources)
    return counts


def access_counts(target, headers, folder):
    def accesses(name):
        way, _, size = name.rpartition("_")
        return int(size) + way.startswith("load") if size.isdigit() else {"words": 8, "halves": 2}.get(way)

    command = device_command(find("clang-22"), target, f"-I{headers}", KERNELS / "accesses.hip")
    return count(command, target, folder, accesses)


def loop_counts(way, hinted, compiler, target, headers, folder):
    command = device_command(find(compiler), target, f"-I{headers}", f"-DWAY={way}", f"-DHINTED={int(hinted)}")
    accesses = LOOPS | {"receive_packet": 2 if way == "builtins" else 1}
    return count([*command, KERNELS / "loops.hip"], target, folder, accesses.get, loop=True)


def pipeline_counts(check, target, headers, folder):
    """With no check named, it is on the raw builtins."""
    command = device_command(find("clang-23"), target, f"-I{headers}", f"-DOURS={int(bool(check))}", f"-DCHECK={check}")
    return count([*command, KERNELS / "pipeline.hip"], target, folder, lambda _: 4, loop=True)["pipeline"]


def lane_loops(compiler, target, headers, folder):
    """For each kernel on a uniform buffer, whether it reads a descriptor out of its lanes."""
    output = Path(folder) / "uniform.o"
    run(*device_command(find(compiler), target, f"-I{headers}", "-O3", "-c", KERNELS / "uniform.hip"), "-o", output)
    _, *parts = re.split(r"^\w+ <(.+)>:$", run(find("llvm-objdump-22"), "-d", output).stdout, flags=re.MULTILINE)
    return {name: "v_readfirstlane" in code for name, code in zip(parts[::2], parts[1::2], strict=True)}


def example_counts(example, target, headers, folder):
    """With clang 19, because Debian's HIP headers are too old for 22."""
    source = ROOT / "examples" / f"{example}.cpp"
    command = device_command(find("clang-19"), target, "--rocm-path=/usr", f"-I{headers}", source, hip_headers=True)
    (counts,) = count(command, target, folder).values()
    return counts


def held(compiler, target, headers, folder):
    """What CI holds, by name: the numbers of which fewer is better."""
    counts = access_counts(target, headers, folder) if compiler == "clang-22" else {}
    for way in OUR_WAYS:
        for hinted in (False, True):
            loops = loop_counts(way, hinted, compiler, target, headers, folder)
            counts |= {f"{name} {way}{' hinted' * hinted}": found for name, found in loops.items()}
    ours = {name: found for name, found in counts.items() if not re.search("cached|builtin", name)}
    return {f"{compiler} {target} {name}": list(found[:-1]) for name, found in ours.items()}
