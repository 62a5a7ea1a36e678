"""Answers from the specs: what a number or a name means on each family."""

import re
from collections.abc import Sequence
from typing import Any

from gfxgen import pasted
from gfxgen.backends import coherence
from gfxgen.backends.amdgcn.counters import decode, encode, largest
from gfxgen.backends.family import Family
from gfxgen.backends.load import BACKENDS
from gfxgen.errors import UserError, quoted, suggestion
from gfxgen.spec.model import DIRECTIONS, HINTS, SCOPES, Hint, Scope
from gfxgen.spec.plain import as_plain
from gfxgen.spec.values import parse_integer

# One family's answer, as it goes into JSON.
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


def _row(family: Family, **facts: object) -> Row:
    return {"family": family.family, "processors": family.processors, **facts}


def explain_policy(families: Sequence[Family], text: str, every: Sequence[Family]) -> list[Row]:
    """Takes an enumerator in either style, a number, a policy such as system|non_temporal, or pasted assembly."""
    words = [word.strip().rpartition("::")[2] for word in text.split("|")]
    names = {name.lower(): name for family in families for name in family.coherence.enumerators}
    names |= {new: old for style in coherence.STYLES.values() for old, new in style.renamed.items()}
    if re.match(r"\s*[-+0-9]", text):
        value = _number(text, 8, "a cache operand")
        return [_value_row(family, value, "") for family in families]
    scopes = [scope for scope in SCOPES if scope in words]
    hints = [hint for hint in HINTS if hint in words]
    if len(scopes) == 1 and len(words) == 1 + len(hints) <= 2:
        return [_policy_row(family, scopes[0], hints[0] if hints else "regular") for family in families]
    name = names.get(words[0].lower())
    if name is None and (access := pasted.access_in(text, every)):
        return explain_access(families, access)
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
    meaning = BACKENDS[family.isa].meaning(family, value, name)
    if BACKENDS[family.isa].spell(family, "store", meaning.scope, "regular").operand is None:
        row["store_value"] = None
    told = {"load": meaning.load, "store": meaning.store, "scope": meaning.scope, "hint": meaning.hint}
    return row | told | {"warning": meaning.warning or None}


def explain_access(families: Sequence[Family], access: pasted.Access) -> list[Row]:
    return [_row(f, **BACKENDS[f.isa].read_modifiers(f, access.kind, access.modifiers)._asdict()) for f in families]


def _policy_row(family: Family, scope: Scope, hint: Hint) -> Row:
    load, store = (BACKENDS[family.isa].spell(family, direction, scope, hint) for direction in DIRECTIONS)
    kept = hint if family.policy.load.of(hint) or family.policy.store.of(hint) else "regular"
    return _row(
        family,
        value=load.operand,
        store_value=store.operand,
        load=load.modifiers,
        store=store.modifiers,
        scope=scope,
        hint=kept.replace("_", "-"),
        warning=None,
    )


def explain_waitcnt(families: Sequence[Family], text: str, every: Sequence[Family]) -> list[Row]:
    """Takes the immediate of the combined wait, or any wait as the assembler writes it."""
    if asked := pasted.counts_in(text, every):
        return [_wait_row(family, asked, encode(family.waits, asked)) for family in families]
    for family in every:
        text = text.strip().removeprefix(f"{family.assembly.combined_wait} ")
    immediate = _number(text, 16, "a wait's immediate")
    return [_wait_row(family, decode(family.waits, immediate), immediate) for family in families]


def _wait_row(family: Family, counts: dict[str, int], immediate: int | None) -> Row:
    counters = family.waits.counters
    row = _row(family, fields=None, waits_on=[], waits_for=[], bits=None, layout=None)
    if not counts:
        return row | {"text": "no combined wait"}
    for name, count in counts.items():
        if name not in counters:
            return row | {"text": f"there is no {name} here"}
        if count > largest(counters[name]):
            return row | {"text": f"{name} is at most {largest(counters[name])} here"}
    row["waits_on"] = [name for name, count in counts.items() if count < largest(counters[name])]
    row["waits_for"] = [role for role, name in family.waits.by_role().items() if name in row["waits_on"]]
    if immediate is not None:
        letters = ["."] * 16
        for name in family.waits.immediate:
            for bits in counters[name].bits:
                letters[bits.low : bits.high + 1] = [name[0]] * bits.width
        row |= {"bits": f"{immediate:016b}", "layout": "".join(reversed(letters))}
    return row | {"fields": counts, "text": " ".join(f"{name}({count})" for name, count in counts.items())}


def explain_descriptor(families: Sequence[Family], text: str) -> list[Row]:
    word = _number(text, 32, "a descriptor's word 3")
    rows = []
    for family in families:
        known = family.descriptor
        faults = known.faults_of(word) if known else ["no descriptor is known"]
        rows.append(_row(family, right=not faults, word3=known.word3 if known else None, faults=faults))
    return rows


def explain_arch(families: Sequence[Family]) -> list[Row]:
    rows = []
    for family in families:
        # The vocabulary for reading assembly says nothing about one GPU, and nor does a section at its default.
        unsaid = {"format", "assembly", "backends"}
        unsaid |= {
            key for key in ("syntax", "sync", "lds", "copies") if getattr(family, key) == Family._field_defaults[key]
        }
        facts = as_plain(
            {key: value for key, value in family._asdict().items() if key not in unsaid}, with_defaults=True
        )
        assert isinstance(facts, dict)
        rows.append(facts)
    return rows
