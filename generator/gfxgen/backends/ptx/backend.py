"""What the rest of gfxgen asks of NVIDIA's back end."""

from collections.abc import Sequence

from gfxgen.backends.base import Backend, Spelling
from gfxgen.backends.coherence import Meaning, meaning_without_bits
from gfxgen.backends.family import Family
from gfxgen.backends.ptx import access, atomic, barrier, buffer, copy, fence, rules, wait
from gfxgen.spec.model import Direction, Hint, Scope


class Ptx(Backend):
    toolchain = "nvcc"
    language = "defined(__CUDACC__)"
    rules = rules.RULES
    views = {
        "fence": fence.instructions,
        "access": access.instructions,
        "atomic": atomic.instructions,
        "wait": wait.instructions,
        "barrier": barrier.instructions,
        "buffer": buffer.instructions,
        "copy": copy.instructions,
    }

    def tests(self, processors: Sequence[str]) -> list[str]:
        return [f"(defined(__CUDA_ARCH__) && __CUDA_ARCH__ == {name.partition('_')[2]}0)" for name in processors]

    def spell(self, family: Family, direction: Direction, scope: Scope, hint: Hint) -> Spelling:
        table = family.policy.of(direction)
        return Spelling(table.of(scope) + table.of(hint))

    def meaning(self, family: Family, value: int, name: str) -> Meaning:
        found = meaning_without_bits(family.coherence, value, name)
        return found._replace(load=family.policy.load.of(found.scope), store=family.policy.store.of(found.scope))

    def true_to_name(self, family: Family, value: int, name: str) -> None:
        return None

    def describe_wait(self, family: Family, name: str) -> str:
        return f"`{wait.fence_for(family, name)}`"
