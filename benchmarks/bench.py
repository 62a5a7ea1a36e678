"""Measures the generated code and the generator beside their baselines, and prints tables."""

import argparse
import tempfile
from pathlib import Path

import timings
from chart import chart
from static_counts import COPY_TARGETS, EXAMPLES, LOOP_TARGETS, TARGETS, example_counts, kernel_counts, loop_counts
from toolchain import GFXGEN, ROOT, run, targets_of

SIZES = (2, 4, 8, 16)

# Quoted, not measured here: Composable Kernel's vector-ALU instructions for the guarded copy on COPY_TARGETS, with the
# index within the block (June 2026, clang 22, -O3).
COMPOSABLE_KERNEL = (28, 28, 22, 13)

NVIDIA_LIMITS = {"A barrier across the grid": 0.95, "A copy of 1 GiB": 1.05}


def row(work, measured, ratio, limit, also=True, at_least=False):
    met = also and (ratio >= limit if at_least else ratio <= limit)
    target = f"{'at least' if at_least else 'at most'} {limit}x"
    return work, measured, f"{ratio:.2f}x", target, "met" if met else "MISSED"


def print_table(head, rows):
    for cells in [head, ["---"] * len(head), *rows]:
        print(f"| {' | '.join(map(str, cells))} |")
    print()


def span(numbers):
    numbers = list(numbers)
    return f"{min(numbers)} to {max(numbers)}" if min(numbers) < max(numbers) else str(numbers[0])


def loop_rows(headers, folder):
    """Each cell is instructions / round trips / idle states."""
    for target in LOOP_TARGETS:
        builtins, obvious = (loop_counts(way, "clang-23", target, headers, folder) for way in ("builtins", "obvious"))
        gathers = [
            loop_counts("gathered", compiler, target, headers, folder, *flags) if target in targets_of(compiler) else {}
            for compiler, flags in (("clang-19", []), ("clang-22", []), ("clang-22", ["-DGFXGEN_NO_MATRIX"]))
        ]
        for name, baseline in builtins.items():
            ways = [way.get(name) for way in (builtins, obvious, *gathers)]
            met = obvious[name].instructions <= 1.1 * baseline.instructions
            met &= all(way.round_trips <= baseline.round_trips for way in ways if way)
            cells = (f"{way.instructions} / {way.round_trips} / {way.idle}" if way else "-" for way in ways)
            yield target, name, *cells, "met" if met else "MISSED"


def batch_rows(counts):
    for direction in ("load", "store"):
        for size in SIZES:
            ours, cached = ({t: counts[t][f"{direction}_{way}_{size}"] for t in TARGETS} for way in ("batch", "cached"))
            ratios = {target: ours[target].instructions / cached[target].instructions for target in TARGETS}
            worst = max(TARGETS, key=ratios.get)
            yield (
                f"{size} {direction}s",
                f"{ours[worst].instructions} against {cached[worst].instructions}, on {worst}",
                f"{ratios[worst]:.2f}x",
                span(found.idle for found in ours.values()),
                " against ".join(span(found.round_trips for found in way.values()) for way in (ours, cached)),
                "met" if ratios[worst] <= 1.15 and not any(found.scratch for found in ours.values()) else "MISSED",
            )


def buffer_rows(counts):
    block, grid = (tuple(counts[t][f"guarded_copy_{i}"].vector_alu for t in COPY_TARGETS) for i in ("block", "grid"))
    measured = f"vector ALU {block} against a quoted {COMPOSABLE_KERNEL}; indexed across the grid, {grid}"
    yield row("Guarded copy beside Composable Kernel's", measured, sum(block) / sum(COMPOSABLE_KERNEL), 0.8)
    tiles = {
        way: tuple(counts[target][f"tiles_{way}"].instructions for target in COPY_TARGETS)
        for way in ("hardware", "builtin", "exact")
    }
    measured = "instructions {hardware} against {builtin}; with the exact check, {exact}".format(**tiles)
    ratio = max(ours / raw for ours, raw in zip(tiles["hardware"], tiles["builtin"], strict=True))
    yield row("Tile kernel, hardware check, beside the builtin", measured, ratio, 1)
    scoped, hinted = (span(counts[t][f"words_{way}"].round_trips for t in TARGETS) for way in ("scoped", "hinted"))
    yield "A copy of four 8-byte words", f"round trips {scoped}; with a hint, {hinted}", "", "", ""


