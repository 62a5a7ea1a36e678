"""Finds the AMD device code in files, folders, archives and wheels, one piece at a time."""

import errno
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import count
from pathlib import Path, PurePath
from typing import IO, NamedTuple

from gfxgen.errors import UserError
from gfxgen.files import read_text
from gfxgen.spec.model import Assembly
from gfxgen.toolchain import archives, bundles, kpack
from gfxgen.toolchain.elf import read_elf, target_of
from gfxgen.toolchain.processes import NoRoom

MOST_UNPACKED_BYTES = 1 << 34
DEEPEST_NESTING = 4

_ELF = b"\x7fELF"
_BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_BUNDLES = (bundles.PLAIN, bundles.COMPRESSED)
_ZSTANDARD = b"\x28\xb5\x2f\xfd"
_KNOWN_STARTS = (_ELF, *_BUNDLES, *_BITCODE, _ZSTANDARD, kpack.MAGIC)
_ASSEMBLY_SUFFIXES = (".s", ".asm", ".amdgcn", ".isa")
_START_BYTES = 4096


class DeviceCode(NamedTuple):
    """A code object or assembly text. `path` is a scratch file, to be removed after use, if `unpacked` is set.

    `name` is the user's name for it, `target` has features after a colon, and `done` is how far through its file it is.
    """

    name: str
    path: Path
    target: str
    unpacked: bool = False
    is_text: bool = False
    folder: Path = Path()
    done: float = 1

    @property
    def processor(self) -> str:
        return self.target.partition(":")[0]


class Unreadable(NamedTuple):
    """A part of a folder or archive. It is an `error` if it is damaged, and not just in a form unknown to audit."""

    name: str
    reason: str
    error: bool


class NotMachineCode(UserError):
    pass


class TooLarge(UserError):
    pass


Found = Iterator[DeviceCode | Unreadable]


