"""Static counts. They are deterministic for a compiler, so CI holds them."""

import json

import pytest

import static_counts
from support import accesses, need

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
    [("hipcc", "gfx90a"), ("clang-19", "gfx1100"), ("clang-22", "gfx803"), ("clang-22", "gfx1250")],
)
def test_four_gets_are_in_flight_before_the_first_wait(build, compiler, target):
    scopes = ["wave", "group", "device", "system"]
    source = "".join(
        f"""KERNEL {scope}(unsigned* q, int n) {{ const auto b = make_dynamic_buffer<Global, scope::{scope}>(q, n); unsigned sum = 0;
            line v[4]; for (int k = 0; k < 4; ++k) v[k] = b.Get<line>(4 * THREAD + n * k, THREAD < n);
            for (line x : v) sum += x.at[0] ^ x.at[3]; *q = sum; }}\n"""
        for scope in scopes
    )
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
            KERNEL own_{scope}_{name}({kind}* p) {{ __hip_atomic_store(p + 99, __hip_atomic_load(p + THREAD, 0, {number}), 0, {number}); }}"""
    kernels = build.kernels(source, target)
    assert len(kernels) == 12
    for name in [name for name in kernels if name.startswith("ours")]:
        assert kernels[name] == kernels[name.replace("ours", "own")]


@pytest.mark.parametrize("stride", [1, 100, 256, -300, 1 << 22])
def test_folded_offsets_add_up(build, stride):
    """The base is a constant here, so each address can be read from the code."""
    base = 1 << 30
    code = build.kernel(f"line v[5]; load_batch<system_nt>(v, (line*){base}, {stride}); *q = v[4].at[0];", "gfx1030")
    moves = {
        line.split()[1].rstrip(","): line.split()[2] for line in code if line.startswith(("v_mov_b32", "s_mov_b32"))
    }
    moves |= {
        line.split()[1].rstrip(","): str(1 << 31 - (int(line.split()[2]).bit_length() - 1))
        for line in code
        if "brev" in line
    }
    addresses = []
    for line in accesses(code)[:5]:
        low = moves["v" + line.split(", ")[1][2:].split(":")[0]]
        value = moves.get(low, low)
        offset = int(line.partition("offset:")[2].split()[0]) if "offset:" in line else 0
        addresses.append((base if value == "2.0" else int(value, 0)) + offset)
    assert addresses == [base + 16 * stride * k for k in range(5)]
