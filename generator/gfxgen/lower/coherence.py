"""What each enumerator of AmdBufferCoherenceEnum really does on a family."""

from typing import NamedTuple

from gfxgen.lower.policy import Operand
from gfxgen.model import DIRECTIONS, SCOPES, Coherence, Direction, Family, Hint, Scope


class Style(NamedTuple):
    type: str
    renamed: dict[str, str]

    def name(self, enumerator: str) -> str:
        return self.renamed.get(enumerator, enumerator)


STYLES = {
    "ck": Style("AmdBufferCoherenceEnum", {}),
    "ck_tile": Style(
        "amd_buffer_coherence_enum",
        {"DefaultCoherence": "coherence_default", "GLC": "glc", "SLC": "slc", "GLC_SLC": "glc_slc"},
    ),
}


class Effect(NamedTuple):
    """`hint` is None where the bits are more than a scope but no policy's hint."""

    spelling: str
    scope: Scope
    hint: Hint | None
    meanings: tuple[str, ...]


class Reading(NamedTuple):
    load: Effect
    store: Effect
    scope: Scope

    def hint(self) -> str:
        """In a policy's words if it is a policy's hint, and otherwise in those of the spec's fields."""
        hints = {self.load.hint, self.store.hint} - {"regular"}
        if None in hints:
            return "; ".join(dict.fromkeys([*self.load.meanings, *self.store.meanings]))
        return ", ".join(sorted(str(hint).replace("_", "-") for hint in hints)) or "regular"

    def summary(self) -> str:
        load, store = self.load.spelling or "no bits", self.store.spelling or "no bits"
        spelled = load if load == store else f"load {load}, store {store}"
        return f"{spelled}: {self.scope} scope" + f", {self.hint()}" * (self.hint() not in ("regular", ""))


def _effect(operand: Operand, direction: Direction, value: int) -> Effect:
    bits = operand.effective(direction, value)
    scope = operand.scope_of(direction, value)
    # A bit that is a load's scope is not a hint when a store has it too.
    beyond = operand.decode(
        direction, bits & ~operand.scope_bits(direction, scope) & ~operand.scope_bits("load", scope)
    )
    meanings = tuple(word.meaning for word in beyond.values() if word.meaning)
    hint = operand.hint_of(direction, value) if beyond else "regular"
    return Effect(operand.spell(direction, bits), scope, hint, meanings)


def read(operand: Operand, value: int) -> Reading:
    load, store = (_effect(operand, direction, value) for direction in DIRECTIONS)
    # Zero is an ordinary access whatever the hardware would do with it: the compiler may hoist or delete it.
    return Reading(load, store, min(load.scope, store.scope, key=SCOPES.index) if value else "wave")


def warning(coherence: Coherence, operand: Operand, name: str, value: int, scope: Scope) -> str:
    claimed = coherence.claims.get(name.split("_")[0], "wave")
    if SCOPES.index(scope) >= SCOPES.index(claimed):
        return ""
    lacking = operand.spell("load", operand.scope_bits("load", claimed) & ~value)
    return f"weaker than its name: {claimed} scope needs {lacking or 'an access that the compiler cannot remove'}"


class Enumerator(NamedTuple):
    name: str
    value: int
    comment: str
    warning: str = ""


def enumerators(family: Family, style: Style) -> tuple[Enumerator, ...]:
    if family.isa != "amdgcn":
        return portable_enumerators(family.coherence, style)
    operand = Operand(family.policy)
    values = family.coherence.enumerators
    readings = {value: read(operand, value) for value in set(values.values())}
    summaries = {value: reading.summary() for value, reading in readings.items()}
    return tuple(
        Enumerator(
            style.name(name),
            value,
            summaries[value],
            warning(family.coherence, operand, name, value, readings[value].scope),
        )
        for name, value in values.items()
    )


def portable_reading(coherence: Coherence, value: int, name: str = "") -> tuple[Scope, str]:
    """Where there are no cache bits, a value is only zero or not."""
    claimed = coherence.claims.get(name.split("_")[0])
    return ("system", "") if value else ("wave", f"weaker than its name: zero is not {claimed} scope" * bool(claimed))


def portable_enumerators(coherence: Coherence, style: Style) -> tuple[Enumerator, ...]:
    rows = []
    for name, value in coherence.enumerators.items():
        scope, warning = portable_reading(coherence, value, name)
        rows.append(Enumerator(style.name(name), value, f"{scope} scope", warning))
    return tuple(rows)
