"""Errors that are the user's to fix, and how they are shown."""

from collections.abc import Iterable
from typing import NamedTuple


class UserError(Exception):
    """Bad usage, bad input or a missing tool: the command line prints it and exits with 2."""

    def report(self) -> str:
        return f"gfxgen: error: {printable(str(self))}"


class Source(NamedTuple):
    name: str
    lines: list[str]


class Location(NamedTuple):
    source: Source
    line: int
    column: int

    def describe(self, severity: str, message: str) -> str:
        text = f"{self.source.name}:{self.line + 1}:{self.column + 1}: {severity}: {message}"
        if self.line < len(self.source.lines):
            start = max(0, self.column - 80)
            shown = self.source.lines[self.line][start : start + 160].replace("\t", " ")
            text += f"\n    {shown}\n    {' ' * (self.column - start)}^"
        return printable(text)

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line + 1}:{self.column + 1}"


class Diagnostic(NamedTuple):
    location: Location
    message: str
    notes: tuple[tuple[Location, str], ...] = ()

    def __str__(self) -> str:
        notes = (location.describe("note", note) for location, note in self.notes)
        return "\n".join([self.location.describe("error", self.message), *notes])


class UnknownKey(Diagnostic):
    """These are shown first."""


class MissingKey(Diagnostic):
    """It is not shown for a file with an unknown key, which is the likely cause."""


class LocatedError(UserError):
    """Every fault found in the user's files."""

    SHOWN = 100

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        every = sorted(
            diagnostics, key=lambda d: (not isinstance(d, UnknownKey), d.location.source.name, *d.location[1:])
        )
        misspelt = {d.location.source.name for d in every if isinstance(d, UnknownKey)}
        self.diagnostics = [d for d in every if not (isinstance(d, MissingKey) and d.location.source.name in misspelt)]
        super().__init__("\n".join(map(str, self.diagnostics[: self.SHOWN])))

    def report(self) -> str:
        count = len(self.diagnostics)
        hidden = f" (the first {self.SHOWN} are shown)" if count > self.SHOWN else ""
        return f"{self}\ngfxgen: {counted(count, 'error')}{hidden}"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def printable(text: str) -> str:
    """Keeps a file's control characters from reaching the terminal or a report."""
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:57] + "...")


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: its near misses, if it has any."""
    import difflib  # Only errors need it, and start-up time is a product feature.

    by_lower = {name.lower(): name for name in known}
    word = word.lower()[:80]
    # Two characters that changed places are the likeliest slip.
    near = difflib.get_close_matches(word, by_lower, n=8, cutoff=0.6)
    near = sorted(near, key=lambda name: sorted(name) != sorted(word))[:3]
    return "; did you mean " + " or ".join(repr(by_lower[name]) for name in near) + "?" if near else ""
