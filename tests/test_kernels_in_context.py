"""Ordinary kernels in which an optimiser once made our calls weaker than the compiler's own. No macro is defined."""

import re

import pytest

from support import CPP, accesses, gfxgen, need, shape, write
from support.toolchain import run

COMPILERS = ["clang-18", "clang-20", "clang-22", "clang-23"]
SOURCE = CPP / "in_context.hip"
HOST = ["-x", "hip", "-std=c++17", "--cuda-host-only", "-nogpuinc", "-nogpulib", f"-I{CPP}"]


def place(code, pattern, start=0):
    return next(at for at in range(start, len(code)) if re.search(pattern, code[at]))


@pytest.mark.parametrize("compiler", COMPILERS)
def test_on_gfx942(build, compiler):
    kernels = build.kernels(SOURCE, "gfx942", compiler=compiler)
    code = kernels["credit_after_load"]
    assert (
        place(code, "(global|buffer)_load_dwordx4") < place(code, r"vmcnt\(0\)") < place(code, r"store_dword .*sc0 sc1")
    )
    for way in ("load", "hinted", "batch", "gather", "get"):
        code = kernels[f"used_late_{way}"]
        assert place(code, "(global|buffer)_load_dwordx4") < place(code, "buffer_inv"), way
    code = kernels["data_after_acquire"]
    assert accesses(code[place(code, "buffer_inv") :])[0].startswith("global_load_dword")
    assert [line.split("_")[1] for line in accesses(kernels["read_after_set"])] == ["load", "store", "load", "store"]
    ours, own = (sum("ds_write" in line for line in kernels[f"{way}_in_helper"]) for way in ("barriers", "syncthreads"))
    assert ours >= own
    assert sum(line.startswith("ds_read") for line in kernels["batch_in_lds"]) == 2
    assert [line for line in kernels["either_space"] if line.startswith("flat_load")]
    code = kernels["threadfence_after_store"]
    assert [line for line in code[place(code, "buffer_wbl2") : place(code, r"store_dword .*sc1")] if "vmcnt(0)" in line]
    assert [line for line in kernels["odd_tail"] if line.startswith("buffer_load_ushort")]
    assert not [line for line in kernels["even_tail"] if line.startswith("buffer_load_ushort")]
    assembly = build.device(SOURCE, "gfx942", "-S", compiler=compiler).read_text()
    poll = assembly[assembly.index("poll_on_buffer:") :].partition(".Lfunc_end")[0]
    assert re.search(r"^(\.LBB\w+):.*?\tbuffer_load.*?s_cbranch_\w+ \1$", poll, re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize(("compiler", "target"), [("clang-20", "gfx1100"), ("clang-22", "gfx1201")])
def test_the_compilers_barrier_waits_for_our_store(build, compiler, target):
    code = build.kernels(SOURCE, target, compiler=compiler)["syncthreads_after_store"]
    assert place(code, "vscnt|storecnt", place(code, "store_b128")) < place(code, "s_barrier")


@pytest.mark.parametrize("compiler", ["clang-18", "clang-22"])
def test_a_group_that_spans_caches(build, compiler):
    code = build.kernels(SOURCE, "gfx90a", "-mtgsplit", compiler=compiler)["in_group"]
    assert code[place(code, "(global|buffer)_load_dwordx4")].endswith("glc")
    assert place(code, r"vmcnt\(0\)", place(code, "store_dwordx4")) < place(code, "store_dword ")


def test_the_portable_back_end_sends_no_difference_over_the_bus(build, tmp_path):
    build.headers = tmp_path / "few"
    gfxgen("generate", "--arch", "gfx90a", "-o", build.headers)
    body = "q[THREAD] = fetch_sub<scope::system>((unsigned*)p, q[THREAD]);"
    code = build.kernel(body, "gfx942", "-DGFXGEN_PORTABLE", compiler="clang-23")
    assert [line.split()[0] for line in code if "atomic" in line] == ["global_atomic_add"]


@pytest.mark.parametrize("compiler", ["clang-19", "clang-22"])
@pytest.mark.parametrize("flags", [[], ["-munsafe-fp-atomics"]])
def test_a_float_sum_is_the_compilers_own(build, compiler, flags):
    source = """KERNEL ours(float* p) { p[99] = fetch_add<scope::device>(p + THREAD, 1); }
    KERNEL own(float* p) { p[99] = __hip_atomic_fetch_add(p + THREAD, 1.0f, 0, 4); }"""
    kernels = build.kernels(source, "gfx90a", *flags, compiler=compiler)
    assert kernels["ours"] == kernels["own"]


def test_kernels_of_two_enumerators_are_two_kernels_and_each_has_its_bits(build):
    source = """struct dim3 { unsigned x, y, z; };
    extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, struct ihipStream_t*);
    template <AmdBufferCoherenceEnum C> __attribute__((global)) void k(int* p) {
        *p = make_dynamic_buffer<Global, C>(p, 64).template Get<int>(THREAD, true); }
    void (*both[])(int*) = {k<AmdBufferCoherenceEnum::DefaultCoherence>, k<AmdBufferCoherenceEnum::SYSTEM_NT0>};"""
    kernels = build.kernels(source, "gfx90a")
    assert sorted(shape(accesses(code))[0] for code in kernels.values()) == [
        f"buffer_load_dword 0{bits}" for bits in ("", " glc")
    ]
    host = run(need("clang-22"), *HOST, f"-I{build.headers}", "-S", build.source(source), "-o", "-").stdout
    assert len(set(re.findall(r'"(_Z1k\w+)"', host))) == 2


@pytest.mark.parametrize(("targets", "threads"), [("gfx1100", None), ("gfx942", 256), ("gfx942,sm_90", 256)])
def test_the_host_gets_the_true_wave_size_or_none(targets, threads):
    gfxgen("generate", "--arch", targets)
    text = """#include "kernel.hpp"
    template <int Waves> struct tile { static constexpr int threads = Waves * wave_size(); };
    int threads() { return tile<4>::threads; }"""
    result = run(need("clang-22"), *HOST, "-Igenerated", "-O1", "-S", write("k.hip", text), "-o", "-", check=False)
    assert f"${threads}," in result.stdout if threads else "the_host_has_no_wave_size" in result.stderr


def test_a_gather_compiles_with_few_registers(build):
    source = """extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 64), amdgpu_waves_per_eu(10)))
    void k(line* p, long n) { line v[8], *at[8];
        for (int k = 0; k < 8; ++k) at[k] = p + n * k + THREAD;
        load_gather<system_nt>(v, at), store_scatter<system_nt>(at, v, 1); }"""
    assert len(accesses(build.kernels(source, "gfx906")["k"])) >= 16
