"""What the tests share. Disassembly is read here with none of gfxgen's own code."""

import os
import re
from pathlib import Path

import pytest

from support.toolchain import GFXGEN, ROOT, device_command, find, run

CPP = ROOT / "tests/cpp"
DATA = ROOT / "tests/data"


def need(name):
    if os.environ.get("QUICK"):
        pytest.skip("the quick tests use no compiler")
    if not find(name):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return find(name)


def gfxgen(*arguments, status=0, **options):
    result = run(*GFXGEN, *arguments, check=False, **options)
    assert "Traceback" not in result.stderr
    assert result.returncode == status, result.stdout + result.stderr
    return result


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def contents(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


class Builder:
    def __init__(self, headers, folder):
        self.headers = headers
        self.folder = folder

    def source(self, text):
        return text if isinstance(text, Path) else write(self.folder / "source.hip", f'#include "kernel.hpp"\n{text}\n')

    def device(self, text, target, *flags, compiler="clang-22", check=True):
        output = self.folder / "device.o"
        command = device_command(need(compiler), target, "-O3", *flags, f"-I{self.headers}", f"-I{CPP}")
        result = run(*command, "-c", self.source(text), "-o", output, check=check)
        return output if check else result

    def kernels(self, text, target, *flags, compiler="clang-22"):
        """Each kernel's instructions."""
        objdump = need("llvm-objdump-19" if target in ("gfx940", "gfx941") else "llvm-objdump-22")
        listing = run(objdump, "-d", self.device(text, target, *flags, compiler=compiler)).stdout
        parts = re.split(r"^\w+ <(.+)>:$", listing, flags=re.MULTILINE)
        code = {
            name: re.findall(r"^\t(.*?) *//", body, re.MULTILINE)
            for name, body in zip(parts[1::2], parts[2::2], strict=True)
        }
        return {name: _without_filler(lines) for name, lines in code.items()}

    def kernel(self, body, target, *flags, **options):
        parameters = "line* p, unsigned* q, int n"
        return self.kernels(f"KERNEL k({parameters}) {{ p += THREAD; {body} }}", target, *flags, **options)["k"]

    def refused(self, text, target, *flags, **options):
        result = self.device(text, target, *flags, check=False, **options)
        assert result.returncode
        return result.stderr

    def host(self, text, *flags, compiler="g++", check=True):
        output = self.folder / "program"
        command = [need(compiler), "-std=c++17", "-pthread", *flags, f"-I{self.headers}", f"-I{CPP}", "-x", "c++"]
        result = run(*command, self.source(text), "-o", output, check=check)
        return output if check else result


def _without_filler(lines):
    while lines and lines[-1] in ("s_nop 0", "s_code_end"):
        lines.pop()
    return lines


def accesses(code):
    return [line for line in code if re.match(r"(global|flat|buffer)_(load|store|atomic)", line)]


def shape(code):
    """The memory instructions, waits and padding from the first padding or access on, without their registers."""
    kept = [line for line in code if re.match(r"(global|flat|buffer|ds)_|s_wait(cnt|cnt_vscnt|_\w*cnt) |s_nop", line)]
    while re.fullmatch(r"s_waitcnt lgkmcnt\(0\)|s_wait_kmcnt 0x0", kept[0]):
        del kept[0]
    return [" ".join(re.sub(r"\b[vsa](\d+|\[\d+:\d+\])|\boff(en)?\b|\bnull\b|,", " ", line).split()) for line in kept]


def under_tsan(program, *arguments, **options):
    # Older sanitizer runtimes cannot start with the address randomisation of newer kernels.
    fixed = ["setarch", "-R"] if run("setarch", "-R", "true", check=False).returncode == 0 else []
    return run(*fixed, program, *arguments, **options)
