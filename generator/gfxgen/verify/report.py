"""Verify's results as text, JSON and JUnit XML."""

from collections import Counter
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from gfxgen.errors import printable
from gfxgen.verify.results import CHECKS, Outcome, Status, TargetResult

_CELLS: dict[Status, str] = {
    "passed": "ok",
    "note": "note",
    "failed": "FAILED",
    "not_checked": "UNCHECKED",
    "skipped": "-",
}
_SHOWN = 5
_NO_ADVICE = "you need not act: some calls are right but do more than they must"


def table(results: Sequence[TargetResult]) -> list[list[str]]:
    rows = [[r.target, *("skipped" if r.skipped else _CELLS[r.status(check)] for check in CHECKS)] for r in results]
    return [["target", *CHECKS], *rows]


def _told(outcome: Outcome) -> str:
    return printable(f"{outcome.what}\n    expected: {outcome.expected}\n    actual:   {outcome.actual}")


def _notes(results: Sequence[TargetResult], *, in_full: bool) -> Iterator[str]:
    """One line for each piece of advice, unless they are asked for in full."""
    targets: dict[str, dict[str, None]] = {}
    for result in results:
        for note in result.findings("note"):
            targets.setdefault(note.advice or _NO_ADVICE, {})[result.target] = None
            if in_full:
                yield f"note: {result.target}: {note.check}: {_told(note)}"
    for advice, names in targets.items():
        yield f"note: {', '.join(names)}: {advice}{'' if in_full else '; --notes shows why'}"


def details(results: Sequence[TargetResult], *, notes: bool) -> Iterator[str]:
    yield from _notes(results, in_full=notes)
    for result in results:
        for unchecked in result.findings("not_checked")[:_SHOWN]:
            text = printable(f"{unchecked.what}\n    gfxgen cannot evaluate {unchecked.actual}")
            yield f"not checked: {result.target}: {unchecked.check}: {text}"
        for check in CHECKS:
            failures = result.findings("failed", check)
            for failure in failures[:_SHOWN]:
                command = printable(result.reproduce)
                yield f"FAILED: {result.target}: {check}: {_told(failure)}\n    reproduce: {command}"
            if len(failures) > _SHOWN:
                yield f"FAILED: {result.target}: {check}: --json lists {len(failures) - _SHOWN} more"


def totals(results: Sequence[TargetResult]) -> dict[str, int]:
    counts = Counter(result.status() for result in results)
    others: tuple[Status, ...] = ("failed", "skipped", "not_checked")
    return {"passed": counts["passed"] + counts["note"], **{status: counts[status] for status in others}}


def summary(results: Sequence[TargetResult], compilers: list[str]) -> str:
    shown = {status: count for status, count in totals(results).items() if count or status != "not_checked"}
    counts = ", ".join(f"{count} {status.replace('_', ' ')}" for status, count in shown.items())
    return f"{' and '.join(compilers)}: {counts}. Compiled only; nothing ran on a GPU."


def as_json(results: Sequence[TargetResult], compilers: list[str]) -> dict[str, object]:
    def findings(result: TargetResult, status: Status) -> list[dict[str, str]]:
        return [
            {
                "check": o.check,
                "what": o.what,
                "expected": o.expected,
                "actual": o.actual,
                "reproduce": result.reproduce,
            }
            for o in result.findings(status)
        ]

    targets = [
        {
            "target": result.target,
            "status": "passed" if result.status() == "note" else result.status(),
            "reason": result.skipped or None,
            "checks": {check: result.status(check) for check in CHECKS},
            "failures": findings(result, "failed"),
            "notes": findings(result, "note"),
            "not_checked": findings(result, "not_checked"),
        }
        for result in results
    ]
    return {"compilers": compilers, **totals(results), "targets": targets}


def as_junit(results: Sequence[TargetResult]) -> str:
    root = ElementTree.Element("testsuites", name="gfxgen verify")
    for result in results:
        statuses = [result.status(check) for check in CHECKS]
        counts = {"tests": len(CHECKS), "failures": statuses.count("failed"), "skipped": statuses.count("skipped")}
        counts["errors"] = statuses.count("not_checked")
        suite = ElementTree.SubElement(
            root, "testsuite", {"name": result.target} | {k: str(n) for k, n in counts.items()}
        )
        for check, status in zip(CHECKS, statuses, strict=True):
            case = ElementTree.SubElement(suite, "testcase", classname=result.target, name=check)
            if status == "skipped":
                ElementTree.SubElement(case, "skipped", message=printable(result.skipped or "does not apply"))
            elif status == "failed":
                failures = result.findings("failed", check)
                failure = ElementTree.SubElement(case, "failure", message=printable(failures[0].what))
                failure.text = "\n".join([*map(_told, failures), f"reproduce: {printable(result.reproduce)}"])
            elif status == "not_checked":
                names = ", ".join(outcome.actual for outcome in result.findings(status, check))
                ElementTree.SubElement(case, "error", message=printable(f"gfxgen cannot evaluate {names}"))
            elif status == "note":
                ElementTree.SubElement(case, "system-out").text = "\n".join(map(_told, result.findings("note", check)))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"
