import json
import os
import random
import textwrap

import pytest
import wait_mutation

import random_kernels
from gfxgen.toolchain.disassembly import Disassembly
from static_counts import inspector
from support import gfxgen, need, write
from toolchain import run

LOAD = "global_load_dword v0, v[8:9], off"
OTHER = "global_load_dword v1, v[8:9], off"
USE = "v_mov_b32 v5, v0"
STORE = "global_store_dwordx4 v[8:9], v[0:3], off"
MATRIX = "v_mfma_f32_32x32x8_f16 v[0:15], v[20:21], v[20:21], 0"
IN_FLIGHT = "load-in-flight"

# Target, code, and the rule that it breaks.
CASES = [
    ("gfx942", f"{LOAD}; {USE}", IN_FLIGHT),
    ("gfx942", f"{LOAD}; v_mov_b32 v0, 0", IN_FLIGHT),
    ("gfx942", f"{LOAD}; {USE}; s_waitcnt vmcnt(0)", IN_FLIGHT),
    ("gfx942", f"{LOAD}; s_waitcnt lgkmcnt(0); {USE}", IN_FLIGHT),
    ("gfx942", f"{LOAD}; s_waitcnt 0x3f70; {USE}", None),
    ("gfx1100", f"{LOAD}; s_waitcnt 0x3f70; {USE}", IN_FLIGHT),
    ("gfx942", f"{LOAD}; {OTHER}; s_waitcnt vmcnt(1); {USE}", None),
    ("gfx942", f"{OTHER}; {LOAD}; s_waitcnt vmcnt(1); {USE}", IN_FLIGHT),
    ("gfx942", f"{LOAD}; global_store_dword v[8:9], v7, off; s_waitcnt vmcnt(1); {USE}", None),
    ("gfx1030", f"{LOAD}; global_store_dword v[8:9], v7, off; s_waitcnt vmcnt(1); {USE}", IN_FLIGHT),
    ("gfx942", f"{LOAD}; {LOAD}", None),
    ("gfx1201", f"{LOAD}; {LOAD}", IN_FLIGHT),
    ("gfx1201", f"{LOAD}; ds_load_b32 v1, v9; s_wait_loadcnt_dscnt 0x0001; {USE}", None),
    ("gfx1201", f"{LOAD}; ds_load_b32 v1, v9; s_wait_loadcnt_dscnt 0x0100; {USE}", IN_FLIGHT),
    (
        "gfx942",
        "s_load_dword s4, s[0:1], 0; s_load_dword s5, s[0:1], 0; s_waitcnt lgkmcnt(1); s_mov_b32 s6, s4",
        IN_FLIGHT,
    ),
    ("gfx942", f"flat_load_dword v0, v[8:9]; s_waitcnt vmcnt(0); {USE}", IN_FLIGHT),
    ("gfx942", f"global_atomic_add v0, v[8:9], v1, off sc0; {USE}", IN_FLIGHT),
    ("gfx942", f"buffer_atomic_add v0, v1, s[0:3], 0 offen; {USE}", None),
    ("gfx942", f"buffer_load_dword v0, s[0:3], 0 offen lds; {USE}", None),
    ("gfx942", f"again:; {USE}; {LOAD}; s_cbranch_scc1 again; s_waitcnt vmcnt(0)", IN_FLIGHT),
    ("gfx942", f"{LOAD}; s_cbranch_scc1 .Lskip; s_waitcnt vmcnt(0); .Lskip:; {USE}", IN_FLIGHT),
    ("gfx942", f"{LOAD}; s_branch .Lend; {USE}; .Lend:", None),
    ("gfx942", f"s_endpgm; local:; {LOAD}; {USE}", IN_FLIGHT),
    ("gfx90a", f"{STORE}; v_mov_b32 v2, 0", "store-data"),
    ("gfx90a", f"{STORE}; s_nop 0; v_mov_b32 v2, 0", None),
    ("gfx942", f"{STORE}; s_nop 0; v_mov_b32 v2, 0", "store-data"),
    ("gfx942", f"{STORE}; v_mov_b32 v8, 0", None),
    ("gfx1030", f"{STORE}; v_mov_b32 v2, 0", None),
    ("gfx942", f"{MATRIX}; s_nop 9; global_store_dword v[18:19], v3, off", "matrix-result"),
    ("gfx942", f"{MATRIX}; s_nop 10; global_store_dword v[18:19], v3, off", None),
    ("gfx942", "v_readfirstlane_b32 s4, v0; s_nop 3; global_load_dword v1, v2, s[4:5]", "scalar-base"),
    ("gfx942", "v_readfirstlane_b32 s4, v0; s_nop 4; global_load_dword v1, v2, s[4:5]", None),
]


