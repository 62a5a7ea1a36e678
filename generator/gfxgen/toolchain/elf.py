"""What audit needs from an ELF file's headers."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import msgpack
from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import NoteSection

from gfxgen.errors import UserError
from gfxgen.toolchain.llvm import installed
from gfxgen.toolchain.processes import run

_LONGEST_COMMENT, _LONGEST_NOTE = 1 << 16, 1 << 26
_METADATA_OWNER = "AMDGPU"

_targets: dict[tuple[int, int], str | None] = {}


class Section(NamedTuple):
    name: str
    address: int
    offset: int
    size: int


class Elf(NamedTuple):
    """`compiler` is the major version of the oldest clang that it says made it."""

    is_amdgpu: bool
    flags: tuple[int, int]
    sections: list[Section]
    compiler: int | None

    def section(self, name: str) -> Section | None:
        return next((section for section in self.sections if section.name == name), None)


def clang_version(text: str) -> int | None:
    return min(map(int, re.findall(r"clang version (\d{1,3})\b", text)), default=None)


def read_elf(path: Path) -> Elf:
    with path.open("rb") as file:
        try:
            elf = ELFFile(file)
            sections = [Section(s.name, s["sh_addr"], s["sh_offset"], s["sh_size"]) for s in elf.iter_sections()]
        except (ELFError, ValueError, OverflowError, OSError) as error:
            raise UserError(f"it is truncated or damaged: {error}") from None
        flags = elf["e_ident"]["EI_ABIVERSION"], elf["e_flags"]
        found = Elf(elf["e_machine"] == "EM_AMDGPU", flags, sections, None)
        if found.is_amdgpu and (comment := found.section(".comment")):
            file.seek(min(comment.offset, path.stat().st_size))
            text = file.read(min(comment.size, _LONGEST_COMMENT)).decode(errors="replace")
            return found._replace(compiler=clang_version(text))
        return found


def kernels_of(path: Path, elf: Elf) -> list[dict[str, Any]]:
    """The metadata of each kernel. Hand-written code may have none."""
    note = elf.section(".note")
    if note is None or note.size > _LONGEST_NOTE:
        return []
    with path.open("rb") as file:
        try:
            section = ELFFile(file).get_section_by_name(note.name)
            notes = section.iter_notes() if isinstance(section, NoteSection) else ()
            documents = [msgpack.unpackb(found["n_descdata"]) for found in notes if found["n_name"] == _METADATA_OWNER]
            return [dict(kernel) for document in documents for kernel in document.get("amdhsa.kernels", ())]
        except (ELFError, ValueError, TypeError, AttributeError) as error:
            raise UserError(f"its kernels' metadata is damaged: {error}") from None


def target_of(path: Path, elf: Elf) -> str | None:
    """Its processor and features, with colons between. LLVM knows the processor of each number, new ones too."""
    if elf.flags not in _targets:
        headers = (
            run([readelf, "--file-header", str(path.absolute())]).output for readelf in installed("llvm-readelf")
        )
        named = next(filter(None, (re.search(r"Flags: +\w+, (\w*\d.*)", header) for header in headers)), None)
        _targets[elf.flags] = named[1].replace(", ", ":") if named else None
    return _targets[elf.flags]
