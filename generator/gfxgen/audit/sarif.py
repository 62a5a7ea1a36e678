"""An audit's outcome as SARIF 2.1.0, which code-scanning services read."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from gfxgen import __version__
from gfxgen.audit.baseline import cause_of
from gfxgen.audit.findings import Finding, Outcome, Place
from gfxgen.audit.report import notes

SARIF_START = rb'\{.{0,400}?("\$schema"\s*:\s*"[^"]*sarif|"runs"\s*:)'
_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def _artifact(file: str) -> dict[str, str]:
    """Relative where it can be, because a service looks the file up in its checkout."""
    path = Path(file)
    if path.is_absolute() and not path.is_relative_to(Path.cwd()):
        return {"uri": path.as_uri()}
    return {"uri": quote(os.fsencode(os.path.relpath(path)))}


def _text(message: str) -> dict[str, str]:
    """Square brackets would make a link."""
    return {"text": message.replace("[", "\\[").replace("]", "\\]")}


def _location(finding: Finding, place: Place) -> dict[str, object]:
    physical: dict[str, object]
    if place.source:
        file, _, line = place.source.rpartition(":")
        physical = {"artifactLocation": _artifact(file), "region": {"startLine": int(line)}}
    else:
        physical = {"artifactLocation": _artifact(finding.file), "address": {"absoluteAddress": place.address}}
    logical = [{"name": finding.name, "decoratedName": finding.kernel, "kind": "function"}]
    return {"physicalLocation": physical, "logicalLocations": logical, "message": _text(place.instruction)}


def _result(finding: Finding) -> dict[str, object]:
    related = [finding.first, *(pair.second for pair in finding.repeats)]
    cause = hashlib.sha256(json.dumps(cause_of(finding)).encode()).hexdigest()
    return {
        "ruleId": finding.rule,
        "level": finding.level,
        "message": _text(f"{finding.target}: {finding.name}: {finding.message}. Fix: {finding.fix}."),
        "locations": [_location(finding, finding.second)],
        "relatedLocations": [_location(finding, place) | {"id": number} for number, place in enumerate(related)],
        "partialFingerprints": {"cause/v1": cause},
    }


def sarif_text(outcome: Outcome, summaries: Mapping[str, str]) -> str:
    told = [("error", error) for error in outcome.errors]
    told += [("warning", f"{f.file}: {f.kernel}: not analysed: {f.reason}") for f in outcome.unanalysed]
    told += [("note", note) for note in notes(outcome)]
    rules = [
        {"id": rule} | dict.fromkeys(("shortDescription", "fullDescription", "help"), _text(summaries[rule]))
        for rule in sorted({finding.rule for finding in outcome.findings})
    ]
    invocation = {
        "executionSuccessful": not outcome.errors,
        "toolExecutionNotifications": [{"level": level, "message": _text(text)} for level, text in told],
    }
    run = {
        "tool": {"driver": {"name": "gfxgen audit", "version": __version__, "rules": rules}},
        "invocations": [invocation],
        "results": list(map(_result, outcome.findings)),
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"
