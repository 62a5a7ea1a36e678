"""Finds the AMD code objects in a file, one at a time."""

import os
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from gfxgen.errors import UserError
from gfxgen.files import copy_slice
from gfxgen.spec.model import Assembly
from gfxgen.toolchain.llvm import installed, tool_for
from gfxgen.toolchain.processes import Finished, ToolError, run

_ELF = b"\x7fELF"
_BUNDLES = (b"__CLANG_OFFLOAD_BUNDLE__", b"CCOB")
_BUNDLE_ALIGNMENT = 4096
_MAX_TEXT_BYTES = 1 << 28
_SECTION = re.compile(r"^ *\[ *\d+\] (\S+) +\S+ +[0-9a-f]{8,} ([0-9a-f]+) ([0-9a-f]+)", re.MULTILINE)


class CodeObject(NamedTuple):
    """`progress` is how far through the file this one ends, from 0 to 1."""

    path: Path
    processor: str
    progress: float = 1


class Unpacker:
    """Each code object is unpacked over the last, so the scratch folder stays small."""

    def __init__(self, folder: Path, assembly: Assembly, wanted: list[str]) -> None:
        self.folder = folder
        self.assembly = assembly
        self.wanted = wanted
        self.passed_over: set[str] = set()
        # The triple before it has been spelled in several ways.
        self.processor = rf"\b({assembly.processors.rstrip('*')}[\w-]+)"

    def code_objects(self, path: Path) -> Iterator[CodeObject]:
        if not path.is_file():
            raise UserError("it is not a file" if path.exists() else "it does not exist")
        with path.open("rb") as file:
            start = file.read(4096)
        if start.startswith(_ELF):
            yield from self._from_elf(path)
        elif start.startswith(_BUNDLES):
            yield from self._from_bundles(path, 0, path.stat().st_size)
        elif b"\0" in start or not start or start.startswith(b"!<arch>"):
            raise UserError("it has no device code: it is not an object, a library, an offload bundle or assembly text")
        else:
            yield from self._from_text(path)

    def _takes(self, processor: str) -> bool:
        if self.wanted and processor not in self.wanted:
            self.passed_over.add(processor)
        return processor not in self.passed_over

    def _from_elf(self, path: Path) -> Iterator[CodeObject]:
        result = run([installed("llvm-readelf")[0], "--file-header", "--section-headers", "--wide", str(path)])
        sections = {name: (int(at, 16), int(size, 16)) for name, at, size in _SECTION.findall(result.output)}
        if not result.ok or not sections:
            raise UserError(f"it is truncated or damaged: {result.complaint()}")
        if re.search(r"Machine:.*AMDGPU", result.output):
            flags = rf"Flags:.*?{self.processor}"
            headers = (run([readelf, "--file-header", str(path)]).output for readelf in installed("llvm-readelf"))
            named = next(filter(None, (re.search(flags, text) for text in chain([result.output], headers))), None)
            if not named and len(self.wanted) != 1:
                raise UserError("the installed LLVM cannot tell its target; install a newer one, or give --arch")
            if self._takes(processor := named[1] if named else self.wanted[0]):
                yield CodeObject(path, processor)
        elif ".hip_fatbin" in sections:
            at, size = sections[".hip_fatbin"]
            if at + size > path.stat().st_size:
                raise UserError("it is truncated: its device code ends past the end of the file")
            yield from self._from_bundles(path, at, at + size)
        elif any(name.startswith((_BUNDLES[0].decode(), ".llvm.offloading")) for name in sections):
            raise UserError("its device code is not yet linked (-fgpu-rdc); audit the program or library made from it")

    def _from_bundles(self, path: Path, start: int, end: int) -> Iterator[CodeObject]:
        """The linker lays one bundle for each source file end to end, and the bundler reads only one."""
        with path.open("rb", buffering=0) as file:
            places = range(start, end, _BUNDLE_ALIGNMENT)
            starts = [at for at in places if os.pread(file.fileno(), len(_BUNDLES[0]), at).startswith(_BUNDLES)]
        bundle, unpacked = self.folder / "bundle", self.folder / "unpacked"
        for first, last in zip(starts, [*starts[1:], end], strict=False):
            copy_slice(path, first, last - first, bundle)
            listed = _bundler(bundle, "--list")
            if not listed.ok or not listed.output.strip():
                raise UserError(f"an offload bundle in it is truncated or damaged: {listed.complaint()}")
            entries = sorted(entry for entry in listed.output.split() if re.search(self.processor, entry))
            for number, entry in enumerate(entries, 1):
                processor = re.findall(self.processor, entry)[0]
                if self._takes(processor):
                    result = _bundler(bundle, "--unbundle", f"--targets={entry}", f"--output={unpacked}")
                    if not result.ok:
                        raise UserError(f"its code for {processor} is truncated or damaged: {result.complaint()}")
                    done = first - start + (last - first) * number / len(entries)
                    yield CodeObject(unpacked, processor, done / (end - start))

    def _from_text(self, path: Path) -> Iterator[CodeObject]:
        if path.stat().st_size > _MAX_TEXT_BYTES:
            raise UserError(f"it is larger than the limit for assembly text, {_MAX_TEXT_BYTES} bytes")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        # The compiler's -S for several targets, or for the host too, is a bundle in text.
        parts = re.split(r"^\W* __CLANG_OFFLOAD_BUNDLE____START__ (\S+)$", text, flags=re.MULTILINE)
        bundled = [
            body for entry, body in zip(parts[1::2], parts[2::2], strict=True) if re.search(self.processor, entry)
        ]
        for body in bundled if len(parts) > 1 else [text]:
            named = re.search(rf'^[ \t]*\.amdgcn_target\s+".*?{self.processor}([^"]*)"', body, re.MULTILINE)
            if not named and len(self.wanted) != 1:
                raise UserError("it names no AMD target; if it is AMD GPU assembly, give one processor with --arch")
            if self._takes(processor := named[1] if named else self.wanted[0]):
                # The assembler insists on its own spelling of the target, so it gets that from its flags alone.
                rest, features = (body.replace(named[0], ""), named[2]) if named else (body, "")
                yield CodeObject(self._assembled(path, rest, processor, features), processor)

    def _assembled(self, path: Path, text: str, processor: str, features: str) -> Path:
        output = self.folder / "assembled"
        attributes = [feature[-1] + feature[:-1] for feature in features.split(":") if feature]
        # With -g each instruction gets its own line number, unless the text brings lines of its own.
        lines = [] if re.search(r"^\s*\.loc\s", text, re.MULTILINE) else ["-g", f"--main-file-name={path.name}"]
        command = [tool_for("llvm-mc", self.assembly.triple, processor), f"--triple={self.assembly.triple}", *lines]
        complaints = []
        # Text without a kernel descriptor does not say its wave size.
        for wave in ([], [f"+{self.assembly.wave_feature}64"]):
            flags = [
                f"--mcpu={processor}",
                f"--mattr={','.join(attributes + wave)}",
                "--filetype=obj",
                "-o",
                str(output),
            ]
            result = run([*command, *flags], text=text)
            if result.ok:
                return output
            complaints.append(result.complaint().replace("<stdin>", path.name))
        raise UserError(f"it is not assembly for {processor}: {complaints[0]}")


def _bundler(bundle: Path, *flags: str) -> Finished:
    """A new bundler refuses the host entry that old compilers wrote, and an old one cannot decompress."""
    for path in installed("clang-offload-bundler"):
        try:
            result = run([path, "--type=o", f"--input={bundle}", *flags])
        except ToolError as error:
            # It trusts the sizes in a bundle, and crashes on one that was cut short.
            return Finished(False, "", str(error))
        if result.ok:
            break
    return result
