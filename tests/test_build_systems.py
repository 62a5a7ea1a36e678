"""Installing gfxgen, and driving it from CMake, Make and pre-commit."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from support import contents, gfxgen, need, write
from toolchain import ROOT, run

WITH_GFXGEN = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def git(*arguments, cwd):
    return run(need("git"), "-c", "user.name=test", "-c", "user.email=test@example.invalid", *arguments, cwd=cwd)


@pytest.fixture
def repository(tmp_path):
    """The package as it is in the working tree, committed."""
    folder = tmp_path / "repository"
    for name in ("generator", "arch_specs", "templates"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, folder)
    git("init", cwd=folder), git("add", ".", cwd=folder), git("commit", "-m", "package", cwd=folder)
    return folder


def test_a_wheel_from_a_git_url_generates_the_headers(repository, headers, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    run(*pip, "wheel", "--no-deps", f"git+{repository.as_uri()}")
    run(*pip, "install", "--no-deps", "--target", "site", *tmp_path.glob("*.whl"))
    installed = {"PYTHONPATH": str(tmp_path / "site")}
    gfxgen("generate", "--depfile", "d", env=installed)
    assert contents("generated") == contents(headers)
    assert str(ROOT) not in Path("d").read_text()
    assert (Path(gfxgen("cmake-dir", env=installed).stdout.strip()) / "gfxgenConfig.cmake").is_relative_to(tmp_path)
    assert {"cmake/gfxgenConfig.cmake", "probes/subject.hip"} <= {
        str(p.relative_to("site/gfxgen")) for p in Path("site/gfxgen").rglob("*")
    }


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_cmake(tmp_path, generator):
    need("ninja"), need("g++")
    source, binary = tmp_path / "my project", tmp_path / "my build"
    shutil.copytree(ROOT / "examples/cmake_project", source)
    settings = [
        f"-Dgfxgen_DIR={gfxgen('cmake-dir').stdout.strip()}",
        "-DGPU_TARGETS=gfx942:xnack-;gfx1209",
        "-DGFXGEN_WAVE_SIZE=64",
    ]
    run(need("cmake"), "-S", source, "-B", binary, "-G", generator, *settings, env=WITH_GFXGEN)

    def build():
        return run("cmake", "--build", binary).stdout

    build()
    assert run(binary / "show").stdout == "wave size 64\ngfx942 line 128\ngfx1209 line 256\n"
    assert not re.search("Building|Linking|Configuring", build())
    with (source / "specs/gfx1209.yaml").open("a") as spec:
        spec.write("cache: {line_size: 512}\n")
    build()
    assert run(binary / "show").stdout.endswith("gfx1209 line 512\n")
    write(
        source / "specs/new.yaml",
        "format: 1\nfamily: new\ninherits: gfx94x\nprocessors: [gfx942]\ncache: {line_size: 32}",
    )
    build()
    assert "gfx942 line 32" in run(binary / "show").stdout
    (binary / "gfxgen/gpu_memory/include/wave.hpp").unlink()
    assert "Configuring" in build()
    run("cmake", binary, "-DCMAKE_HIP_ARCHITECTURES=gfx90a", "-DGFXGEN_WAVE_SIZE=auto")
    build()
    assert run(binary / "show").stdout == "gfx90a line 128\n"
    assert not re.search("Building|Linking|Configuring", build())


def test_the_vendored_example_is_current_and_builds_without_gfxgen():
    shutil.copytree(ROOT / "examples/vendored_project", "project")
    gfxgen("generate", "--check", cwd="project")
    need("g++")
    run(need("make"), "-C", "project")
    assert run("project/publish", check=False).returncode == 0


def test_the_pre_commit_hook(repository, tmp_path):
    project = shutil.copytree(ROOT / "examples/vendored_project", tmp_path / "project")
    revision = git("rev-parse", "HEAD", cwd=repository).stdout.strip()
    write(
        project / ".pre-commit-config.yaml",
        f"repos: [{{repo: {repository}, rev: '{revision}', hooks: [{{id: gfxgen-check}}]}}]",
    )
    git("init", cwd=project), git("add", ".", cwd=project)

    def hook():
        home = {"PRE_COMMIT_HOME": str(tmp_path / "cache")}
        return run(sys.executable, "-m", "pre_commit", "run", "--all-files", cwd=project, env=home, check=False)

    assert hook().returncode == 0
    with (project / "include/gfxgen.hpp").open("a") as header:
        header.write("// an edit\n")
    assert "-// an edit" in hook().stdout


def test_the_families_page_is_current():
    assert run(sys.executable, ROOT / "scripts/families_page.py").stdout == (ROOT / "docs/families.md").read_text(), (
        "run make docs"
    )
