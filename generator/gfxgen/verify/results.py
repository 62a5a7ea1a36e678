"""What verify found."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from gfxgen.spec.model import HINTS, SCOPES

Check = Literal["assembly", "accesses", "waits", "registers", "polling", "hazards", "ordering", "wave", "modes"]
Status = Literal["passed", "note", "failed", "skipped"]

CHECKS: tuple[Check, ...] = (
    "assembly",
    "accesses",
    "waits",
    "registers",
    "polling",
    "hazards",
    "ordering",
    "wave",
    "modes",
)


class Outcome(NamedTuple):
    """One comparison."""

    check: Check
    status: Status
    what: str = ""
    expected: str = ""
    actual: str = ""


def expect(check: Check, holds: object, what: str, expected: str, actual: str) -> Outcome:
    return Outcome(check, "passed") if holds else Outcome(check, "failed", what, expected, actual)


def describe(name: str, size: int, scope: int, hint: int) -> str:
    return f"{name}, {size} bytes, {SCOPES[scope]} scope, {HINTS[hint]}"


def judge_bits(
    actual: frozenset[str], scopes: list[frozenset[str]], hint: frozenset[str], harmless: frozenset[str]
) -> Status:
    """`scopes` has the compiler's words for the scope asked for, and then for each wider one."""
    if actual == scopes[0] | hint:
        return "passed"
    return "note" if any(words | hint <= actual for words in scopes) and actual <= harmless else "failed"


class TargetResult(NamedTuple):
    target: str
    outcomes: list[Outcome]
    reproduce: str = ""
    skipped: str = ""

    def status(self, check: Check | None = None) -> Status:
        seen = {outcome.status for outcome in self.outcomes if check in (None, outcome.check)}
        order: tuple[Status, ...] = ("failed", "note", "passed")
        return next((status for status in order if status in seen), "skipped")

    def findings(self, status: Status, check: Check | None = None) -> list[Outcome]:
        return _grouped(o for o in self.outcomes if o.status == status and check in (None, o.check))


def _grouped(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """One fault shows in many probes; those that differ only in where they were seen are told once."""
    groups: dict[tuple[str, ...], list[Outcome]] = {}
    for outcome in outcomes:
        instruction = outcome.check in ("accesses", "modes")
        groups.setdefault(
            (outcome.check, outcome.expected, "" if instruction else re.sub(r"[0-9]+", "", outcome.actual)), []
        ).append(outcome)
    return [g[0]._replace(what=g[0].what + f" (and {len(g) - 1} more)" * (len(g) > 1)) for g in groups.values()]
