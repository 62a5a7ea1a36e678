"""What every back end with a spec can be asked."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal, NamedTuple

from gfxgen.backends.coherence import Meaning
from gfxgen.backends.family import Family
from gfxgen.spec.model import Direction, Hint, Scope
from gfxgen.spec.rules import Rule

AccessKind = Literal["load", "store", "atomic"]


class Spelling(NamedTuple):
    """A policy's modifiers, and its cache operand where the instruction set has one."""

    modifiers: str
    operand: int | None = None


class Reading(NamedTuple):
    """What some modifiers give an access. With no `scope`, the warning says why they mean nothing here."""

    scope: Scope | None = None
    hint: str | None = None
    value: int | None = None
    load: str | None = None
    store: str | None = None
    warning: str | None = None


class Backend(ABC):
    # Which kind of compiler builds for it, and the #if test for such a build's host pass.
    toolchain: str
    language: str
    rules: Sequence[Rule]

    @abstractmethod
    def facts(self, family: Family) -> object:
        """What its family.j2 prints, beyond the spec itself."""

    @abstractmethod
    def tests(self, processors: Sequence[str], others: Sequence[str]) -> list[str]:
        """The #if tests of which one holds in a device pass for one of these. `others` are generated beside them."""

    @abstractmethod
    def spell(self, family: Family, direction: Direction, scope: Scope, hint: Hint) -> Spelling: ...

    @abstractmethod
    def modifiers(self, family: Family) -> set[str]:
        """Every word that gives a memory instruction a scope or a hint."""

    @abstractmethod
    def read_modifiers(self, family: Family, kind: AccessKind | None, words: Sequence[str]) -> Reading:
        """With no `kind`, they are taken as a load's if they can be."""

    @abstractmethod
    def meaning(self, family: Family, value: int, name: str) -> Meaning:
        """What a coherence enumerator does. `name` may be empty."""

    @abstractmethod
    def true_to_name(self, family: Family, value: int, name: str) -> int | None:
        """The enumerator with the bits of the scope that it names. None where there are no cache bits."""

    @abstractmethod
    def describe_wait(self, family: Family, name: str) -> str:
        """For the manual: what waiting on one of the spec's `waits` comes to."""
