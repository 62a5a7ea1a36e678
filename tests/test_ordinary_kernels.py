"""Kernels as people write them must build and be right, and misuse must not build."""

import re

import pytest

from support import CPP, accesses, need, shape, trials, write
from support.toolchain import AMD_COMPILERS, run

EVERYTHING = ["-Weverything", "-Werror", "-Wno-c++98-compat", "-Wno-c++98-compat-pedantic", "-Wno-reserved-identifier"]


def nvcc(build, text, *flags):
    source = write("k.cu", f'#include <cuda_fp16.h>\n#include "kernel.hpp"\n{text}')
    options = ["-std=c++17", "-Werror", "all-warnings", "-arch=sm_90", f"-I{build.headers}", f"-I{CPP}", *flags]
    run(need("nvcc"), *options, source, "-o", "k.out")
    return source.with_suffix(".out")


@pytest.mark.parametrize(
    "build_with",
    [
        *("hipcc gfx90a -O3", "hipcc gfx1030 -O1", "clang-19 gfx940 -O2", "clang-19 gfx1010 -O0"),
        *("clang-22 gfx803 -O1", "clang-22 gfx908 -O2", "clang-22 gfx1100 -O3", "clang-22 gfx1250 -O0"),
        *("clang-23 gfx900 -O3", "clang-23 gfx942 -O0", "clang-23 gfx950 -O1", "clang-23 gfx1201 -O2"),
        *("clang-23 gfx1310 -O3", "nvcc sm_80 -O3", "nvcc sm_90 -G"),
    ],
)
def test_seeded_kernels_build_without_a_word_and_audit_clean(headers, tmp_path, build_with):
    compiler, target, level = build_with.split()
    need(compiler), need("llvm-objdump-22")
    seed = sum(build_with.encode())
    assert trials.fault_of(trials.Trial(seed, compiler, target, level), headers, tmp_path) == ""


@pytest.mark.parametrize("compiler", ["clang-20", "clang-22", "clang-23"])
def test_a_kernel_keeps_its_registers_and_asks_the_runtime_for_nothing(build, compiler):
    body = """SHARED int t[64]; *p = load<scope::system, order::acquire>(p + 64), t[THREAD] = n;
        group_barrier(), lds_barrier(), wait_all(), backoff(), fence<scope::device>();
        fetch_add<scope::system, order::acq_rel>(q, t[n] + wall_clock());
        store<scope::device, order::release>(q, make_dynamic_buffer<Global, scope::device>(q, n).Get<unsigned>(n, 1));
    """
    source = f"KERNEL k(line* p, unsigned* q, int n) {{ {body} }}"
    text = build.device(source, "gfx942", "-S", "-emit-llvm", compiler=compiler).read_text()
    assert '"amdgpu-no-hostcall-ptr"' in text
    assert re.search('"amdgpu-agpr-alloc"="0"|"amdgpu-no-agpr"', text)


@pytest.mark.parametrize("target", ["gfx1100", "gfx11-generic"])
def test_a_first_kernel_stores_to_its_own_element_and_can_still_trap(build, target):
    source = """KERNEL k(float* out, const float* in, int n) {
        const int i = __builtin_amdgcn_workgroup_id_x() * 256 + THREAD;
        out[i] = make_dynamic_buffer<Global>(in, n).Get<float>(i, true); }"""
    code = build.kernels(source, target)["k"]
    address = re.match(r"global_store_b32 v\[(\d+):", accesses(code)[-1])[1]
    assert any(line.startswith(f"v_add_co_u32 v{address},") for line in code)
    assert "s_trap 2" in code


@pytest.mark.parametrize("compiler", AMD_COMPILERS)
@pytest.mark.parametrize("policy", ["scope::group", "scope::group | temporal::non_temporal", "scope::system"])
def test_a_pointer_that_is_known_to_be_lds_reaches_it(build, compiler, policy):
    body = f"""SHARED line t[64]; line two[2]; store<{policy}>(t + THREAD, line{{}});
        load_batch<{policy}>(two, t, n); *q = two[0].at[0] + two[1].at[1] + load<{policy}>(t->at);"""
    code = build.kernel(body, "gfx90a", compiler=compiler)
    assert shape(accesses(code)) == ["global_store_dword"]
    assert sum(line.startswith("ds_") for line in code) == 4


