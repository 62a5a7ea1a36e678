"""What a path's branches say of the registers, so that a path whose branches contradict each other is dropped."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from gfxgen.isa.control.flow import Flow
from gfxgen.isa.decoding.instructions import Instruction
from gfxgen.isa.decoding.operands import Unknown
from gfxgen.isa.decoding.registers import FIRST_ACCUMULATOR, SPECIAL, numbers_in
from gfxgen.isa.evaluation.arithmetic import Lane, effects_of

_LONGEST_CHAIN = 3
_MOST_FACTS = 6
_LONGEST_DETOUR = 200
_ARITHMETIC = ("scalar", "vector", "hint", "padding", "branch", "jump")
_FARTHEST = 300


class Fact(NamedTuple):
    """From the registers in `inputs`, these instructions lead to a branch, the last of them, being taken or not."""

    steps: tuple[Instruction, ...]
    inputs: int
    taken: bool


Facts = frozenset[Fact]


def can_arrive(flow: Flow, facts: Facts, index: int) -> bool:
    """False only if every path to this instruction is soon seen to contradict the facts."""
    stack = [(index, facts)]
    seen = set(stack)
    while stack:
        later, known = stack.pop()
        if not known or not later or not flow.before(later) or len(seen) > _FARTHEST:
            return True
        for at in flow.before(later):
            earlier = before(flow, known, at, later)
            if earlier is not None and (at, earlier) not in seen:
                seen.add((at, earlier))
                stack.append((at, earlier))
    return False


def before(flow: Flow, facts: Facts, index: int, later: int) -> Facts | None:
    """The facts before an instruction, from those before the one that it led to. None if no values allow them."""
    instruction = flow.code[index]
    if instruction.kind == "branch" and len(facts) < _MOST_FACTS and _matters(flow, index):
        return _checked(facts | {Fact((instruction,), instruction.reads, later != index + 1)})
    if not facts or instruction.kind == "call":
        return frozenset()
    changed = [fact for fact in facts if fact.inputs & instruction.writes]
    if not changed:
        return facts
    followed = [
        Fact((instruction, *fact.steps), fact.inputs & ~instruction.writes | instruction.reads, fact.taken)
        for fact in changed
        if instruction.kind == "scalar" and len(fact.steps) <= _LONGEST_CHAIN
    ]
    return _checked(facts.difference(changed).union(followed))


@lru_cache(maxsize=1 << 10)
def _matters(flow: Flow, branch: int) -> bool:
    """A branch round arithmetic changes nothing that is in flight, and would crowd out the tests that do."""
    at = end = branch
    while at <= end < min(branch + _LONGEST_DETOUR, len(flow.code) - 1):
        places = flow.targets.get(at, ())
        if flow.code[at].kind not in _ARITHMETIC or any(place <= branch for place in places):
            return True
        at, end = at + 1, max([end, *(place - 1 for place in places)])
    return at <= end


def _checked(facts: Facts) -> Facts | None:
    for inputs in {fact.inputs for fact in facts}:
        if not _possible(frozenset(fact for fact in facts if fact.inputs == inputs)):
            return None
    return frozenset(fact for fact in facts if fact.inputs)


@lru_cache(maxsize=1 << 12)
def _possible(facts: Facts) -> bool:
    """A comparison with a constant changes its answer only next to that constant, so those are the values to try."""
    first = next(iter(facts))
    try:
        if any(len(fact.steps) > 2 and _computed_on(fact) for fact in facts):
            # Arithmetic may move that point. Only the very same steps are then known to give the same answer.
            return len({tuple(step.text for step in fact.steps) for fact in facts}) == len(facts)
        operands = [o for f in facts for step in f.steps for e in effects_of(step.text) for o in e.operands.values()]
        near = {operand.constant + step for operand in operands for step in (-1, 0, 1)}
        tried = {value & 0xFFFFFFFF for value in (0, 1, 2, -1, 1 << 31, *near, *(1 << (n & 31) for n in near))}
        numbers = list(numbers_in(first.inputs))
        if len(numbers) > 2 or any(number >= FIRST_ACCUMULATOR for number in numbers):
            return True
        cases = (dict(zip(numbers, values, strict=True)) for values in product(tried, repeat=len(numbers)))
        return any(all(_holds(fact, dict(case)) for fact in facts) for case in cases)
    except (Unknown, KeyError):
        return True


def _computed_on(fact: Fact) -> bool:
    """Whether an input passes through arithmetic. A compiler's test of a constant reads only exec, in its last step."""
    return bool(fact.inputs & ~SPECIAL["exec"] or any(step.reads & fact.inputs for step in fact.steps[:-2]))


def _holds(fact: Fact, registers: dict[int, int]) -> bool:
    for step in fact.steps:
        outcome = effects_of(step.text)[0].apply(registers.__getitem__, Lane())
        registers |= outcome.registers
    return outcome.taken == fact.taken
