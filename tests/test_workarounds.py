"""Each workaround is needed: with it turned off, some compiler shows its fault."""

import re
from itertools import pairwise

import pytest

from gfxgen.verify.programs.choice import alone, scenarios_for
from support import CPP, counts, gfxgen, need
from support.running import bench
from support.sass import machine_code


def last(code, pattern):
    return max(at for at, line in enumerate(code) if re.search(pattern, line))


def has(code, pattern):
    return any(re.search(pattern, line) for line in code)


def after(code, pattern):
    return code[last(code, pattern) + 1 :]


def outline(code):
    """Only the accesses, the waits for them and the branches, by the start of their mnemonics."""
    starts = (re.match("global_[a-z]+|s_wait_(xcnt|loadcnt|storecnt)|s_c?branch|s_load", line) for line in code)
    return "".join(f" {start[0]}" for start in starts if start)


def kernel(body, parameters="line* __restrict__ p, unsigned* __restrict__ q, int n"):
    return f"KERNEL k({parameters}) {{ {body} }}"


def function(body):
    return f'extern "C" __attribute__((device, noinline, used)) void k(line* p, unsigned* q, int n) {{ {body} }}'


SPAN = "make_global_span<scope::device>(p, 64)"
GETS = """typedef float f4 __attribute__((ext_vector_type(4))); f4 sum = {};
    const auto b = make_dynamic_buffer<Global>((float*)p, n);
    for (int k = 0; k < 4; ++k) sum += b.Get<f4>(4 * THREAD + 1024 * k, THREAD < n);
    ((f4*)q)[THREAD] = sum;"""

