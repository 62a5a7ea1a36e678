"""Finds pairs of instructions that come too close together, by the table in the family's spec."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, reduce
from operator import attrgetter, or_
from typing import NamedTuple

from gfxgen.backends.amdgcn.sections import Hazard, Pipeline, Use
from gfxgen.isa.control.dataflow import settle
from gfxgen.isa.control.flow import Flow
from gfxgen.isa.decoding.groups import Groups
from gfxgen.isa.decoding.instructions import Instruction
from gfxgen.isa.decoding.patterns import best_match, stem_of
from gfxgen.isa.decoding.registers import OF_KIND, SCALAR, SPECIAL, VECTOR

# For a hazard that no count of instructions ends. Compilers and people put the cure within a few.
_FARTHEST = 100
_EVEN_SCALARS = int("01" * 64, 2) & SCALAR


class TooSoon(NamedTuple):
    hazard: Hazard
    first: int
    second: int
    registers: int
    missing: int


def _union(masks: Sequence[int]) -> int:
    return reduce(or_, masks, 0)


def _sources(start: int, end: int) -> Callable[[Instruction], int]:
    return lambda instruction: _union(instruction.masks[instruction.results :][start:end])


def _addend(instruction: Instruction) -> int:
    """A sparse matrix instruction adds to its result, and its third source is an index."""
    result, third = _union(instruction.masks[:1]), _sources(2, 3)(instruction)
    return result if instruction.reads & result == result and third.bit_count() <= 4 < result.bit_count() else third


def _carry(instruction: Instruction) -> int:
    """The mask that it selects by or adds, which is its last source."""
    return _union(instruction.masks[-1:]) & SCALAR or instruction.reads & SPECIAL["vcc"]


_USES: dict[Use | None, Callable[[Instruction], int]] = {
    None: lambda _: -1,
    "result": attrgetter("writes"),
    "named_result": lambda instruction: _union(instruction.masks[: instruction.results]),
    "sources": attrgetter("reads"),
    "either": attrgetter("touches"),
    "factors": lambda instruction: instruction.reads & VECTOR & ~_addend(instruction) | _sources(0, 2)(instruction),
    "addend": _addend,
    "first_source": _sources(0, 1),
    "selector": _sources(1, 2),
    "carry": _carry,
    "constants": _sources(0, -1),
    "data": attrgetter("data"),
    "offset_data": attrgetter("offset_data"),
}


def _hardware_register(instruction: Instruction) -> list[str]:
    return re.findall(r"\((\w+)", instruction.text)


class _Step(NamedTuple):
    """A place in a search. `registers` are those still at risk, and `crossed` says that `across` has been passed."""

    at: int
    elapsed: int
    registers: int
    sources: int
    crossed: bool


class _Row:
    """A hazard, with its groups as masks."""

    def __init__(self, hazard: Hazard, groups: Groups) -> None:
        self.hazard = hazard
        self.first, self.second, self.until = map(groups.mask, (hazard.first, hazard.second, hazard.until))
        self.counting, self.across = groups.mask([hazard.counting]), groups.mask([hazard.across])
        self.once_read_by, self.once_set_by = groups.mask([hazard.once_read_by]), groups.mask([hazard.once_set_by])
        self.cleared_by = groups.mask([hazard.cleared_by])
        self.wide_mask_of = groups.mask([hazard.wide_mask_of])
        self.first_uses, self.second_uses = _USES[hazard.first_uses], _USES[hazard.second_uses]
        self.registers = OF_KIND[hazard.registers]
        self.longest = max([hazard.states, *hazard.by_passes.values()])
        # Only a plain count of states is the same seen from either end.
        self.reversible = not (hazard.wait or self.until or self.across)

    def past(self, step: _Step, instruction: Instruction, own_counters: Sequence[str]) -> _Step | None:
        """The search's state after an instruction, or None if that ends the hazard."""
        at, elapsed, registers, sources, crossed = step
        groups = instruction.groups
        if groups & self.until or instruction.kind == "call":
            return None
        # Accesses read their sources in order, so one that overwrites a source lets earlier ones read theirs.
        if own_counters and groups & self.counting:
            sources |= instruction.reads
            if instruction.writes & sources:
                return None
        for name, count in (instruction.waits or {}).items():
            if (name in own_counters or name in self.hazard.wait) and count <= (elapsed if self.counting else 0):
                return None
        elapsed += bool(groups & self.counting) if self.counting else instruction.states
        # What overwrites the first's result in between takes its place as the source.
        if self.hazard.first_uses == "result":
            registers &= ~instruction.writes
        return _Step(at, elapsed, registers, sources, crossed or bool(groups & self.across))


