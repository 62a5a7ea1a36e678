"""Measures the generated code and the generator beside their baselines, and prints tables."""

import argparse
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import timings
from support import counts
from support.toolchain import GFXGEN, find, run, served_by, targets_of

TARGETS = ["gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201"]
COMPILERS = ["clang-18", "clang-20", "clang-22", "clang-23"]
# By the work, or by the work and the way. Every other row has 1.02.
NVIDIA_LIMITS = {
    "A barrier across the grid": 0.95,
    "A copy of 1 GiB": 1.05,
    "A message's round trip, by a fence": 1.03,
    "Rows from a table: load and store": 1.03,
    "Rows from a table: spans": 1.01,
    "Rows from a table, hinted: spans": 1.01,
    "A named barrier": 1.00,
}
OUTPUTS = ["", "--drop-in ck", "--header non_caching --arch gfx90a,gfx942,gfx950", "--header fence --arch gfx942"]


def row(work, measured, ratio, limit, also=True):
    return work, measured, f"{ratio:.2f}x", f"{limit}x", "met" if also and ratio <= limit else "MISSED"


def print_table(head, rows):
    for cells in [head, ["---"] * len(head), *rows]:
        print(f"| {' | '.join(map(str, cells))} |")
    print()


def cell(found):
    return f"{found.instructions} / {found.round_trips} / {found.idle}"


def loop_rows(compiler, target, hinted, headers):
    with tempfile.TemporaryDirectory() as folder:
        ways = [
            counts.loop_counts(way, hinted, compiler, target, headers, folder) for way in ("builtins", *counts.OUR_WAYS)
        ]
    rows = []
    for name in ways[0]:
        base, singles, batches, spans = (way[name] for way in ways)
        has_builtin = compiler == "clang-23" and not hinted
        limit = 1.1 * base.instructions if has_builtin else base.instructions + 5 * counts.LOOPS.get(name, 1)
        verdicts = (
            max(singles.round_trips, batches.round_trips, spans.round_trips) <= base.round_trips,
            singles.instructions <= limit,
            batches.instructions + batches.idle <= 1.15 * (base.instructions + base.idle),
            spans.instructions <= max(1.05 * base.instructions, base.instructions + 1),
        )
        cells = (*map(cell, (base, singles, batches, spans)), *("met" if met else "MISSED" for met in verdicts))
        rows.append((compiler, target, name + ", hinted" * hinted, *cells))
    return rows


def pipeline_rows(headers, folder):
    for target, check in product(("gfx942", "gfx950", "gfx1250"), ("hardware", "none")):
        raw, ours = (counts.pipeline_counts(way, target, headers, folder) for way in ("", check))
        measured = f"{ours.instructions} instructions against {raw.instructions}"
        yield row(f"A pipelined tile loop, {target}, {check}", measured, ours.instructions / raw.instructions, 1.15)


def uniform_row(headers, folder):
    builds = [(c, target) for c in filter(find, COMPILERS) for target in TARGETS if target in served_by(c)]
    found = [loops for build in builds for loops in counts.lane_loops(*build, headers, folder).values()]
    measured = f"{sum(found)} of {len(found)} kernels"
    return "Uniform buffers that loop over the lanes", measured, "", "none", "MISSED" if any(found) else "met"


def access_rows(headers, folder):
    for target in TARGETS:
        found = counts.access_counts(target, headers, folder)
        pairs = [(f"{way}_batch_{n}", f"{way}_cached_{n}", 1.15) for way in ("load", "store") for n in (4, 16)]
        for ours, base, limit in [*pairs, ("tiles_hardware", "tiles_builtin", 1)]:
            ratio = found[ours].instructions / found[base].instructions
            yield row(f"{ours}, {target}", f"{cell(found[ours])} against {cell(found[base])}", ratio, limit)
        for ours, base in (("tiles_exact", "tiles_hardware"), ("halves_any", "halves_even")):
            measured = " against ".join(f"{found[n].instructions} ({found[n].whole} in all)" for n in (ours, base))
            yield f"{ours} beside {base}, {target}", measured, "", "", ""


