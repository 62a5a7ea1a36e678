"""Reads llvm-objdump's output, a function at a time."""

import re
import shutil
import struct
from bisect import bisect_left
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from gfxgen.isa.control.functions import Function
from gfxgen.isa.decoding.instructions import Instruction, Reader
from gfxgen.isa.evaluation.numbers import signed
from gfxgen.spec.instructions import instructions
from gfxgen.toolchain.elf import Elf
from gfxgen.toolchain.llvm import timeout_factor_for, tool_for
from gfxgen.toolchain.processes import stream

_SYMBOL = re.compile(r"([0-9a-f]{16}) (.{7}) (\S+)\t([0-9a-f]{16}) (?:\.\w+ )?(\S+)")
_LABEL = re.compile(r"([0-9a-f]{16}) <(.+)>:$")
_SECTION = re.compile(r"Disassembly of section (.*):$")
_SOURCE = re.compile(r"; .*:\d+$")
_REFUSED = re.compile(r"\.long 0x([0-9a-f]{8}) +// ([0-9A-F]+):")
_WORD_BYTES = 4
_DESCRIPTOR_BYTES = 64


class _Listed:
    """`places` has what the disassembler printed after each instruction: its address and its encoding."""

    def __init__(self, name: str, end: int | None) -> None:
        self.name = name
        self.end = end
        self.code: list[Instruction] = []
        self.places: list[str] = []

    def address(self, index: int) -> int:
        if index < len(self.places):
            return int(self.places[index].partition(":")[0], 16)
        return self.address(index - 1) + _WORD_BYTES * len(re.findall(r" [0-9A-F]{8}\b", self.places[index - 1]))

    def first_from(self, address: int) -> int:
        """The addresses are printed at one width, so they are in order as text."""
        return bisect_left(self.places, f"{address:012X}")

    def target(self, index: int) -> int | None:
        """From the encoding, because hand-written kernels repeat each other's labels."""
        if self.code[index].kind not in ("branch", "jump"):
            return None
        address, word = self.places[index].split()[:2]
        return int(address[:-1], 16) + _WORD_BYTES * (1 + signed(int(word, 16), 16))

    def trim(self) -> None:
        """What pads a function to the start of the next is not code."""
        if self.end:
            length = self.first_from(self.end)
            del self.code[length:], self.places[length:]


class Disassembly:
    def __init__(self, path: Path, elf: Elf, processor: str, reader: Reader, scratch: Path, wave64: bool) -> None:
        """`scratch` names a file that this may write. Without `wave64`, a mask may be shown as half of itself."""
        self.path, self.elf, self.reader = path.absolute(), elf, reader
        objdump = tool_for("llvm-objdump", reader.assembly.triple, processor, self.path)
        self.command = [objdump, f"--mcpu={processor}", "--disassemble", "--disassemble-zeroes"]
        if wave64:
            self.command.append(f"--mattr=+{reader.assembly.wave_feature}64")
        if reader.half_registers:
            self.command.append(f"--mattr=+{instructions().half_register_feature}")
        # These two are filled before the first function is given.
        self.symbols: list[str] = []
        self._descriptors: dict[str, tuple[str, int]] = {}
        self._fill_unused_fields(processor, scratch)

    def descriptor_of(self, kernel: str) -> bytes:
        """Empty for a function that is no kernel."""
        name, address = self._descriptors.get(kernel, ("", 0))
        section = self.elf.section(name) if name else None
        if not section or not 0 <= address - section.address < section.size:
            return b""
        with self.path.open("rb") as file:
            file.seek(section.offset + address - section.address)
            return file.read(_DESCRIPTOR_BYTES)

    def _output(self, *flags: str) -> Iterator[str]:
        return stream([*self.command, *flags, str(self.path)], timeout_factor_for(self.path))

    def _fill_unused_fields(self, processor: str, copy: Path) -> None:
        fields = [field for field in instructions().unused_fields if fnmatchcase(processor, field.processors)]
        text = self.elf.section(".text")
        if not fields or not text:
            return
        refused = [found for piece in self._output("--section=.text") for found in _REFUSED.findall(piece)]
        changes = {int(at, 16): f.set for word, at in refused for f in fields if int(word, 16) & f.mask == f.word}
        if changes:
            self.path = shutil.copyfile(self.path, copy)
            with copy.open("r+b") as file:
                for address, bits in changes.items():
                    layout, offset = struct.Struct(f"<{len(bits)}I"), text.offset + address - text.address
                    file.seek(offset)
                    words = layout.unpack(file.read(layout.size).ljust(layout.size, b"\0"))
                    file.seek(offset)
                    file.write(layout.pack(*(word | more for word, more in zip(words, bits, strict=True))))

    def functions(self) -> Iterator[Function]:
        # By section and address: the name of the function that starts there, and where it ends if its symbol says.
        starts: dict[tuple[str, int], tuple[str, int | None]] = {}
        kernels = self._descriptors
        current: _Listed | None = None
        code: list[Instruction] = []
        places: list[str] = []
        section = ""
        cache, read = self.reader.cache, self.reader.read
        for piece in self._output("--syms"):
            for line in piece.split("\n"):
                text, comment, place = line.partition("// ")
                if comment and current:
                    code.append(cache.get(text) or read(text))
                    places.append(place)
                elif label := _LABEL.match(line):
                    start = starts.get((section, int(label[1], 16)))
                    if start or not current:
                        yield from _finished(current, kernels)
                        current = _Listed(*start) if start else _Listed(label[2], None)
                        code, places = current.code, current.places
                elif heading := _SECTION.match(line):
                    yield from _finished(current, kernels)
                    current, section = None, heading[1]
                elif (symbol := _SYMBOL.match(line)) and symbol[2] != "l      ":
                    address, size = int(symbol[1], 16), int(symbol[4], 16)
                    if symbol[5].endswith(".kd"):
                        kernels[symbol[5].removesuffix(".kd")] = symbol[3], address
                    elif {*symbol[2]} & {*"Fgw"}:
                        starts[symbol[3], address] = symbol[5], address + size if size else None
                        self.symbols += [symbol[5]] * ("O" not in symbol[2])
        yield from _finished(current, kernels)

    def source_lines(self, wanted: Collection[tuple[int, str]]) -> dict[tuple[int, str], str]:
        """By address and mnemonic. It runs the disassembler again, so it is only for instructions in findings."""
        if not wanted or not self.elf.section(".debug_line"):
            return {}
        addresses = [address for address, _ in wanted]
        span = f"--start-address={min(addresses)}", f"--stop-address={max(addresses) + 1}"
        lines, source = {}, ""
        printed = {f"{address:012X}" for address in addresses}
        for line in (line for piece in self._output("--line-numbers", *span) for line in piece.split("\n")):
            text, comment, place = line.partition("// ")
            if not comment and _SOURCE.match(line):
                source = "" if line.endswith(":0") else line[2:].removeprefix("./")
            elif source and (address := place.partition(":")[0]) in printed:
                lines[int(address, 16), text.split()[0]] = source
        return lines


def _finished(listed: _Listed | None, kernels: Collection[str]) -> Iterator[Function]:
    if listed:
        listed.trim()
        if listed.code:
            yield Function(
                listed.name, listed.name in kernels, listed.code, listed.address, listed.target, listed.first_from
            )
