"""Breaks lines that are too long. A namespace, a list of targets or a spec's words can make any line so."""

import re
import textwrap

from gfxgen.cpp import COLUMNS, wrap

_LITERAL = r'"(?:[^"\\]|\\.)*"'
_TRAILING_COMMENT = re.compile(rf'((?:{_LITERAL}|[^"/]|/(?!/))*?) +(//.*)')
_PIECE = re.compile(rf"(?:{_LITERAL}|[^\s\"])+")


def fold(text: str) -> str:
    lines = text.split("\n")
    if max(map(len, lines)) <= COLUMNS:
        return text
    for index, line in enumerate(lines):
        if len(line) > COLUMNS:
            continues = index > 0 and lines[index - 1].endswith("\\")
            lines[index] = "\n".join(_folded(line, in_directive=continues or line.startswith("#")))
    return "\n".join(lines)


def _folded(line: str, *, in_directive: bool) -> list[str]:
    code = line.lstrip()
    indent = line.removesuffix(code)
    if code.startswith("//"):
        pieces = textwrap.wrap(code[2:].strip(), max(20, COLUMNS - len(indent) - 4), break_on_hyphens=False)
        # A backslash at the end would splice the next line into the comment.
        return [f"{indent}// {piece}." if piece.endswith("\\") else f"{indent}// {piece}" for piece in pieces]
    if commented := _TRAILING_COMMENT.fullmatch(code):
        moved = [indent + commented[2], indent + commented[1]]
        return [part for each in moved for part in fold(each).split("\n")]
    if in_directive:
        # A directive may be broken anywhere, even inside a string, so long as nothing is added.
        pieces = wrap(re.findall(r"[^ ,]*[ ,]*", line), "", COLUMNS - 1)
        return [f"{piece}\\" for piece in pieces[:-1]] + pieces[-1:]
    width = COLUMNS - len(indent) - 4
    code = re.sub(_LITERAL, lambda literal: _in_parts(literal[0], width - 8), code)
    first, *rest = wrap(_PIECE.findall(code), " ", width)
    return [indent + first, *(f"{indent}    {piece}" for piece in rest)]


def _in_parts(literal: str, width: int) -> str:
    """As adjacent literals, if it is too long for one line."""
    return '" "'.join(wrap(re.findall(r"[^ ]+ *| +", literal), "", width))
