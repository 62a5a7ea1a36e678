"""The tutorial and the recipes, run as they are written. CMake and pre-commit are in test_build_systems.py."""

import json
import os
import sys
from pathlib import Path

import pytest

from support import gfxgen, need, write
from support.audited import FAULT, assembled
from support.manual import blocks, recipe, unprinted
from support.toolchain import run


def shell(*scripts, check=True):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return run("sh", "-ec", "".join(scripts), env={"PATH": path}, check=check)


def test_the_tutorial_prints_what_it_shows():
    need("clang-22"), need("llvm-objdump-22"), need("llvm-symbolizer-22")
    write("message.hip", *blocks("docs/tutorial.md", "cpp"))
    assert not unprinted("docs/tutorial.md", shell(*blocks("docs/tutorial.md", "sh")).stdout)


def test_vendoring():
    write("gfxgen.yaml", *recipe("Vendor the headers", "yaml"))
    shell(*recipe("Vendor the headers", "sh"))
    assert "MYLIB_GPU_DETAIL_INLINE" in Path("include/mylib/gpu/sync.hpp").read_text()


def test_a_ci_job_fails_only_for_a_new_finding():
    need("clang-22"), need("llvm-objdump-22")
    write("gfxgen.yaml", "".join(recipe("Vendor the headers", "yaml") + recipe("Check a library in CI", "yaml")))
    once, job = recipe("Check a library in CI", "sh")
    gfxgen("generate")
    assembled("build/old.o", "gfx942", {"old": FAULT})
    assert "1 passed, 0 failed" in shell(once, job).stdout
    assembled("build/new.o", "gfx942", {"new": FAULT})
    assert shell(job.splitlines()[-1], check=False).returncode == 1
    (result,) = json.loads(Path("audit.sarif").read_text())["runs"][0]["results"]
    assert result["locations"][0]["logicalLocations"][0]["name"] == "new"


@pytest.mark.parametrize(
    ("variable", "value", "targets"),
    [("PYTORCH_ROCM_ARCH", "gfx90a;gfx942", "gfx90a gfx942"), ("TORCH_CUDA_ARCH_LIST", "8.0 9.0+PTX", "sm_80 sm_90")],
)
def test_a_pytorch_extension(variable, value, targets):
    (setup,) = recipe("Use them in a PyTorch extension", "python")
    folder = run(sys.executable, "-c", f"{setup}print(*include_dirs)", env={variable: value}).stdout.splitlines()[-1]
    assert f"// Targets: {targets}\n" in Path(folder, "detail_target.hpp").read_text()


def test_a_new_gpu():
    need("clang-22")
    assert "1 passed, 0 failed" in shell(*recipe("Add a GPU", "sh")).stdout
    assert "# Left out: descriptor" in Path("specs/gfx1201.yaml").read_text()
