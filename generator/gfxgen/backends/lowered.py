"""What an operation becomes: a builtin, an asm statement, or nothing. And how a family's header lists those."""

from collections.abc import Iterable
from typing import NamedTuple

Lines = tuple[str, ...]


class Builtin(NamedTuple):
    """A C++ statement that leaves the instruction to the compiler. `instructions` are for the reader."""

    statement: str
    instructions: Lines = ()


class Asm(NamedTuple):
    """`guard` names a macro whose text comes first. `outputs` and `inputs` are C++ operand lists."""

    body: Lines
    outputs: str = ""
    inputs: str = ""
    before: Lines = ()
    after: Lines = ()
    guard: str = ""

    def lines(self) -> Lines:
        return (*self.before, *self.body, *self.after)


class Unsupported(NamedTuple):
    reason: str


Lowered = Builtin | Asm | Unsupported


class Case(NamedTuple):
    """One branch of a function in a family's header. `condition` is on that function's template parameters."""

    condition: str
    code: Builtin | Asm


def cases(pairs: Iterable[tuple[str, Lowered]]) -> tuple[Case, ...]:
    """Operations that meet the same condition share a case. One that is unsupported gets none."""
    found = {condition: code for condition, code in pairs if not isinstance(code, Unsupported)}
    return tuple(Case(condition, code) for condition, code in found.items())


def atomic_set(names: Iterable[str]) -> str:
    return " | ".join(f"atomic::{name}" for name in names) or "0"