def example_row(example, headers, folder):
    ours, raw = (
        [example_counts(example, t, where, folder) for t in COPY_TARGETS]
        for where in (headers, ROOT / "benchmarks/raw")
    )
    scratch = sum(found.scratch for found in ours)
    occupancy, registers = (
        [tuple(getattr(found, key) for found in side) for side in (ours, raw)] for key in ("occupancy", "registers")
    )
    measured = "occupancy {} against {}; registers {} against {}; scratch {}".format(*occupancy, *registers, scratch)
    ratio = min(a / b for a, b in zip(*occupancy, strict=True))
    return row(f"{example} beside raw builtins", measured, ratio, 1, not scratch, at_least=True)


def nvidia_rows(lines):
    if lines is None:
        yield "The rows for an NVIDIA GPU", "not run: this machine has none", "", "", ""
        return
    device, *results = lines
    baselines = {}
    for work, way, nanoseconds in (line.split("\t") for line in results):
        baseline, theirs = baselines.setdefault(work, (way, float(nanoseconds)))
        if way != baseline:
            measured = f"{float(nanoseconds):g} ns against {theirs:g}, on {device}"
            limit = NVIDIA_LIMITS.get(work, 1.02)
            yield row(f"{work}: {way} beside {baseline}", measured, float(nanoseconds) / theirs, limit)


def timed_rows(headers, folder):
    for target in ("gfx942", "gfx1201"):
        ours, empty = timings.compile_times(target, headers, folder)
        yield row(
            f"Including gfxgen.hpp, {target}", f"{ours * 1000:.0f} ms against {empty * 1000:.0f}", ours / empty, 2
        )
    imports, today, tenfold = timings.generate_times(folder)
    measured = f"{today[0] * 1000:.0f} ms against {imports[0] * 1000:.0f}; {today[1]:.0f} MB"
    yield row("generate beside its imports", measured, today[0] / imports[0], 2, today[1] < 60)
    measured = f"{tenfold[0] * 1000:.0f} ms; {tenfold[1]:.0f} MB, which is {tenfold[1] / today[1]:.1f}x"
    yield row("generate, ten times the families", measured, tenfold[0] / today[0], 10, tenfold[1] <= 10 * today[1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chart", type=Path, help="draw the chart into this SVG file too")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        headers = Path(folder) / "headers"
        run(*GFXGEN, "generate", "-o", headers)
        # First, while this process is small: a child's peak memory starts from its parent's.
        timed = list(timed_rows(headers, folder))
        counts = {target: kernel_counts(target, headers, folder) for target in TARGETS}
        examples = [example_row(example, headers, folder) for example in EXAMPLES]
        nvidia = list(nvidia_rows(timings.nvidia_times(headers, folder)))
        loops = list(loop_rows(headers, folder))
    ways = ["builtins, clang 23", "load and store, 23", "gather, 19", "gather, 22", "gather, 22, no matrix"]
    print_table(["target", "loop: instructions / round trips / idle states", *ways, ""], loops)
    head = ["batch beside cached accesses", "instructions, at worst", "ratio", "idle states", "round trips", "1.15x"]
    print_table(head, batch_rows(counts))
    print_table(["work", "measured", "ratio", "target", ""], [*buffer_rows(counts), *examples, *nvidia, *timed])
    print("The AMD rows are static counts from the disassembly. Nothing was timed on an AMD GPU.")
    if arguments.chart:
        arguments.chart.write_text(chart(counts["gfx942"], SIZES, "gfx942"))


if __name__ == "__main__":
    main()
