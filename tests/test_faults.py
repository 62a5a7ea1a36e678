"""One test for each kind of fault that hand-written headers have shipped."""

import re

import pytest

from support import CPP, accesses, gfxgen, need, shape
from toolchain import AMD_COMPILERS, run

GUARD_942 = ["s_nop 15", "s_nop 2"]
WIDE_LOADS = {"load_dwordx4 sc1", "load_dwordx4 sc0 sc1"}


def registers(operand):
    low, high = re.search(r"v\[?(\d+):?(\d*)", operand).groups()
    return set(range(int(low), int(high or low) + 1))


def test_the_wait_is_inside_the_loads_asm(build):
    source = "KERNEL k(line* p, unsigned* q) { *q = non_caching_load(p).at[0]; }"
    assembly = build.device(source, "gfx942", "-S").read_text()
    (statement,) = re.findall(r"ASMSTART(.*?);;#ASMEND", assembly, re.DOTALL)
    assert re.search(r"global_load_dwordx4 .*\n\s*s_waitcnt vmcnt\(0\)\s*$", statement)


def test_no_result_overwrites_a_later_address(build):
    code = build.kernel("line v[4]; load_batch<system_nt>(v, p, n); *q = v[0].at[0] + v[3].at[1];", "gfx1030")
    loads = [line.split(", ") for line in code if line.startswith("global_load")]
    assert len(loads) == 4
    assert not any(registers(first[0]) & registers(second[1]) for first in loads for second in loads)


