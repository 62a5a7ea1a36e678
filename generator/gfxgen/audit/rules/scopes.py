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


def scope_of_write(target: Target, instruction: Instruction) -> Scope:
    """Of a store or an atomic that is for other workgroups: system scope only where its bits say so."""
    if instruction.kind == "atomic":
        bits = target.family.policy.atomic
        words = set(bits.get("system", "").split()) - set(bits.get("device", "").split())
        return "system" if words and words <= target.reader.modifiers(instruction.text) else "device"
    operand = operand_of(target.family.policy)
    differ = operand.scope_bits("store", "system") != operand.scope_bits("store", "device")
    return "system" if differ and has_scope(target, instruction, "store", "system") else "device"


def does_as_much(target: Target, instruction: Instruction, line: str, direction: Direction) -> bool:
    """Whether it is the cache operation that a line of the spec is, at that scope or a wider one."""
    if instruction.kind != "cache":
        return False
    wanted, operand = target.reader.cache.get(line) or target.reader.read(line), operand_of(target.family.policy)
    scope = operand.scope_of(direction, _bits(target, wanted, direction))
    has_bits = not target.reader.modifiers(line) or has_scope(target, instruction, direction, scope)
    # A longer mnemonic names a part of the cache, such as its volatile lines.
    return wanted.mnemonic.startswith(instruction.mnemonic) and bool(has_bits)


def is_write_back(instruction: Instruction) -> bool:
    return matches(instructions().memory.write_backs, instruction.mnemonic)


def has_scope(target: Target, instruction: Instruction, direction: Direction, scope: Scope) -> bool | None:
    """Whether it has the bits of that scope or a wider one. None if the family has no bits that tell."""
    operand = operand_of(target.family.policy)
    needed = operand.scope_bits(direction, scope)
    if needed == operand.scope_bits(direction, "wave"):
        return None
    bits = _bits(target, instruction, direction)
    return any(operand.reaches(direction, bits, wider) for wider in SCOPES[SCOPES.index(scope) :])
