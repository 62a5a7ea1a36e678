"""The kinds of file that audit reads."""

import gzip
import json
import shutil
import struct
import tarfile
import zipfile
from pathlib import Path

import msgpack
import pytest
import zstandard

from support import gfxgen, need, write
from support.audited import FAULT, LOAD, USE, assembled, assembly, audit
from support.toolchain import device_command, run

FAULTY = """#include <hip/hip_runtime.h>
extern "C" __global__ void NAME(int* p) {
    int x;
    asm volatile("global_load_dword %0, %1, off" : "=v"(x) : "v"(p));
    *p = x + 1;
}
"""


@pytest.mark.parametrize(
    "flags", ["-c", "-shared second.hip", "--cuda-device-only -c", "--cuda-device-only --gpu-bundle-output -S"]
)
def test_each_kind_of_file(flags):
    for name in ("first", "second"):
        write(f"{name}.hip", FAULTY.replace("NAME", name))
    targets = ["--offload-arch=gfx90a:xnack-", "--offload-arch=gfx1030"]
    run(need("hipcc"), "-O2", "-g", "-fPIC", *targets, *flags.split(), "first.hip", "-o", "built")
    findings = audit("built", status=1)["findings"]
    kernels = ["first", "second"] if "second" in flags else ["first"]
    assert sorted((f["kernel"], f["target"]) for f in findings) == [
        (k, t) for k in kernels for t in ("gfx1030", "gfx90a")
    ]
    assert all(f["first"]["source"].endswith(f"{f['kernel']}.hip:4") for f in findings)
    assert len(audit("built", "--arch", "gfx1030", status=1)["findings"]) == len(kernels)
    assert "only for gfx1030, gfx90a" in gfxgen("audit", "built", "--arch", "gfx942", status=2).stderr
    if "-S" not in flags:
        with open("built", "r+b") as file:
            file.truncate(file.seek(0, 2) * 2 // 3)
        assert "truncated" in gfxgen("audit", "built", status=2).stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no device code"),
        (b"\0\1\2", "no device code"),
        (b"hello\n", "names no AMD target"),
        (b"\x7fELF\2\1", "truncated"),
    ],
)
def test_a_file_that_is_not_device_code(content, message):
    need("llvm-readelf-22")
    assert message in gfxgen("audit", write("file", content), status=2).stderr


def test_a_host_program_and_a_missing_file():
    need("llvm-readelf-22")
    errors = gfxgen("audit", "/bin/true", "absent", status=2).stderr
    assert "/bin/true: it has no AMD GPU device code" in errors
    assert "absent: it does not exist" in errors


def test_an_older_llvm_reads_a_target_that_the_newest_has_dropped(build):
    need("llvm-objdump-19")
    built = build.device(
        FAULTY.replace("#include <hip/hip_runtime.h>", "").replace('extern "C" __global__ void', "KERNEL"),
        "gfx940",
        compiler="clang-19",
    )
    assert [finding["target"] for finding in audit(built, status=1)["findings"]] == ["gfx940"]


def test_the_target_is_read_whatever_its_triple():
    text = '.amdgcn_target "amdgcn-amd-amdhsa-unknown-gfx9-4-generic:xnack+"\n'
    text = ".amdhsa_code_object_version 6\n" + text + assembly({"k": f"{LOAD}; {USE}"})
    assert [finding["target"] for finding in audit(write("k.s", text), status=1)["findings"]] == ["gfx9-4-generic"]