def test_pointers_with_an_address_space(build):
    body = """SHARED int t[64]; const auto near = (__attribute__((address_space(3))) int*)t;
        store<scope::group>(near + THREAD, load<scope::device>((__attribute__((address_space(1))) int*)q));
        fetch_add<scope::group>(near + n, 1);"""
    code = [line for line in shape(build.kernel(body, "gfx942")) if not line.startswith("s_")]
    assert code == ["global_load_dword sc1", "ds_write_b32", "ds_add_u32"]


def test_shared_memory_on_nvidia(build):
    body = "SHARED int t[64]; store<scope::group>(t + THREAD, 1); *q = load<scope::group>(n ? t + n : q);"
    source = f"KERNEL k(int* q, int n) {{ {body} }}"
    assert "st.relaxed.cta.b32" in nvcc(build, source, "-ptx").read_text()
    assert nvcc(build, source, "-cubin").exists()


@pytest.mark.parametrize(
    ("element", "value"),
    [
        ("bfloat16", "gfxgen::half"),
        ("gfxgen::half", "floats"),
        ("int", "vec<float, 4>"),
        ("float", "named"),
        ("float", "padded"),
    ],
)
def test_an_x_of_the_wrong_element_is_refused(build, element, value):
    source = f"""typedef float floats __attribute__((vector_size(16)));
        struct named {{ float x; int y; }}; struct alignas(16) padded {{ float x, y, z; }};
        KERNEL k({element}* p, {value}* x) {{ make_dynamic_buffer<Global>(p, 8).Set(0, true, *x); }}"""
    assert "must be the buffer's element type" in build.refused(source, "gfx942")
    assert "must be the buffer's element type" in build.host(source, "-fsyntax-only", check=False).stderr


def test_types_that_people_have(build):
    source = """struct __hip_bfloat16 { unsigned short bits; };
    using hip_bfloat16 = __hip_bfloat16;
    using __nv_bfloat16 = __hip_bfloat16;
    #include "kernel.hpp"
    union alignas(16) pack { unsigned a[4]; INLINE pack() {} INLINE pack(const pack& o) { a[0] = o.a[0]; } };
    KERNEL k(pack* p, vec<hip_bfloat16, 2> x) { store<scope::device>(p + 1, load<scope::device>(p + THREAD));
        make_dynamic_buffer<Global>((hip_bfloat16*)p, 64).AtomicAdd(2 * THREAD, true, x); }"""
    code = shape(accesses(build.kernels(write("k.hip", source), "gfx950", compiler="clang-23")["k"]))
    assert code == ["global_load_dwordx4 sc1", "global_store_dwordx4 offset:16 sc1", "buffer_atomic_pk_add_bf16 0"]


def test_nvcc_launches_a_kernel_of_a_policy_on_its_own_pairs(build):
    source = """template <auto P> __global__ void k(__half2* p) { store<P>(p + 1, load<P>(p)); }
        void launch(__half2* p) { k<system_nt><<<1, 1>>>(p); }"""
    assert b"joined_policy" in nvcc(build, source, "-c").read_bytes()


@pytest.mark.parametrize("compiler", ["clang-19", "clang-23"])
def test_no_warning_comes_from_the_headers(build, compiler):
    for source in ("interface.hip", "communication.hip"):
        warnings = [flag for flag in EVERYTHING if flag != "-Werror"]
        result = build.device(CPP / source, "gfx1201", *warnings, "-fsyntax-only", compiler=compiler, check=False)
        assert result.returncode == 0
        assert not re.findall(rf"^{build.headers}\S+ warning.*", result.stderr, re.MULTILINE)


def test_common_macros_do_no_harm(build):
    macros = ["-DI=1", "-DN=2", "-Dmin(a,b)=a", "-Dmax(a,b)=b", "-DM=3", "-DK=4"]
    source = write("k.hip", '#include "gfxgen.hpp"\nint main() {}\n')
    assert build.device(source, "gfx1250", *macros, *EVERYTHING, "-Wno-unused-macros").exists()
    assert build.host(source, *macros).exists()


def test_paired_atomics_take_no_lds_at_o1(build):
    source = """KERNEL k(bfloat16* p, vec<bfloat16, 4>* x, int n) {
        make_dynamic_buffer<Global>(p, n).AtomicAdd(4 * THREAD, true, x[THREAD]);
        make_long_dynamic_buffer<Global>(p, n).AtomicMax(4 * THREAD, true, x[THREAD]); }"""
    for compiler in AMD_COMPILERS:
        text = build.device(source, "gfx90a", "-O1", "-S", compiler=compiler).read_text()
        assert ".amdhsa_group_segment_fixed_size 0" in text
