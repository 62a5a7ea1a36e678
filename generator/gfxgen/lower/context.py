"""Everything that a template can use. docs/specs.md describes the part that users may rely on."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, NamedTuple

from gfxgen import __version__
from gfxgen.cpp import macro_prefix, wrap
from gfxgen.lower import amdgcn, coherence, ptx
from gfxgen.lower.policy import policy_table
from gfxgen.lower.waits import wait_table
from gfxgen.model import SIZES, Family
from gfxgen.options import Options
from gfxgen.specs.catalog import Catalog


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


class Block(NamedTuple):
    """Families that have the same table. `condition` needs detail_target.hpp, and `processors` nothing."""

    condition: str
    processors: str
    names: str
    table: Any


def _either(tests: list[str]) -> str:
    return " || \\\n    ".join(wrap(tests, " || ", 108))


def _processor_tests(family: Family) -> list[str]:
    if family.isa == "ptx":
        return [f"__CUDA_ARCH__ == {processor.partition('_')[2]}0" for processor in family.processors]
    return [f"defined(__{processor.replace('-', '_')}__)" for processor in family.processors]


def _targets(families: Sequence[Family], prefix: str) -> list[tuple[Family, Target]]:
    found = []
    macros: set[str] = set()
    for family in families:
        macro = f"{prefix}DETAIL_FOR_{family.family.upper().replace('-', '_')}"
        # A user's family may have the name of a built-in one that keeps other processors.
        while macro in macros:
            macro += "_2"
        macros.add(macro)
        condition = _either(_processor_tests(family))
        if family.isa == "ptx":
            condition = f"defined(__CUDA_ARCH__) && ({condition})"
        facts = family.wave.sizes, family.cache.type, family.cache.line_size or 0
        target = Target(family.family, family.description, family.isa, family.processors, condition, *facts, macro)
        found.append((family, target))
    return found


def _blocks(targets: list[tuple[Family, Target]], lower: Callable[[Family], Hashable]) -> list[Block]:
    groups: dict[Hashable, list[Target]] = {}
    for family, target in targets:
        groups.setdefault(lower(family), []).append(target)
    return [
        Block(
            _either([f"defined({target.macro})" for target in group]),
            " || \\\n    ".join(f"({t.condition})" if "&&" in t.condition else t.condition for t in group),
            ", ".join(target.name for target in group),
            table,
        )
        for table, group in groups.items()
        if table is not None
    ]


def _fixed_wave_size(family: Family) -> int | None:
    return family.wave.sizes[0] if len(family.wave.sizes) == 1 else None


def _mnemonics(family: Family) -> tuple[str, ...]:
    return tuple(", ".join(table[size] for size in SIZES) for table in (family.access.load, family.access.store))


def template_context(catalog: Catalog, families: Sequence[Family], options: Options) -> dict[str, Any]:
    prefix = macro_prefix(options.namespace)
    style = coherence.STYLES[options.coherence_style]
    targets = _targets(families, prefix)
    amd, nvidia = ([pair for pair in targets if pair[0].isa == isa] for isa in ("amdgcn", "ptx"))
    chosen = [processor for family in families for processor in family.processors] if options.arch else []
    return {
        "version": __version__,
        "namespace": options.namespace,
        "prefix": prefix,
        "wave_size": options.wave_size,
        "families": [target for _, target in targets],
        "arch_flag": ",".join([*chosen, ""]),
        "coherence_type": style.type,
        "coherence_default": style.name("DefaultCoherence"),
        "enumerators": _blocks(targets, partial(coherence.enumerators, style=style)),
        "host_enumerators": coherence.portable_enumerators(catalog.host_coherence, style),
        "backends": catalog.backends.cache_types,
        "wave_sizes": _blocks(targets, _fixed_wave_size),
        "mnemonics": [(block.names, *block.table) for block in _blocks(targets, _mnemonics)],
        "policies": _blocks(amd, partial(policy_table, prefix=prefix)),
        "amdgcn_waits": _blocks(amd, wait_table),
        "amdgcn_access": _blocks(amd, partial(amdgcn.access_table, prefix=prefix)),
        "amdgcn_atomics": _blocks(amd, amdgcn.atomic_table),
        "descriptors": _blocks(amd, amdgcn.descriptor_table),
        "ptx_waits": _blocks(nvidia, wait_table),
        "ptx_access": _blocks(nvidia, ptx.access_table),
        "ptx_atomics": _blocks(nvidia, ptx.atomic_table),
        "ptx_fences": _blocks(nvidia, ptx.fence_table),
    }
