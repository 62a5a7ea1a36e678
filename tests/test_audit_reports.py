"""What a CI job needs of audit: levels, filters, a baseline and SARIF."""

import json
import re
import textwrap
from pathlib import Path

import pytest

from support import gfxgen, need, write
from support.audited import FAULT, LOAD, USE, assembled, assembly, audit

WARNING = "v_lshlrev_b32 v1, 2, v0; ds_write_b32 v1, v0; s_barrier; ds_read_b32 v3, v1 offset:256"
UNKNOWN = ".long 0xffffffff"


def text_file(name, **functions):
    return write(name, '.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\n' + assembly(functions))


def test_a_finding_names_everything_and_one_cause_is_told_once():
    need("llvm-mc-22")
    again = f"s_waitcnt 0; {LOAD}; {USE}"
    file = text_file("src/k.s", k=f"{LOAD}; global_load_dword v1, v[8:9], off; {USE}; {again}", other=UNKNOWN)
    assert gfxgen("audit", file, status=1).stdout == textwrap.dedent("""\
        src/k.s: gfx942: k: error: v0 is read while a load into it may still be in flight [load-in-flight]
            0x000000  global_load_dword v0, v[8:9], off  (src/k.s:4)
            0x000010  v_mov_b32_e32 v5, v0  (src/k.s:6)
            fix: put 's_waitcnt vmcnt(1)' before the second instruction
            the same at 1 more place: src/k.s:9

        src/k.s: gfx942: other: not analysed: gfxgen cannot follow '.long 0xffffffff', at 0x28
        load-in-flight: 1 error
        1 error and 0 warnings in 1 function (0 kernels) of 1 code object; 1 not analysed
        """)


@pytest.mark.parametrize("code", [WARNING, UNKNOWN])
def test_only_strict_fails_on_a_warning_or_on_what_was_not_analysed(code):
    file = text_file("k.s", fine=USE, k=code)
    assert audit(file, status=0) == audit(file, "--strict", status=1)


@pytest.mark.parametrize(
    ("flags", "kernels"),
    [
        ("", ["gemm_a", "copy", "gemm_b"]),
        ("--rule load-in-flight", ["gemm_a", "copy"]),
        ("--ignore Load-In-Flight", ["gemm_b"]),
        ("--kernel gemm_*", ["gemm_a", "gemm_b"]),
    ],
)
def test_filters(flags, kernels):
    file = text_file("k.s", gemm_a=FAULT, gemm_b=WARNING, copy=FAULT)
    assert [finding["kernel"] for finding in audit(file, "--strict", *flags.split(), status=1)["findings"]] == kernels


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--rule load-in-fligt", "did you mean 'load-in-flight'"),
        ("--kernel absent", "no function matches --kernel"),
        ("--baseline k.s", "is not a baseline"),
        ("--sarif k.s", "a file of its own"),
    ],
)
def test_a_flag_that_would_hide_or_lose_something_is_refused(flags, message):
    need("llvm-mc-22")
    before = text_file("k.s", k=FAULT).read_text()
    assert message in gfxgen("audit", "k.s", *flags.split(), status=2).stderr
    assert Path("k.s").read_text() == before


def test_a_baseline_survives_a_rebuild_and_hides_nothing_new():
    audit(text_file("old/k.s", k=FAULT, odd=UNKNOWN), "--write-baseline", "known.json", status=0)
    write("known.json", "\ufeff" + Path("known.json").read_text().replace("\n", "\r\n"))
    moved = f"s_nop 0; {FAULT.replace('v0', 'v7')}"
    flags = ["--baseline", "known.json", "--strict"]
    assert audit(text_file("new/k.s", odd=UNKNOWN, k=moved), *flags, status=0)["in_baseline"] == 2
    twice = text_file("new/k.s", k=f"{moved}; s_waitcnt 0; {FAULT}", fresh=FAULT)
    assert [finding["kernel"] for finding in audit(twice, *flags, status=1)["findings"]] == ["k", "fresh"]


def test_sarif():
    files = text_file("my src/k.s", k=FAULT), assembled("k.o", "gfx942", {"w": WARNING})
    audit(*files, "--sarif", "out/a.sarif", status=1)
    log = json.loads(Path("out/a.sarif").read_text())
    (run,) = log["runs"]
    assert (log["version"], run["tool"]["driver"]["name"]) == ("2.1.0", "gfxgen audit")
    assert [(result["ruleId"], result["level"]) for result in run["results"]] == [
        ("load-in-flight", "error"),
        ("in-flight-at-barrier", "warning"),
    ]
    assert "sarif-2.1.0" in log["$schema"]
    assert all(rule[key]["text"] for rule in run["tool"]["driver"]["rules"] for key in ("shortDescription", "help"))
    in_text, in_object = (result["locations"][0]["physicalLocation"] for result in run["results"])
    assert (in_text["artifactLocation"]["uri"], in_text["region"]["startLine"]) == ("my%20src/k.s", 5)
    assert in_object["artifactLocation"]["uri"] == "k.o"


def test_jobs_do_not_change_the_report():
    files = [text_file(f"k{n}.s", k=FAULT, w=WARNING) for n in range(5)]
    assert audit(*files, "--jobs", 1, status=1) == audit(*files, "--jobs", 3, status=1)


def test_the_worst_comes_first_and_a_few_of_each_rule_are_shown():
    need("llvm-mc-22")
    padding = {f"pad{n}": "v_mov_b32 v0, 1; v_mov_b32_dpp v1, v0 row_shr:1" for n in range(5)}
    file = text_file("k.s", **padding, race=WARNING, wait=FAULT)
    printed = gfxgen("audit", file, status=1).stdout
    assert re.findall(r"^k\.s: gfx942: (\w+)", printed, re.MULTILINE) == ["wait", "race", "pad0", "pad1", "pad2"]
    assert "\ndpp: 5 errors; --all shows all" in printed
    assert "pad4" in gfxgen("audit", file, "--all", status=1).stdout


def test_a_baselines_entry_that_matches_nothing_is_named():
    audit(text_file("k.s", first=FAULT, second=FAULT), "--write-baseline", "accepted.json", status=0)
    mended = text_file("k.s", first=FAULT, second=USE)
    (entry,) = audit(mended, "--baseline", "accepted.json", status=0)["stale_in_baseline"]
    assert (entry["kernel"], entry["rule"]) == ("second", "load-in-flight")
    assert "in second for gfx942 no longer matches" in gfxgen("audit", mended, "--baseline", "accepted.json").stdout
    assert not audit(mended, "--baseline", "accepted.json", "--kernel", "first", status=0)["stale_in_baseline"]


def test_a_clean_run_says_what_it_did_not_check():
    need("llvm-mc-22")
    text = gfxgen("audit", text_file("k.s", k="ds_write_b32 v5, v0")).stdout
    assert text.startswith("not checked: some accesses to LDS in 1 function, hand-offs")
