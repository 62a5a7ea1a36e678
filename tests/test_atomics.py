"""atomic.hpp, fence.hpp and sync.hpp. On AMD GPUs the compiler's own atomics are what is expected."""

import re
from itertools import product

import pytest

from support import CPP, accesses, gfxgen, need, shape, under_tsan, write
from support.toolchain import run

BUILDS = [
    ("hipcc", "gfx90a"),
    ("clang-19", "gfx1201"),
    ("clang-22", "gfx942"),
    ("clang-22", "gfx1100"),
    ("clang-23", "gfx1250"),
]
SCOPES = {"wave": 2, "group": 3, "device": 4, "system": 5}
ORDERS = {"relaxed": 0, "acquire": 2, "release": 3, "acq_rel": 4, "seq_cst": 5}


def split(code):
    """The memory instructions, and the number of waits."""
    kept = [line for line in shape(code) if not line.startswith("s_nop")]
    return [line for line in kept if not line.startswith("s_wait")], sum(line.startswith("s_wait") for line in code)


@pytest.mark.parametrize(("compiler", "target"), BUILDS)
def test_each_is_the_compilers_atomic_with_at_most_two_more_waits(build, compiler, target):
    pairs = {}
    for scope, number in SCOPES.items():
        pairs[f"load_{scope}"] = f"load_acquire<scope::{scope}>(p)", f"__hip_atomic_load(p, 2, {number})"
        pairs[f"store_{scope}"] = (
            f"(store_release<scope::{scope}>(p, x), x)",
            f"(__hip_atomic_store(p, x, 3, {number}), x)",
        )
        names = ["fetch_add", "exchange"] if scope == "system" else ["fetch_add", "fetch_max", "fetch_xor", "exchange"]
        for name, (order, how) in product(names, ORDERS.items()):
            pairs[f"{name}_{scope}_{order}"] = (
                f"{name}<scope::{scope}, order::{order}>(p, x)",
                f"__hip_atomic_{name}(p, x, {how}, {number})",
            )
    source = "".join(
        f"KERNEL {side}_{name}(long* p, long* out) {{ p += THREAD; const long x = out[THREAD]; *out = {call}; }}\n"
        for name, calls in pairs.items()
        for side, call in zip(("ours", "theirs"), calls, strict=True)
    )
    kernels = build.kernels(source, target, compiler=compiler)
    for name in pairs:
        (ours, our_waits), (theirs, their_waits) = (split(kernels[f"{side}_{name}"]) for side in ("ours", "theirs"))
        assert ours == theirs, name
        assert our_waits <= their_waits + 2, name


@pytest.mark.parametrize(("compiler", "target"), [*BUILDS, ("clang-22", "gfx803"), ("clang-23", "gfx950")])
def test_the_whole_interface_builds_and_audits_clean(build, compiler, target):
    strict = ["-Wall", "-Wextra", "-Werror", "-Wno-unused-command-line-argument"]
    built = build.device(CPP / "communication.hip", target, *strict, compiler=compiler)
    assert "0 errors and 0 warnings" in gfxgen("audit", built, "--strict").stdout


@pytest.mark.parametrize(
    ("statement", "target", "expected"),
    [
        ("fetch_add<scope::device>(q + THREAD, 1);", "gfx942", "global_atomic_add"),
        ("fetch_add<scope::device>((float*)q + THREAD, 1);", "gfx942", "global_atomic_add_f32"),
        ("*q = fetch_add<scope::device>((float*)q + THREAD, 1);", "gfx942", "global_atomic_add_f32 sc0"),
        ("fetch_sub<scope::system>(q + THREAD, n);", "gfx942", "global_atomic_add sc1"),
        ("fetch_max<scope::system>(q + THREAD, n);", "gfx942", "global_atomic_cmpswap sc0 sc1"),
        ("fetch_add<scope::system>((float*)q + THREAD, 1);", "gfx1100", "global_atomic_cmpswap_b32 glc"),
        ("fetch_add<scope::device>((float*)q + THREAD, 1);", "gfx900", "global_atomic_cmpswap glc"),
    ],
)
def test_the_hardwares_instruction_where_the_bus_carries_it(build, statement, target, expected):
    assert [line for line in shape(build.kernel(statement, target)) if "atomic" in line] == [expected]


@pytest.mark.parametrize("compiler", ["clang-19", "clang-22", "clang-23"])
def test_a_release_waits_for_its_write_back(build, compiler):
    body = "store<system_nt>(p, line{}); store_release<scope::system>(q, 1);"
    code = [re.sub(r" lgkmcnt\(0\)", "", line) for line in shape(build.kernel(body, "gfx942", compiler=compiler))]
    at = code.index("buffer_wbl2 sc0 sc1")
    assert code[at + 1] == "s_waitcnt vmcnt(0)"


@pytest.mark.parametrize("scope", ["wave", "group"])
def test_a_near_fence_waits_for_no_global_access_on_gfx942(build, scope):
    code = build.kernel(f"*p = line{{}}; fence<scope::{scope}>(); q[THREAD] = 1;", "gfx942")
    assert not [line for line in code if "vmcnt" in line]


