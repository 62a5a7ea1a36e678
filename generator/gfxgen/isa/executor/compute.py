"""What the instructions that touch no memory do to a wave's registers."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress

from gfxgen.isa.decoding.instructions import Instruction
from gfxgen.isa.evaluation.arithmetic import Effect, Lane, Outcome, effects_of
from gfxgen.isa.executor.registers import RegisterFile

# A value for each active lane.
Column = tuple[int, ...]
_BITS = [1 << lane for lane in range(64)]


def compute(registers: RegisterFile, instruction: Instruction, pc: int = 0) -> bool:
    """Whether it branches. Raises Unknown."""
    effects = effects_of(instruction.text)
    if instruction.kind != "vector":
        inputs = tuple(map(registers.scalars.__getitem__, effects[0].inputs))
        outcome = _scalar_outcome(effects[0], inputs, registers.size, pc)
        registers.scalars.update(outcome.registers)
        return outcome.taken
    lanes = registers.active()
    # Both halves of a paired instruction read their sources before either writes.
    for effect, results in [(effect, _results(registers, effect, lanes)) for effect in effects]:
        for name, column in results.items():
            if name in effect.operands:
                registers.write(effect.operands[name], lanes, column, keep_rest=effect.keep_rest)
        if effect.masks:
            mask = sum(compress(map(_BITS.__getitem__, lanes), results.get("k", ())))
            for run in effect.masks:
                registers.write_mask(run, mask)
    return False


# Waves repeat each other's scalar work, and kernels repeat each other's arithmetic on the thread's number.
@lru_cache(maxsize=1 << 14)
def _scalar_outcome(effect: Effect, inputs: tuple[int, ...], size: int, pc: int) -> Outcome:
    return effect.apply(dict(zip(effect.inputs, inputs, strict=True)).__getitem__, Lane(0, size, pc))


@lru_cache(maxsize=1 << 12)
def _in_each_lane(in_lane: Callable[..., Column], *columns: Column) -> tuple[Column, ...]:
    return tuple(zip(*map(in_lane, *columns), strict=True))


def _results(registers: RegisterFile, effect: Effect, lanes: Sequence[int]) -> dict[str, Column]:
    columns = []
    for name in effect.statement.parameters:
        if name == "m":
            mask = registers.read_mask(effect.selector) if effect.selector.length else 0
            columns.append(tuple([mask >> lane & 1 for lane in lanes]))
        else:
            columns.append(tuple(lanes if name == "lane" else registers.read(effect.operands[name], lanes)))
    return dict(zip(effect.statement.results, _in_each_lane(effect.in_lane, *columns), strict=False))


def chosen_lane(registers: RegisterFile, instruction: Instruction) -> int:
    """Of an instruction that moves a value between a scalar register and one lane."""
    selector = instruction.operands()[2:]
    return registers.read_scalar(selector[0]) % registers.size if selector else min(registers.active(), default=0)


def move_across_lanes(registers: RegisterFile, instruction: Instruction) -> None:
    result, source, *_ = instruction.operands()
    lanes = [chosen_lane(registers, instruction)]
    registers.write(result, lanes, registers.read(source, lanes))
