"""Everything that a template can use. docs/specs.md describes the part that users may rely on."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, get_args

from gfxgen import __version__
from gfxgen.backends import BACKENDS
from gfxgen.backends.coherence import STYLES, Meaning, Style, claimed_scope, meaning_without_bits
from gfxgen.cpp import macro_prefix
from gfxgen.operations import LONGEST_BATCH
from gfxgen.options import Options
from gfxgen.spec.catalog import Catalog
from gfxgen.spec.model import AtomicOperation, Coherence, Family


class Target(NamedTuple):
    """A family as templates see it."""

    name: str
    description: str
    isa: str
    processors: tuple[str, ...]
    condition: str
    wave_sizes: tuple[int, ...]
    cache_type: str
    cache_line_size: int
    macro: str
    header: str


class Block(NamedTuple):
    """Families that have the same table. `condition` needs detail_target.hpp, and `processors` nothing."""

    condition: str
    processors: str
    names: str
    table: object


class Enumerator(NamedTuple):
    name: str
    value: int
    comment: str
    warning: str


class Maker(NamedTuple):
    name: str
    index_type: str
    comment: str


_MAKERS = (
    Maker("make_dynamic_buffer", "int", "32-bit offsets and, on AMD GPUs, buffer instructions."),
    Maker("make_long_dynamic_buffer", "long long", "64-bit offsets, for a buffer of any size."),
)


def targets_of(families: Sequence[Family], prefix: str) -> list[Target]:
    targets = []
    labels: set[str] = set()
    for family in families:
        label = family.family.replace("-", "_")
        # A user's family may have the name of a built-in one that keeps other processors, or that of its guard.
        while label in labels or label.endswith("_hpp"):
            label += "_2"
        labels.add(label)
        targets.append(
            Target(
                name=family.family,
                description=family.description,
                isa=family.isa,
                processors=family.processors,
                condition=BACKENDS[family.isa].condition(family.processors),
                wave_sizes=family.wave.sizes,
                cache_type=family.cache.type,
                cache_line_size=family.cache.line_size or 0,
                macro=f"{prefix}DETAIL_FOR_{label.upper()}",
                header=f"detail_for_{label}.hpp",
            )
        )
    return targets


def _blocks(families: Sequence[Family], targets: list[Target], table: Callable[[Family], Hashable]) -> list[Block]:
    groups: dict[Hashable, list[Target]] = {}
    for family, target in zip(families, targets, strict=True):
        groups.setdefault(table(family), []).append(target)
    return [
        Block(
            " || ".join(f"defined({target.macro})" for target in group),
            " || ".join(target.condition for target in group),
            ", ".join(target.name for target in group),
            shared,
        )
        for shared, group in groups.items()
        if shared is not None
    ]


def _enumerator(style: Style, name: str, value: int, meaning: Meaning) -> Enumerator:
    return Enumerator(style.name(name), value, meaning.summary, meaning.warning)


def _enumerators(catalog: Catalog, family: Family, style: Style) -> tuple[Enumerator, ...]:
    values = family.coherence.enumerators
    for old, new in style.renamed.items():
        if old in values and new in values:
            message = f"in this coherence style {old} is spelled {new}, so no other enumerator can have that name"
            raise catalog.error(family, ["coherence", "enumerators", new], message)
    backend = BACKENDS[family.isa]
    return tuple(
        _enumerator(style, name, value, backend.meaning(family, value, name)) for name, value in values.items()
    )


def _enumerators_without_bits(coherence: Coherence, style: Style, *, true_to_name: bool) -> list[Enumerator]:
    rows = []
    for name, listed in coherence.enumerators.items():
        value = listed or int(true_to_name and claimed_scope(coherence, name) is not None)
        rows.append(_enumerator(style, name, value, meaning_without_bits(coherence, value, name)))
    return rows


def _fixed_wave_size(family: Family) -> int | None:
    return family.wave.sizes[0] if len(family.wave.sizes) == 1 else None


def _wave_placeholders(families: Sequence[Family]) -> dict[str, int]:
    """By the macro of the language whose host pass it is."""
    return {
        backend.language_macro: max((family.wave.sizes[0] for family in families if family.isa == isa), default=64)
        for isa, backend in BACKENDS.items()
    }


def template_context(catalog: Catalog, families: Sequence[Family], options: Options) -> dict[str, object]:
    prefix = macro_prefix(options.namespace)
    style = STYLES[options.coherence_style]
    targets = targets_of(families, prefix)
    chosen = [processor for family in families for processor in family.processors] if options.arch else []
    return {
        "version": __version__,
        "namespace": options.namespace,
        "prefix": prefix,
        "wave_size": options.wave_size,
        "families": targets,
        "arch_flag": ",".join([*chosen, ""]),
        "coherence_namespace": options.drop_in or options.namespace,
        "coherence_type": style.type,
        "coherence_default": style.name("DefaultCoherence"),
        "enumerators": _blocks(families, targets, lambda family: _enumerators(catalog, family, style)),
        "host_enumerators": _enumerators_without_bits(catalog.host_coherence, style, true_to_name=False),
        "portable_enumerators": _enumerators_without_bits(catalog.host_coherence, style, true_to_name=True),
        "backends": catalog.backends.cache_types,
        "wave_sizes": _blocks(families, targets, _fixed_wave_size),
        "wave_placeholders": _wave_placeholders(families),
        "policies": _blocks(families, targets, lambda family: BACKENDS[family.isa].operand_table(family, prefix)),
        "shared_headers": {family.isa: BACKENDS[family.isa].shared_headers for family in families},
        "atomic_operations": get_args(AtomicOperation),
        "batches": range(2, LONGEST_BATCH + 1),
        "makers": _MAKERS,
    }
