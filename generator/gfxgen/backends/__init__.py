"""Back ends turn operations into instructions. Nothing outside them asks which instruction set a family has."""

from collections.abc import Sequence
from pathlib import Path

from gfxgen.backends.amdgcn import Amdgcn
from gfxgen.backends.base import Backend
from gfxgen.backends.ptx import Ptx
from gfxgen.spec.catalog import Catalog
from gfxgen.spec.load import read_catalog

BACKENDS: dict[str, Backend] = {"amdgcn": Amdgcn(), "ptx": Ptx()}


def load_catalog(spec_dirs: Sequence[Path] = (), built_in_dir: Path | None = None) -> Catalog:
    """The specs, each checked by the rules of its back end too."""
    return read_catalog(spec_dirs, built_in_dir, {isa: backend.rules for isa, backend in BACKENDS.items()})
