"""Machine code, against instructions that are written out here and come from no spec."""

import re
from collections import Counter

import pytest

from support import CPP, accesses, need, shape
from support.toolchain import find, targets_of

SCOPES = ["wave", "group", "device", "system"]
OLD = ["ubyte ushort dword dwordx2 dwordx4", "byte short dword dwordx2 dwordx4"]
NEW = ["u8 u16 b32 b64 b128", "b8 b16 b32 b64 b128"]
GFX12 = ["", "scope:SCOPE_SE", "scope:SCOPE_DEV", "scope:SCOPE_SYS"]
GFX12_HINTS = [["th:TH_LOAD_NT", "th:TH_LOAD_HT"], ["th:TH_STORE_NT", "th:TH_STORE_HT"]]
CDNA3 = ["", "sc0", "sc1", "sc0 sc1"]

# Targets: the suffixes by size; the bits by scope; and the two hints. Each is for loads and then for stores.
EXPECTED = {
    "gfx94[01]": (OLD, [CDNA3, ["sc0 sc1"] * 4], [["nt", ""]] * 2),
    "gfx942|gfx950|gfx9-4-generic": (OLD, [CDNA3] * 2, [["nt", ""]] * 2),
    "gfx[89].*": (OLD, [["", "", "glc", "glc"], [""] * 4], [["glc slc", ""]] * 2),
    "gfx10.*": (OLD, [["", "glc", "glc dlc", "glc dlc"], [""] * 4], [["slc", ""], ["glc slc", ""]]),
    "gfx11.*": (NEW, [["", "glc", "glc", "glc"], [""] * 4], [["slc dlc", ""], ["glc slc dlc", ""]]),
    "gfx125.|gfx12-5-generic": (NEW, [["", "", *GFX12[2:]]] * 2, GFX12_HINTS),
    "gfx12.*": (NEW, [GFX12] * 2, GFX12_HINTS),
}

# Every target that has a disassembler, and under the other compilers and at -O0, some of each kind.
ALSO = {
    "hipcc -O3": "gfx803 gfx90a gfx940 gfx1030 gfx1100",
    "hipcc -O0": "gfx90a",
    "clang-19 -O3": "gfx90a gfx940 gfx941 gfx942 gfx1010 gfx1100 gfx1201",
    "clang-19 -O0": "gfx942",
    "clang-22 -O0": "gfx801 gfx1030 gfx1100 gfx1250",
    "clang-23 -O3": "gfx803 gfx90a gfx942 gfx1030 gfx1100 gfx1201 gfx1250",
    "clang-23 -O0": "gfx950 gfx1201",
}
BUILDS = [
    *(("clang-22", "-O3", target) for target in (targets_of("clang-22") if find("clang-22") else [""])),
    *((*way.split(), target) for way, targets in ALSO.items() for target in targets.split()),
]
_FIRST_OF_EACH_ROW = {next((build[2] for build in BUILDS if re.fullmatch(row, build[2])), None) for row in EXPECTED}


