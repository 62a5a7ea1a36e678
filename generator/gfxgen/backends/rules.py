"""The rules that hold for every family. Each back end adds its own."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from gfxgen.backends.family import Family
from gfxgen.cpp import KEYWORDS
from gfxgen.errors import suggestion
from gfxgen.spec.model import Scope, Waits
from gfxgen.spec.rules import Path, Problem, Problems, Rule


def atomic_scopes(family: Family, needed: Iterable[Scope]) -> Problems:
    for scope in needed:
        if scope not in family.policy.atomic:
            yield Problem(("policy", "atomic", scope), f"{scope!r} is missing")


def counter_exists(path: Path, name: str, known: list[str]) -> Problems:
    if name not in known:
        yield Problem(path, f"unknown counter {name!r}{suggestion(name, known)}")


def roles_exist(waits: Waits, known: list[str]) -> Problems:
    for role, name in waits.by_role().items():
        yield from counter_exists(("waits", role), name, known)


def _wave(family: Family) -> Problems:
    sizes = family.wave.sizes
    if not sizes or len(set(sizes)) < len(sizes):
        yield Problem(("wave", "sizes"), "give each wave size once, the default first")


def _processors(family: Family) -> Problems:
    pattern = family.assembly.processors
    for index, name in enumerate(family.processors):
        if not fnmatchcase(name, pattern):
            yield Problem(("processors", index), f"{name!r} is not named like a processor of {family.isa}: {pattern}")


def _enumerators(family: Family) -> Problems:
    enumerators = family.coherence.enumerators
    if enumerators.get("DefaultCoherence") != 0:
        yield Problem(("coherence", "enumerators", "DefaultCoherence"), "DefaultCoherence must be there, and be 0")
    for name in enumerators.keys() & KEYWORDS:
        yield Problem(("coherence", "enumerators", name), f"{name!r} is a C++ keyword")


RULES = (
    Rule(_wave, ["wave"]),
    Rule(_processors, ["processors", "assembly", "isa"]),
    Rule(_enumerators, ["coherence"]),
)
