"""--drop-in ck, against a stand-in for that project's declarations."""

import shutil
from pathlib import Path

import pytest

from support import CPP, DATA, accesses, gfxgen, need, shape, write

UTILITY = Path("include/ck/utility")
THEIRS = "amd_address_space c_style_pointer_cast data_type enable_if generic_memory_space_atomic amd_buffer_addressing"
DROP_IN = ["generate", "--drop-in", "ck", "-o", UTILITY]


@pytest.fixture
def project(build):
    shutil.copytree(DATA / "ck_stand_in", "include")
    gfxgen(*DROP_IN)
    assert {file.name for file in UTILITY.iterdir()} == {"amd_buffer_coherence.hpp", "dynamic_buffer.hpp"}
    for name in [*THEIRS.split(), "amd_buffer_addressing_builtins"]:
        write(UTILITY / f"{name}.hpp", "")
    build.headers = Path("include")
    return build


@pytest.mark.parametrize("compiler", ["clang-19", "clang-22"])
def test_its_callers_build_and_get_its_range_check(project, compiler):
    kernels = project.kernels(CPP / "drop_in.hip", "gfx942", "-Wall", "-Werror", compiler=compiler)
    assert shape(accesses(kernels["copy"])) == ["buffer_load_dwordx4 0 offset:256", "buffer_store_dwordx4 0 nt sc1"]
    assert not [line for code in kernels.values() for line in code if line.startswith(("s_trap", "v_min_u32"))]
    assert shape(accesses(kernels["sum"])) == ["global_atomic_pk_add_bf16"]
    assert any(line.endswith("0x1234") for line in kernels["packed"])
    assert accesses(kernels["direct"])[0].endswith(" lds")
    assert not any("mbcnt" in line or "readfirstlane" in line for line in kernels["direct"])


def test_check_and_verify_know_it(project):
    gfxgen(*DROP_IN, "--check")
    assert "ld.relaxed" not in (UTILITY / "dynamic_buffer.hpp").read_text()
    printed = gfxgen("verify", "--headers", UTILITY, "--arch", "gfx942", "--compiler", need("clang-22")).stdout
    assert printed.splitlines()[1].split()[:3] == ["gfx942", "ok", "ok"]


@pytest.mark.parametrize(
    "flags", ["--namespace mine", "--header wave", "--single-header", "--coherence-style ck_tile", "--arch sm_90"]
)
def test_a_flag_that_contradicts_it(flags):
    assert "--drop-in ck" in gfxgen(*DROP_IN, *flags.split(), status=2).stderr
    assert not UTILITY.exists()