@pytest.mark.parametrize("compiler", AMD_COMPILERS)
@pytest.mark.parametrize(
    "value",
    [
        "load<scope::group>(q)",
        "non_caching_load(p).at[3]",
        "make_dynamic_buffer<Global, system_nt>(q, 9).Get<unsigned>(0, true)",
        "make_dynamic_buffer<Global, AmdBufferCoherenceEnum::SLC>(q, 9).Get<unsigned>(0, true)",
        "make_dynamic_buffer<AddressSpaceEnum::Generic, scope::device>(q, 9).Get<unsigned>(0, true)",
    ],
)
def test_a_polling_loop_keeps_its_load(build, compiler, value):
    source = f"KERNEL k(line* p, unsigned* q) {{ while (({value}) != 7) {{}} }}"
    assembly = build.device(source, "gfx90a", "-S", compiler=compiler).read_text()
    assert re.search(
        r"^(\.LBB\w+):.*?\t(global|buffer|flat)_load.*?s_cbranch_\w+ \1$", assembly, re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize("level", ["-O0", "-O3"])
def test_a_16_byte_load_of_which_one_word_is_used_stays_whole(build, level):
    code = build.kernel("*q = load<scope::device>(p).at[2];", "gfx942", level)
    # Unoptimised code has a flat form too, for an address that turns out to be in LDS.
    assert {line.partition("_")[2] for line in shape(accesses(code)) if "sc1" in line} <= WIDE_LOADS
    assert "global_load_dwordx4 sc1" in shape(code)


@pytest.mark.parametrize(("target", "padding"), [("gfx90a", "s_nop 0"), ("gfx942", "s_nop 1"), ("gfx950", "s_nop 1")])
@pytest.mark.parametrize("function", ["store", "store_no_wait"])
def test_a_wide_store_is_padded(build, target, padding, function):
    code = build.kernel(f"{function}<system_nt>(p, line{{}});", target)
    assert code[code.index(accesses(code)[0]) + 1] == padding


def test_a_flag_cannot_pass_an_asm_store(build):
    flag = "store<scope::system>(q, 1);"
    stored = [*GUARD_942, "global_store_dwordx4 sc0 sc1", "s_nop 1"]
    code = shape(
        build.kernel(
            f'store<scope::system>(p, line{{}}); __builtin_amdgcn_fence(__ATOMIC_RELEASE, ""); {flag}', "gfx942"
        )
    )
    assert code[:6] == [*stored, "s_waitcnt vmcnt(0)", "buffer_wbl2 sc0 sc1"]
    code = shape(
        build.kernel(f"store_no_wait<scope::system>(p, line{{}}); release_fence<scope::system>(); {flag}", "gfx942")
    )
    waited = "s_waitcnt vmcnt(0)"
    assert code == [*stored, "s_nop 0", waited, "buffer_wbl2 sc0 sc1", waited, "global_store_dword sc0 sc1"]


@pytest.mark.parametrize(("target", "states"), [("gfx90a", 19), ("gfx942", 19), ("gfx950", 20)])
def test_a_matrix_result_is_not_stored_too_soon(build, target, states):
    body = """typedef _Float16 h4 __attribute__((ext_vector_type(4)));
        typedef float f32 __attribute__((ext_vector_type(32)));
        const h4 a = *(h4*)p;
        non_caching_store((float*)q, __builtin_amdgcn_mfma_f32_32x32x4f16(a, a, f32{}, 0, 0, 0)[0]);"""
    code = build.kernel(body, target)
    start = next(index for index, line in enumerate(code) if line.startswith("v_mfma"))
    between = code[start + 1 : code.index(accesses(code)[-1])]
    assert sum(int(line.split()[1]) + 1 if line.startswith("s_nop") else 1 for line in between) >= states


def test_a_base_from_readfirstlane_is_no_scalar_operand(build):
    code = build.kernel("*q = non_caching_load(q + __builtin_amdgcn_readfirstlane(THREAD));", "gfx900")
    assert re.fullmatch(r"global_load_dword v\d+, v\[\d+:\d+\], off glc slc", accesses(code)[0])


@pytest.mark.parametrize(("target", "waits"), [("gfx1201", []), ("gfx1250", ["s_wait_xcnt 0x0"])])
def test_a_system_scope_store_has_the_waits_of_the_compilers_atomic_store(build, target, waits):
    code = shape(build.kernel("store<scope::system>(p, line{});", target))
    assert code[: code.index("global_store_b128 scope:SCOPE_SYS")] == waits


@pytest.mark.parametrize("compiler", AMD_COMPILERS)
def test_char_and_short_get_whole_registers(build, compiler):
    body = "".join(f"non_caching_store(({kind}*)q, non_caching_load(({kind}*)p));" for kind in ("char", "short"))
    found = accesses(build.kernel(body, "gfx1100", compiler=compiler))
    assert [line.split()[0] for line in found] == [
        "global_load_u8",
        "global_store_b8",
        "global_load_u16",
        "global_store_b16",
    ]
    assert not any(".l" in line or ".h" in line for line in found)


@pytest.mark.parametrize("level", ["-O0", "-O1", "-Os"])
def test_it_builds_at_every_level_for_any_pointer_and_stride(build, level):
    body = "line v[2]; load_batch<system_nt>(v, p, n); store_batch<system_nt>((line*)q, v, 5); wait_loads<2>();"
    code = build.kernel(body, "gfx942", level)
    assert sum("sc0 nt sc1" in line for line in code) == (6 if level == "-O0" else 4)
    assert "s_waitcnt vmcnt(2)" in code


@pytest.mark.parametrize("target", ["gfx900", "gfx803"])
def test_a_long_batch_fits_the_registers_of_a_kernel_without_launch_bounds(build, target):
    code = build.kernel("line v[16]; load_batch<system_nt>(v, p, n); store_batch<system_nt>(p + 9, v, n);", target)
    assert sum(line.endswith("glc slc") for line in code) == 32


def test_a_policy_names_the_same_kernel_on_the_host_and_the_device(build):
    source = build.source(
        "template <auto P> __attribute__((global)) void k(int* p) { store<P>(p, 1); }\n"
        "template __attribute__((global)) void k<system_nt>(int*);"
    )
    names = {name for target in ("gfx940", "gfx1030") for name in build.kernels(source, target, compiler="hipcc")}
    flags = [
        "-std=c++17",
        "--offload-arch=gfx90a",
        "--cuda-host-only",
        f"-I{build.headers}",
        "-include",
        "hip/hip_runtime.h",
    ]
    host = run(need("hipcc"), *flags, f"-I{CPP}", "-S", "-x", "hip", source, "-o", "-").stdout
    names.discard(".text")
    assert len(names) == 1
    assert f'"{names.pop()}"' in host


@pytest.mark.parametrize("header", ["amd_buffer_coherence", "non_caching"])
def test_a_target_that_was_not_generated_is_a_named_error(build, tmp_path, header):
    build.headers = tmp_path / "few"
    gfxgen("generate", "--arch", "gfx942", "-o", build.headers)
    (source := tmp_path / "alone.hip").write_text(f'#include "{header}.hpp"\n')
    errors = build.refused(source, "gfx90a", "-fsyntax-only")
    assert "gfxgen generate --arch gfx942,PROCESSOR" in errors
    assert "gfxgen derive PROCESSOR" in errors


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("gfx9-4-generic", "global_load_dwordx4 sc0"),
        ("gfx9-generic", "global_load_dwordx4"),
        ("gfx1201", "global_load_b128 scope:SCOPE_SE"),
        ("gfx1250", "global_load_b128"),
    ],
)
def test_selection_is_by_processor_and_not_by_generation(build, target, expected):
    assert shape(accesses(build.kernel("*q = load<scope::group>(p).at[0];", target)))[0] == expected


