"""The portable back end, and device builds that have no back end."""

import re

import pytest

from gfxgen.verify.programs.choice import scenarios_for, selection
from support import CPP, accesses, gfxgen, need, shape, write
from support.running import bench
from support.toolchain import run

KERNEL = """KERNEL k(unsigned* q, int n) {
    const auto buffer = make_dynamic_buffer<Global, AmdBufferCoherenceEnum::SYSTEM_NT0>(q, n);
    store_release<system_nt>(q + 1, non_caching_load(q + THREAD) + buffer.Get<unsigned>(0, true));
    fetch_add<scope::device>(q + THREAD, 1), group_barrier(); }"""


def test_spirv_gets_only_the_compilers_atomics(build, tmp_path):
    build.headers = tmp_path / "few"
    gfxgen("generate", "--arch", "gfx942;amdgcnspirv", "-o", build.headers)
    text = build.device(KERNEL, "amdgcnspirv", "-S", "-emit-llvm").read_text()
    code = text[text.index("define ") :]
    assert set(re.findall(r"load atomic .* %\d+ (.*),", code)) == {"monotonic"}
    assert re.search(r"store atomic i32 .* release", code)
    assert " asm " not in code
    assert "raw.buffer" not in code


def test_a_gpu_that_was_not_generated_is_served_with_one_message(build, tmp_path):
    build.headers = tmp_path / "few"
    gfxgen("generate", "--arch", "gfx90a", "-o", build.headers)
    result = build.device(KERNEL, "gfx942", "-Wall", "-Werror", check=False)
    assert (result.returncode, result.stderr.count("warning:")) == (0, 1)
    assert "gfxgen generate --arch gfx90a,gfx942" in result.stderr
    assert not build.device(KERNEL, "gfx942", "-DGFXGEN_PORTABLE", check=False).stderr
    code = shape(accesses(build.kernels(KERNEL, "gfx942")["k"]))
    assert [line.partition("_")[2] for line in code] == [
        *["load_dword sc0 sc1"] * 2,
        "store_dword offset:4 sc0 sc1",
        "atomic_add",
    ]


@pytest.mark.parametrize(("compiler", "bits"), [("clang-22", "sc0 sc1"), ("clang-23", "sc1")])
def test_it_moves_sixteen_bytes_whole(build, tmp_path, compiler, bits):
    build.headers = tmp_path / "few"
    gfxgen("generate", "--arch", "gfx90a", "-o", build.headers)
    code = build.kernel("store<scope::device>(p, line{});", "gfx942", compiler=compiler)
    assert shape(accesses(code)) == [f"global_store_dwordx4 {bits}"]


@pytest.mark.parametrize(("compiler", "target"), [("clang-20", "gfx942"), ("clang-23", "gfx1201")])
def test_it_runs_the_programs_that_verify_runs(compiler, target):
    need(compiler)
    with bench(compiler, target, "-DGFXGEN_PORTABLE", arch=("gfx90a",)) as found:
        assert found.faults(selection(scenarios_for(found.kinds))) == []


@pytest.mark.parametrize(
    ("flags", "message"),
    [("--target=spirv64", "no back end"), ("--target=nvptx64-nvidia-cuda -march=sm_80", "need CUDA")],
)
def test_another_device_build_does_not_take_the_cpus_back_end(headers, flags, message):
    source = write("k.cpp", '#include "non_caching.hpp"\n')
    result = run(need("clang-22"), *flags.split(), "-std=c++17", f"-I{headers}", "-fsyntax-only", source, check=False)
    assert message in result.stderr


def test_openmp_offload_to_an_amd_gpu(headers):
    program = """#include "gfxgen.hpp"
    void f(unsigned* p) {
    #pragma omp target is_device_ptr(p)
        gfxgen::store_release<gfxgen::scope::system>(p + 1, gfxgen::non_caching_load(p));
    }"""
    flags = ["-std=c++17", "-O2", "-fopenmp", "--offload-arch=gfx942", "--offload-device-only", "-nogpulib", "-S"]
    text = run(need("clang-22"), *flags, f"-I{headers}", f"-I{CPP}", write("k.cpp", program), "-o", "-").stdout
    assert re.search(r"raw.ptr.buffer.load.i32\(.* 19\)", text)
