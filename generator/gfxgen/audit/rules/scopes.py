"""The scope of an access, from its cache bits."""

from gfxgen.audit.rules.base import Target
from gfxgen.backends.amdgcn.operand import operand_of
from gfxgen.isa.instructions import Instruction
from gfxgen.spec.model import Direction, Scope


def has_scope(target: Target, instruction: Instruction, direction: Direction, scope: Scope) -> bool | None:
    """Whether it has the bits of that scope or a wider one. None if the family has no bits that tell."""
    operand = operand_of(target.family.policy)
    needed = operand.scope_bits(direction, scope)
    if needed == operand.scope_bits(direction, "wave"):
        return None
    words = target.reader.modifiers(instruction.text) & operand.words[direction].keys()
    bits = operand.encode(direction, " ".join(sorted(words)))
    return operand.reaches(direction, bits, scope) or operand.reaches(direction, bits, "device")
