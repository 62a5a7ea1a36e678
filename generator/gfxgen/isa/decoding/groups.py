"""Which of the spec's groups an instruction is in, as a bit mask."""

import re
from collections.abc import Iterable, Mapping
from fnmatch import translate
from typing import NamedTuple

from gfxgen.backends.amdgcn.sections import Group
from gfxgen.isa.decoding.patterns import matches, stem_of
from gfxgen.isa.decoding.registers import OF_KIND
from gfxgen.spec.model import Kind


class Condition(NamedTuple):
    """What an instruction's operands must have for it to be in the group with this bit."""

    bit: int
    writing: int
    having: tuple[re.Pattern[str], ...]

    def holds(self, text: str, writes: int) -> bool:
        if self.writing and not writes & self.writing:
            return False
        return all(pattern.match(text) for pattern in self.having)


class Groups:
    def __init__(self, groups: Mapping[str, Group]) -> None:
        self.groups = groups
        self.bits = {name: 1 << place for place, name in enumerate(groups)}

    def mask(self, names: Iterable[str | None]) -> int:
        return sum({self.bits[name] for name in names if name})

    def of(self, mnemonic: str, kind: Kind) -> tuple[int, list[Condition]]:
        """The groups that the mnemonic is always in, and those that depend on its operands."""

        def fits(group: Group) -> bool:
            named = matches(group.match, mnemonic) or matches(group.match, stem_of(mnemonic))
            return (named or kind in group.kinds) and not any(fits(self.groups[name]) for name in group.but)

        always, conditions = 0, []
        for name, group in self.groups.items():
            if not fits(group):
                continue
            if group.having or group.writing:
                having = tuple(re.compile(translate(f"*{pattern}*")) for pattern in group.having)
                conditions.append(Condition(self.bits[name], OF_KIND[group.writing] if group.writing else 0, having))
            else:
                always |= self.bits[name]
        return always, conditions