class HazardFinder:
    def __init__(self, pipeline: Pipeline, hazards: Mapping[str, Hazard], groups: Groups) -> None:
        self.rows = [_Row(hazard, groups) for hazard in hazards.values()]
        self.halving = groups.mask([pipeline.half_the_passes])
        self.passes = cache(lambda mnemonic: best_match(pipeline.passes, mnemonic) or 0)

    def states(self, row: _Row, first: Instruction) -> int:
        if not row.hazard.by_passes:
            return row.hazard.states or 1
        passes = self.passes(first.mnemonic)
        return row.hazard.by_passes.get(passes // 2 if first.groups & self.halving else passes, 0)

    def find(self, flow: Flow) -> Iterator[TooSoon]:
        present = 0
        for _, groups in flow.alike:
            present |= groups
        search = _Search(self, flow)
        for row in self.rows:
            needed = row.once_set_by | row.wide_mask_of
            if present & row.first and present & row.second and present & needed == needed:
                yield from search.row(row)


class _Search:
    def __init__(self, finder: HazardFinder, flow: Flow) -> None:
        self.finder = finder
        self.flow = flow
        self._read: dict[int, dict[int, int]] = {}
        self._modes: dict[int, dict[int, bool]] = {}

    def row(self, row: _Row) -> Iterator[TooSoon]:
        """From whichever of the two sides is rarer."""
        code = self.flow.code
        firsts, seconds = self.flow.in_groups(row.first), self.flow.in_groups(row.second)
        forwards = not row.reversible or sum(map(len, firsts)) <= sum(map(len, seconds))
        uses, kind = row.first_uses if forwards else row.second_uses, row.registers
        for places in firsts if forwards else seconds:
            for index in places:
                registers = uses(code[index]) & kind
                if registers and (pair := self._worst_pair(row, index, registers, forwards=forwards)):
                    yield pair

    def _worst_pair(self, row: _Row, anchor: int, registers: int, *, forwards: bool) -> TooSoon | None:
        """Of those that this instruction is in."""
        code, hazard = self.flow.code, row.hazard
        others, uses = (row.second, row.second_uses) if forwards else (row.first, row.first_uses)
        worst: TooSoon | None = None
        for step in self._steps(row, anchor, registers, forwards=forwards):
            other = code[step.at]
            if other.groups & others and step.crossed and (shared := uses(other) & step.registers):
                first, second = (anchor, step.at) if forwards else (step.at, anchor)
                missing = self.finder.states(row, code[first]) - (step.elapsed if row.longest else 0)
                if missing > (worst.missing if worst else 0) and self._applies(row, first, second, shared):
                    worst = TooSoon(hazard, first, second, shared if hazard.first_uses else 0, missing)
        return worst

    def _steps(self, row: _Row, anchor: int, registers: int, *, forwards: bool) -> Iterator[_Step]:
        """Every instruction that the hazard lasts to, on any path from the anchor."""
        code = self.flow.code
        onward = self.flow.after if forwards else self.flow.before
        limit = self.finder.states(row, code[anchor]) if forwards and row.longest else row.longest or _FARTHEST
        # An access that has been waited for has read its sources.
        own = (
            [queue.counter for queue in code[anchor].queues] if forwards and row.hazard.first_uses == "sources" else []
        )
        stack = [_Step(at, 0, registers, registers, not row.across) for at in onward(anchor)] if limit else []
        seen = set()
        while stack:
            step = stack.pop()
            yield step
            past = row.past(step, code[step.at], own)
            if past is None or past.elapsed >= limit or not past.registers:
                continue
            following = onward(step.at)
            is_straight = len(following) == 1 and abs(following[0] - step.at) == 1 and code[step.at].kind != "jump"
            if not is_straight:
                if (key := (step.at, past.elapsed if row.longest else 0, past.registers, past.crossed)) in seen:
                    continue
                seen.add(key)
            stack += [_Step(at, *past[1:]) for at in following]

    def _applies(self, row: _Row, first: int, second: int, shared: int) -> bool:
        one, other, hazard = self.flow.code[first], self.flow.code[second], row.hazard
        if hazard.other_mnemonic and stem_of(one.mnemonic) == stem_of(other.mnemonic):
            return False
        if hazard.same_register and _hardware_register(one) != _hardware_register(other):
            return False
        if hazard.overlap != "any" and (row.first_uses(one) == row.second_uses(other)) != (hazard.overlap == "exact"):
            return False
        if row.once_set_by and not self._may_be_set(row, first):
            return False
        if row.wide_mask_of and not self._was_wide_mask(row.wide_mask_of, first, shared):
            return False
        return not row.once_read_by or bool(shared & self._pairs_read(row.once_read_by, first))

    def _may_be_set(self, row: _Row, index: int) -> bool:
        """Whether any path reaches this instruction with the row's mode on."""

        def through(start: int, is_set: bool, end: int | None = None) -> bool:
            for instruction in reversed(self.flow.code[start : self.flow.blocks[start] if end is None else end]):
                if instruction.groups & (row.once_set_by | row.cleared_by):
                    return bool(instruction.groups & row.once_set_by)
            return is_set

        if row.once_set_by not in self._modes:
            self._modes[row.once_set_by] = settle(self.flow, dict.fromkeys(self.flow.blocks, False), through, or_)
        start = self.flow.block_of(index)
        return through(start, self._modes[row.once_set_by][start], index)

    def _was_wide_mask(self, groups: int, index: int, registers: int) -> bool:
        """Whether the value that this instruction overwrites may have been a 64-bit mask for those groups."""
        stack, seen = [index], {index}
        while stack and len(seen) < _FARTHEST:
            for at in set(self.flow.before(stack.pop())) - seen:
                earlier = self.flow.code[at]
                if earlier.groups & groups and earlier.masks[-1] & registers and earlier.masks[-1].bit_count() == 2:
                    return True
                seen.add(at)
                stack += [] if earlier.writes & registers or earlier.kind == "call" else [at]
        return False

    def _pairs_read(self, groups: int, index: int) -> int:
        """The pairs of scalar registers that those groups may have read by the end of this instruction."""

        def through(start: int, mask: int, end: int | None = None) -> int:
            for instruction in self.flow.code[start : self.flow.blocks[start] if end is None else end]:
                if instruction.groups & groups:
                    mask |= instruction.reads & SCALAR
            return mask

        if groups not in self._read:
            self._read[groups] = settle(self.flow, {0: 0}, through, or_)
        start = self.flow.block_of(index)
        mask = through(start, self._read[groups].get(start, 0), index + 1)
        even = (mask | mask >> 1) & _EVEN_SCALARS
        return even | even << 1
