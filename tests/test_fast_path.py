"""Static counts. They are deterministic for a compiler, so CI holds them."""

import json
import re
from itertools import product

import pytest

from support import accesses, counts, gfxgen, need, write
from support.toolchain import ROOT

RECORD = json.loads(counts.RECORD.read_text())


@pytest.mark.parametrize(("compiler", "target"), counts.HELD)
def test_no_count_grows(headers, tmp_path, compiler, target):
    need(compiler), need("llvm-objdump-22")
    for name, numbers in counts.held(compiler, target, headers, tmp_path).items():
        columns = zip(RECORD["columns"], numbers, RECORD[name], strict=True)
        grown = [column for column, now, then in columns if now > then]
        assert not grown, f"{name}: {numbers}; if that is meant, run make bench BENCH_FLAGS=--record"


@pytest.mark.parametrize(("compiler", "target"), counts.HELD)
@pytest.mark.parametrize("hinted", [False, True])
def test_the_recorded_loops_have_the_builtins_round_trips(headers, tmp_path, compiler, target, hinted):
    need(compiler), need("llvm-objdump-22")
    for name, builtins in counts.loop_counts("builtins", hinted, compiler, target, headers, tmp_path).items():
        # Pointers from a table may be to LDS, and the builtins' are cast to global memory: only a span says the same.
        for way in ["spans"] if name == "copy_row" else counts.OUR_WAYS:
            ours = dict(
                zip(RECORD["columns"], RECORD[f"{compiler} {target} {name} {way}{' hinted' * hinted}"], strict=True)
            )
            assert (ours["round_trips"] <= builtins.round_trips, ours["scratch"]) == (True, 0), name


@pytest.mark.parametrize("compiler", ["clang-22", "clang-23"])
def test_a_peers_address_stays_a_scalar_load(build, compiler):
    code = build.kernels(counts.KERNELS / "loops.hip", "gfx942", "-DWAY=obvious", compiler=compiler)["fan_out"]
    assert not [line for line in accesses(code) if "load" in line]


@pytest.mark.parametrize("target", ["gfx942", "gfx950", "gfx1250"])
def test_a_pipeline_has_no_full_wait_and_audits_clean(build, target):
    built = build.device(counts.KERNELS / "pipeline.hip", target, "-DOURS=1", "-DCHECK=exact", compiler="clang-23")
    assert "in 1 function" in gfxgen("audit", built, "--strict").stdout
    assert counts.pipeline_counts("none", target, build.headers, build.folder).round_trips == 1


def test_a_run_of_scoped_loads_is_not_hidden_from_the_padding_for_xnack(build):
    need("llvm-objdump-22")
    code = build.device(ROOT / "benchmarks/kernels/loops.hip", "gfx942:xnack+", "-DWAY=obvious", compiler="clang-23")
    assert "0 errors and 0 warnings in 7 functions" in gfxgen("audit", code).stdout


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
    # The workarounds' macros are for users to set.
    names = re.findall(r"#define (GFXGEN_(?!WORKAROUND_)\w+)", macros)
    assert 0 < len([name for name in names if not name.endswith("_HPP")]) <= 25


def test_stores_left_in_flight_do_not_go_in_single_file(build):
    code = build.kernel("for (int k = 0; k < 4; ++k) store<scope::system>(p + 64 * k, line{});", "gfx1201")
    assert counts.round_trips(code, "gfx1201") == 1


@pytest.mark.parametrize("example", counts.EXAMPLES)
def test_the_examples_lose_no_occupancy(headers, tmp_path, example):
    need("clang-19"), need("hipcc")
    raw = counts.KERNELS / "raw"
    ours, theirs = (counts.example_counts(example, "gfx942", folder, tmp_path) for folder in (headers, raw))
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
