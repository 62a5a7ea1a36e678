"""The atomics that give nothing back."""

import re
from typing import NamedTuple

from gfxgen.backends.family import Family
from gfxgen.backends.lowered import atomic_set
from gfxgen.backends.ptx.forms import CONSTRAINTS, Form, form


class Buffer(NamedTuple):
    available: str
    reductions: tuple[tuple[str, Form], ...]


def _form(name: str, mnemonic: str) -> Form:
    """A vector goes in 32-bit registers."""
    bits, *lanes = map(int, re.findall(r"\d+", name))
    size = 4 if lanes else bits // 8
    count = bits * lanes[0] // 32 if lanes else 1
    arguments = ", ".join(f"%{number + 1}" for number in range(count))
    inputs = "".join(f', "{CONSTRAINTS[size]}"(x.at[{number}])' for number in range(count))
    return form(mnemonic, f"[%0], {{{arguments}}};" if count > 1 else "[%0], %1;", "", f'"l"(at){inputs}')


def instructions(family: Family) -> Buffer:
    pointer = family.atomics.pointer
    return Buffer(atomic_set(pointer), tuple((name, _form(name, text)) for name, text in pointer.items()))