def example_row(example, headers, folder):
    targets = [target for target in TARGETS if target in targets_of("clang-19")]
    ours, raw = (
        [counts.example_counts(example, target, where, folder) for target in targets]
        for where in (headers, counts.KERNELS / "raw")
    )
    occupancy = [[found.occupancy for found in side] for side in (ours, raw)]
    ratio, scratch = max(b / a for a, b in zip(*occupancy, strict=True)), any(found.scratch for found in ours)
    return row(f"{example} beside raw builtins", "occupancy {} against {}".format(*occupancy), ratio, 1, not scratch)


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
            limit = NVIDIA_LIMITS.get(f"{work}: {way}") or NVIDIA_LIMITS.get(work, 1.02)
            yield row(f"{work}: {way} beside {baseline}", measured, float(nanoseconds) / theirs, limit)


def generator_rows(headers, folder):
    for target in ("gfx942", "gfx1201"):
        ours, empty = timings.compile_times(target, headers, folder)
        measured = f"{ours * 1000:.0f} ms against {empty * 1000:.0f}"
        yield row(f"Including gfxgen.hpp, {target}", measured, ours / empty, 1.4)
    imports, today, tenfold = timings.generate_times(folder)
    measured = f"{today[0] * 1000:.0f} ms against {imports[0] * 1000:.0f}; {today[1]:.0f} MB"
    yield row("generate beside its imports", measured, today[0] / imports[0], 1.5, today[1] < 60)
    measured = f"{tenfold[0] * 1000:.0f} ms; {tenfold[1]:.0f} MB"
    yield row("generate, ten times the families", measured, tenfold[0] / today[0], 10, tenfold[1] <= 10 * today[1])
    for flags in OUTPUTS:
        run(*GFXGEN, "generate", *flags.split(), "-o", output := Path(folder) / "output")
        sizes = [file.read_text().count("\n") for file in output.iterdir()]
        yield f"generate {flags}", f"{sum(sizes)} lines in {len(sizes)} files", "", "", ""


def record(headers, folder):
    held = {name: found for build in counts.HELD for name, found in counts.held(*build, headers, folder).items()}
    rows = (
        f'"{name}": {json.dumps(found)}' for name, found in ({"columns": counts.Counts._fields[:-1]} | held).items()
    )
    counts.RECORD.write_text("{\n" + ",\n".join(rows) + "\n}\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", action="store_true", help="only rewrite the counts that the tests hold")
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        run(*GFXGEN, "generate", "-o", headers := Path(folder) / "headers")
        if parser.parse_args().record:
            return record(headers, folder)
        # First, while this process is small: a child's peak memory starts from its parent's.
        rows = [*generator_rows(headers, folder), *pipeline_rows(headers, folder), *access_rows(headers, folder)]
        rows.append(uniform_row(headers, folder))
        rows += (example_row(example, headers, folder) for example in counts.EXAMPLES)
        rows += nvidia_rows(timings.nvidia_times(headers, folder))
        builds = [b for b in product(filter(find, COMPILERS), TARGETS, (False, True)) if b[1] in served_by(b[0])]
        loops = [row for some in pool.map(lambda build: loop_rows(*build, headers), builds) for row in some]
    targets = ["no more round trips", "singles: 5 more each, or 1.1x", "batches: 1.15x", "spans: 1.05x or one more"]
    print_table(["compiler", "target", "loop", "builtins", "singles", "batches and gathers", "spans", *targets], loops)
    for column, target in enumerate(targets, -len(targets)):
        print(f"{target}: met in {sum(row[column] == 'met' for row in loops)} of {len(loops)}")
    print()
    print_table(["work", "measured", "ratio", "target", ""], rows)
    print("An AMD cell is instructions / round trips / idle states on the usual path. Nothing was timed on an AMD GPU.")


if __name__ == "__main__":
    main()
