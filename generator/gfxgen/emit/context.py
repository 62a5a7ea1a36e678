"""The values that a template can use. docs/specs.md describes those that users may rely on."""

from typing import get_args

from gfxgen import __version__
from gfxgen.backends.catalog import Catalog
from gfxgen.backends.family import Family
from gfxgen.backends.load import BACKENDS
from gfxgen.cpp import macro_prefix, wrap
from gfxgen.emit.coherence import coherence_context
from gfxgen.emit.targets import Block, Targets
from gfxgen.options import Options
from gfxgen.spec.model import AtomicOperation


def _fixed_wave_size(family: Family) -> int | None:
    return family.wave.sizes[0] if len(family.wave.sizes) == 1 else None


def _host_wave_sizes(targets: Targets, prefix: str) -> list[Block]:
    """For each language whose targets can have only one size between them."""
    return [
        Block(backend.language.replace("GFXGEN_", prefix), blocks[0].value)
        for isa, backend in BACKENDS.items()
        if len(blocks := targets.blocks(_fixed_wave_size, isa)) == 1 and blocks[0].value
    ]


def template_context(catalog: Catalog, targets: Targets, options: Options) -> dict[str, object]:
    prefix, families = macro_prefix(options.namespace), targets.families
    chosen = [processor for family in families for processor in family.processors] if options.arch else []
    atomics = [f"{name} = 1ull << {bit}" for bit, name in enumerate(get_args(AtomicOperation))]
    return coherence_context(catalog, targets, options.coherence_style) | {
        "version": __version__,
        "namespace": options.namespace,
        "prefix": prefix,
        "wave_size": options.wave_size,
        "families": targets.all,
        "isas": list(dict.fromkeys(family.isa for family in families)),
        "arch_flag": ",\\\n".join(wrap([*chosen, "PROCESSOR"], ",", 90)),
        "coherence_namespace": options.drop_in or options.namespace,
        "backends": catalog.backends.cache_types,
        "wave_sizes": [block for block in targets.blocks(_fixed_wave_size) if block.value],
        "host_wave_sizes": _host_wave_sizes(targets, prefix),
        "modes": {name: macro for family in families for name, macro in family.modes_with_macros().items()},
        "atomic_operations": wrap(atomics, ", ", 98),
        "transposed_loads": {name: load for family in families for name, load in family.lds.transposed.items()},
    }
