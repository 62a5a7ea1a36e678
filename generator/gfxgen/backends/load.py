"""The back ends, and the specs as they check them."""

import re
from collections.abc import Sequence
from pathlib import Path

from gfxgen.backends.amdgcn.backend import Amdgcn
from gfxgen.backends.amdgcn.sections import Syntax
from gfxgen.backends.base import Backend
from gfxgen.backends.catalog import Catalog, InstructionSet
from gfxgen.backends.family import Family
from gfxgen.backends.ptx.backend import Ptx
from gfxgen.backends.rules import RULES
from gfxgen.spec.load import read_specs, unused_parents

BACKENDS: dict[str, Backend] = {"amdgcn": Amdgcn(), "ptx": Ptx()}


def load_catalog(spec_dirs: Sequence[Path] = (), built_in_dir: Path | None = None) -> Catalog:
    rules = {isa: backend.rules for isa, backend in BACKENDS.items()}
    specs, files = read_specs(spec_dirs, built_in_dir, Family, RULES, rules)
    # A user's spec is listed later, and so wins.
    whole = [(spec, Family(**spec.parts)) for spec in specs if spec.processors()]
    owners = {processor: spec for spec, family in whole for processor in family.processors}
    kept = [f._replace(processors=tuple(p for p in f.processors if owners[p] is spec)) for spec, f in whole]
    root = next(spec for spec in specs if spec.built_in and spec.parent is None)
    return Catalog(
        tuple(sorted((family for family in kept if family.processors), key=_order)),
        root.parts["coherence"],
        root.parts["backends"],
        tuple(
            InstructionSet(spec.parts["isa"], spec.name, spec.parts["assembly"], spec.parts.get("syntax", Syntax("")))
            for spec in specs
            if spec.built_in and spec.stated("isa")
        ),
        files,
        {processor: spec.merged for processor, spec in owners.items()},
        {name: processor for _, family in whole for name, processor in family.products.items()},
        tuple(unused_parents(specs)),
        bool(spec_dirs),
    )


def _order(family: Family) -> tuple[str, int, str]:
    """Oldest first: within a vendor, a longer name is a later generation."""
    processor = family.processors[0]
    return re.split("[0-9]", processor)[0], len(processor), processor
