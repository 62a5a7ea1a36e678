"""An audit's outcome as text and as JSON."""

from collections import Counter
from collections.abc import Iterator

from gfxgen.audit.findings import Finding, Outcome, Pair
from gfxgen.audit.rules import rank
from gfxgen.errors import counted

_SHOWN = 3
_REPEATS_SHOWN = 4


def notes(outcome: Outcome) -> list[str]:
    stale = [
        f"the baseline's '{entry['rule']}' in {entry['kernel']} for {entry['target']} no longer matches anything"
        for entry in outcome.stale[:_SHOWN]
    ]
    if outcome.stale:
        stale.append(f"--write-baseline drops what no longer matches: {len(outcome.stale)} of the entries")
    return stale + [
        f"'{rule}' is left out for {counted(count, 'code object')} from a clang that did not yet know of it; "
        f"--rule {rule} shows it"
        for rule, count in sorted(outcome.too_new.items())
    ]


def _pair(pair: Pair) -> dict[str, object]:
    return {"first": pair.first._asdict(), "second": pair.second._asdict()}


def as_json(outcome: Outcome) -> dict[str, object]:
    findings = [
        finding._asdict() | _pair(finding.pairs()[0]) | {"repeats": list(map(_pair, finding.repeats))}
        for finding in _worst_first(outcome.findings)
    ]
    return {
        "code_objects": outcome.code_objects,
        "functions": outcome.functions,
        "kernels": outcome.kernels,
        "findings": findings,
        "unanalysed": [function._asdict() for function in outcome.unanalysed],
        "in_baseline": outcome.in_baseline,
        "stale_in_baseline": outcome.stale,
        "partly_checked_for_races": outcome.partly_run,
        "notes": notes(outcome),
        "errors": outcome.errors,
    }


def _told(finding: Finding) -> str:
    lines = [f"{finding.file}: {finding.target}: {finding.name}: {finding.level}: {finding.message} [{finding.rule}]"]
    for address, instruction, source in (finding.first, finding.second):
        lines.append(f"    {address:#08x}  {instruction}" + (f"  ({source})" if source else ""))
    lines.append(f"    fix: {finding.fix}")
    if finding.repeats:
        shown = [pair.second.source or f"{pair.second.address:#x}" for pair in finding.repeats[:_REPEATS_SHOWN]]
        more = ", ..." if len(finding.repeats) > _REPEATS_SHOWN else ""
        lines.append(f"    the same at {counted(len(finding.repeats), 'more place')}: {', '.join(shown)}{more}")
    return "\n".join([*lines, ""])


def _worst_first(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: (rank(finding.rule), finding.level != "error"))


def as_text(outcome: Outcome, *, everything: bool) -> Iterator[str]:
    counts: Counter[tuple[str, str]] = Counter()
    for finding in _worst_first(outcome.findings):
        counts[finding.rule, finding.level] += 1
        if everything or counts[finding.rule, finding.level] <= _SHOWN:
            yield _told(finding)
    for function in outcome.unanalysed:
        yield ": ".join(
            filter(None, [function.file, function.target, function.kernel, "not analysed", function.reason])
        )
    yield from (f"note: {note}" for note in notes(outcome))
    for (rule, level), count in counts.items():
        yield f"{rule}: {counted(count, level)}" + (
            "" if everything or count <= _SHOWN else f"; --all shows all, not {_SHOWN}"
        )
    if not outcome.findings:
        lds = f"some accesses to LDS in {counted(outcome.partly_run, 'function')}, " if outcome.partly_run else ""
        yield f"not checked: {lds}hand-offs whose flag looks like data, and races in global memory with no flag"
    found = f"{counted(outcome.count('error'), 'error')} and {counted(outcome.count('warning'), 'warning')}"
    scope = f"{counted(outcome.functions, 'function')} ({counted(outcome.kernels, 'kernel')})"
    accepted = f"; {outcome.in_baseline} in the baseline" if outcome.in_baseline else ""
    objects = counted(outcome.code_objects, "code object")
    yield f"{found} in {scope} of {objects}; {len(outcome.unanalysed)} not analysed{accepted}"
