"""--drop-in ck, against a stand-in for that project's declarations."""

import shutil
from pathlib import Path

import pytest

from gfxgen.isa.executor.memory import Memory
from support import CPP, DATA, accesses, gfxgen, need, shape, write
from support.running import bench

UTILITY = Path("include/ck/utility")
THEIRS = "amd_address_space c_style_pointer_cast data_type enable_if generic_memory_space_atomic amd_buffer_addressing"
DROP_IN = ["generate", "--drop-in", "ck", "-o", UTILITY]


@pytest.fixture
def project(build):
    shutil.copytree(DATA / "ck_stand_in", "include")
    gfxgen(*DROP_IN)
    assert {file.name for file in UTILITY.iterdir()} == {"amd_buffer_coherence.hpp", "dynamic_buffer.hpp"}
    gfxgen(*DROP_IN, "--check")
    for name in [*THEIRS.split(), "amd_buffer_addressing_builtins"]:
        write(UTILITY / f"{name}.hpp", "")
    build.headers = Path("include")
    return build


@pytest.mark.parametrize("compiler", ["clang-19", "clang-22"])
def test_its_callers_build_and_get_its_range_check(project, compiler):
    kernels = project.kernels(CPP / "drop_in.hip", "gfx942", "-Wall", "-Werror", compiler=compiler)
    assert shape(accesses(kernels["copy"])) == ["buffer_load_dwordx4 0 offset:256", "buffer_store_dwordx4 0 nt sc1"]
    assert not [line for code in kernels.values() for line in code if line.startswith(("s_trap", "v_min_u32"))]
    assert shape(accesses(kernels["sum"])) == ["global_atomic_pk_add_bf16"]
    assert any(line.endswith("0x1234") for line in kernels["packed"])
    assert accesses(kernels["direct"])[0].endswith(" lds")
    assert not any("mbcnt" in line or "readfirstlane" in line for line in kernels["direct"])


@pytest.mark.parametrize(
    "flags", ["--namespace mine", "--header wave", "--single-header", "--coherence-style ck_tile", "--arch sm_90"]
)
def test_a_flag_that_contradicts_it(flags):
    assert "--drop-in ck" in gfxgen(*DROP_IN, *flags.split(), status=2).stderr
    assert not UTILITY.exists()


def test_a_transposed_read_of_lds_transposes_or_does_not_compile(project):
    source = write(
        "k.hip",
        """#include "ck/utility/dynamic_buffer.hpp"
    typedef _Float16 half8 __attribute__((ext_vector_type(8)));
    extern "C" __attribute__((global)) void k(half8* out, int i) { __attribute__((shared)) _Float16 tile[512];
        tile[i] = 1;
        *out = ck::make_dynamic_buffer<ck::AddressSpaceEnum::Lds>(tile, 512).Get<half8, true>(8 * i, true); }""",
    )
    assert [line for line in project.kernels(source, "gfx1250")["k"] if line.startswith("ds_load_tr16_b128")]
    assert "no transposed load" in project.refused(source, "gfx942")


# For each member that later revisions of that project add: a call, and the header and stand-ins of its helpers.
NEWER = {
    "async": (
        "in.AsyncCopyToLds<decltype(lds), 4, 0>(lds, 0, 0, true);",
        "amd_buffer_addressing_builtins.hpp",
        """template <class T> HELPER T amd_wave_read_first_lane(T p) { return p; }
        template <class, int, int, bool, auto, class... A> HELPER void amd_async_load_global_to_lds(A...) { SAY; }""",
    ),
    "prefetch": (
        "in.Prefetch<float>(0, true);",
        "data_cache_prefetch.hpp",
        "template <auto> struct GlobalPrefetchDataOp { HELPER void operator()(const void*) { SAY; } };",
    ),
    "tensor": (
        "in.TdmCopyToLds<2>(lds, 0, 0, 1, 2, 3, 4);",
        "amd_tdm.hpp",
        """namespace detail { template <class, int, class... A> HELPER int MakeTDMDescriptorPack(A...) { return 0; } }
        template <auto> HELPER void amd_tensor_load_to_lds(int) { SAY; }""",
    ),
}


@pytest.mark.parametrize("member", NEWER)
def test_a_newer_member_needs_only_its_own_helpers(project, member):
    call, header, helpers = NEWER[member]
    helpers = helpers.replace("HELPER", "__attribute__((device)) inline").replace("SAY", 'asm volatile("; helper")')
    write(UTILITY / header, f"namespace ck {{ {helpers} }}")
    source = write(
        "k.hip",
        f"""#include "ck/utility/dynamic_buffer.hpp"
    extern "C" __attribute__((global)) void k(float* p) {{
        const auto in = ck::make_dynamic_buffer<ck::AddressSpaceEnum::Global>(p, 64);
        auto lds = ck::make_dynamic_buffer<ck::AddressSpaceEnum::Lds>(p, 64);
        {call} }}""",
    )
    assert project.device(source, "gfx1250", "-S", "-Werror=c++20-extensions").read_text().count("; helper\n") == 1


def test_an_atomic_past_the_end_is_dropped_at_any_scope(project):
    source = """#include "ck/utility/dynamic_buffer.hpp"
    extern "C" __attribute__((global)) void k(float* sums, int n) {
        ck::make_dynamic_buffer<ck::AddressSpaceEnum::Global, ck::AmdBufferCoherenceEnum::GLC>(sums, n)
            .Update<ck::InMemoryDataOperationEnum::AtomicAdd, float>(__builtin_amdgcn_workitem_id_x(), true, 1.f); }"""
    need("clang-22"), need("llvm-objdump-22")
    sums = 0x1234_0000_0000
    with bench("clang-22", "gfx90a", f"-I{project.headers.absolute()}") as found:
        memory = found.run(found.image(source), "k", sums, 5, memory=Memory(bytes(256)))
    assert [memory.peek("global", sums + 4 * at, 4) for at in range(64)] == [0x3F800000] * 5 + [0] * 59
