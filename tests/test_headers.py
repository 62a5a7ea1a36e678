"""The C++ interface."""

import json
import random
import re
import subprocess

import pytest

from support import CPP, DATA, accesses, gfxgen, need, shape, write
from support.toolchain import ROOT, run

PUBLIC = [
    "amd_buffer_coherence",
    "atomic",
    "cache_policy",
    "device_info",
    "dynamic_buffer",
    "fence",
    "gfxgen",
    "non_caching",
    "sync",
    "waitcnt",
    "wave",
]
TILE_ONLY = [
    ("gfx125|gfx12-5", {"glc_dlc": 17, "RT_NON_SPECULATIVE": 1, "HT_NON_SPECULATIVE": 3}),
    ("gfx1[23]", {"glc_dlc": 17}),
    ("gfx11", {"dlc": 4, "glc_dlc": 5, "DEVICE": 0}),
    ("gfx9(4|5|-4)", {"glc_dlc": 18}),
    ("", {"glc_dlc": 0, "DEVICE": 0}),
]
STRICT = ["-Wall", "-Wextra", "-Werror"]


@pytest.mark.parametrize("name", PUBLIC)
def test_each_header_compiles_alone(build, tmp_path, name):
    source = write(tmp_path / "alone.hip", f'#include "{name}.hpp"\n#include "{name}.hpp"\nint main() {{}}\n')
    for compiler, target in (("clang-19", "gfx940"), ("clang-22", "gfx1201")):
        assert build.device(source, target, *STRICT, compiler=compiler).exists()
    for compiler in ("g++", "clang++-22"):
        assert not build.host(source, *STRICT, "-Wpedantic", "-fsyntax-only", compiler=compiler, check=False).stderr
    flags = ["-std=c++17", "--offload-arch=gfx90a", "-Wno-unused-command-line-argument", f"-I{build.headers}"]
    run(need("hipcc"), *flags, *STRICT, "-nogpuinc", "-nogpulib", "-fsyntax-only", source)


@pytest.mark.parametrize(("compiler", "target"), [("hipcc", "gfx908"), ("clang-19", "gfx1201"), ("clang-22", "gfx950")])
def test_the_whole_interface_builds_and_audits_clean(build, compiler, target):
    built = build.device(CPP / "interface.hip", target, *STRICT, "-Wno-unused-command-line-argument", compiler=compiler)
    assert "0 errors and 0 warnings in 6 functions" in gfxgen("audit", built).stdout


def test_the_whole_interface_builds_for_nvidia_and_the_cpu(build, tmp_path):
    flags = ["-std=c++17", "-Werror", "all-warnings", f"-I{build.headers}", "-x", "cu", "-arch=sm_75", "-ptx"]
    run(need("nvcc"), *flags, CPP / "interface.hip", "-o", "k.ptx")
    ptx = (tmp_path / "k.ptx").read_text()
    for instruction in (
        "ld.volatile.global.b128",
        "st.relaxed.sys.global.L1::evict_first.b128",
        "red.relaxed.gpu.global.add.f32",
    ):
        assert instruction in ptx
    assert not build.host(CPP / "interface.hip", *STRICT, "-fsyntax-only", check=False).stderr


@pytest.mark.parametrize(
    ("compiler", "header", "flags", "expected"),
    [
        (
            "hipcc",
            "hip/hip_fp16.h",
            "--offload-arch=gfx90a -munsafe-fp-atomics --cuda-device-only -S",
            "buffer_atomic_pk_add_f16",
        ),
        ("nvcc", "cuda_fp16.h", "-x cu -arch=sm_90 -ptx", "red.relaxed.gpu.global.add.noftz.f16x2"),
    ],
)
def test_the_vendors_own_types(build, tmp_path, compiler, header, flags, expected):
    kernel = """__global__ void k(__half* h, float* f, int n) {
        const auto halves = make_dynamic_buffer<Global>(h, n);
        halves.AtomicAdd<__half2>(0, true, halves.Get<__half2>(2, true));
        int4 two[2];
        load_batch<scope::system>(two, (int4*)f, 1), store_batch<scope::system>((int4*)f, two, 2);
        make_dynamic_buffer<Global>((int4*)f, n).Set(0, true, two[1]);
        non_caching_store((float4*)f, make_dynamic_buffer<Global>(f, n).Get<float4>(4, true)); }"""
    runtime = "#include <hip/hip_runtime.h>\n" * (compiler == "hipcc")
    source = write("k.hip", f'{runtime}#include <{header}>\n#include "kernel.hpp"\n{kernel}')
    run(need(compiler), "-std=c++17", "-O3", *flags.split(), f"-I{build.headers}", f"-I{CPP}", source, "-o", "k.s")
    assert expected in (tmp_path / "k.s").read_text()