def assembly(functions):
    return "".join(
        f".globl {name}\n{name}:\n" + code.replace("; ", "\n") + "\ns_endpgm\n" for name, code in functions.items()
    )


def audit(*arguments, status):
    need("llvm-objdump-22"), need("llvm-mc-22")
    return json.loads(gfxgen("audit", *arguments, "--json", status=status).stdout)


@pytest.mark.parametrize("target", sorted({case[0] for case in CASES}))
def test_hand_written_code(target):
    cases = {f"case{n}": case for n, case in enumerate(CASES) if case[0] == target}
    text = assembly({name: code.replace(".L", f".L{name}") for name, (_, code, _) in cases.items()})
    report = audit(write("k.s", "\ufeff" + text.replace("\n", "\r\n")), "--arch", target, status=1)
    assert {finding["kernel"]: finding["rule"] for finding in report["findings"]} == {
        n: c[2] for n, c in cases.items() if c[2]
    }
    assert (report["functions"], report["unanalysed"]) == (len(cases), [])


def test_a_finding_names_everything():
    need("llvm-mc-22")
    printed = gfxgen(
        "audit", write("k.s", assembly({"k": f"{LOAD}; {OTHER}; {USE}"})), "--arch", "gfx942", status=1
    ).stdout
    assert printed.replace(f"{os.getcwd()}/", "") == textwrap.dedent("""\
        k.s: gfx942: k: v0 is read while a load into it may still be in flight [load-in-flight]
            0x000000  global_load_dword v0, v[8:9], off  (k.s:3)
            0x000010  v_mov_b32_e32 v5, v0  (k.s:5)
            fix: put 's_waitcnt vmcnt(1)' before the second instruction

        1 findings in 1 functions (0 kernels) of 1 code objects; 0 not analysed
        """)


def test_an_older_llvm_reads_a_target_that_the_newest_has_dropped(build):
    need("llvm-objdump-19")
    built = build.device(
        FAULTY.replace("#include <hip/hip_runtime.h>", "").replace('extern "C" __global__ void', "KERNEL"),
        "gfx940",
        compiler="clang-19",
    )
    assert [finding["target"] for finding in audit(built, status=1)["findings"]] == ["gfx940"]


def test_the_target_is_read_whatever_its_triple():
    text = '.amdgcn_target "amdgcn-amd-amdhsa-unknown-gfx9-4-generic:xnack+"\n'
    text = ".amdhsa_code_object_version 6\n" + text + assembly({"k": f"{LOAD}; {USE}"})
    assert [finding["target"] for finding in audit(write("k.s", text), status=1)["findings"]] == ["gfx9-4-generic"]


def test_what_cannot_be_followed_is_named():
    text = assembly(
        {"fine": USE, "computed": "s_cbranch_scc1 .Lon; s_setpc_b64 s[4:5]; .Lon:", "unknown": ".long 0xffffffff"}
    )
    report = audit(write("k.s", text), "--arch", "gfx942", status=0)
    assert (report["functions"], [function["kernel"] for function in report["unanalysed"]]) == (
        1,
        ["computed", "unknown"],
    )


