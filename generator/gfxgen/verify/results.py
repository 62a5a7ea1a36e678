"""What verify found."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

Check = Literal[
    "assembly", "accesses", "waits", "registers", "polling", "hazards", "ordering", "wave", "modes", "values"
]
Status = Literal["passed", "note", "failed", "not_checked", "skipped"]

CHECKS: tuple[Check, ...] = get_args(Check)


class Outcome(NamedTuple):
    """One comparison. A note has `advice` if the user should act on it."""

    check: Check
    status: Status
    what: str = ""
    expected: str = ""
    actual: str = ""
    advice: str = ""


def expect(check: Check, holds: object, what: str, expected: str, actual: str) -> Outcome:
    return Outcome(check, "passed") if holds else Outcome(check, "failed", what, expected, actual)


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
        order: tuple[Status, ...] = ("failed", "not_checked", "note", "passed")
        return next((status for status in order if status in seen), "skipped")

    def findings(self, status: Status, check: Check | None = None) -> list[Outcome]:
        return _grouped(o for o in self.outcomes if o.status == status and check in (None, o.check))


def _grouped(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """One fault shows in many probes; those that differ only in where they were seen are told once."""
    groups: dict[tuple[str, ...], list[Outcome]] = {}
    for outcome in outcomes:
        if outcome.status == "not_checked":
            key = (outcome.check, outcome.actual)
        elif outcome.check in ("accesses", "modes"):
            key = (outcome.check, outcome.expected)
        elif outcome.check == "values":
            key = (outcome.check, outcome.what.partition(",")[0])
        else:
            key = (outcome.check, re.sub(r"[0-9]+", "", outcome.expected + outcome.actual))
        groups.setdefault(key, []).append(outcome)
    return [
        first._replace(what=f"{first.what} (and {len(more)} more)") if more else first
        for first, *more in groups.values()
    ]
