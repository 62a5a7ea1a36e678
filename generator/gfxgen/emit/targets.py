"""Families as templates see them, and sharing what is equal between them."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from gfxgen.backends.family import Family
from gfxgen.backends.load import BACKENDS
from gfxgen.cpp import COLUMNS, wrap


class Target(NamedTuple):
    name: str
    description: str
    isa: str
    processors: tuple[str, ...]
    condition: str
    wave_sizes: tuple[int, ...]
    cache_type: str
    cache_line_size: int
    macro: str


class Block(NamedTuple):
    """What holds under an #if condition."""

    condition: str
    value: Hashable


def any_of(tests: Iterable[str]) -> str:
    return " || \\\n    ".join(wrap(list(tests), " || ", COLUMNS - 12))


class Targets:
    """The chosen families."""

    def __init__(self, families: Sequence[Family], prefix: str) -> None:
        self.families = families
        self.all: list[Target] = []
        for family in families:
            macro = f"{prefix}DETAIL_FOR_{family.family.replace('-', '_').upper()}"
            # A user's family may have the name of a built-in one that keeps other processors.
            while any(macro == target.macro for target in self.all):
                macro += "_2"
            condition = any_of(BACKENDS[family.isa].tests(family.processors))
            about = family.family, family.description, family.isa, family.processors, condition
            self.all.append(Target(*about, family.wave.sizes, family.cache.type, family.cache.line_size or 0, macro))

    def blocks(self, value: Callable[[Family], Hashable], isa: str = "", *, alone: bool = False) -> list[Block]:
        """One for each different value. Its condition needs detail_target.hpp, unless it must stand `alone`."""
        tests: dict[Hashable, list[str]] = {}
        for family, target in zip(self.families, self.all, strict=True):
            if isa in ("", family.isa):
                own = BACKENDS[family.isa].tests(family.processors) if alone else [f"defined({target.macro})"]
                tests.setdefault(value(family), []).extend(own)
        return [Block(any_of(found), shared) for shared, found in tests.items()]
