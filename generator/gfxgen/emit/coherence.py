"""The tables of the coherence enum: with Composable Kernel's values if its style was asked for, or else true ones."""

from collections.abc import Hashable, Mapping
from functools import partial
from typing import NamedTuple

from gfxgen.backends.catalog import Catalog
from gfxgen.backends.coherence import STYLES, Meaning, claimed_scope, meaning_without_bits
from gfxgen.backends.family import Family
from gfxgen.backends.load import BACKENDS
from gfxgen.emit.targets import Block, Targets
from gfxgen.spec.model import SCOPES, Coherence

# No cache operand is as large.
_UNUSED = 256


class Enumerator(NamedTuple):
    name: str
    value: int
    meaning: Meaning


def _true_values(family: Family) -> dict[str, int | None]:
    backend = BACKENDS[family.isa]
    return {name: backend.true_to_name(family, value, name) for name, value in family.coherence.enumerators.items()}


def _without_bits(names: Mapping[str, int], targets: Targets) -> dict[str, int]:
    """A kernel's name has its arguments' values, so the host's must be every GPU's, or else none's."""
    tables = list(map(_true_values, targets.families))
    values = {}
    for place, name in enumerate(names):
        found = {table[name] for table in tables if table.get(name) is not None}
        agreed = found.pop() if len(found) == 1 else None
        values[name] = 0 if name == "DefaultCoherence" else _UNUSED + place if agreed is None else agreed
    return values


def _shared(tables: Mapping[tuple[str, ...], tuple[Enumerator, ...]], targets: Targets) -> list[Block]:
    """GPUs share a table if each name has the same bits and the same reach past a group. It has the weaker comment."""

    def key(table: tuple[Enumerator, ...]) -> Hashable:
        return tuple((name, value, m.load, max(SCOPES.index(m.scope), 1)) for name, value, m in table)

    def weakest(rows: tuple[Enumerator, ...]) -> Enumerator:
        return min(rows, key=lambda row: (SCOPES.index(row.meaning.scope), len(row.meaning.summary)))

    return [
        Block(condition, tuple(map(weakest, zip(*(t for t in tables.values() if key(t) == shared), strict=True))))
        for condition, shared in targets.blocks(lambda family: key(tables[family.processors]))
    ]


def coherence_context(catalog: Catalog, targets: Targets, asked: str | None) -> dict[str, object]:
    style, common = STYLES[asked or "ck"], catalog.host_coherence

    def stated(coherence: Coherence) -> dict[str, int]:
        more = coherence.ck_tile if asked == "ck_tile" else {}
        return coherence.enumerators | more | coherence.enumerators

    host = stated(common) if asked else _without_bits(common.enumerators, targets)

    def rows(values: Mapping[str, int], meaning: "partial[Meaning]") -> tuple[Enumerator, ...]:
        return tuple(Enumerator(style.name(name), value, meaning(value, name)) for name, value in values.items())

    def table(family: Family) -> tuple[Enumerator, ...]:
        values = stated(family.coherence)
        for old, new in style.renamed.items():
            if old in values and new in values:
                message = f"in this coherence style {old} is spelled {new}, so no other enumerator can have that name"
                raise catalog.error(family, ["coherence", "enumerators", new], message)
        if not asked:
            true = _true_values(family).items()
            values = {name: host.get(name, values[name]) if value is None else value for name, value in true}
        return rows(values, partial(BACKENDS[family.isa].meaning, family))

    portable = {name: value or int(claimed_scope(common, name) is not None) for name, value in host.items()}
    return {
        "coherence_style": asked,
        "coherence_type": style.type,
        "coherence_default": style.name("DefaultCoherence"),
        "enumerators": _shared({family.processors: table(family) for family in targets.families}, targets),
        "host_enumerators": rows(host, partial(meaning_without_bits, common)),
        "portable_enumerators": rows(portable, partial(meaning_without_bits, common)),
    }