def test_hiprtc(build, headers, tmp_path):
    library = ROOT / ".tools/hiprtc/lib"
    if not library.exists():
        pytest.skip("hipRTC is not installed; 'make test-hiprtc' installs it")
    flags = ["-D__HIP_PLATFORM_AMD__", f"-L{library}", f"-Wl,-rpath,{library}", "-lhiprtc"]
    run(need("g++"), "-std=c++17", CPP / "hiprtc.cpp", *flags, "-o", "rtc")
    source = '#include "gfxgen.hpp"\nextern "C" __global__ void k(float4* p) { p[1] = gfxgen::non_caching_load(p); }'
    write(
        "k.o",
        subprocess.run([tmp_path / "rtc", headers], input=source.encode(), stdout=subprocess.PIPE, check=True).stdout,
    )
    assert re.search("buffer_load_dwordx4 .* sc0 nt sc1", run(need("llvm-objdump-22"), "-d", "k.o").stdout)


@pytest.mark.parametrize("style", ["ck", "ck_tile"])
def test_the_enumerators_are_composable_kernels(tmp_path, style):
    tables = json.loads((DATA / "ck_enumerators.json").read_text())
    gfxgen("generate", "--header", "amd_buffer_coherence", "--namespace", "ck", "--coherence-style", style, "-o", "out")
    (header,) = (tmp_path / "out").iterdir()
    assert not re.search(r"^\s*#\s*(include|define)", header.read_text(), re.MULTILINE)
    tile = (
        {"DefaultCoherence": "coherence_default", "GLC": "glc", "SLC": "slc", "GLC_SLC": "glc_slc"}
        if style == "ck_tile"
        else {}
    )
    for family in json.loads(gfxgen("list", "--json").stdout):
        for target in family["processors"] if family["isa"] == "amdgcn" else [None]:
            defined = ["-D__HIP_DEVICE_COMPILE__", f"-D__{target.replace('-', '_')}__"] if target else []
            text = run(need("g++"), "-E", "-P", "-x", "c++", *defined, header).stdout
            table = (
                "gfx94"
                if re.match("gfx9(4|5|-4)", target or "")
                else "gfx12"
                if re.match("gfx1[23]", target or "")
                else "other"
            )
            found = {name: int(value) for name, value in re.findall(r"(\w+) = (\d+)", text)}
            more = next(names for pattern, names in TILE_ONLY if re.match(pattern, target or "")) if tile else {}
            assert found == more | {tile.get(name, name): value for name, value in tables[table].items()}
            assert f"enum struct {'amd_buffer_coherence_enum' if tile else 'AmdBufferCoherenceEnum'}" in text


@pytest.mark.parametrize(
    ("target", "warned"),
    [
        ("gfx90a", {"DEVICE_NT0", "SYSTEM_NT0", "SYSTEM_NT1"}),
        ("gfx1030", {"DEVICE_NT0", "SYSTEM_NT0", "SYSTEM_NT1", "GLC", "GLC_SLC", "DEVICE_NT1"}),
        ("gfx942", set()),
        ("gfx1201", {"GROUP_NT0", "GROUP_NT1"}),
    ],
)
def test_an_enumerator_that_is_weaker_than_its_name_is_only_that_librarys_and_says_so(tmp_path, target, warned):
    gfxgen("generate", "--header", "amd_buffer_coherence", "--arch", target)
    assert "WARNING" not in (tmp_path / "generated/amd_buffer_coherence.hpp").read_text()
    gfxgen("generate", "--header", "amd_buffer_coherence", "--arch", target, "--coherence-style", "ck")
    device = (tmp_path / "generated/amd_buffer_coherence.hpp").read_text().partition("#elif")[2]
    assert set(re.findall(r"(\w+) = \d+, +// .*\n +// WARNING", device)) == warned


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("struct s { int a, b; }; load<scope::device>((s*)q);", "alignas"),
        ("struct alignas(32) s { int a[8]; }; load<scope::device>((s*)q);", "1, 2, 4, 8 or 16 bytes"),
        ("struct s { int a; INLINE s(const s&) {} }; load<scope::device>((s*)q);", "trivially copyable"),
        ("load<3>(q);", "a policy is a scope"),
        ("load<temporal::non_temporal>(q);", "a policy is a scope"),
        ("store<scope::device>((const unsigned*)q, 1);", "pointer to const"),
        (
            "make_dynamic_buffer<Global>((unsigned short*)q, 4).AtomicAdd<unsigned short>(0, true, 1);",
            "gfxgen::bfloat16",
        ),
        ("make_dynamic_buffer<Global>((float*)q, 4).AtomicAdd(0, true, 1);", "or a vector of it"),
        ("make_dynamic_buffer<Global>(q, 99).Get<vec<unsigned, 32>>(0, true);", "at most 64 bytes"),
        ("*q = waitcnt_immediate(0, 0, 0);", "deleted"),
    ],
)
def test_misuse_is_a_compile_error(build, statement, message):
    assert message in build.refused(f"KERNEL k(unsigned* q) {{ {statement} }}", "gfx1201")


