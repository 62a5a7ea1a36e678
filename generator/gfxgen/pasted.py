"""Reads the bits of assembly that people paste into `explain`, for no GPU in particular."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from gfxgen.backends.base import AccessKind
from gfxgen.backends.family import Family
from gfxgen.backends.load import BACKENDS

_COUNT = r"(0x[0-9a-f]{1,8}|0|[1-9][0-9]{0,8})"


class Access(NamedTuple):
    """With no `kind`, the text had only modifiers."""

    kind: AccessKind | None
    modifiers: tuple[str, ...]


def _code(text: str) -> str:
    """Without a disassembler's comment, or the quotes of an asm statement."""
    return re.split(r"//|;", text)[0].strip().strip('"')


def access_in(text: str, families: Sequence[Family]) -> Access | None:
    """A memory instruction, or cache modifiers alone."""
    words = re.findall(r"[^\s,]+", _code(text))
    known = {modifier.lower(): modifier for f in families for modifier in BACKENDS[f.isa].modifiers(f)}
    # PTX joins its qualifiers to the mnemonic.
    parts = [part for word in words for part in re.findall(r"\.?[^.]+", word.lower())]
    modifiers = tuple(known[part] for part in parts if part in known)
    kinds = (
        known_class.kind
        for family in families
        for known_class in family.assembly.classes.values()
        if words and any(fnmatchcase(words[0], glob) for glob in known_class.match)
    )
    for kind in kinds:
        if kind == "load" or kind == "store" or kind == "atomic":
            return Access(kind, modifiers)
    return Access(None, modifiers) if modifiers and len(modifiers) == len(parts) else None


def counts_in(text: str, families: Sequence[Family]) -> dict[str, int]:
    """By counter, from a wait that names its counters."""
    code = " ".join(_code(text).lower().split())
    for instruction, counters in (wait for family in families for wait in family.assembly.waits.items()):
        if found := re.fullmatch(rf"{re.escape(instruction)} ?{_COUNT}", code):
            count = int(found[1], 0)
            # Two counters take a byte each.
            return dict(zip(counters, divmod(count, 256) if len(counters) == 2 else [count], strict=False))
    return {name: int(count, 0) for name, count in re.findall(rf"(\w+) ?\( ?{_COUNT} ?\)", code)}


def is_wait(text: str, families: Sequence[Family]) -> bool:
    return any(text.split()[:1] == [f.assembly.combined_wait] for f in families) or bool(counts_in(text, families))
