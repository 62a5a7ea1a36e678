"""New GPUs, and builds that rewrite or share the headers."""

import json
import re

import pytest

from support import CPP, accesses, gfxgen, need, shape, write
from support.toolchain import run, targets_of

STORE = "KERNEL k(int* p) { store<scope::system>(p, 1); }"
# Of the CUDA names that PyTorch 2's hipify replaces, those that a header such as ours could have.
HIPIFY = {
    "__CUDACC__": "__HIPCC__",
    "__nv_bfloat16": "__hip_bfloat16",
    "cuda_fp16.h": "hip/hip_fp16.h",
    "cuda_runtime.h": "hip/hip_runtime.h",
    "cudaHostAlloc": "hipHostMalloc",
    "cudaDeviceProp": "hipDeviceProp_t",
}


def listed():
    return {name for family in json.loads(gfxgen("list", "--json").stdout) for name in family["processors"]}


@pytest.mark.parametrize("compiler", ["hipcc", "clang-19", "clang-22", "clang-23"])
def test_every_target_of_an_installed_clang_has_a_spec(compiler):
    need(compiler)
    assert set(targets_of(compiler)) - listed() == set()


def test_every_target_of_the_installed_nvcc_has_a_spec():
    known = run(need("nvcc"), "--list-gpu-code").stdout.split()
    assert {name for name in known if int(name[3:]) >= 70} - listed() == set()


def test_an_nvidia_gpu_that_was_not_generated_gets_the_code_of_the_one_before(build, tmp_path):
    build.headers = tmp_path / "few"
    gfxgen("generate", "--arch", "sm_80,sm_90", "-o", build.headers)
    source = build.source(f"""{STORE}
    static_assert(find_device("sm_120") == find_device("sm_90") && find_device("sm_130a") == find_device("sm_90"));
    static_assert(find_device("sm_89") == find_device("sm_80") && !find_device("sm_75") && !find_device("sm_90x"));""")
    flags = ["-std=c++17", "-x", "cu", f"-I{build.headers}", f"-I{CPP}", "-ptx", source, "-o", "k.ptx"]
    for target in ("sm_89", "sm_120"):
        run(need("nvcc"), f"-arch={target}", *flags)
        assert "st.volatile" in (tmp_path / "k.ptx").read_text()
    assert "not generated for this GPU" in run(need("nvcc"), "-arch=sm_75", *flags, check=False).stderr


def test_gfx1250_strict(build):
    """No compiler at hand has that target, so this one passes for it."""
    source = f'static_assert(find_device("gfx1250-strict") != nullptr); {STORE}'
    result = build.device(source, "gfx1250", "-U__gfx1250__", "-D__gfx1250_strict__", check=False)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_57_bit_address_is_global_on_gfx125x(build):
    code = build.kernel("*q = load<system_nt>((unsigned*)0x1ff'ffff'0000'0010);", "gfx1250")
    assert not [line for line in accesses(code) if line.startswith("flat")]


@pytest.mark.parametrize("target", ["gfx942", "gfx1201"])
def test_hipify_changes_no_code(build, tmp_path, target):
    source = """KERNEL k(_Float16* sums, int n) {
        make_dynamic_buffer<Global>(sums, n).AtomicAdd<_Float16>(THREAD, true, _Float16(1));
        store_release<scope::device>((int*)sums, wave_size()); }"""
    before = build.kernels(source, target, "-D__HIPCC__")
    for header in build.headers.iterdir():
        text = re.sub("|".join(map(re.escape, HIPIFY)), lambda found: HIPIFY[found[0]], header.read_text())
        write(tmp_path / "hipified" / header.name, text)
    build.headers = tmp_path / "hipified"
    assert build.kernels(source, target, "-D__HIPCC__") == before


def test_the_host_has_the_wave_size_that_all_targets_have(build, tmp_path):
    build.headers = tmp_path / "cdna"
    gfxgen("generate", "--arch", "gfx90a,gfx942", "-o", build.headers)
    constant = "constexpr int lanes = wave_size();"
    assert run(build.host(f"{constant} int main() {{ return lanes; }}"), check=False).returncode == 64
    source = f"{constant} KERNEL k(int* out) {{ *out = lanes; }}"
    assert "v_mov_b32_e32 v1, 64" in build.kernels(source, "gfx942")["k"]
    assert "differs from the one that the host was given" in build.refused(source, "gfx1100")
    assert shape(accesses(build.kernels(STORE, "gfx1100")["k"])) == ["global_store_b32"]


def test_opencl_has_a_cache_type(build):
    source = "int main() { return cache_type(backend::ocl) == global_mem_cache_type::read_write; }"
    assert run(build.host(source), check=False).returncode == 1
