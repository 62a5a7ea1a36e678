"""One test for each kind of fault that hand-written headers have shipped."""

import re

import pytest

from support import CPP, accesses, gfxgen, need, shape
from support.toolchain import AMD_COMPILERS, run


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
    assert {line.split()[0].partition("_")[2] for line in accesses(code) if "sc1" in line} == {"load_dwordx4"}


@pytest.mark.parametrize(("target", "waits"), [("gfx1201", []), ("gfx1250", ["s_wait_xcnt 0x0"])])
def test_a_system_scope_store_has_the_waits_of_the_compilers_atomic_store(build, target, waits):
    code = shape(build.kernel("store<scope::system>(p, line{});", target))
    before = code[: next(at for at, line in enumerate(code) if line.endswith("_store_b128 scope:SCOPE_SYS"))]
    # The other is for the kernel's arguments.
    assert [line for line in before if line != "s_wait_kmcnt 0x0"] == waits


@pytest.mark.parametrize("compiler", AMD_COMPILERS)
def test_char_and_short_keep_their_sizes(build, compiler):
    body = "".join(f"non_caching_store(({kind}*)q, non_caching_load(({kind}*)p));" for kind in ("char", "short"))
    found = accesses(build.kernel(body, "gfx1100", compiler=compiler))
    names = [line.split()[0].partition("_")[2] for line in found if not line.startswith("flat")]
    assert names == ["load_u8", "store_b8", "load_u16", "store_b16"]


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


def test_composable_kernels_numbers_are_never_guessed_for_a_target_that_was_not_generated(build, tmp_path):
    build.headers = tmp_path / "few"
    gfxgen("generate", "--arch", "gfx942", "--coherence-style", "ck", "-o", build.headers)
    (source := tmp_path / "alone.hip").write_text('#include "amd_buffer_coherence.hpp"\n')
    errors = build.refused(source, "gfx90a", "-fsyntax-only")
    assert "gfxgen generate --arch gfx942,PROCESSOR" in errors
    assert "gfxgen derive PROCESSOR" in errors


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("gfx9-4-generic", "buffer_load_dwordx4 0 sc0"),
        ("gfx9-generic", "buffer_load_dwordx4 0"),
        ("gfx1201", "buffer_load_b128 scope:SCOPE_SE"),
        ("gfx1250", "buffer_load_b128"),
    ],
)
def test_selection_is_by_processor_and_not_by_generation(build, target, expected):
    assert shape(accesses(build.kernel("*q = load<scope::group>(p).at[0];", target)))[0] == expected


@pytest.mark.parametrize(("target", "wait"), [("gfx1030", "s_waitcnt_vscnt 0x0"), ("gfx1201", "s_wait_storecnt 0x0")])
def test_stores_have_their_own_counter(build, target, wait):
    code = shape(build.kernel("store<scope::device>((long*)p, 0); wait_stores(); store<scope::device>(q, 1);", target))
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
