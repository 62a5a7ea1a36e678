"""Reads the compiled probes: kernels that are cut into named segments by marks in their text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gfxgen.isa.control.flow import Flow
from gfxgen.isa.decoding.instructions import ACCESSES, Instruction, Reader
from gfxgen.isa.decoding.registers import registers_in
from gfxgen.isa.executor.image import Descriptor, read_descriptors
from gfxgen.spec.model import Kind
from gfxgen.toolchain.clang import Clang
from gfxgen.toolchain.processes import ToolError, checked

Key = tuple[str | int, ...]

_MARK = re.compile(r"(?:\.set |// )?probe_([a-z_]+?)((?:_\d+)*)\b")
# What values.hpp leaves in the text: where a call starts, and the registers of each argument and result.
_NOTE = re.compile(r'\.ident\s+"((call|given|result) (.*))"')
_STATEMENT = re.compile(
    r"(?<=asm_begins, 1\n)(?!\s*\.(?:ident|set probe_|set asm_ends))(.*?\n)(?=\s*\.set asm_ends)", re.DOTALL
)
_BETWEEN = '.ident "asm_between"'
_BODY = re.compile(r"^(probe\w+):.*?\n(.*?)^(?:\.Lfunc_end|\s*\.section)", re.MULTILINE | re.DOTALL)


class Segment(NamedTuple):
    code: list[Instruction]

    def find(self, *kinds: Kind) -> list[int]:
        return [index for index, instruction in enumerate(self.code) if instruction.kind in (kinds or ACCESSES)]

    def cut(self, start: int = 0, end: int | None = None) -> "Segment":
        return Segment(self.code[start:end])

    def counts(self) -> dict[str, int]:
        """The lowest count that each counter is waited down to."""
        waits = (item for instruction in self.code for item in (instruction.waits or {}).items())
        return dict(sorted(waits, key=lambda item: -item[1]))

    def drained(self) -> set[str]:
        return {counter for counter, count in self.counts().items() if count == 0}

    def states(self) -> int:
        return sum(instruction.states for instruction in self.code)

    def padding(self) -> int:
        return sum(instruction.states for instruction in self.code if instruction.kind == "padding")

    def show(self, *kinds: Kind) -> str:
        return "; ".join(i.text for i in self.code if not kinds or i.kind in kinds) or "nothing"


class Listing(NamedTuple):
    segments: dict[Key, Segment]
    kernels: dict[str, Flow]
    descriptors: Mapping[str, Descriptor]

    def named(self, name: str) -> Iterator[tuple[tuple[int, ...], Segment]]:
        return ((tuple(map(int, key[1:])), segment) for key, segment in self.segments.items() if key[0] == name)


def mark_key(line: str) -> Key | None:
    mark = _MARK.match(line)
    return (mark[1], *map(int, mark[2].split("_")[1:])) if mark else None


def kernel_bodies(assembly: str) -> tuple[str, str]:
    """The compiler's own kernels, and those that use the headers. Asm statements are marked with directives."""
    text = re.sub(r"^\s*\.cfi_.*\n", "", assembly, flags=re.MULTILINE)
    text = text.replace(";;#ASMSTART", ".set asm_begins, 1").replace(";;#ASMEND", ".set asm_ends, 1")
    bodies = [f"{name}:\n{body}" for name, body in _BODY.findall(text)]
    own = "".join(body for body in bodies if body.startswith("probeOwn"))
    return own, "".join(body for body in bodies if not body.startswith("probeOwn"))


def _note(found: re.Match[str]) -> Instruction:
    note = Instruction(found[1], found[2], "other")
    note.states = 0
    if note.mnemonic == "result":
        note.reads = note.touches = registers_in(found[3])
    return note


def read_listing(text: str, reader: Reader, descriptors: Mapping[str, Descriptor]) -> Listing:
    listing = Listing({}, {}, descriptors)
    for name, body in zip(*[iter(re.split(r"^(probe\w+):", text, flags=re.MULTILINE)[1:])] * 2, strict=True):
        whole, segment, labels = Segment([]), Segment([]), {}
        for line in filter(None, (raw.partition(";")[0].strip() for raw in body.split("\n"))):
            if line.endswith(":"):
                labels[line[:-1]] = len(whole.code)
            elif key := mark_key(line):
                segment = listing.segments[key] = Segment([])
            elif (note := _NOTE.match(line)) or not line.startswith("."):
                instruction = _note(note) if note else reader.cache.get(line) or reader.read(line)
                whole.code.append(instruction)
                segment.code.append(instruction)
        end = len(whole.code)
        branches = {at: labels.get(whole.code[at].words()[0], end) for at in whole.find("branch", "jump")}
        listing.kernels[name] = Flow(whole.code, {at: [target] for at, target in branches.items() if target < end})
    return listing


class Compiled(NamedTuple):
    """The compiler's own kernels are read. The text of those that use the headers is as the assembler understood it."""

    own: Listing
    own_text: str
    others: str
    wave_size: int


def compile_probes(compiler: Clang, folder: Path, source: str, processor: str, flags: Sequence[str] = ()) -> Compiled:
    text = compiler.assembly_text(folder, source, processor, flags)
    size = re.search(rf"{re.escape(str(compiler.assembly.wave_key))}:\s*(\d+)", text)
    if not size:
        raise ToolError(f"{compiler.path} printed no AMD kernel for a probe")
    own, others = kernel_bodies(text)
    # Only the headers' asm needs the assembler, which refuses a little of what the compiler prints by itself.
    parts = _STATEMENT.split(others)
    if statements := list(dict.fromkeys(parts[1::2])):
        understood = checked(compiler.assemble(f"{_BETWEEN}\n".join(statements), processor, int(size[1])))
        respelled = dict(zip(statements, re.split(r"^.*asm_between.*\n", understood, flags=re.MULTILINE), strict=True))
        parts[1::2] = (respelled[statement] for statement in parts[1::2])
    return Compiled(read_listing(own, compiler.reader, read_descriptors(text)), own, "".join(parts), int(size[1]))
