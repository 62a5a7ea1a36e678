"""What the rest of gfxgen asks of AMD's back end."""

from collections.abc import Sequence

from gfxgen.backends.amdgcn import enumerators, modifiers, policy, rules
from gfxgen.backends.amdgcn.counters import layout
from gfxgen.backends.amdgcn.facts import Facts, facts_of
from gfxgen.backends.amdgcn.operand import operand_of
from gfxgen.backends.base import AccessKind, Backend, Reading, Spelling
from gfxgen.backends.coherence import Meaning
from gfxgen.backends.family import Family
from gfxgen.spec.model import Direction, Hint, Scope


class Amdgcn(Backend):
    toolchain = "clang"
    language = "defined(__HIP__)"
    rules = rules.RULES

    def facts(self, family: Family) -> Facts:
        return facts_of(family)

    def tests(self, processors: Sequence[str], others: Sequence[str]) -> list[str]:
        return [f"defined(__{processor.replace('-', '_')}__)" for processor in processors]

    def spell(self, family: Family, direction: Direction, scope: Scope, hint: Hint) -> Spelling:
        operand = operand_of(family.policy)
        bits = policy.scope_bits(family, direction, scope) | operand.hint_bits(direction, hint)
        return Spelling(operand.spell(direction, bits), bits)

    def modifiers(self, family: Family) -> set[str]:
        return modifiers.every_modifier(family)

    def read_modifiers(self, family: Family, kind: AccessKind | None, words: Sequence[str]) -> Reading:
        return modifiers.read_atomic(family, words) if kind == "atomic" else modifiers.read_access(family, kind, words)

    def meaning(self, family: Family, value: int, name: str) -> Meaning:
        return enumerators.meaning(family, value, name)

    def true_to_name(self, family: Family, value: int, name: str) -> int:
        return enumerators.true_to_name(family, value, name)

    def describe_wait(self, family: Family, name: str) -> str:
        counter = family.waits.counters[name]
        return f"`{name}` bits {layout(counter)}" if counter.bits else f"`{str(counter.instruction).split()[0]}`"
