"""Static counts. They are deterministic for a compiler, so CI holds them."""

import json
import re
from itertools import product

import pytest

import static_counts
from support import gfxgen, need, write
from toolchain import ROOT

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
        assert counts[name].scratch == 0
    assert counts["load_batch_16"].round_trips == 2
    assert counts["store_batch_16"].round_trips == 1
    assert counts["load_batch_4"].instructions <= counts["load_cached_4"].instructions + 4
    assert counts["load_single_4"].round_trips == 5
    assert (counts["words_scoped"].round_trips, counts["words_hinted"].round_trips) == (2, 8)
    assert counts["tiles_hardware"].instructions <= counts["tiles_builtin"].instructions or target == "gfx1250"


@pytest.mark.parametrize("target", static_counts.LOOP_TARGETS)
def test_a_collectives_loops_are_as_good_as_on_the_builtins(headers, tmp_path, target):
    need("clang-22"), need("clang-23")

    def counts(way, compiler, *flags):
        return static_counts.loop_counts(way, compiler, target, headers, tmp_path, *flags)

    obvious, gathered = counts("obvious", "clang-23"), counts("gathered", "clang-22", "-DGFXGEN_NO_MATRIX")
    for name, builtins in counts("builtins", "clang-23").items():
        assert obvious[name].round_trips == gathered[name].round_trips == builtins.round_trips
        # Where a load overwrites its own address, the compiler pads it for XNACK.
        assert obvious[name].instructions <= 1.12 * builtins.instructions
        assert gathered[name].idle < 19


def test_a_run_of_scoped_loads_is_not_hidden_from_the_padding_for_xnack(build):
    need("llvm-objdump-22")
    code = build.device(ROOT / "benchmarks/loops.hip", "gfx942:xnack+", "-DWAY=obvious", compiler="clang-23")
    assert "0 errors and 0 warnings in 3 functions" in gfxgen("audit", code).stdout


def test_rocms_spelling_of_the_builtins(build):
    """No compiler at hand has them. This stand-in has their signatures, and leaves the scope in the code."""
    stand_in = """#pragma clang diagnostic ignored "-Wbuiltin-macro-redefined"
    #define __has_builtin(name) HAS(name ## _here, 0)
    #define HAS(...) SECOND(__VA_ARGS__, )
    #define SECOND(a, b, ...) b
    #define __builtin_amdgcn_global_load_b128_here , 1
    typedef unsigned four __attribute__((vector_size(16)));
    using far = __attribute__((address_space(1))) four*;
    #define __builtin_amdgcn_global_load_b128(p, s) ({ far at = p; asm volatile("; load '" s "'"); *at; })
    #define __builtin_amdgcn_global_store_b128(p, v, s) ({ far at = p; asm volatile("; store '" s "'"); *at = v; })
    #include "kernel.hpp"
    KERNEL k(line* p) { store<scope::system>(p + 1, load<scope::device>(p)); store<scope::group>(p + 2, line{}); }"""
    text = build.device(write("k.hip", stand_in), "gfx942", "-S").read_text()
    assert re.findall(r"; (\w+ '\w*')", text) == ["load 'agent'", "store ''", "store 'workgroup'"]


@pytest.mark.parametrize("target", ["gfx942", "gfx1250"])
def test_an_include_leaves_few_macros(build, target):
    macros = build.device(write("k.hip", '#include "gfxgen.hpp"'), target, "-E", "-dM").read_text()
    assert 0 < len([name for name in re.findall(r"#define (GFXGEN_\w+)", macros) if not name.endswith("_HPP")]) <= 25


def test_a_reviewer_can_find_an_instruction_whole(headers):
    assert "global_load_dwordx4 %0, %1, off sc0 sc1" in (headers / "detail_for_gfx94x.hpp").read_text()


def test_stores_left_in_flight_do_not_go_in_single_file(build):
    code = build.kernel("for (int k = 0; k < 4; ++k) store_no_wait<scope::system>(p + 64 * k, line{});", "gfx1201")
    assert static_counts.round_trips(code, "gfx1201") == 1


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
        ("clang-19", "gfx942"),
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
