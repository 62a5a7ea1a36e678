"""What the rest of gfxgen asks of NVIDIA's back end."""

from collections.abc import Sequence
from itertools import groupby

from gfxgen.backends.base import AccessKind, Backend, Reading, Spelling
from gfxgen.backends.coherence import Meaning, meaning_without_bits
from gfxgen.backends.family import Family, number_of
from gfxgen.backends.ptx import rules
from gfxgen.backends.ptx.facts import Facts, facts_of, fence_of
from gfxgen.spec.model import HINTS, SCOPES, Direction, Hint, Scope


class Ptx(Backend):
    toolchain = "nvcc"
    language = "defined(GFXGEN_DETAIL_CUDA)"
    rules = rules.RULES

    def facts(self, family: Family) -> Facts:
        return facts_of(family)

    def tests(self, processors: Sequence[str], others: Sequence[str]) -> list[str]:
        """PTX is forward compatible, so each processor's code serves every GPU up to the next one that is generated."""
        ordered = sorted({*processors, *others}, key=number_of)
        runs = [(ours, number_of(next(names))) for ours, names in groupby(ordered, lambda name: name in processors)]
        ends = [f" && __CUDA_ARCH__ < {10 * first}" for _, first in runs[1:]]
        return [
            f"(defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= {10 * first}{end})"
            for (ours, first), end in zip(runs, [*ends, ""], strict=True)
            if ours
        ]

    def spell(self, family: Family, direction: Direction, scope: Scope, hint: Hint) -> Spelling:
        table = family.policy.of(direction)
        return Spelling(table.of(scope) + table.of(hint))

    def modifiers(self, family: Family) -> set[str]:
        hints = {table.of(hint) for table in (family.policy.load, family.policy.store) for hint in HINTS[1:]}
        ordered = family.ordered
        return hints | ({*ordered.scopes.values(), *ordered.orders.values(), ordered.any_memory} if ordered else set())

    def read_modifiers(self, family: Family, kind: AccessKind | None, words: Sequence[str]) -> Reading:
        text, ordered = "".join(words), family.ordered
        if not ordered or not set(words) <= self.modifiers(family):
            return Reading(warning=f"there is no '{' '.join(words)}' here")
        named = (scope for scope in reversed(SCOPES) if ordered.scopes.get(scope) in words)
        default: Scope = "system" if ordered.any_memory in words else "device" if kind == "atomic" else "wave"
        table = family.policy.store if kind == "store" else family.policy.load
        hint = next((hint for hint in HINTS if table.of(hint) in words), "regular").replace("_", "-")
        reading = Reading(next(named, default), hint)
        return reading._replace(store=text) if kind == "store" else reading._replace(load=text)

    def meaning(self, family: Family, value: int, name: str) -> Meaning:
        found = meaning_without_bits(family.coherence, value, name)
        return found._replace(load=family.policy.load.of(found.scope), store=family.policy.store.of(found.scope))

    def true_to_name(self, family: Family, value: int, name: str) -> None:
        return None

    def describe_wait(self, family: Family, name: str) -> str:
        return f"`{fence_of(family, next(scope for scope in SCOPES if scope == name))}`"
