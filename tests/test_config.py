"""The config file: where it is found, and its sections."""

import json
from pathlib import Path

import pytest

from support import contents, gfxgen, need, write
from support.audited import FAULT, assembled


def test_paths_are_relative_to_it_and_flags_win():
    config = write("project/gfxgen.yaml", "\ufeffformat: 1\r\noutput: inc\r\narch: GFX90A\r\nsingle-header: yes\r\n")
    gfxgen("generate", "--config", config)
    assert list(contents("project/inc")) == ["gfxgen.hpp"]
    assert b"// Targets: gfx90a\n" in contents("project/inc")["gfxgen.hpp"]
    gfxgen("generate", "--arch", "gfx942", "--no-single-header", cwd="project")
    assert b"// Targets: gfx942\n" in contents("project/inc")["detail_target.hpp"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format: 1\nnamspace: a", "2:1: error: unknown key 'namspace'; did you mean 'namespace'?"),
        ("format: 1\narch: [gfx924]", "2:7: error: unknown architecture 'gfx924'"),
        ("format: 1\naudit: {strct: true}", "2:9: error: unknown key 'strct'; did you mean 'strict'?"),
        ("format: 9", "1:9: error: format 9 is newer"),
        ("output: x", "1:1: error: 'format' is missing"),
    ],
)
def test_an_error_is_located(text, message):
    write("gfxgen.yaml", text)
    assert f"gfxgen.yaml:{message}" in gfxgen("generate", status=2).stderr


def test_it_is_found_from_a_subfolder_but_not_above_the_repository():
    def outputs(*flags):
        result = gfxgen("generate", "--header", "wave", "--list-outputs", *flags, cwd="outer/repository/a/b")
        return str(Path(result.stdout.split()[0]).parent), result.stderr

    write("outer/gfxgen.yaml", "format: 1\noutput: outside\n"), write("outer/repository/a/b/file", "")
    assert outputs() == ("generated", "")
    write("outer/repository/.git", "gitdir: elsewhere\n")
    assert outputs() == ("generated", "")
    write("outer/repository/gfxgen.yml", "format: 1\noutput: inc\n")
    assert outputs() == ("../../inc", "gfxgen: using ../../gfxgen.yml\n")
    assert outputs("--no-config") == ("generated", "")


def test_verify_needs_no_flags():
    section = f"{{compiler: {need('clang-22')}, headers: inc, arch: gfx942, junit: reports/v.xml}}"
    write("gfxgen.yaml", f"format: 1\noutput: inc\nheader: wave\narch: [gfx90a, gfx942]\nverify: {section}\n")
    write(".git", ""), write("sub/file", "")
    gfxgen("generate")
    for flags, targets in (([], ["gfx942"]), (["--arch", "gfx90a"], ["gfx90a"])):
        report = json.loads(gfxgen("verify", "--json", *flags, cwd="sub").stdout)
        assert [result["target"] for result in report["targets"]] == targets
    assert "<testsuites" in Path("reports/v.xml").read_text()


def test_audit_needs_no_flags():
    assert "audit.files" in gfxgen("audit", status=2).stderr
    race = "v_lshlrev_b32 v1, 2, v0; ds_write_b32 v1, v0; s_barrier; ds_read_b32 v3, v1 offset:256"
    assembled("build/k.o", "gfx942", {"k": FAULT, "w": race})
    section = "{files: build, strict: true, ignore: load-in-flight, baseline: known.json, sarif: a.sarif}"
    write("gfxgen.yaml", f"format: 1\naudit: {section}\n"), write("known.json", '{"format": 1, "accepted": []}')
    assert "0 errors and 1 warning" in gfxgen("audit", status=1).stdout
    assert "in-flight-at-barrier" in Path("a.sarif").read_text()
    gfxgen("audit", "--no-strict")
    gfxgen("audit", "--write-baseline", "known.json")
    assert json.loads(gfxgen("audit", "--json").stdout)["in_baseline"] == 1
