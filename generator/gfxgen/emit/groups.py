"""Assembles each group of operations from its back ends' templates, and then the facts that those groups need."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, cast

from gfxgen.backends.family import Family
from gfxgen.backends.load import BACKENDS
from gfxgen.emit.render import Renderer
from gfxgen.emit.targets import Block, Targets

# The portable back end has no templates of its own for these groups, and shares another's.
_PORTABLE_SHARES = {"fence": "amdgcn", "atomic": "amdgcn", "buffer": "cpu", "copy": "cpu"}


class Facts(NamedTuple):
    """Paragraphs of C++: those that all of an instruction set's families have, and each one's others."""

    shared: list[str]
    own: list[Block]


class Groups:
    def __init__(self, renderer: Renderer, targets: Targets) -> None:
        self.renderer = renderer
        self.targets = targets
        self.isas = list(dict.fromkeys(family.isa for family in targets.families))
        self.used: list[str] = []
        renderer.context |= {"uses": self.uses, "back_ends": self.back_ends, "by_family": self.by_family}

    def uses(self, group: str) -> str:
        self.used.append(group)
        return ""

    def back_ends(self, group: str) -> str:
        self.uses(group)
        tests: dict[str, list[str]] = {}
        for name in ("cpu", *self.isas, "portable"):
            folder = _PORTABLE_SHARES.get(group, name) if name == "portable" else name
            tests.setdefault(folder, []).append(f"defined({self.renderer.prefix}DETAIL_{name.upper()})")
        parts = (
            Block(" || ".join(found), self.renderer.render(f"{folder}/{group}.j2")) for folder, found in tests.items()
        )
        return _ladder([part._replace(value=f"\n{part.value}\n") for part in parts])

    def by_family(self, isa: str, view: str, caller: Callable[[Hashable], str]) -> str:
        """The body of a template's call block, once for each different value of that view."""
        blocks = [Block(test, caller(value)) for test, value in self.targets.blocks(BACKENDS[isa].views[view], isa)]
        return _ladder(blocks) + "\n" if len(blocks) > 1 else "".join(str(block.value) for block in blocks)

    def facts(self) -> dict[str, Facts]:
        found = {isa: self._facts(isa) for isa in self.isas}
        return {isa: facts for isa, facts in found.items() if facts.shared}

    def _facts(self, isa: str) -> Facts:
        views = BACKENDS[isa].views
        macros = {group: self.renderer.macro(f"{isa}/{group}.j2", "facts") for group in views if group in self.used}
        stated: dict[tuple[str, ...], list[str]] = {}
        for family in self.targets.families:
            if family.isa == isa:
                text = "\n".join(macro(views[group](family)) for group, macro in macros.items() if macro)
                stated[family.processors] = list(filter(None, text.rstrip().split("\n\n")))
        first, *others = stated.values()
        shared = [text for text in first if all(text in other for other in others)]

        def own(family: Family) -> tuple[str, ...]:
            return tuple(text for text in stated[family.processors] if text not in shared)

        said: set[str] = set()

        def once(paragraphs: Iterable[str]) -> list[str]:
            """A comment stands in the first family that has it."""
            lines = [line for text in paragraphs for line in text.split("\n") if line not in said]
            said.update(line for line in lines if line.startswith("//"))
            return lines

        blocks = ((block.condition, cast(tuple[str, ...], block.value)) for block in self.targets.blocks(own, isa))
        return Facts(shared, [Block(condition, tuple(once(value))) for condition, value in blocks if value])


def _ladder(blocks: list[Block]) -> str:
    rungs = (f"#{'elif' if place else 'if'} {block.condition}\n{block.value}" for place, block in enumerate(blocks))
    return "".join(rungs) + "#endif"
