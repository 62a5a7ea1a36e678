"""The examples, the validation suite and the latency test: run on CPU threads, and built for GPUs."""

import json
import re

import pytest

from support import gfxgen, need, under_tsan
from support.toolchain import ROOT, run

EXAMPLES = {path.stem: path for path in sorted((ROOT / "examples").glob("*.cpp"))}
VALIDATE = ROOT / "examples/validation/validate.cpp"
PING_PONG = ROOT / "benchmarks/kernels/ping_pong.cpp"
# The validation suite's kernels that race on purpose. The second breaks the promise of its __restrict__.
CONTROLS = re.compile("cached_poll|pass_restricted")
PROGRAMS = [*EXAMPLES.values(), VALIDATE, PING_PONG]


@pytest.mark.parametrize(
    ("source", "wave", "expected"),
    [
        (EXAMPLES["batch_norm"], 32, "batch norm on CPU threads: ok"),
        (EXAMPLES["tiles"], 32, "pipelined tiles on CPU threads: ok"),
        (EXAMPLES["lines"], 32, "16-byte lines on CPU threads: ok"),
        (EXAMPLES["wave_reduction"], 32, "wave32, sum 500500"),
        (EXAMPLES["wave_reduction"], 64, "wave64, sum 500500"),
        (
            EXAMPLES["device_query"],
            32,
            "gfx942: family gfx94x, wave64, global memory cache read_write, line size 128 bytes",
        ),
        (EXAMPLES["wave_choice"], 64, "wave choice on CPU threads: ok"),
        (EXAMPLES["all_reduce"], 32, "all-reduce on CPU threads: ok"),
        (EXAMPLES["flagged_step"], 32, "flagged-line step on CPU threads: ok"),
        (EXAMPLES["grid_barrier"], 32, "grid barrier on CPU threads: ok"),
        (EXAMPLES["semaphore"], 32, "semaphore on CPU threads: ok"),
        (PING_PONG, 32, "the host    fine-grained    16-byte line"),
    ],
    ids=lambda value: getattr(value, "stem", ""),
)
def test_on_cpu_threads(build, source, wave, expected):
    program = build.host(source, "-fsanitize=thread", f"-DGFXGEN_WAVE_SIZE={wave}")
    assert expected in under_tsan(program, *["200"] * (source == PING_PONG)).stdout


def test_the_validation_suite_on_cpu_threads(build):
    program = build.host(VALIDATE, "-fsanitize=thread")
    report = under_tsan(program, 500, "--no-controls").stdout
    assert report.count("  ok\n") == 2 * 58
    assert report.endswith("0 tests failed\n")
    # The sanitizer is awake: it reports the control that leaves its fences out.
    assert "data race" in under_tsan(program, 100, check=False, env={"TSAN_OPTIONS": "halt_on_error=1"}).stderr


@pytest.mark.parametrize("source", PROGRAMS, ids=lambda path: path.stem)
def test_hipcc_links_it_and_it_audits_clean(headers, source):
    target = ("gfx90a", "gfx1100")[PROGRAMS.index(source) % 2]
    flags = ["-std=c++17", "-O2", "-Wall", "-Wextra", "-Werror", f"-I{headers}"]
    run(need("hipcc"), *flags, "-nogpulib", f"--offload-arch={target}", source, "-o", "program")
    if source.stem != "device_query":
        report = json.loads(gfxgen("audit", "program", "--json").stdout)
        assert (report["code_objects"], report["unanalysed"]) == (1, [])
        assert [(f["kernel"], f["rule"]) for f in report["findings"] if not CONTROLS.search(f["kernel"])] == []


@pytest.mark.parametrize("target", ["gfx942", "gfx950", "gfx1250"])
@pytest.mark.parametrize("compiler", ["clang-22", "clang-23"])
def test_the_pipelined_example_audits_clean(build, compiler, target):
    """Debian's HIP headers are too old for these compilers, so this has the kernel alone."""
    kernel = EXAMPLES["tiles"].read_text().partition('.hpp"')[2].partition("int main")[0]
    runtime = """namespace portable { INLINE int thread_index() { return THREAD; }
        INLINE int lane_index() { return THREAD % wave_size(); }
        template <class T> INLINE T& shared() { SHARED T value; return value; } }"""
    built = build.device(runtime + kernel, target, compiler=compiler)
    assert "0 errors and 0 warnings in 1 function" in gfxgen("audit", built, "--strict").stdout


@pytest.mark.parametrize("source", [*PROGRAMS, ROOT / "benchmarks/kernels/nvidia.cu"], ids=lambda path: path.stem)
def test_nvcc_builds_it(headers, tmp_path, source):
    run(
        need("nvcc"),
        "-std=c++17",
        "-Werror",
        "all-warnings",
        f"-I{headers}",
        "-x",
        "cu",
        "-arch=sm_90",
        "-cubin",
        source,
        "-o",
        "k.cubin",
    )
    assert (b".text." in (tmp_path / "k.cubin").read_bytes()) == (source.stem != "device_query")
