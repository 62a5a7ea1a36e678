import json
import os
import random
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

import spec_mutation
from support import gfxgen, need, write

# One of each family under the newest compiler. test_instructions.py covers every target under each.
BUILDS = {
    "clang-22": "gfx801 gfx900 gfx908 gfx90a gfx9-4-generic gfx950 gfx1010 gfx1030 gfx1100 gfx1201 gfx1250",
    "clang-19": "gfx941 gfx12-generic",
    "hipcc": "gfx90a gfx1100",
    "nvcc": "sm_90",
}


def verify(*flags, compiler="clang-22", status=0):
    return json.loads(
        gfxgen("verify", "--compiler", need(compiler), "--jobs", 1, "--json", *flags, status=status).stdout
    )


@pytest.mark.parametrize(
    ("compiler", "target"), [(c, target) for c, targets in BUILDS.items() for target in targets.split()]
)
def test_the_headers_pass(compiler, target):
    (result,) = verify("--arch", target, compiler=compiler)["targets"]
    skipped = {check for check, status in result["checks"].items() if status == "skipped"}
    assert skipped == ({"registers", "hazards", "modes"} if compiler == "nvcc" else set())
    assert not result["notes"] or compiler in ("nvcc", "hipcc")


@pytest.mark.parametrize("mutation", random.Random(1).sample(spec_mutation.mutations(), 6), ids=str)
def test_a_changed_fact_is_caught(mutation):
    need("clang-22"), need("clang-19"), need("nvcc")
    if not spec_mutation.judge_of(mutation.family):
        pytest.skip("clang 23 is not installed")
    assert spec_mutation.caught(mutation)


def test_edits_to_vendored_headers_are_caught_and_reported():
    gfxgen("generate", "--arch", "gfx942,gfx1310", "--namespace", "my::lib", "--single-header", "-o", "my dir")
    header = Path("my dir/gfxgen.hpp")
    text = header.read_text()
    for old, new in (
        ('X(17, " sc0 sc1"', 'X(17, " sc1"'),
        ('AFTER_LOAD "s_waitcnt vmcnt(0)', 'AFTER_LOAD "s_waitcnt lgkmcnt(0)'),
        ('scope::wave) asm volatile("" : : : "memory");', "scope::wave) {}"),
        ("    wait_stores();\n#else", "#else"),
        ("s_nop 15", "s_nop 1"),
        (
            "target_wave_size = 64;\n#elif defined(MY_LIB_DETAIL_FOR_GFX13",
            "target_wave_size = 32;\n#elif defined(MY_LIB_DETAIL_FOR_GFX13",
        ),
    ):
        assert old in text
        text = text.replace(old, new)
    header.write_bytes(text.replace("\n", "\r\n").encode())
    compiler = need("clang-22")
    printed = gfxgen(
        "verify", "--compiler", compiler, "--headers", "my dir", "--junit", "reports/v.xml", status=1
    ).stdout
    assert printed.splitlines()[2].split() == ["gfx1310", *["skipped"] * 9]
    assert "expected: global_load_dwordx4 sc0 sc1\n    actual:   global_load_dwordx4 v[" in printed
    command = ["gfxgen", "verify", "--compiler", compiler, "--arch", "gfx942", "--headers", "my dir"]
    assert f"reproduce: {shlex.join(command)}" in printed
    suites = {suite.get("name"): suite for suite in ElementTree.parse("reports/v.xml").getroot()}
    failed = {case.get("name") for case in suites["gfx942"] if case.find("failure") is not None}
    assert failed >= {"accesses", "registers", "polling", "hazards", "ordering", "wave"}
    assert suites["gfx1310"].get("skipped") == "9"


def test_stronger_bits_are_a_note():
    write(
        "specs/a.yaml",
        "format: 1\nfamily: strong\ninherits: gfx94x\nprocessors: [gfx942]\npolicy: {load: {group: sc1}}",
    )
    gfxgen("generate", "--spec-dir", "specs", "--arch", "gfx942", "--header", "non_caching")
    (result,) = verify("--headers", "generated")["targets"]
    assert (result["status"], result["checks"]["accesses"], result["checks"]["waits"]) == ("passed", "note", "skipped")


def test_a_fixed_wave_size_is_verified_in_its_own_mode():
    gfxgen("generate", "--arch", "gfx1100,gfx1250", "--header", "wave", "--wave-size", 64)
    assert [result["status"] for result in verify("--headers", "generated", status=1)["targets"]] == [
        "passed",
        "failed",
    ]


def test_it_finds_a_compiler():
    need("hipcc")
    gfxgen("generate", "--arch", "gfx90a", "--header", "wave")
    printed = gfxgen("verify", "--headers", "generated").stdout
    assert printed.splitlines()[1].split() == ["gfx90a", "ok", *"------", "ok", "-"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--compiler absent", "was not found"),
        ("--compiler /bin/true", "is not a clang"),
        ("--compiler clang-19 --arch gfx950", "nothing could be checked"),
        ("--headers .", "no headers from gfxgen"),
    ],
)
def test_nothing_checked_is_exit_2(flags, message):
    need("clang-19")
    assert message in gfxgen("verify", *flags.split(), status=2).stderr


def test_no_compiler_is_exit_2():
    assert (
        "no compiler was found"
        in gfxgen("verify", status=2, env={"PATH": os.getcwd(), "ROCM_PATH": os.getcwd()}).stderr
    )


@pytest.mark.parametrize(
    ("misdeed", "message"), [("kill -SEGV $$", "crashed: Segmentation fault"), ("sleep 600", "time limit of 2 s")]
)
def test_a_compiler_that_crashes_or_hangs_is_named(misdeed, message):
    script = write("cc", f'#!/bin/sh\ncase "$*" in *.hip*) {misdeed};; esac\nexec {need("clang-22")} "$@"\n')
    script.chmod(0o755)
    errors = gfxgen(
        "verify", "--compiler", "./cc", "--arch", "gfx942", status=2, env={"GFXGEN_TIMEOUT": "2"}, timeout=60
    ).stderr
    assert f"{script.absolute()} " in errors
    assert message in errors