@pytest.mark.parametrize(("target", "wait"), [("gfx1030", "s_waitcnt_vscnt 0x0"), ("gfx1201", "s_wait_storecnt 0x0")])
def test_stores_have_their_own_counter(build, target, wait):
    code = shape(
        build.kernel("store_no_wait<scope::device>(p, line{}); wait_stores(); store<scope::device>(q, 1);", target)
    )
    assert code[1] == wait


@pytest.mark.parametrize(
    ("size", "traps"), [("1ll << 31", False), ("(1ll << 32) - 1", True), ("(1ll << 32) + 256", True), ("-1", True)]
)
def test_a_size_is_represented_or_refused(build, size, traps):
    code = build.kernel(f"*q = make_dynamic_buffer<Global>((char*)q, {size}).Get<char>(THREAD, true);", "gfx942")
    assert ("s_trap 2" in code, bool(accesses(code))) == (traps, not traps)
    assert traps or any(re.fullmatch(r"s_brev_b32 s\d+, 1", line) for line in code)


@pytest.mark.parametrize("index", ["1 << 30", "-1", "1ll << 32", "0x40000001u"])
def test_an_offset_does_not_wrap(build, index):
    code = build.kernel(f"*q = make_dynamic_buffer<Global>(q, n).Get<unsigned>({index}, true);", "gfx942")
    offset = accesses(code)[0].split(", ")[1]
    assert f"v_bfrev_b32_e32 {offset}, 1" in code


@pytest.mark.parametrize("compiler", AMD_COMPILERS)
@pytest.mark.parametrize(
    ("target", "flags", "size"), [("gfx90a", [], 64), ("gfx1030", [], 32), ("gfx1030", ["-mwavefrontsize64"], 64)]
)
def test_the_wave_size_follows_the_build(build, compiler, target, flags, size):
    code = build.kernel("int lanes[wave_size()]; *q = sizeof lanes + 1000;", target, *flags, compiler=compiler)
    assert any(line.endswith(f", {4 * size + 1000:#x}") for line in code)


def test_a_device_build_includes_nothing_but_its_siblings(build):
    trace = build.device("", "gfx942", "-H", "-nostdinc", check=False)
    included = re.findall(r"^\.+ (.*)", trace.stderr, re.MULTILINE)
    assert trace.returncode == 0
    assert len(included) > 10
    assert all(name.startswith(str(build.headers)) or name.endswith("kernel.hpp") for name in included)


@pytest.mark.parametrize(("target", "guard"), [("gfx90a", "s_nop 0"), ("gfx1010", "s_waitcnt_depctr")])
def test_the_clocks_asm_guards_the_registers_that_it_writes(build, target, guard):
    code = build.kernel("*q = wall_clock();", target, compiler="hipcc")
    (at,) = (n for n, line in enumerate(code) if line.startswith("s_memrealtime"))
    assert code[at - 1].startswith(guard)