class Unpacker:
    """For one of the user's arguments."""

    def __init__(self, scratch: Path, assembly: Assembly, wanted: Sequence[str]) -> None:
        self.scratch = scratch
        self.wanted = wanted
        self.passed_over: set[str] = set()
        # The triple before it has been spelled in several ways.
        self.target = rf"\b({assembly.processors.rstrip('*')}[\w-]+(?::\w+[+-])*)"
        self._numbers = count()
        self._unpacked_bytes = 0
        # The libraries whose device code was moved to a kpack archive, and whether there is any such archive.
        self._emptied: list[str] = []
        self._has_kpack = False

    def find(self, path: Path) -> Found:
        if path.is_dir():
            yield from self._in_folder(path)
        elif path.is_file():
            yield from self._in_file(str(path), path, depth=0, named=True)
        else:
            raise UserError("it is not a file" if path.exists() else "it does not exist")
        for name in () if self._has_kpack else self._emptied:
            reason = "its device code is in a .kpack file, usually under .kpack beside its folder; audit that"
            yield Unreadable(name, reason, name == str(path))

    def _fresh(self) -> Path:
        return self.scratch / str(next(self._numbers))

    def _takes(self, target: str) -> bool:
        processor = target.partition(":")[0]
        if self.wanted and processor not in self.wanted:
            self.passed_over.add(processor)
        return processor not in self.passed_over

    def _spend(self, size: int) -> None:
        self._unpacked_bytes += size
        if self._unpacked_bytes > MOST_UNPACKED_BYTES:
            raise TooLarge(f"it unpacks to more than the limit of {MOST_UNPACKED_BYTES >> 30} GiB")

    def _copy(self, source: IO[bytes], size: int | None, copy: Path) -> None:
        """With no size, to the end."""
        try:
            with copy.open("wb") as file:
                while piece := source.read(min(1 << 20, size - file.tell()) if size is not None else 1 << 20):
                    self._spend(len(piece) if size is None else 0)
                    file.write(piece)
        except OSError as error:
            raise NoRoom if error.errno == errno.ENOSPC else error from None

    def _in_folder(self, folder: Path) -> Found:
        def unreadable(error: OSError) -> None:
            raise error

        paths, seen = [], set()
        for parent, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
            folders.sort(key=lambda name, parent=parent: (Path(parent, name).is_symlink(), name))  # type: ignore[misc]
            if os.path.realpath(parent) in seen:
                folders.clear()
            else:
                seen.add(os.path.realpath(parent))
                paths += [Path(parent, name) for name in names]
        yield from (Unreadable(str(path), "it is a link to nothing", False) for path in paths if not path.exists())
        # A library's links lead to the same file.
        links_first = sorted(filter(Path.is_file, sorted(paths)), key=Path.is_symlink, reverse=True)
        for path in sorted({path.resolve(): path for path in links_first}.values()):
            self._unpacked_bytes = 0
            yield from _or_why_not(str(path), self._in_file(str(path), path, depth=0, named=False))

    def _in_file(self, name: str, path: Path, depth: int, *, named: bool) -> Found:
        """`depth` counts the archives round it. What cannot be device code is passed over unless the user named it."""
        with path.open("rb") as file:
            start = file.read(_START_BYTES)
        if start.startswith(_ELF):
            yield from self._in_elf(name, path)
        elif start.startswith(_BUNDLES):
            yield from self._in_bundles(name, path, 0, path.stat().st_size)
        elif start.startswith(archives.THIN_ARCHIVE) and depth:
            raise NotMachineCode("it is a thin archive, which only names its objects; unpack it, and audit that")
        elif archives.has_members(start) or start.startswith(kpack.MAGIC):
            if depth >= DEEPEST_NESTING:
                raise UserError(f"it has archives inside each other past the limit of {DEEPEST_NESTING}")
            is_kpack = start.startswith(kpack.MAGIC)
            self._has_kpack |= is_kpack
            with nullcontext(kpack.members_of(path)) if is_kpack else archives.members_of(path, name, start) as members:
                self._spend(sum(member.size or 0 for member in members))
                for member in members:
                    inner = f"{name}({member.name})"
                    yield from _or_why_not(inner, self._in_member(inner, member, depth + 1))
        elif start.startswith(_BITCODE):
            raise NotMachineCode("it is LLVM bitcode, which has no machine code yet; audit what is compiled from it")
        elif start.startswith(_ZSTANDARD):
            raise NotMachineCode("it is compressed with zstd; unpack it, and audit that")
        elif start and b"\0" not in start and (named or _is_assembly(name)):
            yield from self._in_text(name, path)
        elif named:
            raise UserError("it has no device code: it is not an object, a library, an offload bundle or assembly text")
        elif start and _is_assembly(name):
            raise NotMachineCode("it is not text in UTF-8")

    def _in_member(self, name: str, member: archives.Member, depth: int) -> Found:
        with member.open() as file:
            start = file.read(_START_BYTES)[: member.size]
        if start.startswith(_KNOWN_STARTS) or archives.has_members(start) or _is_assembly(member.name):
            copy, kept = self._fresh(), False
            with member.open() as file:
                self._copy(file, member.size, copy)
            for found in self._in_file(name, copy, depth, named=False):
                if isinstance(found, DeviceCode) and found.path == copy:
                    found, kept = found._replace(unpacked=True), True
                yield found
            if not kept:
                copy.unlink()

    def _in_elf(self, name: str, path: Path) -> Found:
        elf = read_elf(path)
        if elf.is_amdgpu:
            target = target_of(path, elf)
            if not target and len(self.wanted) != 1:
                raise UserError("the installed LLVM cannot tell its target; install a newer one, or give --arch")
            if self._takes(target := target or self.wanted[0]):
                yield DeviceCode(name, path, target)
        elif elf.section(kpack.REFERENCE):
            self._emptied.append(name)
        elif fat := elf.section(".hip_fatbin"):
            if fat.offset + fat.size > path.stat().st_size:
                raise UserError("it is truncated: its device code ends past the end of the file")
            yield from self._in_bundles(name, path, fat.offset, fat.offset + fat.size)
        elif any(section.name.startswith((bundles.PLAIN.decode(), ".llvm.offloading")) for section in elf.sections):
            raise NotMachineCode(
                "its device code is bitcode that is not yet linked (-fgpu-rdc); audit what is linked from it"
            )

    def _in_bundles(self, name: str, path: Path, start: int, end: int) -> Found:
        bundle = self._fresh()
        for extent in bundles.extents(path, start, end):
            self._spend(extent.unpacked_size)
            with path.open("rb") as file:
                file.seek(extent.start)
                self._copy(file, extent.size, bundle)
            for entry in bundles.entries(bundle):
                target = re.search(self.target, entry)
                if target and self._takes(target[1]):
                    bundles.unbundle(bundle, entry, output := self._fresh())
                    with output.open("rb") as file:
                        if file.read(4).startswith(_BITCODE):
                            raise NotMachineCode("its device code is LLVM bitcode; audit what is linked from it")
                    done = (extent.start + extent.size - start) / (end - start)
                    yield DeviceCode(name, output, target[1], unpacked=True, done=done)
        bundle.unlink(missing_ok=True)

    def _in_text(self, name: str, path: Path) -> Found:
        text = read_text(path)
        if re.search(r"^target (triple|datalayout) =", text, re.MULTILINE):
            raise NotMachineCode("it is LLVM IR, which has no machine code yet; audit what is compiled from it")
        # The compiler's -S for several targets, or for the host too, is a bundle in text.
        parts = list(re.finditer(r"^\W* __CLANG_OFFLOAD_BUNDLE____START__ (\S+)$", text, flags=re.MULTILINE))
        ends = [*(part.start() for part in parts[1:]), len(text)]
        bodies = [
            "\n" * text.count("\n", 0, part.end()) + text[part.end() : end]
            for part, end in zip(parts, ends, strict=False)
            if re.search(self.target, part[1])
        ]
        for body in bodies if parts else [text]:
            stated = re.search(rf'^[ \t]*\.amdgcn_target\s+".*?{self.target}[^"]*"', body, re.MULTILINE | re.IGNORECASE)
            if not stated and len(self.wanted) != 1:
                raise NotMachineCode(
                    "it names no AMD target; if it is AMD GPU assembly, give one processor with --arch"
                )
            if self._takes(target := stated[1].lower() if stated else self.wanted[0]):
                # The assembler insists on its own spelling of the target, so it gets that from its flags alone.
                output = self._fresh()
                output.write_text(body.replace(stated[0], "") if stated else body, encoding="utf-8")
                yield DeviceCode(name, output, target, unpacked=True, is_text=True, folder=path.parent)


def _or_why_not(name: str, found: Found) -> Found:
    """One part that is damaged does not hide the others."""
    try:
        yield from found
    except (TooLarge, NoRoom):
        raise
    except (UserError, OSError) as error:
        yield Unreadable(name, str(error), not isinstance(error, NotMachineCode))


def _is_assembly(name: str) -> bool:
    return PurePath(name.rstrip(")")).suffix.lower() in _ASSEMBLY_SUFFIXES
