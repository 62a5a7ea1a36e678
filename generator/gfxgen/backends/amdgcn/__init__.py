"""The back end for AMD GPUs."""

from collections.abc import Sequence

from gfxgen.backends.amdgcn import enumerators, rules, waits
from gfxgen.backends.amdgcn.header import family_header, operand_table
from gfxgen.backends.amdgcn.operand import operand_of
from gfxgen.backends.base import Backend, Spelling
from gfxgen.backends.coherence import Meaning
from gfxgen.spec.model import Direction, Family, Hint, Scope


class Amdgcn(Backend):
    template = "family_amdgcn.j2"
    shared_headers = ("detail_amdgcn_access.hpp", "detail_amdgcn_batch.hpp", "detail_amdgcn_atomics.hpp")
    toolchain = "clang"
    language_macro = "__HIP__"
    rules = rules.RULES

    def condition(self, processors: Sequence[str]) -> str:
        return " || ".join(f"defined(__{processor.replace('-', '_')}__)" for processor in processors)

    def header(self, family: Family, prefix: str) -> object:
        return family_header(family, prefix)

    def spell(self, family: Family, direction: Direction, scope: Scope, hint: Hint) -> Spelling:
        operand = operand_of(family.policy)
        bits = operand.policy_bits(direction, scope, hint)
        return Spelling(operand.spell(direction, bits), bits)

    def meaning(self, family: Family, value: int, name: str) -> Meaning:
        return enumerators.meaning(family, value, name)

    def describe_wait(self, family: Family, name: str) -> str:
        counter = family.waits.counters[name]
        return f"`{name}` bits {waits.layout(counter)}" if counter.bits else f"`{str(counter.instruction).split()[0]}`"

    def operand_table(self, family: Family, prefix: str) -> object:
        return operand_table(family, prefix)
