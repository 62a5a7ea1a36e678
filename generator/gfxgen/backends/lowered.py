"""What an operation becomes: an asm statement, or one in C++."""

from collections.abc import Iterable
from typing import NamedTuple

from gfxgen.cpp import wrap

Lines = tuple[str, ...]


class Builtin(NamedTuple):
    """A C++ statement that leaves the instruction to the compiler."""

    statement: str


class Asm(NamedTuple):
    """`outputs` and `inputs` are C++ operand lists."""

    lines: Lines
    outputs: str = ""
    inputs: str = ""


Lowered = Builtin | Asm


def atomic_set(names: Iterable[str]) -> str:
    return " |\n    ".join(wrap([f"atomic::{name}" for name in names], " | ", 112)) or "0"