@pytest.mark.parametrize(
    ("target", "loads", "stores"),
    [("gfx942", "vmcnt", "lgkmcnt(0)"), ("gfx1100", "vmcnt", "vscnt"), ("gfx1201", "loadcnt", "storecnt")],
)
def test_the_barriers(build, target, loads, stores):
    def before_the_barrier(body):
        code = build.kernel(f"SHARED int t[64]; t[THREAD] = n; {body} q[THREAD] += t[n];", target)
        return " ".join(code[: next(at for at, line in enumerate(code) if line.startswith("s_barrier"))])

    assert loads not in before_the_barrier("const unsigned x = p->at[0]; lds_barrier(); q[99] = x;")
    after_the_store = before_the_barrier("store<scope::device>((long*)p, 0); group_barrier();").split("global_store")
    assert stores in after_the_store[1]


def test_wave_uniform_spares_a_buffer_its_loop(build):
    body = "*q = make_dynamic_buffer<Global>({}(((unsigned**)p)[0]), 64).Get<unsigned>(THREAD, true);"
    loops = [
        any("s_cbranch_execnz" in line for line in build.kernel(body.format(f), "gfx942")) for f in ("", "wave_uniform")
    ]
    assert loops == [True, False]


def test_a_pause_grows_and_the_clock_is_the_steady_one(build):
    code = build.kernel("backoff<3>(), backoff<130>(); *q = wall_clock();", "gfx90a", compiler="hipcc")
    assert [line for line in code if "sleep" in line] == ["s_sleep 3", "s_sleep 0x7f", "s_sleep 3"]
    assert any(line.startswith("s_memrealtime") for line in code)
    assert accesses(code)


def test_nvidia_has_ordered_instructions_and_keeps_hints(build, tmp_path):
    flags = [
        "-std=c++17",
        "-Werror",
        "all-warnings",
        f"-I{build.headers}",
        f"-I{CPP}",
        "-x",
        "cu",
        "-arch=sm_75",
        "-ptx",
    ]
    hinted = "KERNEL k(line* p) { p[1] = load<scope::wave | temporal::non_temporal>(p); }"
    run(need("nvcc"), *flags, write("k.cu", f'#include "communication.hip"\n{hinted}'), "-o", "k.ptx")
    assert set(re.findall(r"[\w.:]+", (tmp_path / "k.ptx").read_text())) >= {
        "ld.acquire.gpu.b32",
        "st.release.sys.b128",
        "atom.relaxed.gpu.add.u64",
        "red.relaxed.gpu.global.add.u64",
        "fence.sc.sys",
        "ld.global.L1::no_allocate.b128",
    }


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("fetch_add<scope::device>((short*)q, 1);", "32-bit and 64-bit integers"),
        ("fetch_or<scope::device>((float*)q, 1);", "only 32-bit and 64-bit integers"),
        ("fetch_add<system_nt>(q, 1);", "with no hint"),
        ("fetch_add<scope::device>((const int*)q, 1);", "pointer to const"),
        ("exchange<scope::device>((line*)q, line{});", "4 or 8 bytes"),
        ("fence<scope::device, order::relaxed>();", "would order nothing"),
        ("backoff<0>();", "at least one unit"),
        ("wave_uniform(vec<int, 8>{});", "up to 16 bytes"),
    ],
)
def test_what_makes_no_sense_says_why(build, statement, message):
    assert message in build.refused(f"KERNEL k(unsigned* q) {{ {statement} }}", "gfx942")


def test_a_barrier_on_the_cpu_needs_its_macro(build):
    assert "GFXGEN_CPU_BARRIER" in build.host("int main() { group_barrier(); }", check=False).stderr


def test_the_values_on_the_cpu(build):
    program = """int main() { constexpr scope s = scope::device; long x = 12, guess = 1; float f = 2;
        const long old[] = {fetch_add<s>(&x, 3), fetch_sub<s>(&x, 1), fetch_and<s>(&x, 7), fetch_or<s>(&x, 9),
            fetch_xor<s>(&x, 3), fetch_min<s>(&x, -4), fetch_max<s>(&x, 2), exchange<s>(&x, 8),
            compare_exchange<s>(&x, guess, 0), guess, compare_exchange<s>(&x, guess, 5), x};
        for (long one : old) __builtin_printf("%ld ", one);
        fetch_add<s>(&f, 0.5f), fetch_min<s>(&f, __builtin_nanf("")), fetch_max<s>(&f, 1);
        __builtin_printf("%g", f); }"""
    assert run(build.host(program)).stdout == "12 15 14 6 15 12 -4 2 0 8 1 5 2.5"


@pytest.mark.parametrize(("take", "races"), [("load_acquire", False), ("load", True)])
def test_tsan_sees_the_orderings(build, take, races):
    program = f"""#include <thread>
    int data, flag;
    int main() {{ std::thread other([] {{ data = 1, store_release<scope::device>(&flag, 1); }});
        while (!{take}<scope::device>(&flag)) {{}}
        const int seen = data; other.join(); return seen - 1; }}"""
    assert ("data race" in under_tsan(build.host(program, "-fsanitize=thread"), check=False).stderr) == races
