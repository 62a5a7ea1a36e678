"""Which instructions a function's branches and some chosen operands depend on."""

from collections.abc import Collection, Iterable, Mapping

from gfxgen.isa.control.flow import Flow
from gfxgen.isa.decoding.registers import SPECIAL, VECTOR


def blocks_before(flow: Flow, indices: Iterable[int]) -> set[int]:
    """Those from which any of these instructions can be reached."""
    blocks, stack = set[int](), list(indices)
    while stack:
        if (block := flow.block_of(stack.pop())) not in blocks:
            blocks.add(block)
            stack += flow.before(block)
    return blocks


def needed_by(flow: Flow, blocks: Collection[int], wanted: Mapping[int, int]) -> set[int]:
    """`wanted` has, by index, the registers whose values matter there. What a vector load gives depends on nothing."""
    needed: set[int] = set()
    at_ends = dict.fromkeys(blocks, SPECIAL["exec"])
    waiting = set(blocks)
    while waiting:
        for start in sorted(waiting, reverse=True):
            waiting.discard(start)
            live = _at_start(flow, start, at_ends[start], wanted, needed)
            for earlier in map(flow.block_of, flow.before(start)):
                if live & ~at_ends[earlier]:
                    at_ends[earlier] |= live
                    waiting.add(earlier)
    return needed


def _at_start(flow: Flow, start: int, live: int, wanted: Mapping[int, int], needed: set[int]) -> int:
    # After a change of the active lanes, a vector write may leave the other lanes with what they had.
    kept = 0
    for index in range(flow.blocks[start] - 1, start - 1, -1):
        instruction = flow.code[index]
        if instruction.writes & live or instruction.kind == "branch":
            needed.add(index)
            if instruction.writes & SPECIAL["exec"]:
                live, kept = live | kept, live & VECTOR
            live &= ~instruction.writes
            if not instruction.queues or instruction.kind == "scalar_load":
                live |= instruction.reads
        live |= wanted.get(index, 0)
    return live
