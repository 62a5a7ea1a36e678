"""The scope of an access, from its cache bits."""

from gfxgen.audit.rules.base import Target
from gfxgen.backends.amdgcn.operand import operand_of
from gfxgen.isa.decoding.instructions import Instruction
from gfxgen.isa.decoding.patterns import matches
from gfxgen.spec.instructions import instructions
from gfxgen.spec.model import SCOPES, Direction, Scope


def _bits(target: Target, instruction: Instruction, direction: Direction) -> int:
    operand = operand_of(target.family.policy)
    words = target.reader.modifiers(instruction.text) & operand.words[direction].keys()
    return operand.encode(direction, " ".join(sorted(words)))


def scope_of(target: Target, instruction: Instruction, direction: Direction) -> Scope:
    """The narrowest that has its bits."""
    operand, bits = operand_of(target.family.policy), _bits(target, instruction, direction)
    widest = operand.scope_bits(direction, operand.scope_of(direction, bits))
    return next(scope for scope in SCOPES if operand.scope_bits(direction, scope) == widest)


def is_write_back(instruction: Instruction) -> bool:
    return matches(instructions().memory.write_backs, instruction.mnemonic)


def has_scope(target: Target, instruction: Instruction, direction: Direction, scope: Scope) -> bool | None:
    """Whether it has the bits of that scope or a wider one. None if the family has no bits that tell."""
    operand = operand_of(target.family.policy)
    needed = operand.scope_bits(direction, scope)
    if needed == operand.scope_bits(direction, "wave"):
        return None
    bits = _bits(target, instruction, direction)
    return operand.reaches(direction, bits, scope) or operand.reaches(direction, bits, "device")
