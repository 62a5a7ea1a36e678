"""What each coherence enumerator really does on an AMD family."""

from functools import cache
from typing import NamedTuple

from gfxgen.backends.amdgcn.operand import Operand, operand_of
from gfxgen.backends.amdgcn.policy import safe_for_loads
from gfxgen.backends.coherence import Meaning, claimed_scope
from gfxgen.backends.family import Family
from gfxgen.spec.model import SCOPES, Direction, Hint, Scope


class _Effect(NamedTuple):
    """`hint` is None where the bits are more than a scope but no policy's hint."""

    modifiers: str
    scope: Scope
    hint: Hint | None
    meanings: tuple[str, ...]


def _effect(operand: Operand, direction: Direction, value: int) -> _Effect:
    bits = operand.effective(direction, value)
    scope = operand.scope_of(direction, value)
    # A bit that is a load's scope is not a hint when a store has it too.
    scope_bits = operand.scope_bits(direction, scope) | operand.scope_bits("load", scope)
    beyond = operand.decode(direction, bits & ~scope_bits)
    meanings = tuple(word.meaning for word in beyond.values() if word.meaning)
    hint = operand.hint_of(direction, value) if beyond else "regular"
    return _Effect(operand.spell(direction, bits), scope, hint, meanings)


def _hint(load: _Effect, store: _Effect) -> str:
    """In a policy's words if it is a policy's hint, and otherwise in those of the spec's fields."""
    hints = {load.hint, store.hint} - {"regular"}
    if None in hints:
        return "; ".join(dict.fromkeys([*load.meanings, *store.meanings]))
    return ", ".join(sorted(str(hint).replace("_", "-") for hint in hints)) or "regular"


@cache
def _of_bits(operand: Operand, value: int, for_loads: int) -> Meaning:
    load, store = _effect(operand, "load", for_loads), _effect(operand, "store", value)
    # Zero is an ordinary access whatever the hardware would do with it: the compiler may hoist or delete it.
    scope = min(load.scope, store.scope, key=SCOPES.index) if value else "wave"
    hint = _hint(load, store)
    summary = load.modifiers or "no bits"
    if load.modifiers != store.modifiers:
        summary = f"{summary} / {store.modifiers or 'no bits'}"
    summary += f": {scope} scope"
    return Meaning(scope, summary, "", hint, load.modifiers, store.modifiers)


def _of_value(family: Family, value: int) -> Meaning:
    return _of_bits(operand_of(family.policy), value, safe_for_loads(family, value))


def meaning(family: Family, value: int, name: str) -> Meaning:
    operand = operand_of(family.policy)
    # A bare number is from someone else's code, where nothing keeps a load from getting every bit.
    found = _of_value(family, value) if name else _of_bits(operand, value, value)
    claimed = claimed_scope(family.coherence, name) or "wave"
    if SCOPES.index(found.scope) < SCOPES.index(claimed):
        lacking = operand.spell("load", operand.scope_bits("load", claimed) & ~value)
        needs = lacking or "an access that the compiler cannot remove"
        return found._replace(warning=f"weaker than its name: {claimed} scope needs {needs}")
    if value & ~operand.mask:
        return found._replace(warning=f"the hardware lacks bits {value & ~operand.mask:#x}, which are dropped")
    return found


def true_to_name(family: Family, value: int, name: str) -> int:
    """Zero is an ordinary access, so a scope that takes no bits gets those of a wider one."""
    operand, claimed = operand_of(family.policy), claimed_scope(family.coherence, name) or "wave"
    for scope in SCOPES[SCOPES.index(claimed) :]:
        if SCOPES.index(_of_value(family, value).scope) < SCOPES.index(claimed):
            value |= operand.scope_bits("load", scope) | operand.scope_bits("store", scope)
    return value
