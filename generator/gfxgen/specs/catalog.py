"""The validated families, and choosing among their processors."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from gfxgen.errors import UserError, quoted, suggestion
from gfxgen.model import Assembly, Backends, Coherence, Family


class InstructionSet(NamedTuple):
    """What can be said of a processor from its name alone."""

    isa: str
    base: str
    assembly: Assembly


class Catalog(NamedTuple):
    families: tuple[Family, ...]
    host_coherence: Coherence
    backends: Backends
    instruction_sets: tuple[InstructionSet, ...]
    files: tuple[Path, ...]

    def family_of(self, processor: str) -> Family | None:
        return next((family for family in self.families if processor in family.processors), None)

    def instruction_set_of(self, processor: str) -> InstructionSet:
        for known in self.instruction_sets:
            if fnmatchcase(processor, known.assembly.processors):
                return known
        raise UserError(f"{quoted(processor)} is not the name of a GPU{suggestion(processor, self.names())}")

    def amd(self) -> InstructionSet:
        return next(known for known in self.instruction_sets if known.isa == "amdgcn")

    def names(self) -> list[str]:
        return [name for family in self.families for name in (*family.processors, family.family, *family.aliases)]

    def select(self, requests: Iterable[str]) -> tuple[Family, ...]:
        """The families that --arch names, each with only the processors asked for. No request means all."""
        requests = list(requests)
        if not requests:
            return self.families
        wanted = {processor for name in split_targets(requests) for processor in self.expand(name)}
        narrowed = (f._replace(processors=tuple(p for p in f.processors if p in wanted)) for f in self.families)
        return tuple(family for family in narrowed if family.processors)

    def expand(self, name: str) -> list[str]:
        # CUDA's sm_90a and sm_100f are the same processors with more instructions allowed.
        for processor in (name, re.sub(r"(_[0-9]+)[af]$", r"\1", name)):
            if self.family_of(processor):
                return [processor]
        found = [p for family in self.families if name in (family.family, *family.aliases) for p in family.processors]
        if not found:
            hint = suggestion(name, self.names()) or "."
            raise UserError(
                f"unknown architecture {quoted(name)}{hint} 'gfxgen list' shows the known ones, "
                "and 'gfxgen derive' writes the spec of a new one"
            )
        return found


def split_targets(requests: Iterable[str]) -> list[str]:
    """Names from lists of target IDs: 'GFX942:xnack-;gfx11' gives gfx942 and gfx11."""
    names = [word.partition(":")[0] for request in requests for word in re.findall(r"[^,;\s]+", request.lower())]
    if not names:
        raise UserError("--arch names no architecture")
    return names
