"""What no machine code shows: that each asm statement tells the compiler not to move or delete it."""

import re
from collections.abc import Iterator, Mapping

from gfxgen.verify.results import Outcome, expect

_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"', re.DOTALL)
_STATEMENT = re.compile(r"\basm\s*(volatile)?\s*\(([^;]*);")


def _without_text(found: re.Match[str]) -> str:
    return found[0] if found[0] == '"memory"' else "\n" * found[0].count("\n")


def check_asm_text(headers: Mapping[str, str]) -> Iterator[Outcome]:
    for name, text in headers.items():
        code = _COMMENT_OR_STRING.sub(_without_text, text)
        for found in _STATEMENT.finditer(code):
            # One with nothing but a result, such as the clock, has no part in memory.
            if found[1] and (found[2].count(":") < 2 or '"memory"' in found[2]):
                continue
            line = code.count("\n", 0, found.start()) + 1
            expected = 'asm volatile, with a "memory" clobber'
            yield expect("ordering", False, f"{name}:{line}", expected, text.split("\n")[line - 1].strip())
