"""Static counts. They are deterministic for a compiler, so CI holds them."""

import json
import re
from itertools import product

import pytest

import static_counts
from support import need

RECORD = json.loads(static_counts.RECORD.read_text())


@pytest.mark.parametrize("target", static_counts.TARGETS)
def test_no_count_grows(headers, tmp_path, target):
    need("clang-19"), need("clang-22")
    counts = static_counts.kernel_counts(target, headers, tmp_path)
    for name, numbers in static_counts.held(counts).items():
        grown = [
            column
            for column, now, then in zip(RECORD["columns"], numbers, RECORD[f"{target} {name}"], strict=True)
            if now > then
        ]
        assert not grown, f"{name}: {numbers}; if that is meant, run benchmarks/static_counts.py"
        assert (counts[name].round_trips, counts[name].scratch) == (1, 0)
    assert counts["load_batch_4"].instructions <= counts["load_cached_4"].instructions + 4
    assert counts["load_single_4"].round_trips == 4


@pytest.mark.parametrize("example", static_counts.EXAMPLES)
def test_the_examples_lose_no_occupancy(headers, tmp_path, example):
    need("clang-19"), need("hipcc")
    raw = static_counts.ROOT / "benchmarks/raw"
    ours, theirs = (static_counts.example_counts(example, "gfx942", folder, tmp_path) for folder in (headers, raw))
    assert ours.occupancy >= theirs.occupancy
    assert ours.scratch == 0


@pytest.mark.parametrize(
    ("compiler", "target"),
    [
        *[("hipcc", target) for target in ("gfx90a", "gfx1030")],
        *[("clang-19", target) for target in ("gfx942", "gfx1100")],
        *[("clang-22", target) for target in ("gfx803", "gfx950", "gfx1010", "gfx1100", "gfx1201", "gfx1250")],
    ],
)
def test_four_gets_are_in_flight_before_the_first_wait(build, compiler, target):
    source = "typedef float f4 __attribute__((ext_vector_type(4)));\n"
    uses = {"later": "v[k] =", "at_once": "v[0] +="}
    for scope, (name, use) in product(["wave", "group", "device", "system"], uses.items()):
        source += f"""KERNEL {scope}_{name}(float* p, f4* out, int n) {{
            const auto b = make_dynamic_buffer<Global, scope::{scope}>(p, n);
            f4 v[4] = {{}};
            for (int k = 0; k < 4; ++k) {use} b.Get<f4>(4 * THREAD + 1024 * k, THREAD < n);
            out[THREAD] = v[0] + v[1] + v[2] + v[3]; }}\n"""
    for code in build.kernels(source, target, compiler=compiler).values():
        loads = [index for index, line in enumerate(code) if line.startswith("buffer_load")]
        assert len(loads) == 4
        assert not [line for line in code[loads[0] : loads[-1]] if "vmcnt" in line or "loadcnt" in line]


@pytest.mark.parametrize("target", ["gfx90a", "gfx942", "gfx1030", "gfx1201", "gfx1250"])
def test_where_an_atomic_gives_the_instruction_the_code_is_the_atomics(build, target):
    source = ""
    for number, scope in enumerate(["group", "device", "system"], 3):
        for kind, name in (("char", "byte"), ("long", "pair")):
            source += f"""
            KERNEL ours_{scope}_{name}({kind}* p) {{ store<scope::{scope}>(p + 99, load<scope::{scope}>(p + THREAD)); }}
            KERNEL own_{scope}_{name}({kind}* p) {{
                __hip_atomic_store(p + 99, __hip_atomic_load(p + THREAD, 0, {number}), 0, {number}); }}"""
    kernels = build.kernels(source, target)
    assert len(kernels) == 12
    for name in [name for name in kernels if name.startswith("ours")]:
        assert kernels[name] == kernels[name.replace("ours", "own")]


@pytest.mark.parametrize("stride", [1, 100, 256, -300, 1 << 22])
def test_folded_offsets_add_up(build, stride):
    """The base is a constant here, so the compiler's IR has each register's and each offset's value."""
    source = f"KERNEL k(line* p) {{ line v[5]; load_batch<system_nt>(v, (line*)(1 << 30), {stride}); *p = v[4]; }}"
    text = build.device(source, "gfx1030", "-S", "-emit-llvm").read_text()
    pairs = re.findall(r"inttoptr \(i64 (\d+) to ptr\), i64 (-?\d+)", text)
    assert [int(base) + int(offset) for base, offset in pairs] == [(1 << 30) + 16 * stride * k for k in range(5)]
    assert all(-2048 <= int(offset) < 2048 for _, offset in pairs)
