"""Reads llvm-objdump's output, a function at a time."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gfxgen.isa.flow import Flow
from gfxgen.isa.instructions import Instruction, Reader
from gfxgen.toolchain.processes import run, stream

_SYMBOL = re.compile(r"([0-9a-f]{16}) (.{7}) \S+\t([0-9a-f]{16}) (?:\.\w+ )?(\S+)")
_LABEL = re.compile(r"([0-9a-f]{16}) <(.+)>:$")
_TARGET = re.compile(r"<(.+?)(?:\+0x([0-9a-f]+))?>$")
_ADDRESS_MASK = (1 << 64) - 1

# Large libraries take longer than any probe does.
_PATIENCE = 30


class Symbol(NamedTuple):
    address: int
    size: int
    starts_function: bool


class Function(NamedTuple):
    """`places` has what the disassembler printed after each instruction: its address, encoding and target."""

    name: str
    code: list[Instruction]
    places: list[str]
    is_kernel: bool

    def address(self, index: int) -> int:
        return int(self.places[index].partition(":")[0], 16)

    def index_of(self, address: int) -> int | None:
        index = bisect_left(range(len(self.code)), address, key=self.address)
        return index if index < len(self.code) and self.address(index) == address else None


class CannotAnalyse(Exception):
    """Says why."""


class Disassembly:
    def __init__(self, objdump: str, path: Path, processor: str, reader: Reader) -> None:
        self.command = [objdump, f"--mcpu={processor}", str(path)]
        self.reader = reader
        self.symbols: dict[str, Symbol] = {}

    def functions(self) -> Iterator[Function]:
        function: Function | None = None
        code: list[Instruction] = []
        places: list[str] = []
        cache, read = self.reader.cache, self.reader.read
        for piece in stream([*self.command, "--syms", "--disassemble", "--disassemble-zeroes"], _PATIENCE):
            for line in piece.split("\n"):
                text, comment, place = line.partition("// ")
                if comment and function:
                    code.append(cache.get(text) or read(text))
                    places.append(place)
                elif label := _LABEL.match(line):
                    symbol = self.symbols.setdefault(label[2], Symbol(int(label[1], 16), 0, True))
                    if symbol.starts_function or not function:
                        yield from self._finished(function)
                        code, places = [], []
                        function = Function(label[2], code, places, f"{label[2]}.kd" in self.symbols)
                elif line.startswith("Disassembly of section"):
                    yield from self._finished(function)
                    function = None
                elif found := _SYMBOL.match(line):
                    self.symbols[found[4]] = Symbol(int(found[1], 16), int(found[3], 16), bool({*found[2]} & {*"Fgw"}))
        yield from self._finished(function)

    def _finished(self, function: Function | None) -> Iterator[Function]:
        if function and function.code:
            # What pads a function to the start of the next is not code.
            symbol = self.symbols[function.name]
            end = function.index_of(symbol.address + symbol.size) if symbol.size else None
            if end:
                del function.code[end:], function.places[end:]
            yield function

    def flow(self, function: Function) -> Flow:
        """Raises CannotAnalyse if control can reach something that cannot be followed."""
        targets: dict[int, int] = {}
        problems: dict[int, str] = {}
        unusual = ("branch", "jump", "set_address", "add_address", "opaque")
        for index in [index for index, instruction in enumerate(function.code) if instruction.kind in unusual]:
            instruction = function.code[index]
            if instruction.kind == "opaque":
                problems[index] = f"gfxgen cannot follow '{instruction.text}'"
                continue
            address = self._target(function, index)
            target = None if address is None else function.index_of(address)
            if target is not None:
                targets[index] = target
            elif instruction.kind != "set_address":
                problems[index] = f"'{instruction.text}' leaves the function"
            elif function.is_kernel or any(i.kind == "end" for i in function.code):
                # In any other function it is a return or a tail call.
                problems[index] = f"'{instruction.text}' goes to a computed address"
        flow = Flow(function.code, targets)
        if problems:
            reached = problems.keys() & {0, *flow.reachable(0)}
            if reached:
                raise CannotAnalyse(f"{problems[min(reached)]}, at {function.address(min(reached)):#x}")
        return flow

    def _target(self, function: Function, index: int) -> int | None:
        instruction = function.code[index]
        if instruction.kind == "set_address":
            return _long_branch(function, index)
        if instruction.kind == "add_address":
            offset = _literal(instruction)
            end = function.address(index) + 4 * len(function.places[index].partition(":")[2].split())
            return None if offset is None else end + offset & _ADDRESS_MASK
        named = _TARGET.search(function.places[index])
        name, past = (named[1], int(named[2] or "0", 16)) if named else (instruction.operand(0), 0)
        return self.symbols[name].address + past if name in self.symbols else None

    def source_lines(self, names: list[str]) -> dict[tuple[str, int], str]:
        """By function and address. It runs the disassembler again, so it is only for functions with findings."""
        lines = {}
        for start in range(0, len(names), 20):
            symbols = f"--disassemble-symbols={','.join(names[start : start + 20])}"
            name = source = ""
            for line in run([*self.command, "--line-numbers", symbols], patience=_PATIENCE).output.split("\n"):
                if (label := _LABEL.match(line)) and label[2] in names:
                    name, source = label[2], ""
                elif re.fullmatch(r"; .*:\d+", line):
                    source = "" if line.endswith(":0") else line[2:]
                elif source and (place := re.search(r"// ([0-9A-F]+):", line)):
                    lines[name, int(place[1], 16)] = source
        return lines


def _long_branch(function: Function, index: int) -> int | None:
    """A jump too far for a branch takes its own address, adds the low and then the high half, and goes there."""
    registers = function.code[index].touches
    offsets: list[int] = []
    for at in range(index - 1, max(index - 8, -1), -1):
        instruction = function.code[at]
        if instruction.kind == "get_address" and instruction.writes == registers and len(offsets) == 2:
            high, low = (offset & 0xFFFFFFFF for offset in offsets)
            return function.address(at + 1) + (high << 32 | low) & _ADDRESS_MASK
        if instruction.writes & registers:
            if (literal := _literal(instruction)) is None:
                return None
            offsets.append(literal)
    return None


def _literal(instruction: Instruction) -> int | None:
    """Its last operand. One of 32 bits is signed."""
    found = re.fullmatch(r"(lit(?:64)?\()?(-?(?:0x[0-9a-f]+|\d+))\)?", instruction.operand(-1))
    if not found:
        return None
    value = int(found[2], 0)
    return value - (1 << 32) if value >> 31 == 1 and found[1] != "lit64(" else value
