"""Assembles each group of operations from its back ends' templates, and then the facts that those groups need."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple

from gfxgen.backends.family import Family
from gfxgen.backends.load import BACKENDS
from gfxgen.emit.render import Renderer
from gfxgen.emit.targets import Block, Targets

# The portable back end has no templates of its own for these groups, and shares another's.
_PORTABLE_SHARES = {"fence": "amdgcn", "atomic": "amdgcn", "buffer": "cpu", "copy": "cpu"}


class Facts(NamedTuple):
    """Paragraphs of C++: those that are usual in an instruction set, and those in which a family differs."""

    usual: list[str]
    own: list[Block]


class Groups:
    def __init__(self, renderer: Renderer, targets: Targets) -> None:
        self.renderer = renderer
        self.targets = targets
        self.isas = list(dict.fromkeys(family.isa for family in targets.families))
        self.used: list[str] = []

    def functions(self) -> dict[str, object]:
        """For the templates. `groups` is whole only once the other headers have been rendered."""
        named = {function.__name__: function for function in (self.uses, self.back_ends, self.by_family, self.facts)}
        return {"groups": self.used, **named}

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

    def facts(self, isa: str) -> Facts:
        """Each family has the same paragraphs in the same order. None may use a fact of another that can differ."""
        views = BACKENDS[isa].views
        macros = {group: self.renderer.macro(f"{isa}/{group}.j2", "facts") for group in views if group in self.used}
        stated: dict[tuple[str, ...], list[str]] = {}
        for family in (family for family in self.targets.families if family.isa == isa):
            text = "\n".join(macro(views[group](family)) for group, macro in macros.items() if macro)
            stated[family.processors] = list(filter(None, text.rstrip().split("\n\n")))
        commonest = (Counter(variants).most_common(1)[0] for variants in zip(*stated.values(), strict=True))
        usual = [text for text, count in commonest if count >= min(2, len(stated)) and 3 * count > len(stated)]
        said = {line for text in usual for line in text.split("\n")}

        def own(family: Family) -> str:
            return "\n".join(text for text in stated[family.processors] if text not in usual)

        def without_repeated_comments(text: str) -> str:
            lines = [line for line in text.split("\n") if not (line.startswith("//") and line in said)]
            said.update(lines)
            return "\n".join(lines)

        blocks = self.targets.blocks(own, isa)
        return Facts(usual, [Block(test, without_repeated_comments(str(text))) for test, text in blocks if text])


def _ladder(blocks: list[Block]) -> str:
    rungs = (f"#{'elif' if place else 'if'} {block.condition}\n{block.value}" for place, block in enumerate(blocks))
    return "".join(rungs) + "#endif"