@pytest.mark.parametrize(("compiler", "level", "target"), BUILDS)
def test_each_size_scope_and_hint(build, compiler, level, target):
    need(compiler)
    suffixes, scopes, hints = next(row for pattern, row in EXPECTED.items() if re.fullmatch(pattern, target))
    # One GPU of each row takes every scope. The others show that they are in that row.
    is_sibling = (compiler, level) == ("clang-22", "-O3") and target not in _FIRST_OF_EACH_ROW
    chosen = ["system"] if is_sibling else SCOPES
    flag = "-DSCOPES=" + " ".join(f"SCOPE({scope})" for scope in chosen)
    kernels = build.kernels(CPP / "every_access.hip", target, level, flag, compiler=compiler)
    for s, scope in ((SCOPES.index(scope), scope) for scope in chosen):
        for h, hint in enumerate(["regular", "non_temporal", "high_temporal"]):
            expected = []
            for size in range(5):
                for d, direction in enumerate(["load", "store"]):
                    mnemonic = f"{direction}_{suffixes[d].split()[size]}"
                    expected.append((mnemonic, frozenset([*scopes[d][s].split(), *["", *hints[d]][h].split()])))
            if (target, scope) == ("gfx90a", "group") and hint != "non_temporal" and compiler != "clang-23":
                # No macro tells of -mtgsplit, so a load that is not the compiler's own allows for it.
                expected[-2] = ("load_dwordx4", frozenset(["glc"]))
            found = _usual(accesses(kernels[f"{scope}_{hint}"]), with_flat=target[3] == "8" or level == "-O0")
            if target == "gfx940" and compiler == "hipcc" and scope == "wave":
                # These are the compiler's ordinary stores, and clang 15 does not widen them as clang 19 does.
                found, expected = ([(name, bits - {"sc0", "sc1"}) for name, bits in side] for side in (found, expected))
            # Unoptimised code also moves its variables through memory, and may split an ordinary access.
            # On gfx8 the instructions for a lane that no descriptor reaches look like any other.
            if level == "-O3" and target[3] != "8":
                assert Counter(found) == Counter(expected), (scope, hint)
            elif scope != "wave" or level == "-O3":
                assert not set(expected) - set(found), (scope, hint)


def _usual(code, with_flat):
    """Less the store to no bytes that follows one in asm, and the way for a lane that no descriptor reaches."""
    lines = [line for line in code if not re.match(r"buffer_store_b32 \w+, off, .*null$", line)]
    return [_plain(line) for line in shape(lines) if with_flat or not line.startswith("flat")]


def _plain(line):
    """With 16-bit registers, the compiler may use half of one."""
    whole = re.sub(r"load_d16_(hi_)?b16", "load_u16", line)
    mnemonic, *bits = re.sub(r"d16_(hi_)?|\.[lh]\b", "", whole).split()
    return mnemonic.partition("_")[2], frozenset(bits) - {"0"}


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("gfx803", ["s_waitcnt vmcnt(3)", "s_waitcnt vmcnt(3)", "s_waitcnt lgkmcnt(3)"]),
        ("gfx942", ["s_waitcnt vmcnt(3)", "s_waitcnt vmcnt(3)", "s_waitcnt lgkmcnt(3)"]),
        ("gfx1100", ["s_waitcnt vmcnt(3)", "s_waitcnt_vscnt null, 0x3", "s_waitcnt lgkmcnt(3)"]),
        ("gfx1250", ["s_wait_loadcnt 0x3", "s_wait_storecnt 0x3", "s_wait_dscnt 0x3"]),
    ],
)
def test_waits(build, target, expected):
    code = build.kernel("wait_loads<3>(), wait_stores<3>(), wait_lds<3>();", target)
    assert [line for line in code if line.startswith("s_wait")] == expected


@pytest.mark.parametrize(
    ("target", "word3"),
    [("gfx803", "0x20000"), ("gfx942", "0x20000"), ("gfx1030", "0x31014000"), ("gfx1201", "0x31004000")],
)
def test_descriptor_word_3(build, target, word3):
    code = build.kernel("*q = make_dynamic_buffer<Global>(q, n).Get<unsigned>(THREAD, true);", target)
    last = re.search(r"s\[\d+:(\d+)\], (0|null) offen", accesses(code)[0])[1]
    assert f"s_mov_b32 s{last}, {word3}" in code


