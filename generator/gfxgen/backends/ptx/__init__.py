"""The back end for NVIDIA GPUs."""

from collections.abc import Sequence

from gfxgen.backends.base import Backend, Spelling
from gfxgen.backends.coherence import Meaning, meaning_without_bits
from gfxgen.backends.ptx import lowering, rules
from gfxgen.backends.ptx.header import family_header
from gfxgen.spec.model import Direction, Family, Hint, Scope


class Ptx(Backend):
    template = "family_ptx.j2"
    shared_headers = ("detail_ptx.hpp",)
    toolchain = "nvcc"
    language_macro = "__CUDACC__"
    rules = rules.RULES

    def condition(self, processors: Sequence[str]) -> str:
        tests = " || ".join(f"__CUDA_ARCH__ == {processor.partition('_')[2]}0" for processor in processors)
        return f"(defined(__CUDA_ARCH__) && ({tests}))"

    def header(self, family: Family, prefix: str) -> object:
        return family_header(family)

    def spell(self, family: Family, direction: Direction, scope: Scope, hint: Hint) -> Spelling:
        table = family.policy.of(direction)
        return Spelling(table.of(scope) + table.of(hint))

    def meaning(self, family: Family, value: int, name: str) -> Meaning:
        found = meaning_without_bits(family.coherence, value, name)
        return found._replace(load=family.policy.load.of(found.scope), store=family.policy.store.of(found.scope))

    def describe_wait(self, family: Family, name: str) -> str:
        return f"`{lowering.fence_for_wait(family, name)}`"
