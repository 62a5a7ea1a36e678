"""Installing gfxgen, and driving it from CMake, Make and pre-commit."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from support import contents, gfxgen, need, write
from support.manual import recipe, unprinted
from support.toolchain import ROOT, run

WITH_GFXGEN = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def git(*arguments, cwd):
    return run(need("git"), "-c", "user.name=test", "-c", "user.email=test@example.invalid", *arguments, cwd=cwd)


@pytest.fixture
def repository(tmp_path):
    """The package as it is in the working tree, committed."""
    folder = tmp_path / "repository"
    for name in ("generator", "arch_specs", "templates"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", "CMakeLists.txt", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, folder)
    git("init", cwd=folder), git("add", ".", cwd=folder), git("commit", "-m", "package", cwd=folder)
    return folder


LIBRARY = """cmake_minimum_required(VERSION 3.18)
project(mine LANGUAGES CXX)
{get_gfxgen}
gfxgen_add_library(memory NAMESPACE mine INSTALL include/mine LICENSE_HEADER NOTICE)
install(TARGETS memory EXPORT mine)
install(EXPORT mine FILE mineConfig.cmake NAMESPACE mine:: DESTINATION lib/cmake/mine)
"""
USER = """cmake_minimum_required(VERSION 3.18)
project(user LANGUAGES CXX)
find_package(mine REQUIRED)
add_library(user OBJECT user.cpp)
target_link_libraries(user PRIVATE mine::memory)
"""
KERNEL = """#include <hip/hip_runtime.h>
#include "gfxgen.hpp"
__global__ void publish(unsigned* flag) {
    mine::group_barrier();
    mine::store_release<mine::scope::device>(flag, mine::fetch_add<mine::scope::device>(flag + 1, 1));
}
"""


def cmake(source, *settings, **options):
    run(need("cmake"), "-S", source, "-B", f"{source}-build", *settings, **options)
    return Path(f"{source}-build")


def library(get_gfxgen, *settings, **options):
    """Configures a header-only library, and gives the text of one of its headers."""
    write("mine/CMakeLists.txt", LIBRARY.format(get_gfxgen=get_gfxgen))
    write("mine/NOTICE", "Copyright of mine\n")
    return (cmake("mine", *settings, **options) / "gfxgen/memory/include/detail_target.hpp").read_text()


@pytest.mark.parametrize("origin", ["wheel", "git URL"])
def test_an_install_builds_a_library_that_hipcc_can_use_without_it(repository, headers, tmp_path, origin):
    pip, package = [sys.executable, "-m", "pip", "--quiet"], f"git+{repository.as_uri()}"
    if origin == "wheel":
        run(*pip, "wheel", "--no-deps", repository)
        (package,) = tmp_path.glob("*.whl")
    run(*pip, "install", "--no-deps", "--target", "site", package)
    installed = {"PYTHONPATH": str(tmp_path / "site")}
    gfxgen("generate", "--depfile", "d", env=installed)
    assert contents("generated") == contents(headers)
    assert str(ROOT) not in Path("d").read_text()
    assert Path("site/gfxgen/probes/subject.hip").exists()
    folder = Path(gfxgen("cmake-dir", env=installed).stdout.strip())
    assert folder.is_relative_to(tmp_path)

    settings = [f"-Dgfxgen_DIR={folder}", f"-DGFXGEN_EXECUTABLE={tmp_path}/site/bin/gfxgen", "-DGPU_TARGETS=gfx90a"]
    assert library("find_package(gfxgen REQUIRED)", *settings, env=installed).startswith("// Copyright of mine\n")
    run("cmake", "--install", "mine-build", "--prefix", "prefix")
    for tree in ("mine", "mine-build", "site"):
        shutil.rmtree(tree)

    write("user/CMakeLists.txt", USER), write("user/user.cpp", KERNEL)
    compiler = [f"-DCMAKE_CXX_COMPILER={need('hipcc')}", "-DCMAKE_CXX_FLAGS=--offload-arch=gfx90a"]
    built = cmake("user", f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix", *compiler)
    run("cmake", "--build", built)
    assert "in 1 function (1 kernel)" in gfxgen("audit", *built.rglob("user.cpp.o")).stdout


def test_the_readme_goes_from_install_to_a_verified_kernel(repository):
    need("hipcc"), need("llvm-objdump-22")
    readme = (ROOT / "README.md").read_text()
    write(repository / "receive.hip", re.search(r"```cpp\n(.*?)```", readme, re.DOTALL)[1])
    commands = "".join(re.findall(r"```sh\n(.*?)```", readme, re.DOTALL)).replace("make test", "# this very run")
    site = repository.parent / "site"
    path = os.pathsep.join([str(site / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]])
    commands = commands.replace("pip install", f"pip install --no-deps --target {site}")
    printed = run("sh", "-ec", commands, cwd=repository, env={"PYTHONPATH": str(site), "PATH": path}).stdout
    assert "0 errors and 0 warnings in 1 function (1 kernel)" in printed
    # A newer hipcc has no note.
    if "clang version 15" in printed:
        assert not unprinted("README.md", printed)


@pytest.mark.parametrize("way", ["FetchContent", "add_subdirectory"])
def test_cmake_runs_the_revision_that_it_was_given(repository, way):
    with (repository / "templates/detail_target.hpp.j2").open("a") as template:
        template.write("// only in this revision\n")
    git("commit", "-am", "mark", cwd=repository)
    revision = git("rev-parse", "HEAD", cwd=repository).stdout.strip()
    ways = {
        "FetchContent": recipe("Generate them from CMake", "cmake", repository, revision)[0],
        "add_subdirectory": f"add_subdirectory({repository} tool)",
    }
    assert "only in this revision" in library(ways[way], f"-DPython3_EXECUTABLE={sys.executable}", env=WITH_GFXGEN)


def test_cmake_takes_the_union_of_the_projects_targets():
    lists = {
        "CMAKE_HIP_ARCHITECTURES": "gfx90a",
        "GPU_TARGETS": "gfx942:xnack-;amdgcnspirv",
        "AMDGPU_TARGETS": "rx7900xtx",
        "CMAKE_CUDA_ARCHITECTURES": "80;90-real",
        "gfxgen_DIR": gfxgen("cmake-dir").stdout.strip(),
    }
    header = library("find_package(gfxgen REQUIRED)", *(f"-D{k}={v}" for k, v in lists.items()), env=WITH_GFXGEN)
    assert "// Targets: gfx90a gfx942 gfx1100 sm_80 sm_90 amdgcnspirv\n" in header


@pytest.mark.parametrize(("asked", "found"), [("0.2", 0), ("0.3", 1), ("0.3.1", 0), ("0.4", 0), ("0.2...<0.4", 1)])
def test_find_package_takes_only_the_series_that_was_asked_for(asked, found):
    lines = f"cmake_minimum_required(VERSION 3.19)\nproject(p NONE)\nfind_package(gfxgen {asked})\n"
    write("p/CMakeLists.txt", lines + 'file(WRITE found "${gfxgen_FOUND}")')
    cmake("p", f"-Dgfxgen_DIR={gfxgen('cmake-dir').stdout.strip()}", env=WITH_GFXGEN)
    assert Path("p/found").read_text() == str(found)


def test_cmake_reads_no_config_that_it_was_not_given():
    write(".git", ""), write("gfxgen.yaml", "format: 1\narch: [gfx1100]\n")
    settings = ["-DGPU_TARGETS=gfx90a", f"-Dgfxgen_DIR={gfxgen('cmake-dir').stdout.strip()}"]
    assert "// Targets: gfx90a\n" in library("find_package(gfxgen REQUIRED)", *settings, env=WITH_GFXGEN)


def test_cmake_keeps_a_configs_targets_and_serves_all_for_a_native_that_finds_none(tmp_path):
    write("mine/own.yaml", "format: 1\narch: [gfx1100]\n")
    calls = "gfxgen_add_library(own CONFIG own.yaml)\ngfxgen_add_library(every ARCHS native)"
    write("bin/nvidia-smi", "#!/bin/sh\nexit 1\n").chmod(0o755)
    settings = ["-DGPU_TARGETS=gfx90a", f"-Dgfxgen_DIR={gfxgen('cmake-dir').stdout.strip()}"]
    if Path("/dev/kfd").exists():
        pytest.skip("this machine has an AMD GPU")
    path = {"PATH": f"{tmp_path}/bin{os.pathsep}{WITH_GFXGEN['PATH']}"}
    assert "// Targets: gfx90a\n" in library(f"find_package(gfxgen REQUIRED)\n{calls}", *settings, env=path)
    own, every = (Path(f"mine-build/gfxgen/{name}/include/detail_target.hpp").read_text() for name in ("own", "every"))
    assert ("// Targets: gfx1100\n" in own, "// Targets: gfx801" in every) == (True, True)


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
    run("cmake", binary, "-DGPU_TARGETS=gfx90a", "-DGFXGEN_WAVE_SIZE=auto")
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
        *recipe("Keep them current with pre-commit", "yaml", repository, f"'{revision}'"),
    )
    git("init", cwd=project), git("add", ".", cwd=project)

    def hook():
        home = {"PRE_COMMIT_HOME": str(tmp_path / "cache")}
        return run(sys.executable, "-m", "pre_commit", "run", "--all-files", cwd=project, env=home, check=False)

    assert hook().returncode == 0
    with (project / "include/gfxgen.hpp").open("a") as header:
        header.write("// an edit\n")
    assert "-// an edit" in hook().stdout


def test_the_generated_pages_are_current():
    Path("pages").mkdir()
    run(sys.executable, ROOT / "scripts/reference_pages.py", "pages")
    assert contents("pages").items() <= contents(ROOT / "docs").items(), "run make docs"
