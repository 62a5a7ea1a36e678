"""Answers from the specs: what a number or a name means on each family."""

import re
from collections.abc import Sequence
from typing import Any

from gfxgen.errors import UserError, quoted, suggestion
from gfxgen.lower import coherence, waits
from gfxgen.lower.policy import Operand
from gfxgen.model import DIRECTIONS, HINTS, SCOPES, Direction, Family
from gfxgen.reading.types import Bits, parse_integer

Row = dict[str, Any]


def _number(text: str, bits: int, what: str, names: Sequence[str] = ()) -> int:
    try:
        # A number pasted from C++ may have a suffix.
        value = parse_integer(re.sub(r"(?<=[0-9a-fA-F])[uUlL]{1,3}$", "", text.strip()))
    except ValueError as error:
        guess = f"; did you mean 0x{text}?" if re.fullmatch("[0-9a-fA-F]{1,8}", text) else suggestion(text, names)
        raise UserError(f"{quoted(text)} is not a number: {error}{guess}") from None
    if not 0 <= value < 1 << bits:
        raise UserError(f"{quoted(text)} does not fit {what}, which is from 0 to {(1 << bits) - 1:#x}")
    return value


def _row(family: Family, **facts: Any) -> Row:
    return {"family": family.family, "processors": family.processors, **facts}


def explain_policy(families: Sequence[Family], text: str) -> list[Row]:
    """Takes an enumerator in either style, a number, or a policy such as system|non_temporal."""
    words = [word.strip().rpartition("::")[2] for word in text.split("|")]
    names = {name.lower(): name for family in families for name in family.coherence.enumerators}
    names |= {new: old for style in coherence.STYLES.values() for old, new in style.renamed.items()}
    if re.match(r"\s*[-+0-9]", text):
        value = _number(text, 8, "a cache operand")
        return [_value_row(family, value, "") for family in families]
    scopes, hints = ([known for known in kind if known in words] for kind in (SCOPES, HINTS))
    if len(scopes) == 1 and len(words) == 1 + len(hints) <= 2:
        return [_policy_row(family, scopes[0], (*hints, "regular")[0]) for family in families]
    name = names.get(words[0].lower())
    if name is None or len(words) > 1:
        hint = (
            suggestion(words[-1], [*names.values(), *SCOPES, *HINTS]) or "; give an enumerator, a number, or scope|hint"
        )
        raise UserError(f"unknown policy {quoted(text)}{hint}")
    return [_value_row(family, family.coherence.enumerators.get(name), name) for family in families]


def _value_row(family: Family, value: int | None, name: str) -> Row:
    row = _row(family, value=value, load=None, store=None, scope=None, hint=None, warning=None)
    if value is None:
        return row | {"warning": f"there is no {name} here"}
    if family.isa != "amdgcn":
        scope, warning = coherence.portable_reading(family.coherence, value, name)
        return _policy_row(family, scope, "regular") | {"value": value, "warning": warning or None}
    operand = Operand(family.policy)
    reading = coherence.read(operand, value)
    warning = coherence.warning(family.coherence, operand, name, value, reading.scope)
    dropped = f"the hardware lacks bits {value & ~operand.mask:#x}, which are dropped" * bool(value & ~operand.mask)
    spelled = {"load": reading.load.spelling, "store": reading.store.spelling}
    return row | spelled | {"scope": reading.scope, "hint": reading.hint(), "warning": warning or dropped or None}


def spelled_policy(family: Family, direction: Direction, scope: Any, hint: Any) -> tuple[int | None, str]:
    if family.isa != "amdgcn":
        table = getattr(family.policy, direction)
        return None, getattr(table, scope) + getattr(table, hint, "")
    operand = Operand(family.policy)
    value = operand.scope_bits(direction, scope) | operand.hint_bits(direction, hint)
    return value, operand.spell(direction, value)


def _policy_row(family: Family, scope: str, hint: str) -> Row:
    (value, load), (store_value, store) = (spelled_policy(family, direction, scope, hint) for direction in DIRECTIONS)
    kept = hint if getattr(family.policy.load, hint, "") or getattr(family.policy.store, hint, "") else "regular"
    facts = {"value": value, "store_value": store_value, "load": load, "store": store, "scope": scope}
    return _row(family, **facts, hint=kept.replace("_", "-"), warning=None)


def explain_waitcnt(families: Sequence[Family], text: str) -> list[Row]:
    immediate = _number(text, 16, "a wait's immediate")
    rows = []
    for family in families:
        counts = waits.decode(family.waits, immediate)
        counters = family.waits.counters
        letters = ["."] * 16
        for name in counts:
            for bits in counters[name].bits:
                letters[bits.low : bits.high + 1] = name[0] * bits.width
        rows.append(
            _row(
                family,
                fields=counts or None,
                text=" ".join(f"{name}({count})" for name, count in counts.items()) or "no combined wait",
                waits_on=[name for name, count in counts.items() if count < waits.largest(counters[name])],
                bits=f"{immediate:016b}" if counts else None,
                layout="".join(reversed(letters)) if counts else None,
            )
        )
    return rows


def explain_descriptor(families: Sequence[Family], text: str) -> list[Row]:
    word = _number(text, 32, "a descriptor's word 3")
    own = [(family, family.descriptor.word3 if family.descriptor else None) for family in families]
    return [_row(family, right=word == word3, word3=word3) for family, word3 in own]


def _plain(value: Any) -> Any:
    if isinstance(value, Bits):
        return str(value)
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items() if item not in (None, (), {})}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


def explain_arch(families: Sequence[Family]) -> list[Row]:
    """The vocabulary for reading assembly is left out: it says nothing about one GPU."""
    hidden = ("format", "assembly", "backends")
    return [{key: value for key, value in _plain(family).items() if key not in hidden} for family in families]
