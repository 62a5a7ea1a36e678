"""DynamicBuffer's range checks, copies into LDS, element types and transposed loads."""

import re

import pytest

from support import CPP, accesses, counts, need, shape, write
from support.toolchain import run

TILE = "alignas(16) SHARED unsigned tile[1024]; auto lds = make_dynamic_buffer<AddressSpaceEnum::Lds>(tile, 1024);"


@pytest.mark.parametrize("check", ["hardware", "none"])
def test_constant_offsets_fold_and_nothing_traps(build, check):
    body = f"""const auto b = make_dynamic_buffer<Global, scope::wave, range_check::{check}>(q, n);
        const int i = q[THREAD]; *q = b.Get<unsigned>(i, true) * b.Get<unsigned>(i + 100, true);"""
    code = build.kernel(body, "gfx942")
    assert shape(accesses(code))[1:3] == ["buffer_load_dword 0", "buffer_load_dword 0 offset:400"]
    assert not [line for line in code if re.match("s_trap|v_min|v_cndmask", line)]


def test_the_hardwares_rule_on_the_cpu(build):
    program = """int main() { int m[4] = {5, 6, 7, 8};
        const auto b = make_dynamic_buffer<Global, scope::wave, range_check::hardware>(m, 3);
        for (int i : {2, 3, -1, (1 << 30) + 1}) __builtin_printf("%d ", b.Get<int>(i, true)); }"""
    assert run(build.host(f"#include <initializer_list>\n{program}")).stdout == "7 0 0 6 "


def test_with_no_check_nvidias_code_is_that_of_a_span(build, tmp_path):
    source = """#include "kernel.hpp"
    KERNEL ours(line* p, int n) { const auto b = make_dynamic_buffer<Global, scope::system, range_check::none>(p, n);
        b.Set(THREAD + 256, true, b.Get<line>(THREAD, true)); }
    KERNEL bare(line* p, int n) { const auto span = make_global_span<scope::system>(p, 4096);
        span.store(THREAD + 256, span.load(THREAD)); }"""
    flags = ["-std=c++17", "-arch=sm_90", f"-I{build.headers}", f"-I{CPP}", "-ptx", "-o", "k.ptx"]
    run(need("nvcc"), *flags, write("k.cu", source))
    bodies = (tmp_path / "k.ptx").read_text().split(".entry")[1:]
    ours, bare = (re.findall(r"^\s*([a-z][\w.]+) ", body, re.MULTILINE) for body in bodies)
    assert len(ours) <= len(bare)
    assert [name for name in ours if "volatile" in name] == ["ld.volatile.global.b128", "st.volatile.global.b128"]


@pytest.mark.parametrize(
    ("target", "count", "expected"),
    [
        ("gfx90a", 1, "buffer_load_dword .* lds"),
        ("gfx950", 3, "buffer_load_dwordx3 .* lds"),
        ("gfx950", 4, "buffer_load_dwordx4 .* lds"),
        ("gfx1030", 1, "buffer_load_dword .* lds"),
        ("gfx1250", 4, "global_load_async_to_lds_b128 .*"),
        ("gfx1100", 4, "buffer_load_b128 .* offen"),
    ],
)
def test_an_asynchronous_copy_is_the_hardwares_where_there_is_one(build, target, count, expected):
    body = f"""{TILE} make_dynamic_buffer<Global, scope::wave, range_check::none>(q, n)
        .AsyncCopyToLds<decltype(lds), {count}>(lds, {count} * THREAD, 64, true); wait_lds_copies(); *q = tile[n];"""
    code = build.kernel(body, target)
    assert re.fullmatch(expected, accesses(code)[0])
    assert not any("readfirstlane" in line for line in code)


def test_copy_to_lds_gives_each_lane_its_place(build):
    program = """int main() { alignas(16) int m[8] = {1, 2, 3, 4, 5, 6, 7, 8}, tile[8] = {};
        const auto lds = make_dynamic_buffer<AddressSpaceEnum::Lds>(tile, 8);
        for (lane = 0; lane < 3; ++lane)
            make_dynamic_buffer<Global>(m, 8).CopyToLds<decltype(lds), 2>(lds, 6 - 2 * lane, 2, lane != 1);
        for (int x : tile) __builtin_printf("%d ", x); }"""
    source = write("lanes.cpp", f'int lane;\n#define GFXGEN_CPU_LANE() lane\n#include "kernel.hpp"\n{program}')
    assert run(build.host(source)).stdout == "0 0 7 8 0 0 3 4 "


def test_element_traits(build):
    program = """struct mine { unsigned short bits; };
    struct nibbles { unsigned char both; };
    template <> struct gfxgen::element_traits<mine> {
        static constexpr element_format format = element_format::bfloat16; };
    template <> struct gfxgen::element_traits<nibbles> { static constexpr int packed = 2; };
    int main() {
        mine one{0x3f80};
        make_dynamic_buffer<Global>(&one, 1).AtomicAdd(0, true, mine{0x4000});
        nibbles m[8] = {{1}, {2}, {3}, {4}, {5}};
        const auto packed = make_dynamic_buffer<Global>(m, 8);
        __builtin_printf("%x %d %d", one.bits, packed.Get<nibbles>(3, true).both,
                         packed.Get<nibbles>(4, true).both); }"""
    assert run(build.host(program)).stdout == "4040 4 0"


