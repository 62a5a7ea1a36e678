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


class _Row:
    """A hazard, with its groups as masks."""

    def __init__(self, hazard: Hazard, groups: Groups) -> None:
        self.hazard = hazard
        self.first, self.second, self.until = map(groups.mask, (hazard.first, hazard.second, hazard.until))
        self.counting, self.across = groups.mask([hazard.counting]), groups.mask([hazard.across])
        self.once_read_by, self.once_set_by = groups.mask([hazard.once_read_by]), groups.mask([hazard.once_set_by])
        self.wide_mask_of = groups.mask([hazard.wide_mask_of])
        self.first_uses, self.second_uses = _USES[hazard.first_uses], _USES[hazard.second_uses]
        self.registers = OF_KIND[hazard.registers]
        self.longest = max([hazard.states, *hazard.by_passes.values()])
        # Only a plain count of states is the same seen from either end.
        self.reversible = not (hazard.wait or self.until or self.across)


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

    def row(self, row: _Row) -> Iterator[TooSoon]:
        """From whichever of the two sides is rarer."""
        code = self.flow.code
        firsts, seconds = self.flow.in_groups(row.first), self.flow.in_groups(row.second)
        forwards = not row.reversible or sum(map(len, firsts)) <= sum(map(len, seconds))
        uses, kind = row.first_uses if forwards else row.second_uses, row.registers
        for places in firsts if forwards else seconds:
            for index in places:
                registers = uses(code[index]) & kind
                if registers and (pair := self._from(row, index, registers, forwards=forwards)):
                    yield pair

    def _from(self, row: _Row, anchor: int, registers: int, *, forwards: bool) -> TooSoon | None:
        """The worst pair that this instruction is in."""
        flow, code, hazard = self.flow, self.flow.code, row.hazard
        onward = flow.after if forwards else flow.before
        others, uses = (row.second, row.second_uses) if forwards else (row.first, row.first_uses)
        limit = self.finder.states(row, code[anchor]) if forwards and row.longest else row.longest or _FARTHEST
        # What overwrites the first's result in between takes its place as the source.
        replaced = hazard.first_uses == "result"
        # An access that has been waited for has read its sources.
        own = [queue.counter for queue in code[anchor].queues] if forwards and hazard.first_uses == "sources" else []
        ending = (*own, *hazard.wait)
        worst: TooSoon | None = None
        stack = [(at, 0, registers, registers, not row.across) for at in onward(anchor)] if limit else []
        seen = set()
        while stack:
            at, elapsed, mask, sources, crossed = stack.pop()
            instruction = code[at]
            groups = instruction.groups
            if groups & others and crossed and (shared := uses(instruction) & mask):
                first, second = (anchor, at) if forwards else (at, anchor)
                missing = self.finder.states(row, code[first]) - (elapsed if row.longest else 0)
                if missing > (worst.missing if worst else 0) and self._applies(row, first, second, shared):
                    worst = TooSoon(hazard, first, second, shared if hazard.first_uses else 0, missing)
            if groups & row.until or instruction.kind == "call":
                continue
            # Accesses read their sources in order, so one that overwrites a source lets earlier ones read theirs.
            if own and groups & row.counting:
                sources |= instruction.reads
                if instruction.writes & sources:
                    continue
            counts = (instruction.waits or {}).items()
            if any(name in ending and count <= (elapsed if row.counting else 0) for name, count in counts):
                continue
            if not row.counting:
                elapsed += instruction.states
            elif groups & row.counting:
                elapsed += 1
            if replaced:
                mask &= ~instruction.writes
            if elapsed < limit and mask:
                crossed = crossed or bool(groups & row.across)
                following = onward(at)
                if len(following) == 1 and abs(following[0] - at) == 1 and instruction.kind != "jump":
                    stack.append((following[0], elapsed, mask, sources, crossed))
                elif (key := (at, elapsed if row.longest else 0, mask, crossed)) not in seen:
                    seen.add(key)
                    stack += [(place, elapsed, mask, sources, crossed) for place in following]
        return worst

    def _applies(self, row: _Row, first: int, second: int, shared: int) -> bool:
        one, other, hazard = self.flow.code[first], self.flow.code[second], row.hazard
        if hazard.other_mnemonic and stem_of(one.mnemonic) == stem_of(other.mnemonic):
            return False
        if hazard.same_register and _hardware_register(one) != _hardware_register(other):
            return False
        if hazard.overlap != "any" and (row.first_uses(one) == row.second_uses(other)) != (hazard.overlap == "exact"):
            return False
        if row.once_set_by and not any(places[0] < first for places in self.flow.in_groups(row.once_set_by)):
            return False
        if row.wide_mask_of and not self._was_wide_mask(row.wide_mask_of, first, shared):
            return False
        return not row.once_read_by or bool(shared & self._pairs_read(row.once_read_by, first))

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
