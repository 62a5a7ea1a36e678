"""What every back end with a spec can be asked."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from gfxgen.backends.coherence import Meaning
from gfxgen.backends.family import Family
from gfxgen.spec.model import Direction, Hint, Scope
from gfxgen.spec.rules import Rule


class Spelling(NamedTuple):
    """A policy's modifiers, and its cache operand where the instruction set has one."""

    modifiers: str
    operand: int | None = None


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
    def meaning(self, family: Family, value: int, name: str) -> Meaning:
        """What a coherence enumerator does. `name` may be empty."""

    @abstractmethod
    def true_to_name(self, family: Family, value: int, name: str) -> int | None:
        """The enumerator with the bits of the scope that it names. None where there are no cache bits."""

    @abstractmethod
    def describe_wait(self, family: Family, name: str) -> str:
        """For the manual: what waiting on one of the spec's `waits` comes to."""
