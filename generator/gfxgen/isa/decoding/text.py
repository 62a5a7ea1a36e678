"""Reads functions from assembly text as LLVM prints it, with no assembler: no macros, and no symbols for registers."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from gfxgen.isa.control.functions import Function
from gfxgen.isa.decoding.instructions import Instruction, Reader

_LABEL = re.compile(r'("[^"]+"|[\w.$]+):')
_FAR_TARGET = re.compile(r"\(?(\.L\w+)-\.L\w+")
_NOT_CODE = re.compile(r"^\s*\.amdgpu_metadata$.*?^\s*\.end_amdgpu_metadata$", re.MULTILINE | re.DOTALL)
_FAR_JUMP_LENGTH = 8


class _Body:
    def __init__(self, name: str) -> None:
        self.name = name
        self.code: list[Instruction] = []
        self.lines: list[int] = []
        self.labels: dict[str, int] = {}

    def address(self, index: int) -> int:
        return self.lines[index] if index < len(self.lines) else self.lines[-1] + 1

    def first_from(self, line: int) -> int:
        return bisect_left(self.lines, line)

    def target(self, index: int) -> int | None:
        if self.code[index].kind in ("branch", "jump"):
            names = self.code[index].words()[:1]
        else:
            # The compiler writes a far jump as a difference of labels, just before it.
            nearby = self.code[max(0, index - _FAR_JUMP_LENGTH) : index + 1]
            names = [name for instruction in nearby for name in _FAR_TARGET.findall(instruction.text)]
        if names and re.fullmatch(r"-\d+", names[-1]):
            return self.address(max(0, index + 1 + int(names[-1])))
        return self.address(self.labels[names[-1]]) if names and names[-1] in self.labels else None


def printed_functions(text: str, reader: Reader) -> Iterator[Function]:
    """An instruction's address is the number of its line."""
    kernels = set(re.findall(r"^\s*\.amdhsa_kernel (\S+)", text, re.MULTILINE))
    exported = set(re.findall(r"^\s*\.(?:globl|weak)\s+(\S+)", text, re.MULTILINE))
    bodies: list[_Body] = []
    body: _Body | None = None
    code_only = _NOT_CODE.sub(lambda found: "\n" * found[0].count("\n"), text)
    for number, raw in enumerate(code_only.split("\n"), 1):
        line = " ".join(raw.partition(";")[0].partition("//")[0].split())
        if label := _LABEL.match(line):
            line = line[label.end() :].strip()
            if label[1].startswith(".Lfunc_end"):
                body = None
            elif body and label[1] not in exported:
                body.labels[label[1]] = len(body.code)
            elif not label[1].startswith(".L"):
                bodies.append(body := _Body(label[1].strip('"')))
        if line.startswith((".section", ".text", ".size")):
            body = None
        elif body and line and not line.startswith("."):
            body.code.append(reader.cache.get(line) or reader.read(line))
            body.lines.append(number)
    for body in bodies:
        if body.code:
            yield Function(body.name, body.name in kernels, body.code, body.address, body.target, body.first_from)
