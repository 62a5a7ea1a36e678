"""Findings that a project has accepted. They are known by their cause, so a rebuild does not bring them back."""

import json
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from gfxgen.audit.findings import Finding, Outcome, Pair
from gfxgen.errors import UserError
from gfxgen.files import read_text
from gfxgen.isa.decoding.patterns import stem_of

_FORMAT = 1
_NOT_ANALYSED = "not-analysed"
START = rb'\{\s*("accepted"|"format"\s*:\s*\d+\s*,\s*"accepted")'


class Cause(NamedTuple):
    """It has no address, register or file name."""

    target: str
    kernel: str
    rule: str
    first: str
    second: str


def cause_of(finding: Finding, pair: Pair | None = None) -> Cause:
    first, second = (stem_of(place.mnemonic) for place in pair or finding.pairs()[0])
    return Cause(finding.target, finding.kernel, finding.rule, first, second)


def _causes(finding: Finding) -> Counter[Cause]:
    return Counter(cause_of(finding, pair) for pair in finding.pairs())


def _not_analysed(target: str, kernel: str) -> Cause:
    return Cause(target, kernel, _NOT_ANALYSED, "", "")


def _places(findings: Iterable[Finding]) -> Counter[Cause]:
    """The most in any one copy of a kernel, since a library may be linked with more copies or fewer."""
    most: Counter[Cause] = Counter()
    for finding in findings:
        most |= _causes(finding)
    return most


def causes_of(outcome: Outcome) -> dict[Cause, int]:
    return _places(outcome.findings) | Counter({_not_analysed(f.target, f.kernel): 1 for f in outcome.unanalysed})


def baseline_text(causes: dict[Cause, int]) -> str:
    accepted = [cause._asdict() | {"places": count} for cause, count in sorted(causes.items())]
    return json.dumps({"format": _FORMAT, "accepted": accepted}, indent=2) + "\n"


def read_baseline(path: Path) -> dict[Cause, int]:
    try:
        written = json.loads(read_text(path))
        if written["format"] != _FORMAT:
            raise UserError(f"{path} is a baseline of format {written['format']}; upgrade gfxgen")
        return {Cause(*(entry[key] for key in Cause._fields)): int(entry["places"]) for entry in written["accepted"]}
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError) as error:
        raise UserError(f"{path} is not a baseline that --write-baseline wrote: {error!r}") from None


def stale_entries(outcome: Outcome, accepted: dict[Cause, int], rules: Collection[str]) -> list[dict[str, str]]:
    """Those that match nothing, for the targets and the rules that this run had."""
    unmatched = sorted(accepted.keys() - causes_of(outcome).keys())
    return [
        cause._asdict()
        for cause in unmatched
        if cause.target in outcome.targets and cause.rule in {*rules, _NOT_ANALYSED}
    ]


def drop_accepted(outcome: Outcome, accepted: dict[Cause, int]) -> None:
    """A cause that now has more places than were accepted is reported again."""
    before = len(outcome.findings) + len(outcome.unanalysed)
    outcome.findings = [f for f in outcome.findings if any(n > accepted.get(c, 0) for c, n in _causes(f).items())]
    outcome.unanalysed = [f for f in outcome.unanalysed if _not_analysed(f.target, f.kernel) not in accepted]
    outcome.in_baseline += before - len(outcome.findings) - len(outcome.unanalysed)