def test_an_automatic_wave_size_is_not_for_the_host(build):
    assert "GFXGEN_WAVE_SIZE" in build.host("int main() { return wave_size(); }", check=False).stderr
    flags = ["-x", "hip", "-std=c++17", "--cuda-host-only", "-nogpuinc", "-nogpulib", f"-I{build.headers}", f"-I{CPP}"]
    result = run(need("clang-22"), *flags, "-S", build.source("int f() { return wave_size(); }"), check=False)
    assert "the host has no wave size" in result.stderr


def test_a_fixed_wave_size_works_on_the_host_and_must_match_the_device(build, tmp_path):
    assert run(build.host("int main() { return wave_size(); }", "-DGFXGEN_WAVE_SIZE=32"), check=False).returncode == 32
    build.headers = tmp_path / "fixed"
    gfxgen("generate", "--wave-size", "64", "-o", build.headers)
    assert run(build.host("int main() { return wave_size(); }"), check=False).returncode == 64
    assert "is not this build's" in build.refused("", "gfx1100")
    assert build.device("", "gfx1100", "-mwavefrontsize64").exists()


@pytest.mark.parametrize(
    ("target", "flags", "expected"),
    [
        ("gfx90a", ["-mtgsplit"], "glc"),
        ("gfx1030", [], "glc"),
        ("gfx1030", ["-mcumode"], ""),
    ],
)
def test_group_scope_follows_the_mode(build, target, flags, expected):
    (load, *_) = shape(accesses(build.kernel("*q = load<scope::group>(p).at[0];", target, *flags)))
    assert load == f"buffer_load_dwordx4 0 {expected}".strip()


def test_find_device(build):
    program = """
    static_assert(find_device("gfx942:sramecc+:xnack-")->cache_line_size == 128);
    static_assert(find_device("sm_90")->cache_type == global_mem_cache_type::read_write);
    static_assert(find_device("gfx1100")->wave_size == 32 && find_device("sm_90")->wave_size == 32);
    static_assert(!find_device("gfx94") && !find_device("gfx9422") && !find_device("") && !find_device(nullptr));
    int main() { __builtin_printf("%s %s", find_device("gfx90a:xnack+")->name, find_device("gfx1036")->family); }"""
    assert run(build.host(program)).stdout == "gfx90a gfx103x"


@pytest.mark.parametrize(("target", "largest"), [("gfx803", 15), ("gfx942", 15), ("gfx1030", 63), ("gfx1100", 63)])
def test_wait_encodings_are_the_assemblers(build, target, largest):
    rng = random.Random(target)
    counts = [
        [rng.choice([rng.randrange(8), rng.randrange(70), rng.randrange(1 << 40)]) for _ in range(3)]
        for _ in range(100)
    ]
    limits = [15 if target == "gfx803" else 63, 7, largest]
    ours = "".join(
        f'asm volatile("s_waitcnt %0" : : "n"(waitcnt_immediate({vm}, {exp}, {lgkm})));' for vm, exp, lgkm in counts
    )
    words = "".join(
        'asm volatile("s_waitcnt vmcnt({}) expcnt({}) lgkmcnt({})");'.format(*map(min, each, limits)) for each in counts
    )
    kernels = build.kernels(f"KERNEL ours() {{ {ours} }}\nKERNEL words() {{ {words} }}", target)
    assert len(kernels["ours"]) > 100
    assert kernels["ours"] == kernels["words"]
