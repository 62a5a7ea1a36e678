"""Gives each instruction in a finding the line of the user's source that it came from."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path, PurePath

from gfxgen.audit.findings import Finding, Pair, Place
from gfxgen.data import data_dir
from gfxgen.isa.decoding.patterns import stem_of
from gfxgen.toolchain.symbols import inlined_lines

# By address and mnemonic, FILE:LINE.
Lines = dict[tuple[int, str], str]

_RUNTIME_HEADER = re.compile(r"/include/hip/|/__clang_hip|/ockl/|/ocml/")


def places_in(findings: Iterable[Finding]) -> list[Place]:
    return [place for finding in findings for pair in finding.pairs() for place in pair]


def with_sources(findings: Iterable[Finding], lines: Lines) -> list[Finding]:
    def sourced(pair: Pair) -> Pair:
        return Pair(*(place._replace(source=lines.get((place.address, place.mnemonic))) for place in pair))

    changed = []
    for finding in findings:
        (first, second), *repeats = map(sourced, finding.pairs())
        changed.append(finding._replace(first=first, second=second, repeats=tuple(repeats)))
    return changed


@cache
def _our_headers() -> set[str]:
    return {template.stem for template in data_dir("templates").glob("*.hpp.j2")}


def _is_library(line: str) -> bool:
    return PurePath(line.rpartition(":")[0]).name in _our_headers() or bool(_RUNTIME_HEADER.search(line))


def at_the_callers(lines: Lines, code_object: Path) -> Lines:
    """A line in gfxgen's headers or HIP's becomes that of the call."""
    stacks = inlined_lines(code_object, sorted({address for (address, _), line in lines.items() if _is_library(line)}))
    callers = {
        address: [line.removeprefix("./") for line in stack if not _is_library(line) and not line.endswith(":0")]
        for address, stack in stacks.items()
    }
    return {key: next(iter(callers.get(key[0], ())), line) for key, line in lines.items()}


def own_lines(findings: Iterable[Finding], name: str, text: str) -> Lines:
    """The assembler gives an included file's line under the main file's name. Those are dropped."""
    lines = text.split("\n")
    kept = {}
    for place in places_in(findings):
        file, _, number = (place.source or "").rpartition(":")
        written = " ".join(lines[int(number) - 1 : int(number)]) if file else ""
        if place.source and (file != name.removeprefix("./") or stem_of(place.mnemonic)[:6] in written):
            kept[place.address, place.mnemonic] = place.source
    return kept
