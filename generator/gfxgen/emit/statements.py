"""The filters that lay C++ out within the headers' columns."""

import textwrap
from collections.abc import Iterable

from gfxgen.backends.lowered import Asm, Lowered
from gfxgen.cpp import COLUMNS, comment_text, wrap

_ASM = "asm volatile("
# What a function's head may take of a line that has its body too.
_LONGEST_HEAD = 78
_INDENT = 4


def statement(code: Lowered, indent: int = 0) -> str:
    """Asm of several instructions has a line for each. `indent` is the first line's."""
    if not isinstance(code, Asm):
        return code.statement.replace("\n", "\n" + " " * indent)
    operands = " ".join(filter(None, [":", code.outputs, ":", code.inputs, ': "memory");']))
    *first, last = code.lines or ("",)
    text = [*(f'"{line}\\n\\t"' for line in first), f'"{last}"', operands]
    whole = _ASM + " ".join(text)
    if not first and indent + len(whole) <= COLUMNS - len(" \\"):
        return whole
    return _ASM + ("\n" + " " * (indent + len(_ASM))).join(text)


def body(code: Lowered | None, indent: int) -> str:
    """Of a function that has only this code, or none. `indent` is the function's."""
    text = statement(code, indent + _INDENT) if code else ""
    if "\n" in text or len(text) > COLUMNS - _LONGEST_HEAD:
        return f"{{\n{' ' * (indent + _INDENT)}{text}\n{' ' * indent}}}"
    return f"{{ {text} }}" if text else "{}"


def arguments(items: list[str], column: int) -> str:
    return (",\n" + " " * column).join(wrap(items, ", ", COLUMNS - column - len(");")))


def atomic_set(names: Iterable[str]) -> str:
    """The right-hand side of a member of a struct, with the space or the line break before it."""
    items, margin = [f"atomic::{name}" for name in names], "\n" + " " * 2 * _INDENT
    if len(items) <= 2:
        return " " + (" | ".join(items) or "0")
    return margin + f" |{margin}".join(wrap(items, " | ", COLUMNS - len(margin) - len(" |")))


def paragraph(text: str, indent: int) -> str:
    """A spec's text as a comment. A line is never left to end in a backslash, which would splice the next into it."""
    lines = textwrap.wrap(comment_text(text), COLUMNS - indent - len("// ."), break_on_hyphens=False)
    return "\n".join(f"{' ' * indent}// {comment_text(line)}" for line in lines)


FILTERS = {
    "comment": comment_text,
    "asm": statement,
    "body": body,
    "arguments": arguments,
    "atomic_set": atomic_set,
    "paragraph": paragraph,
}
