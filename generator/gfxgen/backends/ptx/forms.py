"""An instruction's text on either side of its qualifiers, which the header's macros put in."""

import re
from typing import NamedTuple

from gfxgen.backends.family import Family
from gfxgen.backends.lowered import Asm
from gfxgen.backends.ptx.sections import Ordered

CONSTRAINTS = {2: "h", 4: "r", 8: "l"}


class Form(NamedTuple):
    """`operands` has the asm's outputs, a colon, and its inputs."""

    head: str
    tail: str
    operands: str


def ordered(family: Family) -> Ordered:
    assert family.ordered, "the rules require it"
    return family.ordered


def form(mnemonic: str, arguments: str, outputs: str, inputs: str) -> Form:
    head, *rest = re.split(r"\{\w+\}", mnemonic)
    tail = "".join(rest[-1:])
    return Form(head, f"{tail} {arguments}", f"{outputs} : {inputs}".strip())


def special(lines: tuple[str, ...], outputs: str = "", inputs: str = "") -> Asm:
    """The spec's own text, with its one operand."""
    escaped = (line.replace("%", "%%").replace("{result}", "%0").replace("{count}", "%0") for line in lines)
    return Asm(tuple(f"{line};" for line in escaped), outputs, inputs)
