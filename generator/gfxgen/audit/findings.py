"""What an audit gives."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from gfxgen.audit.rules.base import Level


class Place(NamedTuple):
    address: int
    instruction: str
    source: str | None = None

    @property
    def mnemonic(self) -> str:
        return self.instruction.partition(" ")[0]


class Pair(NamedTuple):
    first: Place
    second: Place


class Finding(NamedTuple):
    """`kernel` is a symbol, and `name` is that in C++. `repeats` has the other places there with the same cause."""

    file: str
    target: str
    kernel: str
    rule: str
    level: Level
    message: str
    first: Place
    second: Place
    fix: str
    repeats: tuple[Pair, ...] = ()
    name: str = ""

    def pairs(self) -> tuple[Pair, ...]:
        return Pair(self.first, self.second), *self.repeats


class Unanalysed(NamedTuple):
    file: str
    target: str
    kernel: str
    reason: str


@dataclass
class Outcome:
    """`too_new` counts, by rule, the code objects with findings that their compiler was too old to avoid.

    `partly_run` counts the functions in which some access to LDS could not be checked for races.
    """

    findings: list[Finding] = field(default_factory=list)
    unanalysed: list[Unanalysed] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    too_new: Counter[str] = field(default_factory=Counter)
    code_objects: int = 0
    functions: int = 0
    kernels: int = 0
    partly_run: int = 0
    targets: set[str] = field(default_factory=set)
    in_baseline: int = 0
    stale: list[dict[str, str]] = field(default_factory=list)

    def add(self, other: "Outcome") -> None:
        self.findings += other.findings
        self.unanalysed += other.unanalysed
        self.errors += other.errors
        self.too_new += other.too_new
        self.code_objects += other.code_objects
        self.functions += other.functions
        self.kernels += other.kernels
        self.partly_run += other.partly_run
        self.targets |= other.targets

    def count(self, level: Level) -> int:
        return sum(finding.level == level for finding in self.findings)

    def exit_status(self, *, strict: bool) -> int:
        if self.errors:
            return 2
        return 1 if self.count("error") or (strict and (self.findings or self.unanalysed)) else 0