def test_folders_archives_and_wheels():
    for name in ("a", "b"):
        assembled(f"{name}/k.o", "gfx942", {name: FAULT})
    run(need("ar"), "qc", "lib.a", "a/k.o", "b/k.o")
    with zipfile.ZipFile("x.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
        wheel.write("lib.a", "x/lib.a")
        wheel.writestr("x/__init__.py", "")
    write("all/notes.txt", "no code")
    write("all/deep/k.S", '.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\n' + assembly({"c": FAULT}))
    shutil.move("x.whl", "all")
    assert [(finding["file"], finding["kernel"]) for finding in audit("all", status=1)["findings"]] == [
        ("all/deep/k.S", "c"),
        ("all/x.whl(x/lib.a)(k.o)", "a"),
        ("all/x.whl(x/lib.a)(k.o)", "b"),
    ]
    write("all/cut.a", Path("lib.a").read_bytes()[:200])
    report = audit("all", status=2)
    assert (len(report["findings"]), report["errors"]) == (3, ["all/cut.a: it is a truncated or damaged archive"])


def test_a_folder_has_nothing_that_is_passed_over_in_silence():
    for name in ("thin", "linked", "packed", "tarred"):
        assembled(f"elsewhere/{name}/k.o", "gfx942", {name: FAULT})
    write("all/k.co.gz", gzip.compress(Path("elsewhere/packed/k.o").read_bytes()))
    with tarfile.open("all/k.tar.xz", "w:xz") as tar:
        tar.add("elsewhere/tarred")
    run(need("ar"), "qcT", "all/thin.a", "elsewhere/thin/k.o")
    for name, target in (("link", "../elsewhere/linked"), ("loop", "."), ("gone", "absent")):
        Path("all", name).symlink_to(target)
    write("all/no_target.s", assembly({"k": FAULT})), write("all/k.co.zst", b"\x28\xb5\x2f\xfd")
    report = audit("all", status=1)
    assert sorted(finding["kernel"] for finding in report["findings"]) == ["linked", "packed", "tarred", "thin"]
    assert [unread["file"] for unread in report["unanalysed"]] == ["all/gone", "all/k.co.zst", "all/no_target.s"]


@pytest.mark.parametrize("method", [zipfile.ZIP_LZMA, zipfile.ZIP_BZIP2, zipfile.ZIP_DEFLATED])
def test_a_damaged_member_is_named(method):
    with zipfile.ZipFile("x.whl", "w", method) as wheel:
        wheel.writestr("k.so", b"\x7fELF" + bytes(range(256)) * 9)
    whole = Path("x.whl").read_bytes()
    write("x.whl", whole[:44] + b"\xff" * 20 + whole[64:])
    assert "x.whl(k.so): it is truncated, damaged or locked" in gfxgen("audit", "x.whl", status=2).stderr


@pytest.mark.parametrize(("levels", "status"), [(4, 1), (5, 2)])
def test_the_limit_on_nesting(levels, status):
    name = assembled("k.o", "gfx942", {"k": FAULT})
    for _ in range(levels):
        with zipfile.ZipFile(f"{name}.zip", "w") as archive:
            archive.write(name)
        name += ".zip"
    assert bool(audit(name, status=status)["errors"]) == (levels == 5)


def test_an_archive_past_the_limit_is_refused_before_it_is_unpacked():
    with zipfile.ZipFile("x.whl", "w") as wheel:
        wheel.writestr("big.so", "")
        wheel.filelist[0].file_size = 1 << 35
    assert "more than the limit of 16 GiB" in gfxgen("audit", "x.whl", status=2, timeout=20).stderr


def test_a_library_of_several_compressed_objects():
    clang = need("clang-22")
    launch = """struct dim3 { unsigned x, y, z; };
    extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);"""
    source = FAULTY.replace("#include <hip/hip_runtime.h>", launch).replace("__global__", "__attribute__((global))")
    for name in ("first", "second"):
        flags = ["-O2", "-fPIC", "-nogpulib", "-nogpuinc", "--offload-arch=gfx942", "--offload-compress"]
        run(clang, "-x", "hip", *flags, "-c", write(f"{name}.hip", source.replace("NAME", name)))
    run(clang, "-shared", "first.o", "second.o", "-o", "lib.so")
    assert Path("lib.so").read_bytes().count(b"CCOB") == 2
    assert [finding["kernel"] for finding in audit("lib.so", status=1)["findings"]] == ["first", "second"]


def test_local_labels_that_repeat_between_kernels():
    code = f"{LOAD}; s_cbranch_scc1 done; s_waitcnt vmcnt(0); done:; "
    objects = [assembled(f"{name}.o", "gfx90a", {name: code + last}) for name, last in (("a", "s_nop 0"), ("b", USE))]
    run(need("ld.lld-22"), "-shared", *objects, "-o", "both.co")
    report = audit("both.co", status=1)
    assert ([finding["kernel"] for finding in report["findings"]], report["functions"]) == (["b"], 2)


def test_includes_and_symbols():
    write("macros/wait.inc", ".macro wait\n.if SAFE\ns_waitcnt vmcnt(0)\n.endif\n.endm\n")
    write("src/k.s", '.include "wait.inc"\n' + assembly({"k": f"{LOAD}; wait; {USE}"}))
    flags = ["src/k.s", "--arch", "gfx942", "-I", "macros", "--defsym"]
    assert audit(*flags, "SAFE=1", status=0)["functions"] == 1
    assert audit(*flags, "SAFE=0", status=1)["findings"][0]["second"]["source"] == "src/k.s:6"
    assert "a name and a whole number" in gfxgen("audit", *flags, "SAFE=$(x)", status=2).stderr


def test_text_from_a_compiler_newer_than_the_assembler(build):
    source = FAULTY.replace("#include <hip/hip_runtime.h>", "").replace('extern "C" __global__ void', "KERNEL")
    text = build.device(source.replace("_dword", "_b32"), "gfx1310", "-S", compiler="clang-23")
    assert [finding["rule"] for finding in audit(text, status=1)["findings"]] == ["load-in-flight"]


@pytest.mark.parametrize(("flags", "message"), [("-c", "it is LLVM bitcode"), ("-S", "it is LLVM IR")])
def test_bitcode_is_named(flags, message):
    run(*device_command(need("clang-22"), "gfx942", "-emit-llvm", flags), write("k.hip", ""), "-o", "built")
    assert message in gfxgen("audit", "built", status=2).stderr


def test_what_a_disassembler_that_hangs_did_not_reach_is_not_analysed(tmp_path, monkeypatch):
    built, real = assembled("k.o", "gfx942", {"first": FAULT, "second": USE, "third": USE}), need("llvm-objdump-22")
    # Blank lines fill the pipe, so that the first function arrives.
    hang = f'{real} "$@" | sed "/<second>:/q"; yes "" | head -300000; exec sleep 600'
    write("bin/llvm-objdump-99", f'#!/bin/sh\ncase "$*" in *--syms*) {hang};; esac\nexec {real} "$@"\n').chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    result = gfxgen("audit", built, "--json", status=2, env={"GFXGEN_TIMEOUT": "10"}, timeout=60)
    assert "llvm-objdump-99 timed out" in result.stderr
    report = json.loads(result.stdout)
    assert len(report["findings"]) == 1
    assert [function["kernel"] for function in report["unanalysed"]] == ["second", "third"]


def _kpack(code, *, compressed):
    table = {"format_version": 1, "toc": {"lib/libmine.so": {"gfx942": {"type": "hsaco", "ordinal": 0}}}}
    if compressed:
        frame = zstandard.compress(code)
        code = struct.pack("<II", 1, len(frame)) + frame
        table |= {"compression_scheme": "zstd-per-kernel", "zstd_offset": 64, "zstd_size": len(code)}
    else:
        table |= {"compression_scheme": "none", "blobs": [{"offset": 64, "size": len(code)}]}
    return struct.pack("<4sIQ48x", b"KPAK", 1, 64 + len(code)) + code + msgpack.packb(table)


@pytest.mark.parametrize("compressed", [False, True])
def test_a_kpack_archive_and_the_library_that_it_was_taken_from(compressed):
    packed = _kpack(Path(assembled("k.o", "gfx942", {"k": FAULT})).read_bytes(), compressed=compressed)
    write("rocm/.kpack/mine.kpack", packed)
    Path("rocm/lib").mkdir()
    source = write("empty.c", '__attribute__((section(".rocm_kpack_ref"))) const char reference[] = "mine";')
    run(need("clang-22"), "-c", source, "-o", "rocm/lib/libmine.so")
    report = audit("rocm", "--strict", status=1)
    assert [finding["file"] for finding in report["findings"]] == ["rocm/.kpack/mine.kpack(lib/libmine.so:gfx942)"]
    assert not report["unanalysed"]
    assert "its device code is in a .kpack file" in gfxgen("audit", "rocm/lib/libmine.so", status=2).stderr
    assert "truncated or damaged" in gfxgen("audit", write("cut.kpack", packed[:-9]), status=2).stderr
