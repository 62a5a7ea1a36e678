"""A memory instruction's parts: where its address comes from, how wide it is, and what it does there."""

from functools import lru_cache
from typing import Literal, NamedTuple

from gfxgen.isa.decoding.instructions import Instruction
from gfxgen.isa.decoding.operands import Operand, Unknown, options_of
from gfxgen.isa.decoding.patterns import best_match, matches
from gfxgen.isa.decoding.registers import vector_count
from gfxgen.spec.instructions import MemorySpace, instructions

_NOTHING = Operand(None)


class Access(NamedTuple):
    """The address is `base` + `by_lane` + `scalar_offset` + an offset. A buffer has a descriptor for its base.

    `operation` is load, store, copy, or an atomic's name in the spec. A pair of LDS accesses has two `offsets`.
    A copy goes to `lds_address` if it has one, and otherwise to where m0 points.
    """

    space: MemorySpace
    operation: str
    size: int
    offsets: tuple[int, ...]
    result: Operand = _NOTHING
    data: tuple[Operand, ...] = ()
    base: Operand = _NOTHING
    by_lane: Operand = _NOTHING
    scalar_offset: Operand = _NOTHING
    lds_address: Operand | None = None
    scale: int = 1
    extension: Literal["zero", "sign", "low", "high"] = "zero"

    def lane_stride(self) -> int:
        """Of a copy, in LDS."""
        return max(instructions().memory.copy_stride, 1 << (self.size - 1).bit_length())


def space_of(instruction: Instruction) -> MemorySpace | None:
    return _space_of(instruction.mnemonic)


@lru_cache(maxsize=1 << 12)
def _space_of(mnemonic: str) -> MemorySpace | None:
    memory = instructions().memory
    return None if matches(memory.not_memory, mnemonic) else best_match(memory.spaces, mnemonic)


def _atomic_name(mnemonic: str) -> str:
    memory = instructions().memory
    prefix = next((prefix for prefix in memory.atomic_prefixes if mnemonic.startswith(prefix)), "")
    rest = mnemonic.removeprefix(prefix).replace(f"_{memory.returning_word}", "")
    for name, spellings in memory.atomics.items():
        if rest in spellings:
            return name
    raise Unknown(mnemonic)


def _operation(instruction: Instruction) -> str:
    memory = instructions().memory
    if instruction.copies:
        return "copy"
    if instruction.kind in ("load", "scalar_load") or matches(memory.lds_reads, instruction.mnemonic):
        return "load"
    if instruction.kind == "store" or matches(memory.lds_writes, instruction.mnemonic):
        return "store"
    return _atomic_name(instruction.mnemonic)


@lru_cache(maxsize=1 << 14)
def access_of(instruction: Instruction) -> Access:
    """Raises Unknown."""
    memory, space = instructions().memory, space_of(instruction)
    words = instruction.mnemonic.split("_")
    operation = _operation(instruction)
    sizes = [size for size, names in memory.widths.items() if any(word in names for word in words)]
    options, names = options_of(instruction.text), memory.modifiers
    if space is None or names.indexed in options or not (sizes or operation not in ("load", "store", "copy")):
        raise Unknown(instruction.mnemonic)
    size = max(sizes, default=4)
    if matches(memory.transposing, instruction.mnemonic):
        size = 4 * vector_count(instruction.writes)
    offsets: tuple[int, ...] = (int(options.get(names.offset, "0"), 0),)
    if unit := best_match(memory.pairs, instruction.mnemonic):
        offsets = tuple(int(options.get(name, "0"), 0) * unit * size for name in (names.first, names.second))
    access = Access(space, operation, size, offsets, scale=size if names.scaled in options else 1)
    if half := best_match(memory.halves, instruction.mnemonic):
        access = access._replace(extension=half)
    elif any(word in memory.sign_extending for word in words):
        access = access._replace(extension="sign")
    try:
        return _with_operands(access, instruction, instruction.operands())
    except ValueError:
        raise Unknown(instruction.text) from None


def known_access(instruction: Instruction) -> Access | None:
    try:
        return access_of(instruction)
    except Unknown:
        return None


def touches_lds(instruction: Instruction) -> bool:
    return instruction.copies or (instruction.kind == "lds" and space_of(instruction) == "lds")


def _with_operands(access: Access, instruction: Instruction, operands: list[Operand]) -> Access:
    if instruction.results:
        access = access._replace(result=operands[0])
    if instruction.kind == "scalar_load":
        _, base, scalar_offset = operands
        return access._replace(base=base, scalar_offset=scalar_offset)
    if access.space == "buffer":
        *data, by_lane, base, scalar_offset = operands
        carried = () if access.operation in ("load", "copy") else tuple(data)
        return access._replace(data=carried, base=base, by_lane=by_lane, scalar_offset=scalar_offset)
    operands = operands[instruction.results :]
    if access.operation == "copy" and len(operands) == 3:
        access = access._replace(lds_address=operands.pop(0))
    by_lane, *data = operands
    if access.space in ("lds", "flat") and not (access.space == "flat" and len(data) > (access.operation != "load")):
        return access._replace(by_lane=by_lane, data=tuple(data))
    *data, base = data
    return access._replace(by_lane=by_lane, data=tuple(data), base=base)