@pytest.mark.parametrize(
    ("target", "space", "value", "expected"),
    [
        ("gfx950", "Lds", "short, 4", "ds_read_b64_tr_b16"),
        ("gfx1201", "Global", "short, 8", "global_load_tr_b128"),
        ("gfx1250", "Lds", "short, 8", "ds_load_tr16_b128"),
        ("gfx942", "Global", "short, 8", None),
    ],
)
def test_transposed_loads(build, target, space, value, expected):
    source = f"""KERNEL k(short* g, vec<{value}>* out, int n) {{ SHARED short tile[512]; tile[n] = 1;
        const auto b = make_dynamic_buffer<AddressSpaceEnum::{space}>({"tile" if space == "Lds" else "g"}, n);
        out[THREAD] = b.Get<vec<{value}>, true>(8 * THREAD, true); }}"""
    if expected:
        assert expected in [line.split()[0] for line in build.kernels(source, target)["k"]]
    else:
        assert "no transposed load" in build.refused(source, target)


@pytest.mark.parametrize(("maker", "expected"), [("", "buffer_atomic_add_x2 0"), ("long_", "global_atomic_add_x2")])
def test_a_64_bit_sum_is_the_hardwares(build, maker, expected):
    code = build.kernel(f"make_{maker}dynamic_buffer<Global>((long*)q, n).AtomicAdd(THREAD, true, 1l);", "gfx942")
    assert shape(accesses(code)) == [expected]


def test_a_subspan_on_the_cpu(build):
    program = """int main() { int m[6] = {1, 2, 3, 4, 5, 6};
        const auto b = make_dynamic_buffer<Global>(m, 5);
        for (long skip : {2l, 5l, 6l, -1l, 1l << 32})
            for (int i : {-1, 0, 2, 3}) __builtin_printf("%d", b.subspan(skip).Get<int>(i, true)); }"""
    assert run(build.host(f"#include <initializer_list>\n{program}")).stdout == "0350" + "0000" * 4


def test_a_subspan_costs_no_vector_instruction(build):
    body = "*q = make_dynamic_buffer<Global>(q, n){}.Get<unsigned>(THREAD, true);"
    whole, part = (
        [line for line in build.kernel(body.format(call), "gfx942") if line.startswith("v_")]
        for call in ("", ".subspan(n / 3)")
    )
    assert len(part) == len(whole)


@pytest.mark.parametrize("compiler", ["clang-18", "clang-20", "clang-22", "clang-23"])
def test_no_access_to_a_uniform_buffer_loops_over_the_lanes(build, compiler):
    need(compiler), need("llvm-objdump-22")
    kernels = counts.lane_loops(compiler, "gfx942", build.headers, build.folder)
    assert len(kernels) == 12
    assert not [name for name, loops in kernels.items() if loops]


@pytest.mark.parametrize("compiler", ["clang-18", "clang-22", "clang-23"])
def test_copies_from_a_long_buffer_overlap(build, compiler):
    source = """KERNEL k(const int* pool, long size, long first, long second, int* out) {
        SHARED int ring[2 * 256];
        const auto tiles = make_dynamic_buffer<AddressSpaceEnum::Lds>(ring, 2 * 256);
        const auto in = make_long_dynamic_buffer<Global>(pool, size);
        in.AsyncCopyToLds<decltype(tiles), 1>(tiles, first + THREAD, 0, true);
        in.AsyncCopyToLds<decltype(tiles), 1>(tiles, second + THREAD, 256, true);
        wait_lds_copies();
        lds_barrier();
        out[THREAD] = tiles[THREAD ^ 1]; }"""
    code = build.kernels(source, "gfx942", compiler=compiler)["k"]
    first, second = (at for at, line in enumerate(code) if line.startswith("global_load_lds_dword"))
    assert not [line for line in code[first:second] if "vmcnt" in line]


def test_vector_sums_are_one_instruction_on_sm_90(build, tmp_path):
    source = """#include "kernel.hpp"
    template <class T, int N> INLINE void add(void* p) {
        make_dynamic_buffer<Global>((T*)p, 64).AtomicAdd(0, true, *(vec<T, N>*)p); }
    KERNEL k(void* p) { add<float, 2>(p), add<float, 4>(p), add<gfxgen::half, 8>(p), add<bfloat16, 4>(p); }"""
    run(
        need("nvcc"),
        "-std=c++17",
        "-arch=sm_90",
        f"-I{build.headers}",
        f"-I{CPP}",
        "-ptx",
        "-o",
        "k.ptx",
        write("k.cu", source),
    )
    found = re.findall(r"red\.\S*?(v\d\.\w+)", (tmp_path / "k.ptx").read_text())
    assert found == ["v2.f32", "v4.f32", "v4.f16x2", "v2.bf16x2"]
