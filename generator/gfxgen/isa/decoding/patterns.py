"""Looking mnemonics up in the specs' patterns."""

import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase, translate
from functools import cache
from typing import TypeVar

from gfxgen.spec.instructions import instructions

T = TypeVar("T")


def best_match(patterns: Mapping[str, T], mnemonic: str) -> T | None:
    """The longest pattern is the most particular."""
    matching = [pattern for pattern in patterns if fnmatchcase(mnemonic, pattern)]
    return patterns[max(matching, key=len)] if matching else None


@cache
def _either(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)) or "(?!)")


def matches(patterns: tuple[str, ...], mnemonic: str) -> bool:
    return _either(patterns).match(mnemonic) is not None


def keys_matching(lists: Mapping[T, tuple[str, ...]], mnemonic: str) -> Iterable[T]:
    return (key for key, patterns in lists.items() if matches(patterns, mnemonic))


@cache
def stem_of(mnemonic: str) -> str:
    """The mnemonic without what only names its encoding."""
    known = instructions()
    for suffix in reversed(known.suffixes):
        mnemonic = mnemonic.removesuffix(suffix)
    for prefix, plain in known.paired.items():
        if mnemonic.startswith(prefix):
            return plain + mnemonic.removeprefix(prefix)
    return mnemonic
