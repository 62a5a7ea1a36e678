"""Specs, config files and baselines of every release keep their meaning."""

import os
import re
import shutil
from pathlib import Path

import pytest

from gfxgen.backends.load import load_catalog
from gfxgen.emit.headers import generate
from gfxgen.options import Options
from support import DATA, gfxgen, need, write
from support.audited import FAULT, assembled, assembly, audit
from support.toolchain import targets_of

RELEASED = DATA / "format_1"
FAMILIES = sorted({file.stem for file in RELEASED.glob("*_release/*.yaml")} - {"common", "amdgcn"})
_ATOMICS = re.compile(r"constexpr u64 \w*atomics =[^;]*;")


def code_of(catalog, processor):
    headers = generate(catalog, Options(arch=(processor,))).headers
    # That one has only a table, and the old ones are shorter.
    return {name: re.sub(r"\s*//.*", "", text) for name, text in headers.items() if name != "device_info.hpp"}


def alone(spec):
    folder = write(f"specs/{spec.name}", spec.read_bytes()).parent
    # The newest nvcc has dropped sm_70 and sm_72.
    return folder, re.search(r"^processors: \[(?:sm_7[02], )*(\w+)", spec.read_text(), re.MULTILINE)[1]


def atomics_apart(code):
    """The code less its lists of the hardware's atomics, and those lists."""
    lists = [set(re.findall(r"atomic::\w+", found)) for text in code.values() for found in _ATOMICS.findall(text)]
    return {name: _ATOMICS.sub("", text) for name, text in code.items()}, lists


def has_only_fewer_atomics(code, than):
    """A loop of swaps stands in for the others, and verify judges that loop on every family."""
    (rest, lists), (other_rest, other_lists) = atomics_apart(code), atomics_apart(than)
    return rest == other_rest and all(one <= other for one, other in zip(lists, other_lists, strict=True))


@pytest.mark.parametrize("name", FAMILIES)
def test_each_spec_alone_gives_the_built_in_code_or_code_that_verifies(name):
    """With EVERY_SPEC set, as by 'make verify-all', code that has only fewer atomics is verified too."""
    known = []
    for spec in sorted(RELEASED.glob(f"*_release/{name}.yaml"), reverse=True):
        folder, processor = alone(spec)
        known = known or [code_of(load_catalog([]), processor)]
        code = code_of(load_catalog([folder]), processor)
        if code in known or ("EVERY_SPEC" not in os.environ and any(has_only_fewer_atomics(code, k) for k in known)):
            continue
        known.append(code)
        compilers = ["nvcc"] if processor.startswith("sm") else ["clang-22", "clang-23", "clang-19"]
        compiler = next(need(c) for c in compilers if need(c) and (c == "nvcc" or processor in targets_of(c)))
        printed = gfxgen("verify", "--spec-dir", folder, "--arch", processor, "--compiler", compiler, "-j1").stdout
        assert "1 passed, 0 failed" in printed
    assert known


def test_an_old_spec_loses_no_finding():
    folder, _ = alone(RELEASED / "first_release/gfx90a.yaml")
    code = "v_mfma_f32_32x32x8f16 v[0:15], v[20:21], v[20:21], 0; v_mov_b32 v30, v0"
    report = audit(write("k.s", assembly({"k": code})), "--arch", "gfx90a", "--spec-dir", folder, status=1)
    assert [finding["rule"] for finding in report["findings"]] == ["matrix-result"]


def test_what_the_first_release_derived():
    folder = RELEASED / "derived"
    assert (
        "1 passed" in gfxgen("verify", "--spec-dir", folder, "--arch", "gfx1030", "--compiler", need("clang-22")).stdout
    )


def test_a_baseline():
    built = assembled("k.o", "gfx942", {"k": FAULT})
    assert audit(built, "--baseline", RELEASED / "baseline.json", status=0)["in_baseline"] == 1


def test_a_project_with_every_key():
    shutil.copytree(RELEASED, "project")
    gfxgen("generate", "--config", "project/gfxgen.yaml")
    text = Path("project/out/gfxgen.hpp").read_text()
    for expected in (
        "namespace frozen::one",
        "enum struct amd_buffer_coherence_enum",
        "OWN = 5,",
        '{"gfx999", "whole", 64, global_mem_cache_type::read_only, 96}',
        '{"gfx998", "short", 64, global_mem_cache_type::read_write, 128}',
        "glc th:C",
        "0x12345678",
        "frozen::one FROZEN_ONE_ 64 FROZEN_ONE_MACRO",
    ):
        assert expected in text
    assert Path("project/out.d").exists()
