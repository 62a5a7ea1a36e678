"""A function's instructions, and the ways in which control passes between them."""

from collections.abc import Iterator, Mapping, Sequence

from gfxgen.isa.instructions import Instruction

_NO_FALL_THROUGH = ("jump", "end", "set_address", "add_address")


class Flow:
    """`targets` gives, by index, where each branch or jump goes."""

    def __init__(self, code: Sequence[Instruction], targets: Mapping[int, int]) -> None:
        self.code = code
        self.targets = targets
        self.sources: dict[int, list[int]] = {}
        for source, target in targets.items():
            self.sources.setdefault(target, []).append(source)

    def after(self, index: int) -> list[int]:
        falls = self.code[index].kind not in _NO_FALL_THROUGH and index + 1 < len(self.code)
        return [index + 1] * falls + ([self.targets[index]] if index in self.targets else [])

    def before(self, index: int) -> list[int]:
        falls = index > 0 and self.code[index - 1].kind not in _NO_FALL_THROUGH
        return [index - 1] * falls + self.sources.get(index, [])

    def blocks(self) -> dict[int, int]:
        """Where each straight run of instructions ends, by where it starts."""
        exits = (index + 1 for index, instruction in enumerate(self.code) if instruction.kind in _NO_FALL_THROUGH)
        starts = sorted({0, len(self.code), *self.sources, *exits, *(index + 1 for index in self.targets)})
        return dict(zip(starts, starts[1:], strict=False))  # noqa: RUF007

    def reachable(self, index: int, *, backwards: bool = False) -> Iterator[int]:
        """Nearest first. It includes `index` only if that is in a loop."""
        step = self.before if backwards else self.after
        queue, seen = [index], set()
        for at in queue:
            for neighbour in step(at):
                if neighbour not in seen:
                    seen.add(neighbour)
                    queue.append(neighbour)
                    yield neighbour
