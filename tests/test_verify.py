import json
import os
import random
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

from gfxgen.operations import by_header, offered_by
from gfxgen.operations.kinds import Barrier
from gfxgen.verify import calls
from support import gfxgen, need, spec_mutation, template_mutation, write
from support.mutants import verdict
from support.toolchain import ROOT, device_command, run

# ROCm's compilers, each with one of the commonest targets; then the other families. 'make verify-all' has the rest.
BUILDS = {
    "clang-18": "gfx90a",
    "clang-20": "gfx1100",
    "clang-22": "gfx1201 gfx801 gfx908 gfx1010 gfx1250",
    "clang-23": "gfx942 gfx1310",
    "clang-19": "gfx941",
    "hipcc": "gfx900",
    "nvcc": "sm_90",
}


def verify(*flags, compiler="clang-22", status=0):
    return json.loads(
        gfxgen("verify", "--compiler", need(compiler), "--jobs", 1, "--json", *flags, status=status).stdout
    )


def edit(path, *changes):
    text = Path(path).read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    write(path, text.replace("\n", "\r\n"))


@pytest.mark.parametrize(
    ("compiler", "target"), [(c, target) for c, targets in BUILDS.items() for target in targets.split()]
)
def test_the_headers_pass(compiler, target):
    (result,) = verify("--arch", target, compiler=compiler)["targets"]
    skipped = {check for check, status in result["checks"].items() if status == "skipped"}
    assert skipped == ({"registers", "hazards", "modes", "values"} if compiler == "nvcc" else set())
    assert result["status"] == "passed"
    # Older compilers' fences do more than their atomics, which is noted.
    assert not result["notes"] or compiler == "hipcc"


def _public_functions(node, inside=False, owner=""):
    name = node.get("name", "")
    if node["kind"] == "NamespaceDecl" and name == "detail":
        return
    if inside and node["kind"] in ("FunctionDecl", "CXXMethodDecl") and not node.get("isImplicit"):
        yield owner + name
    if name in ("global_span", "named_barriers"):
        owner = f"{name}::"
    hidden = False
    for child in node.get("inner", ()):
        hidden = child["access"] != "public" if child.get("kind") == "AccessSpecDecl" else hidden
        if "kind" in child and not hidden:
            yield from _public_functions(child, inside or name == "gfxgen", owner)


def test_every_public_function_is_an_operation(headers):
    command = device_command(need("clang-22"), "gfx942", "-fsyntax-only", "-Xclang", "-ast-dump=json")
    tree = json.loads(run(*command, write("all.hip", '#include "gfxgen.hpp"\n'), f"-I{headers}").stdout)
    listed = {str(operation.kind) for operations in by_header().values() for operation in operations}
    # These two are types, whose conversions are what is checked.
    assert set(_public_functions(tree)) == listed - {"half", "bfloat16"}


def test_an_operation_with_no_check_is_an_error(monkeypatch):
    monkeypatch.delitem(calls.VALUES, (Barrier.BACKOFF,))
    with pytest.raises(NotImplementedError, match="no check for backoff"):
        calls.calls_for(calls.VALUES, calls.Context(None, []))


@pytest.mark.parametrize("fault", template_mutation.FAULTS)
def test_a_fault_in_a_template_fails(fault):
    need("clang-22")
    assert verdict(template_mutation.written_out(fault)) == "failed"


@pytest.mark.parametrize("kind", ["scope", "hint", "bit position", "wait", "hazard"])
def test_a_changed_fact_fails(kind):
    need("clang-22"), need("clang-19"), need("clang-23"), need("nvcc")
    mutant = random.Random(1).choice([mutant for mutant in spec_mutation.mutants() if mutant.kind == f"spec: {kind}"])
    assert verdict(mutant) == "failed", mutant


def test_an_instruction_that_cannot_be_evaluated_is_named_and_is_no_pass():
    gfxgen("generate", "--arch", "gfx942", "--header", "sync")
    edit("generated/sync.hpp", ("first_lane(dword)", "first_lane(__builtin_amdgcn_sad_u8(dword, 1, 2))"))
    (result,) = verify("--headers", "generated", status=1)["targets"]
    assert (result["status"], result["checks"]["values"]) == ("not_checked", "not_checked")
    assert "v_sad_u8" in result["not_checked"][0]["actual"]


@pytest.mark.parametrize("header", by_header())
def test_verify_knows_what_each_header_brings(header):
    included = gfxgen("generate", "--header", header, "--list-outputs").stdout
    assert set(offered_by([header])) == set(re.findall(r"(\w+)\.hpp", included)) & by_header().keys()


@pytest.mark.parametrize(
    ("header", "old", "new"),
    [
        ("fence", "release_fence() { detail::thread_fence<Scope, order::release>(); }", "release_fence() {}"),
        ("sync", "void group_barrier() { detail::sync_group<Used>(); }", "void group_barrier() {}"),
        ("waitcnt", "{ detail::wait_for_copies<Count>(); }", "{}"),
        ("sync", "void wave_barrier()", "void other()"),
    ],
)
def test_a_function_that_is_empty_or_missing_fails(header, old, new):
    gfxgen("generate", "--arch", "gfx942", "--header", header)
    edit(f"generated/{header}.hpp", (old, new))
    assert verify("--headers", "generated", status=1)["failed"] == 1


