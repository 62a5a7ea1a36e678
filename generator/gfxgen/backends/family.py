"""A whole spec: the sections that every back end has, and each one's own."""

from typing import Literal, NamedTuple

from gfxgen.backends.amdgcn.sections import Descriptor, Hazards, Lds, Pipeline, Syntax
from gfxgen.backends.ptx.sections import Copies, Fences, Ordered
from gfxgen.spec.model import (
    Access,
    Alias,
    Assembly,
    Atomics,
    Backends,
    Cache,
    Coherence,
    Format,
    Name,
    Policy,
    Sync,
    Waits,
    Wave,
)  # fmt: skip


class Family(NamedTuple):
    """A family of GPUs. A spec states only what differs from the one that it inherits; null removes a value."""

    format: Format
    family: Name
    isa: Literal["amdgcn", "ptx"]
    wave: Wave
    cache: Cache
    policy: Policy
    coherence: Coherence
    access: Access
    waits: Waits
    assembly: Assembly
    inherits: Alias | None = None
    description: str = ""
    aliases: tuple[Alias, ...] = ()
    processors: tuple[Name, ...] = ()
    descriptor: Descriptor | None = None
    atomics: Atomics = Atomics("none are given")
    hazards: Hazards = Hazards("none are given")
    fences: Fences | None = None
    backends: Backends | None = None
    syntax: Syntax = Syntax("none is given")
    sync: Sync = Sync("none is given")
    lds: Lds = Lds("none is given")
    ordered: Ordered | None = None
    copies: Copies = Copies("none are given")
    pipeline: Pipeline = Pipeline("none is given")
    products: dict[Name, Name] = {}
    generations: dict[Alias, tuple[Name, ...]] = {}

    def modes_with_macros(self) -> dict[str, str]:
        """Those of the modes that change group scope of which a header can know."""
        return {name: macro for name in self.policy.group_in_mode if (macro := self.assembly.modes[name].macro)}


def number_of(processor: str) -> int:
    """Of an NVIDIA processor: 90 for sm_90."""
    return int(processor.partition("_")[2])
