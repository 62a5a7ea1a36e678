"""Families as templates see them."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from gfxgen.backends.family import Family
from gfxgen.backends.load import BACKENDS
from gfxgen.cpp import COLUMNS, wrap


class Target(NamedTuple):
    """docs/specs.md promises the fields up to `cache_line_size` to users' templates."""

    name: str
    description: str
    isa: str
    processors: tuple[str, ...]
    condition: str
    wave_sizes: tuple[int, ...]
    cache_type: str
    cache_line_size: int
    macro: str
    spec: Family
    facts: object


class Block(NamedTuple):
    """What holds under an #if condition."""

    condition: str
    value: Hashable


def _any_of(tests: Iterable[str]) -> str:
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
            about = family.family, family.description, family.isa, family.processors, self._condition([family])
            cache = family.cache.type, family.cache.line_size or 0
            self.all.append(
                Target(*about, family.wave.sizes, *cache, macro, family, BACKENDS[family.isa].facts(family))
            )

    def _condition(self, families: Sequence[Family]) -> str:
        def processors(among: Sequence[Family], isa: str) -> list[str]:
            return [processor for family in among if family.isa == isa for processor in family.processors]

        isas = dict.fromkeys(family.isa for family in families)
        tests = (BACKENDS[isa].tests(processors(families, isa), processors(self.families, isa)) for isa in isas)
        return _any_of(test for some in tests for test in some)

    def blocks(self, value: Callable[[Family], Hashable]) -> list[Block]:
        """One for each different value. Its condition needs no other header."""
        alike: dict[Hashable, list[Family]] = {}
        for family in self.families:
            alike.setdefault(value(family), []).append(family)
        return [Block(self._condition(families), shared) for shared, families in alike.items()]