def test_edits_to_vendored_headers_are_caught_and_reported():
    some = ["--arch", "gfx942,gfx1310", "--header", "non_caching,wave"]
    gfxgen("generate", *some, "--namespace", "my::lib", "--single-header", "-o", "my dir")
    edit(
        "my dir/gfxgen.hpp",
        ("bit::sc0 | bit::sc1", "bit::sc1"),
        ("__atomic_signal_fence(__ATOMIC_SEQ_CST);", ";"),
        ("{ return MY_LIB_DETAIL_DEVICE_WAVE_SIZE; }", "{ return 32; }"),
    )
    compiler = need("clang-22")
    printed = gfxgen(
        "verify", "--compiler", compiler, "--headers", "my dir", "--junit", "reports/v.xml", status=1
    ).stdout
    assert printed.splitlines()[2].split() == ["gfx1310", *["skipped"] * 10]
    assert re.search(r"expected: a load with (nt )?sc0 sc1\n    actual:   buffer_load_", printed)
    command = ["gfxgen", "verify", "--compiler", compiler, "--arch", "gfx942", "--headers", "my dir"]
    assert f"reproduce: {shlex.join(command)}" in printed
    suites = {suite.get("name"): suite for suite in ElementTree.parse("reports/v.xml").getroot()}
    assert {case.get("name") for case in suites["gfx942"] if case.find("failure") is not None} >= {"accesses", "wave"}
    assert suites["gfx1310"].get("skipped") == "10"


def misbehaving(pattern, misdeed):
    write("cc", f'#!/bin/sh\ncase "$*" in {pattern}) {misdeed};; esac\nexec {need("clang-22")} "$@"\n').chmod(0o755)
    gfxgen("generate", "--arch", "gfx90a,gfx942", "--header", "wave")
    return ["verify", "--compiler", "./cc", "--headers", "generated"]


def test_a_crash_on_one_target_hides_no_other():
    printed = gfxgen(*misbehaving("*gfx90a-*", "kill -SEGV $$"), status=1).stdout
    assert "crashed: Segmentation fault" in printed
    assert "1 passed, 0 failed, 0 skipped, 1 not checked" in printed


@pytest.mark.parametrize(
    ("pattern", "misdeed", "message"),
    [
        ("*.hip*", "sleep 600", "time limit of 2 s"),
        ('*" -c "*', "echo error: no linker >&2; exit 1", "is lld installed?"),
    ],
)
def test_a_compiler_that_hangs_or_cannot_link_is_a_missing_tool(pattern, misdeed, message):
    timeout = {"GFXGEN_TIMEOUT": "2" if "sleep" in misdeed else "60"}
    assert message in gfxgen(*misbehaving(pattern, misdeed), status=2, env=timeout, timeout=60).stderr


def test_stronger_bits_are_a_note():
    write(
        "specs/a.yaml",
        "format: 1\nfamily: strong\ninherits: gfx94x\nprocessors: [gfx942]\npolicy: {store: {group: sc1}}",
    )
    gfxgen("generate", "--spec-dir", "specs", "--arch", "gfx942", "--header", "non_caching")
    heading, row, *rest = gfxgen("verify", "--headers", "generated", "--compiler", need("clang-22")).stdout.splitlines()
    checks = dict(zip(heading.split(), row.split(), strict=True))
    assert (checks["accesses"], checks["waits"]) == ("note", "-")
    (note,) = (line for line in rest if line.startswith("note"))
    assert "you need not act" in note


def test_a_fixed_wave_size_is_verified_in_its_own_mode():
    gfxgen("generate", "--arch", "gfx1100,gfx1250", "--header", "wave", "--wave-size", 64)
    assert [result["status"] for result in verify("--headers", "generated", status=1)["targets"]] == [
        "passed",
        "failed",
    ]


def test_each_target_gets_a_compiler_that_knows_it_and_links_are_followed():
    need("hipcc"), need("clang-22")
    gfxgen("generate", "--arch", "gfx90a,gfx950", "--header", "wave")
    Path("linked").mkdir()
    for header in Path("generated").iterdir():
        Path("linked", header.name).symlink_to(header.absolute())
    rows = [line.split() for line in gfxgen("verify", "--headers", "linked").stdout.splitlines()[1:3]]
    assert rows == [[target, "ok", *"------", "ok", "-", "-"] for target in ("gfx90a", "gfx950")]


def test_the_drop_in_headers_pass():
    gfxgen("generate", "--arch", "gfx942", "--drop-in", "ck")
    assert verify("--headers", "generated")["targets"][0]["checks"]["values"] == "passed"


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


def test_the_manuals_whole_spec_gives_headers_that_verify():
    page = (ROOT / "docs/specs.md").read_text()
    write("specs/whole.yaml", re.search(r"## A whole spec.*?```yaml\n(.*?)```", page, re.DOTALL)[1])
    printed = gfxgen("verify", "--spec-dir", "specs", "--arch", "my_card", "--compiler", need("clang-22")).stdout
    assert printed.splitlines()[1].split() == ["gfx1030", *["ok"] * 10]