# By name: the compiler, the target, the source, and whether some instructions have the fault.
WRONG_OR_SLOW = {
    "LOAD_IS_NARROWED": (
        "clang-22 gfx942",
        kernel(f"*q = {SPAN}.load(THREAD).at[0];"),
        lambda code: not has(code, "buffer_load_dwordx4"),
    ),
    "UNUSED_LOAD_IS_DROPPED": (
        "clang-22 gfx942",
        kernel("(void)non_caching_load(q);"),
        lambda code: not has(code, "buffer_load"),
    ),
    "LOAD_MOVES_PAST_FENCE": (
        "clang-20 gfx942",
        kernel(f"const line x = {SPAN}.load(THREAD); acquire_fence<scope::device>(); if (n) *(line*)q = x;"),
        lambda code: has(after(code, "buffer_inv"), "buffer_load"),
    ),
    "LOAD_SINKS_PAST_BARRIER": (
        "clang-22 gfx942",
        kernel("""const auto b = make_dynamic_buffer<Global>(q, 999);
            const unsigned x = b.Get<unsigned>(THREAD + 1, true); wave_barrier(); if (n) b.Set(THREAD, true, x);"""),
        lambda code: has(after(code, "s_cbranch"), "buffer_load"),
    ),
    "SCALAR_LOAD_AFTER_ACQUIRE": (
        "clang-23 gfx942",
        kernel(
            "while (!load<scope::device>(q)) {} acquire_fence<scope::device>(); q[THREAD] = p->at[0];",
            "line* p, unsigned* __restrict__ q",
        ),
        lambda code: has(after(code, "buffer_inv"), "s_load"),
    ),
    "SCALAR_LOAD_AFTER_ATOMIC_LOAD": (
        "clang-23 gfx942",
        kernel(
            'while (!load<scope::device>(q)) {} __builtin_amdgcn_fence(2, "agent"); q[THREAD] = p->at[0];',
            "line* p, unsigned* __restrict__ q",
        ),
        lambda code: has(after(code, "buffer_inv"), "s_load"),
    ),
    "DROPPED_WRITE_BACK_WAIT": (
        "clang-22 gfx942",
        kernel(
            "p->at[0] = 1; wait_all(); q[n] = load<scope::device>(q + 9); "
            "__builtin_amdgcn_s_waitcnt(0); store_release<scope::system>(q, 1);"
        ),
        lambda code: not has(after(code, "buffer_wbl2"), "vmcnt"),
    ),
    "DROPPED_GROUP_RELEASE_WAIT": (
        "clang-20 gfx1100",
        kernel(
            """asm volatile("global_store_b32 %0, %1, off" : : "v"(p), "v"(n) : "memory");
            store_release<scope::group>(q, 1);"""
        ),
        lambda code: not has(code[: last(code, "global_store")], "vscnt"),
    ),
    "ATOMIC_ADD_IS_REWRITTEN": (
        "clang-23 gfx942",
        kernel("p->at[THREAD] = fetch_sub<scope::system>(q + THREAD, n);"),
        lambda code: not has(code, "atomic_add"),
    ),
    "DROPPED_REPLAY_WAIT": (
        "clang-23 gfx1250",
        kernel(
            """int* const ints = (int*)p + THREAD; long* const longs = (long*)p + THREAD;
            int x = fetch_add<scope::device>(ints, 1);
            while (!compare_exchange<scope::device>(ints + 5, x, x + 1)) {}
            ints[9] = x; q[0] = fetch_min<scope::device>(longs + 1, fetch_add<scope::device>(longs, 1));""",
            "void* p, unsigned* q",
        ),
        lambda code: " global_store global_atomic" in outline(code),
    ),
    "FLOAT_MIN_MAX_IS_INTEGER": (
        "hipcc gfx90a",
        kernel("fetch_max<scope::device>((float*)q, 1.f);"),
        lambda code: has(code, "atomic_umax"),
    ),
    "APERTURE_READ_FROM_NULL": (
        "clang-22 gfx803",
        function("p[1] = load<system_nt>(p);"),
        lambda code: has(code, r"s_mov_b64 s\[\d+:\d+\], 0xc4"),
    ),
    "BUFFER_ACCESSES_ARE_MERGED": (
        "clang-22 gfx942",
        kernel("""const auto b = make_dynamic_buffer<Global, scope::wave, range_check::hardware>(q, 64);
            p->at[THREAD] = b.Get<unsigned>(THREAD - n, true) + b.Get<unsigned>(THREAD - n + 1, true);"""),
        lambda code: has(code, "buffer_load_dwordx2"),
    ),
    # The size of 400 bytes starts at bit 57, so word 2 has 400 >> 7.
    "OLD_DESCRIPTOR_LAYOUT": (
        "clang-21 gfx1250 -DGFXGEN_ALLOW_OLD_COMPILER",
        kernel("p->at[0] = make_dynamic_buffer<Global>(q, 100).Get<unsigned>(THREAD, true);"),
        lambda code: has(code, "0x190"),
    ),
    "LDS_TEST_FOLDS_LATE": (
        "clang-20 gfx942",
        kernel("SHARED line t[64]; t[n] = *p; p[THREAD] = load<scope::group>(t + THREAD);"),
        lambda code: has(code, "buffer_load"),
    ),
    "SERIAL_SYSTEM_STORES": (
        "clang-22 gfx1201",
        kernel("for (int k = 0; k < 4; ++k) make_global_span<system_nt>(p, n).store(THREAD + 64 * k, line{});"),
        lambda code: counts.round_trips(code, "gfx1201") > 1,
    ),
    "LDS_READ_ENDS_COPIES": (
        "clang-20 gfx942 -DOURS=1 -DCHECK=hardware",
        (counts.KERNELS / "pipeline.hip").read_text().replace("void pipeline(", "void k("),
        lambda code: any("vmcnt(0)" in wait and "ds_read" in read for wait, read in pairwise(code)),
    ),
    "PAIRING_SERIALISES_LOADS": (
        "clang-22 gfx1100",
        kernel(GETS),
        lambda code: counts.round_trips(code, "gfx1100") > 2,
    ),
    "WIDE_LOAD_IS_NARROWED": (
        "nvcc sm_90",
        kernel("*q = load<scope::device>(p).at[0];"),
        lambda code: not has(code, r"LDG?\.E\.128"),
    ),
    "READ_ONLY_LOAD_PASSES_FENCE": (
        "nvcc sm_90",
        kernel(
            "while (load<scope::device>(flag) != 1) backoff(); acquire_fence<scope::device>(); q[THREAD] = p[THREAD];",
            "int* flag, const int* __restrict__ p, int* __restrict__ q",
        ),
        lambda code: has(after(code, "CONSTANT"), "STRONG"),
    ),
}
# With these off, the source does not compile.
NO_BUILD = {
    "BUFFER_MAXIMUM_CRASHES": (
        "clang-18 gfx1201 -DGFXGEN_ALLOW_OLD_COMPILER",
        kernel("make_dynamic_buffer<Global>((float*)q, 64).AtomicMax(THREAD, true, 1.f);"),
    ),
    "POINTER_COPY_CRASHES": (
        "clang-19 gfx942",
        kernel("""SHARED unsigned tile[256]; auto lds = make_dynamic_buffer<AddressSpaceEnum::Lds>(tile, 256);
            make_long_dynamic_buffer<Global, scope::device>(q, long{n})
                .AsyncCopyToLds<decltype(lds), 1>(lds, THREAD, THREAD, true);
            wait_lds_copies(); q[THREAD] = tile[n];"""),
    ),
    "TRAP_CRASHES_COMPILER": (
        "clang-22 gfx1100",
        kernel(
            "q[__builtin_amdgcn_workgroup_id_x() * 256 + THREAD] = "
            "make_dynamic_buffer<Global>(p->at, n).Get<unsigned>(THREAD, true);"
        ),
    ),
    "VENDOR_HALVES_BY_NAME": (
        "clang-22 gfx942",
        "struct __half { short bits; };"
        + kernel("make_dynamic_buffer<Global>((__half*)q, 9).AtomicAdd(0, true, __half{});"),
    ),
}