def test_gfx1250_descriptor_is_what_the_builtin_packs(build):
    source = """
    KERNEL ours(unsigned* q) {
        *q = make_dynamic_buffer<Global>((unsigned*)0x123456789abcde0, 0x1fffffff).Get<unsigned>(THREAD, true); }
    KERNEL builtin(unsigned* q) { *q = __builtin_amdgcn_raw_buffer_load_b32(
        __builtin_amdgcn_make_buffer_rsrc((void*)0x123456789abcde0, 0, 0x7ffffffc, 0), 4 * THREAD, 0, 0); }"""

    def descriptor(code):
        words = {}
        for line in code:
            if move := re.fullmatch(r"s_mov_b(32|64) s\[?(\d+)\S* (?:lit64\()?(\w+)\)?", line):
                value = int(move[3], 0)
                words |= {int(move[2]) + k: value >> 32 * k & 0xFFFFFFFF for k in range(int(move[1]) // 32)}
        first = int(re.search(r"s\[(\d+):", accesses(code)[0])[1])
        return [words[first + k] for k in range(4)]

    kernels = build.kernels(source, "gfx1250")
    assert descriptor(kernels["ours"]) == descriptor(kernels["builtin"])


@pytest.mark.parametrize(
    ("target", "element", "coherence", "expected"),
    [
        ("gfx803", "int", "scope::wave", "buffer_atomic_add 0"),
        ("gfx900", "float", "scope::wave", "global_atomic_cmpswap glc"),
        ("gfx908", "float", "scope::wave", "buffer_atomic_add_f32 0"),
        ("gfx90a", "double", "scope::device", "buffer_atomic_add_f64 0"),
        ("gfx90a", "float", "scope::system", "global_atomic_cmpswap glc"),
        ("gfx942", "int", "AmdBufferCoherenceEnum::SYSTEM_NT1", "buffer_atomic_add 0 sc1"),
        ("gfx942", "gfxgen::half", "scope::wave", "buffer_atomic_pk_add_f16 0"),
        ("gfx942", "bfloat16", "scope::wave", "global_atomic_pk_add_bf16"),
        ("gfx1100", "double", "scope::wave", "global_atomic_cmpswap_b64 glc"),
        ("gfx1201", "bfloat16", "scope::wave", "buffer_atomic_pk_add_bf16 scope:SCOPE_DEV"),
        ("gfx1201", "unsigned", "scope::system", "buffer_atomic_add_u32 scope:SCOPE_SYS"),
    ],
)
def test_atomic_add(build, target, element, coherence, expected):
    body = f"""using T = {element}; using X = vec<T, sizeof(T) == 2 ? 2 : 1>; X x; for (T& e : x.at) e = T(1);
        make_dynamic_buffer<Global, {coherence}>((T*)q, 64).AtomicAdd(2 * (THREAD % 32), true, x);"""
    code = shape(accesses(build.kernel(body, target, "-munsafe-fp-atomics")))
    # A loop of swaps may start with a load.
    assert [line for line in code if "load" not in line or "cmpswap" not in expected] == [expected]


@pytest.mark.parametrize("maker", ["make_dynamic_buffer", "make_long_dynamic_buffer"])
@pytest.mark.parametrize(
    ("target", "name", "bits"),
    [
        ("gfx90a", "SYSTEM_NT1", "glc slc"),
        ("gfx90a", "DEVICE_NT0", "glc"),
        ("gfx1030", "GLC", "glc dlc"),
        ("gfx942", "GLC", "nt sc1"),
        ("gfx1201", "SYSTEM_LU", "th:TH_LOAD_BYPASS scope:SCOPE_SYS"),
    ],
)
def test_an_enumerator_has_the_bits_of_its_name(build, maker, target, name, bits):
    code = build.kernel(
        f"*q = {maker}<Global, AmdBufferCoherenceEnum::{name}>(q, n).Get<unsigned>(THREAD, true);", target
    )
    assert [word for word in shape(accesses(code))[0].split()[1:] if word != "0"] == bits.split()


@pytest.mark.parametrize(
    ("target", "count", "direct"),
    [("gfx90a", 1, True), ("gfx950", 4, True), ("gfx942", 4, False), ("gfx1100", 1, False)],
)
def test_a_copy_to_lds_is_one_instruction_where_the_hardware_has_it(build, target, count, direct):
    body = f"""alignas(16) SHARED unsigned tile[1024];
        auto lds = make_dynamic_buffer<AddressSpaceEnum::Lds>(tile, 1024);
        make_dynamic_buffer<Global>(q, n)
            .AsyncCopyToLds<decltype(lds), {count}>(lds, {count} * THREAD, {count} * THREAD, n > 9);
        wait_lds_copies(); *q = tile[n];"""
    code = build.kernel(body, target, compiler="clang-23")
    assert accesses(code)[0].endswith(" lds") == direct
    assert any(re.match("ds_(write|store)", line) for line in code) != direct