FAULTY = """#include <hip/hip_runtime.h>
extern "C" __global__ void NAME(int* p) {
    int x;
    asm volatile("global_load_dword %0, %1, off" : "=v"(x) : "v"(p));
    *p = x + 1;
}
"""


@pytest.mark.parametrize(
    "flags", ["-c", "-shared second.hip", "--cuda-device-only -c", "--cuda-device-only --gpu-bundle-output -S"]
)
def test_each_kind_of_file(flags):
    for name in ("first", "second"):
        write(f"{name}.hip", FAULTY.replace("NAME", name))
    targets = ["--offload-arch=gfx90a:xnack-", "--offload-arch=gfx1030"]
    run(need("hipcc"), "-O2", "-g", "-fPIC", *targets, *flags.split(), "first.hip", "-o", "built")
    findings = audit("built", status=1)["findings"]
    kernels = ["first", "second"] if "second" in flags else ["first"]
    assert sorted((f["kernel"], f["target"]) for f in findings) == [
        (k, t) for k in kernels for t in ("gfx1030", "gfx90a")
    ]
    assert all(f["first"]["source"].endswith(f"{f['kernel']}.hip:4") for f in findings)
    assert len(audit("built", "--arch", "gfx1030", status=1)["findings"]) == len(kernels)
    assert "only for gfx1030, gfx90a" in gfxgen("audit", "built", "--arch", "gfx942", status=2).stderr
    if "-S" not in flags:
        with open("built", "r+b") as file:
            file.truncate(file.seek(0, 2) * 2 // 3)
        assert "truncated" in gfxgen("audit", "built", status=2).stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no device code"),
        (b"\0\1\2", "no device code"),
        (b"hello\n", "names no AMD target"),
        (b"\x7fELF\2\1", "truncated"),
    ],
)
def test_a_file_that_is_not_device_code(content, message):
    need("llvm-readelf-22")
    assert message in gfxgen("audit", write("file", content), status=2).stderr


def test_a_host_program_and_a_missing_file():
    need("llvm-readelf-22")
    errors = gfxgen("audit", "/bin/true", "absent", status=2).stderr
    assert "/bin/true: it has no AMD GPU device code" in errors
    assert "absent: it does not exist" in errors


@pytest.mark.parametrize(
    ("target", "level"),
    [("gfx803", "-O1"), ("gfx90a", "-O0"), ("gfx950", "-O3"), ("gfx1100", "-O2"), ("gfx1250", "-O3")],
)
def test_the_compilers_code_is_clean_until_a_wait_is_changed(build, tmp_path, target, level):
    built = build.device(write(tmp_path / "random.hip", random_kernels.source(target, 12)), target, level)
    assert audit(built, status=0)["kernels"] == 12
    judge, rng = inspector(target), random.Random(1)
    disassembly = Disassembly(need("llvm-objdump-22"), built, target, judge.reader)
    trials = [
        t
        for function in disassembly.functions()
        for t in wait_mutation.trials(disassembly.flow(function), judge, rng, 6)
    ]
    found = [trial.found for trial in trials if trial.purpose == "registers"]
    assert sum(found) > 0.8 * len(found) > 10


@pytest.mark.parametrize("target", ["gfx942", "gfx1250"])
def test_a_long_branch_is_followed(build, target):
    source = """KERNEL k(int* p, int n) { int x; asm volatile("global_load_dword %0, %1, off" : "=v"(x) : "v"(p));
        for (int k = 0; k < n; ++k) asm volatile(".rept 40\\ns_nop 0\\n.endr\\n" "s_waitcnt_all");
        *p = x; }""".replace("s_waitcnt_all", "s_wait_loadcnt 0" if target == "gfx1250" else "s_waitcnt 0")
    report = audit(build.device(source, target, "-mllvm", "-amdgpu-s-branch-bits=4"), status=1)
    assert (len(report["findings"]), report["unanalysed"]) == (1, [])
