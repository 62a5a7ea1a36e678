"""Measures the generated code and the generator beside their baselines, and prints one table."""

import argparse
import tempfile
from pathlib import Path

import timings
from chart import chart
from static_counts import COPY_TARGETS, EXAMPLES, TARGETS, example_counts, kernel_counts
from toolchain import GFXGEN, ROOT, run

SIZES = (2, 4, 8, 16)

# Composable Kernel's vector-ALU instructions for the guarded copy on COPY_TARGETS (June 2026, clang 22, -O3).
COMPOSABLE_KERNEL = (28, 28, 22, 13)


def row(work, measured, ratio, limit, also=True, at_least=False):
    met = also and (ratio >= limit if at_least else ratio <= limit)
    return (
        work,
        measured,
        f"{ratio:.2f}x",
        f"{'at least' if at_least else 'at most'} {limit}x",
        "met" if met else "MISSED",
    )


def span(numbers):
    numbers = list(numbers)
    return f"{min(numbers)} to {max(numbers)}" if min(numbers) < max(numbers) else str(numbers[0])


def batch_rows(counts):
    for direction in ("load", "store"):
        for size in SIZES:
            ours, cached, volatile, single = (
                {target: counts[target][f"{direction}_{way}_{size}"] for target in TARGETS}
                for way in ("batch", "cached", "volatile", "single")
            )
            worst = max(TARGETS, key=lambda target: ours[target].instructions / cached[target].instructions)
            trips = [span(found.round_trips for found in way.values()) for way in (ours, volatile, single)]
            scratch = sum(found.scratch for found in ours.values())
            over = sum(ours[target].instructions > 1.15 * cached[target].instructions for target in TARGETS)
            measured = (
                f"{ours[worst].instructions} instructions against {cached[worst].instructions} on {worst}, the worst "
                f"({over} of {len(TARGETS)} over); padding {span(found.padding for found in ours.values())}; "
                f"round trips {trips[0]} (volatile {trips[1]}, one by one {trips[2]}); scratch {scratch}"
            )
            ratio = ours[worst].instructions / cached[worst].instructions
            yield row(f"{size} {direction}s beside cached ones", measured, ratio, 1.15, trips[0] == "1" and not scratch)


def copy_row(counts, index):
    ours = [counts[target][f"guarded_copy_{index}"] for target in COPY_TARGETS]
    vector, trips = tuple(found.vector_alu for found in ours), span(found.round_trips for found in ours)
    measured = f"vector ALU {vector} against {COMPOSABLE_KERNEL}; round trips {trips}"
    return row(
        f"Guarded copy, thread of the {index}, beside Composable Kernel",
        measured,
        sum(vector) / sum(COMPOSABLE_KERNEL),
        0.8,
        trips == "1",
    )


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


def nvidia_rows(found):
    if found is None:
        yield "Copies and round trips on an NVIDIA GPU", "not run: this machine has none", "", "", ""
        return
    device = found.pop("device")
    found = {name: float(value) for name, value in found.items()}
    for way in ("pointers", "buffers"):
        ours, memcpy = found[f"copy_{way}"], found["copy_memcpy"]
        measured = f"{ours:.0f} GB/s against {memcpy:.0f}, on {device}"
        yield row(f"1 GiB copy through {way} beside cudaMemcpy", measured, ours / memcpy, 0.95, at_least=True)
    ours, ptx, atomic = (found[f"trip_{way}"] for way in ("generated", "ptx", "atomic_ref"))
    yield row(
        "A flag's round trip",
        f"{ours:.0f} ns; PTX {ptx:.0f}, cuda::atomic_ref {atomic:.0f}",
        ours / min(ptx, atomic),
        1.02,
    )


def timed_rows(headers, folder):
    for target in ("gfx942", "gfx1201"):
        ours, empty = timings.compile_times(target, headers, folder)
        yield row(
            f"Including gfxgen.hpp, {target}", f"{ours * 1000:.0f} ms against {empty * 1000:.0f}", ours / empty, 3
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
        rows = [
            *batch_rows(counts),
            *(copy_row(counts, index) for index in ("block", "grid")),
            *examples,
            *nvidia_rows(timings.nvidia_times(headers, folder)),
            *timed,
        ]
    for cells in [("work", "measured", "ratio", "target", ""), ("---",) * 5, *rows]:
        print(f"| {' | '.join(cells)} |")
    print("\nThe AMD rows are static counts from the disassembly. Nothing was timed on an AMD GPU.")
    if arguments.chart:
        arguments.chart.write_text(chart(counts["gfx942"], SIZES, "gfx942"))


if __name__ == "__main__":
    main()
