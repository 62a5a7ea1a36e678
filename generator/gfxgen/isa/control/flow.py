"""A function's instructions, and the ways in which control passes between them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from gfxgen.isa.decoding.instructions import Instruction
from gfxgen.spec.model import Kind

_NO_FALL_THROUGH = frozenset(("jump", "end", "set_address", "add_address"))


class CannotAnalyse(Exception):
    """Says why."""


class Flow:
    """`targets` gives, by index, where each branch or jump may go."""

    def __init__(self, code: Sequence[Instruction], targets: Mapping[int, Sequence[int]]) -> None:
        self.code = code
        self.targets = targets
        self.sources: dict[int, list[int]] = {}
        for source, places in targets.items():
            for target in places:
                self.sources.setdefault(target, []).append(source)

    def after(self, index: int) -> Sequence[int]:
        if self.code[index].kind in _NO_FALL_THROUGH or index + 1 == len(self.code):
            return self.targets.get(index, ())
        return (index + 1, *self.targets[index]) if index in self.targets else (index + 1,)

    def before(self, index: int) -> Sequence[int]:
        if not index or self.code[index - 1].kind in _NO_FALL_THROUGH:
            return self.sources.get(index, ())
        return (index - 1, *self.sources[index]) if index in self.sources else (index - 1,)

    @cached_property
    def alike(self) -> dict[tuple[Kind, int], list[int]]:
        """Indices by kind and groups. Those are few, so a rule finds its instructions with no pass of its own."""
        places = defaultdict(list)
        for index, instruction in enumerate(self.code):
            places[instruction.kind, instruction.groups].append(index)
        return places

    def of_kind(self, *kinds: Kind) -> list[int]:
        return sorted([index for (kind, _), places in self.alike.items() if kind in kinds for index in places])

    def in_groups(self, groups: int) -> list[list[int]]:
        return [places for (_, found), places in self.alike.items() if found & groups]

    @cached_property
    def blocks(self) -> dict[int, int]:
        """Where each straight run of instructions starts, and where it ends."""
        last = [*self.targets, *self.of_kind("end", "jump", "set_address", "add_address")]
        starts = sorted({0, *self.sources, *(index + 1 for index in last)} - {len(self.code)})
        return dict(zip(starts, [*starts[1:], len(self.code)], strict=True))

    @cached_property
    def _starts(self) -> list[int]:
        return list(self.blocks)

    def block_of(self, index: int) -> int:
        return self._starts[bisect_right(self._starts, index) - 1]

    def reachable(self, start: int) -> Iterator[int]:
        seen, stack = {start}, [start]
        while stack:
            yield (index := stack.pop())
            fresh = [following for following in self.after(index) if following not in seen]
            seen.update(fresh)
            stack += fresh
