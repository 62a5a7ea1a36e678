"""The validated families, and choosing among their processors."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import product, takewhile
from pathlib import Path
from typing import NamedTuple

from gfxgen.backends.amdgcn.sections import Syntax
from gfxgen.backends.family import Family, number_of
from gfxgen.errors import Diagnostic, LocatedError, UserError, quoted, suggestion
from gfxgen.spec.build import locate
from gfxgen.spec.decode import Tree
from gfxgen.spec.model import Assembly, Backends, Coherence

# In words.
_LONGEST_NAME = 4


class InstructionSet(NamedTuple):
    """What can be said of a processor from its name alone."""

    isa: str
    base: str
    assembly: Assembly
    syntax: Syntax


class Catalog(NamedTuple):
    families: tuple[Family, ...]
    host_coherence: Coherence
    backends: Backends
    instruction_sets: tuple[InstructionSet, ...]
    files: tuple[Path, ...]
    trees: dict[str, Tree]
    products: dict[str, str]
    warnings: tuple[Diagnostic, ...]
    has_users_specs: bool

    def error(self, family: Family, path: Sequence[str], message: str) -> LocatedError:
        """For a value that is wrong only together with some option."""
        tree = self.trees[self._listed(family.processors[0])]
        return LocatedError([Diagnostic(locate(tree, path), message)])

    def family_of(self, processor: str) -> Family | None:
        listed = self._listed(processor)
        return next((family for family in self.families if listed in family.processors), None)

    def _listed(self, processor: str) -> str:
        """PTX is forward compatible, so an NVIDIA processor that no spec lists is served as the newest before it."""
        for prefix in filter(None, (known.assembly.numbered for known in self.instruction_sets)):
            if re.fullmatch(rf"{prefix}[1-9]\d{{1,2}}", processor):
                numbered = (name for name in self.trees if name.startswith(prefix))
                earlier = (name for name in numbered if number_of(name) <= number_of(processor))
                return max(earlier, key=number_of, default=processor)
        return processor

    def instruction_set_of(self, processor: str) -> InstructionSet:
        for known in self.instruction_sets:
            if fnmatchcase(processor, known.assembly.processors):
                return known
        raise UserError(f"{quoted(processor)} is not the name of a GPU{suggestion(processor, self.names())}")

    def amd(self) -> InstructionSet:
        return next(known for known in self.instruction_sets if known.isa == "amdgcn")

    def names(self) -> list[str]:
        named = [
            name
            for family in self.families
            for name in (*family.processors, family.family, *family.aliases, *family.generations)
        ]
        return [*named, *self.products]

    def portable(self, requests: Iterable[str]) -> list[str]:
        """Those of the targets asked for that need no family."""
        wanted = self.names_in(requests) if requests else []
        return [name for known in self.instruction_sets for name in known.assembly.portable if name in wanted]

    def select(self, requests: Iterable[str]) -> tuple[Family, ...]:
        """The families that --arch names, each with only the processors asked for. No request means all."""
        requests = list(requests)
        if not requests:
            return self.families
        wanted = {processor for name in self.names_in(requests) for processor in self.expand(name)}
        unlisted = sorted(wanted - self.trees.keys(), key=number_of)

        def narrowed(family: Family) -> Family:
            own = (*family.processors, *(name for name in unlisted if self._listed(name) in family.processors))
            return family._replace(processors=tuple(name for name in own if name in wanted))

        return tuple(family for family in map(narrowed, self.families) if family.processors)

    def expand(self, name: str) -> list[str]:
        for processor in (name, *self._respelled(name)):
            if self.family_of(processor):
                return [processor]
        everything = name in ("all", "all-major")
        found = [p for f in self.families if everything or name in (f.family, *f.aliases) for p in f.processors]
        # ROCm's names for a series, such as gfx110X and gfx94X-dcgpu.
        series = re.sub(r"-(dcgpu|dgpu|igpu|all)$", "", name)
        pattern = re.escape(series[:-1]) + "[0-9a-f]" if series.endswith("x") else re.escape(series)
        found = found or [p for family in self.families for p in family.processors if re.fullmatch(pattern, p)]
        known = (p for family in self.families for p in family.generations.get(name, ()))
        found = found or [p for p in (self.products.get(name, ""), *known) if self.family_of(p)]
        if not found and not self.portable([name]):
            hint = suggestion(name, self.names()) or "."
            new = fnmatchcase(name, self.amd().assembly.processors)
            advice = ", and 'gfxgen derive' writes the spec of a new one" if new else ""
            raise UserError(f"unknown architecture {quoted(name)}{hint} 'gfxgen list' shows the known ones{advice}")
        return found

    def _respelled(self, name: str) -> Iterator[str]:
        """CUDA's 90a is the same processor with more instructions allowed. PyTorch writes 9.0, and CMake 90-real."""
        # A bare 942 is a slip for an AMD processor's name, and not a GPU of NVIDIA's far future.
        if name.isdigit() and self.amd().assembly.processors.replace("*", name) in self.trees:
            return
        for known in self.instruction_sets:
            prefix = known.assembly.numbered
            if prefix and (found := re.fullmatch(rf"(?:{prefix}|compute_)?(\d+)\.?(\d)[af]?(?:-real|-virtual)?", name)):
                yield prefix + found[1] + found[2]

    def names_in(self, requests: Iterable[str]) -> list[str]:
        """From lists as builds write them: 'GFX942:xnack-;9.0+PTX,RX 7900 XT' gives gfx942, 9.0 and rx7900xt."""
        words = [word.removesuffix("+ptx") for text in requests for word in re.findall(r"[^,;/\s]+", text.lower())]
        if not words:
            raise UserError("--arch names no architecture")
        names, allowed = [], self.amd().assembly.features
        while words:
            target, length = next(self._products_at(words), (words[0], 1))
            name, *features = target.split(":")
            for feature in (feature for feature in features if feature.rstrip("+-") not in allowed):
                raise UserError(f"{name} has no feature {quoted(feature)}; a target ID takes {' and '.join(allowed)}")
            names.append(name)
            del words[:length]
        return names

    def _products_at(self, words: Sequence[str]) -> Iterator[tuple[str, int]]:
        """The product that these words start with, as in 'nvidia a100-sxm4-80gb', and how many words it takes."""
        for known in self.instruction_sets:
            assembly = known.assembly
            brands = len(list(takewhile(assembly.brands.__contains__, words[:_LONGEST_NAME])))
            for start, length in product(range(brands + 1), range(_LONGEST_NAME, 0, -1)):
                name, *hyphened = "".join(words[start : start + length]).split("-")
                is_ours = fnmatchcase(self.products.get(name, ""), assembly.processors)
                if is_ours and _editions(assembly, hyphened) == len(hyphened):
                    yield name, start + length + _editions(assembly, words[start + length :])


def _editions(assembly: Assembly, words: Sequence[str]) -> int:
    """How many of the first words only say which edition of a product is meant."""
    return len(list(takewhile(lambda word: any(fnmatchcase(word, glob) for glob in assembly.editions), words)))
