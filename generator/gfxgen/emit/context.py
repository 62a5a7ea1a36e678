"""The values that a template can use. docs/specs.md describes those that users may rely on."""

from collections.abc import Collection, Sequence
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


def _agreed_wave_sizes(families: Sequence[Family], prefix: str) -> list[Block]:
    """The one size that all the targets can have; or else that of each language's targets, if they have one.

    GFXGEN_PORTABLE says that there will be other targets.
    """

    def agreed(isas: Collection[str]) -> int | None:
        sizes = {size for family in families if family.isa in isas for size in family.wave.sizes}
        return sizes.pop() if len(sizes) == 1 else None

    no_others = f"!defined({prefix}PORTABLE)"
    if size := agreed(BACKENDS):
        return [Block(no_others, size)]
    return [
        Block(f"{backend.language.replace('GFXGEN_', prefix)} && {no_others}", size)
        for isa, backend in BACKENDS.items()
        if (size := agreed([isa]))
    ]


def template_context(catalog: Catalog, targets: Targets, options: Options) -> dict[str, object]:
    prefix, families = macro_prefix(options.namespace), targets.families
    chosen = [processor for family in families for processor in family.processors] if options.arch else []
    return coherence_context(catalog, targets, options.coherence_style) | {
        "version": __version__,
        "namespace": options.namespace,
        "prefix": prefix,
        "wave_size": options.wave_size,
        "families": targets.all,
        "isas": list(dict.fromkeys(family.isa for family in families)),
        "arch_flag": ",\\\n".join(wrap([*chosen, ""], ",", 90)),
        "coherence_namespace": options.drop_in or options.namespace,
        "amd_syntax": catalog.amd().syntax,
        "backends": catalog.backends.cache_types,
        "agreed_wave_sizes": _agreed_wave_sizes(families, prefix),
        "atomic_operations": get_args(AtomicOperation),
        "ptx_prefix": next(known.assembly.numbered for known in catalog.instruction_sets if known.isa == "ptx"),
    }