def test_each_has_a_test(headers):
    names = re.findall(r"#ifndef GFXGEN_WORKAROUND_(\w+)", (headers / "detail_workarounds.hpp").read_text())
    assert sorted(names) == sorted([*WRONG_OR_SLOW, *NO_BUILD, "RESTRICT_IGNORES_FENCES"])


def test_no_other_header_tests_a_compilers_version(headers):
    testing = [
        file.name
        for file in headers.iterdir()
        if re.search("__clang_major__|__CUDACC_VER|DETAIL_CLANG ", file.read_text())
    ]
    assert testing == ["detail_workarounds.hpp"]


@pytest.mark.parametrize("name", WRONG_OR_SLOW)
def test_the_fault_shows_only_without_it(build, name):
    build_with, source, has_fault = WRONG_OR_SLOW[name]
    compiler, target, *flags = build_with.split()

    def code(*more):
        if compiler == "nvcc":
            return machine_code(build, source, target, *more)
        return build.kernels(source, target, *flags, *more, compiler=compiler)["k"]

    assert not has_fault(code())
    assert has_fault(code(f"-DGFXGEN_WORKAROUND_{name}=0"))


@pytest.mark.parametrize("is_on", [True, False])
def test_a_store_through_a_restricted_pointer_is_lost_only_without_it(is_on):
    need("clang-23"), need("llvm-objdump-22")
    with bench("clang-23", "gfx90a", f"-DGFXGEN_WORKAROUND_RESTRICT_IGNORES_FENCES={is_on:d}") as target:
        tempted = [s for s in scenarios_for(target.kinds) if "overwritten" in s.story and "generic" not in s.subject]
        programs = [alone(s, restricted=True, frame="in the kernel") for s in tempted if "global" in s.subject]
        assert bool(target.faults(programs[:: len(programs) // 12])) != is_on


@pytest.mark.parametrize("name", NO_BUILD)
def test_it_builds_only_with_it(build, name):
    build_with, source = NO_BUILD[name]
    compiler, target, *flags = build_with.split()
    assert build.device(source, target, *flags, compiler=compiler).exists()
    assert build.refused(source, target, *flags, f"-DGFXGEN_WORKAROUND_{name}=0", compiler=compiler)


def test_all_can_be_forced_on(build):
    # That one is for the oldest GPUs alone: the others lack the hidden argument that it reads.
    forced = [f"-DGFXGEN_WORKAROUND_{name}=1" for name in (*WRONG_OR_SLOW, *NO_BUILD) if "APERTURE" not in name]
    built = build.device(CPP / "communication.hip", "gfx1250", "-Wall", "-Werror", *forced, compiler="clang-23")
    assert "0 errors and 0 warnings" in gfxgen("audit", built, "--strict").stdout
