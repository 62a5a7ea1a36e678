"""The filters that lay a lowered operation out as C++."""

from gfxgen.backends.lowered import Asm, Lowered
from gfxgen.cpp import COLUMNS

_ASM = "asm volatile("
_LONGEST_HEAD = 62


def statement(code: Lowered, indent: int = 0) -> str:
    """What does not fit one line breaks after each instruction. `indent` is the first line's."""
    if not isinstance(code, Asm):
        return code.statement
    operands = " ".join(filter(None, [":", code.outputs, ":", code.inputs, ': "memory");']))
    *first, last = code.lines or ("",)
    text = [*(f'"{line}\\n\\t"' for line in first), f'"{last}" {operands}'] if first else [f'"{last}"', operands]
    whole = _ASM + " ".join(text)
    return whole if indent + len(whole) <= COLUMNS else _ASM + ("\n" + " " * (indent + len(_ASM))).join(text)


def body(code: Lowered | None) -> str:
    """Of a function that has only this statement, or none."""
    text = statement(code, 4) if code else ""
    if len(text) > COLUMNS - _LONGEST_HEAD:
        return f"{{\n    {text}\n}}"
    return f"{{ {text} }}" if text else "{}"
