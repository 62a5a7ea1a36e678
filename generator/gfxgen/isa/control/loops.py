"""A function's loops, as sets of its blocks."""

from gfxgen.isa.control.flow import Flow

Loop = frozenset[int]


def loops_of(flow: Flow) -> list[Loop]:
    """The smallest first. A loop is every block from which its head is reached again without passing that head."""
    bodies: dict[int, set[int]] = {}
    for tail, head in _back_edges(flow):
        body, stack = bodies.setdefault(head, {head}), [tail]
        while stack:
            if (block := stack.pop()) not in body:
                body.add(block)
                stack += map(flow.block_of, flow.before(block))
    return sorted(map(frozenset, bodies.values()), key=len)


def _back_edges(flow: Flow) -> list[tuple[int, int]]:
    """A branch to a lower address need not be one: compilers put rare paths out of line."""
    edges, seen, on_path = [], {0}, {0}
    stack = [(0, iter(flow.after(flow.blocks[0] - 1)))]
    while stack:
        block, successors = stack[-1]
        following = next(successors, None)
        if following is None:
            on_path.remove(stack.pop()[0])
        elif following in on_path:
            edges.append((block, following))
        elif following not in seen:
            seen.add(following)
            on_path.add(following)
            stack.append((following, iter(flow.after(flow.blocks[following] - 1))))
    return edges


def exits_of(flow: Flow, loops: list[Loop]) -> dict[int, int]:
    """By each branch that can leave its innermost loop, where it then goes."""
    innermost = {block: loop for loop in reversed(loops) for block in loop}
    return {
        flow.blocks[block] - 1: following
        for block, loop in innermost.items()
        for following in flow.after(flow.blocks[block] - 1)
        if following not in loop
    }
