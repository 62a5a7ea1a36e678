"""What audit/rules.yaml says of each rule."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

from gfxgen.audit.rules import rule_names
from gfxgen.backends.family import Family


class RuleGuide(NamedTuple):
    """The example is for `target`. It breaks the rule unless it has the parts that are in angle brackets."""

    finds: str
    why: str = ""
    target: str = ""
    example: str = ""

    def wrong(self) -> list[str]:
        return _lines(re.sub("<.*?>", "", self.example))

    def right(self) -> list[str]:
        return _lines(re.sub("[<>]", "", self.example))


def _lines(code: str) -> list[str]:
    return [line.strip() for line in code.split(";") if line.strip()]


@cache
def _built_in() -> dict[str, RuleGuide]:
    entries = yaml.safe_load(Path(__file__).with_name("rules.yaml").read_text(encoding="utf-8"))
    return {name: RuleGuide(**entry) for name, entry in entries.items()}


def guides(families: Iterable[Family]) -> dict[str, RuleGuide]:
    """By name. That of a rule in a user's spec is made from one of its rows."""
    families = list(families)
    rows = {row.rule: row for family in families for row in family.pipeline.hazards.values()}
    return {
        name: _built_in().get(name)
        or RuleGuide(f"Two instructions are too close: {'a register ' * bool(rows[name].first_uses)}{rows[name].says}.")
        for name in rule_names(families)
    }
