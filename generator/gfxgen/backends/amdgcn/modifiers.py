"""From the cache modifiers of an instruction to what they mean."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from gfxgen.backends.amdgcn.operand import operand_of
from gfxgen.backends.base import Reading
from gfxgen.backends.family import Family
from gfxgen.spec.model import DIRECTIONS, SCOPES, Direction


def every_modifier(family: Family) -> set[str]:
    plain = {word for words in operand_of(family.policy).words.values() for word in words}
    return plain.union(*(text.split() for text in family.policy.respell.values()))


def read_access(family: Family, kind: Direction | None, words: Sequence[str]) -> Reading:
    operand = operand_of(family.policy)
    respelled = (plain for plain, text in family.policy.respell.items() if set(text.split()) == set(words))
    text = next(respelled, " ".join(words))
    for direction in [kind] if kind else DIRECTIONS:
        if set(text.split()) <= operand.words[direction].keys() and not operand.clashes(direction, text):
            value = operand.encode(direction, text)
            hint = (operand.hint_of(direction, value) or "other").replace("_", "-")
            reading = Reading(operand.scope_of(direction, value), hint, value)
            spelled = operand.spell(direction, value)
            return reading._replace(load=spelled) if direction == "load" else reading._replace(store=spelled)
    return _foreign(words)


def read_atomic(family: Family, words: Sequence[str]) -> Reading:
    """On an atomic, one of the bits that give a load its scope asks for the old value instead."""
    if not set(words) <= every_modifier(family):
        return _foreign(words)
    returning = [word for word in words if any(fnmatchcase(word, glob) for glob in family.assembly.returning)]
    needed = {scope: set(text.split()) for scope, text in family.policy.atomic.items()}
    reached = (scope for scope in reversed(SCOPES) if scope in needed and needed[scope].issubset(words))
    warning = f"on an atomic, {returning[0]} asks for the old value" if returning else None
    return Reading(next(reached, "wave"), warning=warning)


def _foreign(words: Sequence[str]) -> Reading:
    return Reading(warning=f"there is no '{' '.join(words)}' here")
