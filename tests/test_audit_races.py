"""audit's two analyses of races, on compiled kernels."""

import pytest

from support import CPP, gfxgen, need, race_mutation, write
from support.audited import audit

WRONG = {
    "lds-without-barrier": "SHARED int t[256]; t[THREAD] = p[THREAD]; p[THREAD] = t[255 - THREAD];",
    "divergent-barrier": "if (THREAD < 64) { group_barrier(); p[THREAD] = 1; } group_barrier(); q[THREAD] = 2;",
    "read-without-acquire": "while (load<scope::device>(q) != 1) backoff(); out[THREAD] = p[THREAD];",
    "flag-before-other-waves": "p[THREAD] = 42; if (THREAD == 0) store_release<scope::device>(q, 1);",
    "flag-without-write-back": "*p = 42; wait_stores(); store<scope::device>(q, 1);",
    "flag-before-data": """store<scope::system>(p + 64 + THREAD, THREAD); lds_barrier();
        if (THREAD == 0) store<scope::system>(p, 1);""",
    "in-flight-at-barrier": "ring<2>(p, n, out);",
}
RIGHT = [
    "p[THREAD] = 42; group_barrier(); if (THREAD == 0) store_release<scope::device>(q, 1);",
    "spin_until<scope::device>(q, [](int flag) { return flag == 1; }); out[THREAD] = p[THREAD];",
    "if (THREAD == 0) { *out = n; store<scope::system>(p, n); store_release<scope::system>(p + 1, 1); }",
    """SHARED volatile bool done[4]; if (THREAD < 4) done[THREAD] = false; group_barrier();
        if (THREAD < 64) { while (!done[1]) {} return; }
        out[THREAD] = THREAD; if (THREAD % 64 == 0) done[THREAD / 64] = true;""",
    "SHARED int t[256]; t[THREAD] = n; if (THREAD >= 128) return; group_barrier(); p[THREAD] = t[THREAD + 128];",
    "SHARED int same; same = n; p[THREAD] = load<scope::group>(&same);",
    "ring<1>(p, n, out);",
]
RING = """template <int InFlight> INLINE void ring(const int* data, int n, int* out) {
    SHARED int stages[3 * 256];
    const auto tiles = make_dynamic_buffer<AddressSpaceEnum::Lds>(stages, 3 * 256);
    const auto in = make_dynamic_buffer<Global>(data, n);
    const int thread = THREAD, wave = wave_uniform(thread / 64 * 64);
    const auto fetch = [&](int k) {
        in.subspan(k * 256).AsyncCopyToLds<decltype(tiles), 1>(tiles, thread, k % 3 * 256 + wave, true); };
    int sum = 0;
    fetch(0), fetch(1);
    for (int k = 0; k * 256 < n; ++k) {
        wait_lds_copies<InFlight>(), lds_barrier(), fetch(k + 2);
        sum += tiles[k % 3 * 256 + (thread ^ 64)];
    }
    wait_lds_copies();
    out[thread] = sum;
}
"""


@pytest.mark.parametrize("compiler", ["clang-20", "clang-22", "clang-23"])
def test_each_planted_race_gets_its_rule_and_no_right_kernel_gets_any(build, compiler):
    bodies = enumerate([*WRONG.values(), *RIGHT])
    source = RING + "".join(f"KERNEL k{n}(int* p, int* q, int* out, int n) {{ {body} }}\n" for n, body in bodies)
    findings = audit(build.device(source, "gfx942", compiler=compiler), status=0)["findings"]
    assert {(f["kernel"], f["rule"]) for f in findings} == {(f"k{n}", rule) for n, rule in enumerate(WRONG)}


def test_a_poll_that_ends_by_a_mask_is_a_poll(build):
    """The convergent call keeps the compiler from rotating the loop."""
    source = """KERNEL k(int* p, int* q, int* out) {
        while (__builtin_amdgcn_wave_barrier(), load<scope::device>(q) != 1) backoff();
        out[THREAD] = p[THREAD]; }"""
    findings = audit(build.device(source, "gfx942"), status=0)["findings"]
    assert [finding["rule"] for finding in findings] == ["read-without-acquire"]


@pytest.mark.parametrize("target", ["gfx942", "gfx1201"])
def test_a_deleted_barrier_or_part_of_a_hand_off_is_found(build, tmp_path, target):
    need("llvm-objdump-22"), need("llvm-mc-22")
    unchanged, results = race_mutation.score(build.device(CPP / "synchronised.hip", target, "-S").read_text(), tmp_path)
    assert not unchanged
    assert sum(is_found for _, is_found in results) >= 0.9 * len(results) > 15


def test_a_finding_is_in_the_authors_terms(build):
    need("llvm-symbolizer-22"), need("llvm-cxxfilt-22")
    source = write(
        "mine.hip",
        """#include "kernel.hpp"
        namespace mine { template <int N> __attribute__((global)) void send(int* data, int* flag) {
            *data = N;
            store<scope::device>(flag, 1); }
        template __attribute__((global)) void send<7>(int*, int*); }""",
    )
    built = build.device(source, "gfx942", "-g")
    (finding,) = audit(built, "--kernel", "mine::send", status=0)["findings"]
    assert (finding["name"], finding["kernel"][:2]) == ("void mine::send<7>(int*, int*)", "_Z")
    assert finding["second"]["source"].endswith("mine.hip:4")
    assert finding["fix"].startswith("raise the flag with a release, such as store_release<scope::device>")


def test_explain_gives_a_rule_with_both_examples():
    text = gfxgen("explain", "rule", "Load-In-Flight").stdout
    wrong, right = text.split("Wrong, on gfx942:")[1].split("Right, on gfx942:")
    assert ("s_waitcnt" in wrong, "s_waitcnt" in right) == (False, True)
    assert "load-in-flight" in gfxgen("explain", "rule", "load-in-fight", status=2).stderr
