"""What an operation becomes: an asm statement, or one in C++."""

from typing import NamedTuple

Lines = tuple[str, ...]


class Code(NamedTuple):
    """C++ as it is written, a statement on each line."""

    statement: str


class Asm(NamedTuple):
    """`outputs` and `inputs` are C++ operand lists. A line may close its quotes round a macro's parameter."""

    lines: Lines
    outputs: str = ""
    inputs: str = ""


Lowered = Code | Asm
