"""What every back end with a spec can be asked."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from gfxgen.backends.coherence import Meaning
from gfxgen.spec.model import Direction, Family, Hint, Scope
from gfxgen.spec.rules import Rule


class Spelling(NamedTuple):
    """A policy's modifiers, and its cache operand where the instruction set has one."""

    modifiers: str
    operand: int | None = None


class Backend(ABC):
    # The template of a family's header, and the private headers that must follow it.
    template: str
    shared_headers: tuple[str, ...] = ()
    # Which kind of compiler builds for it, and the macro that such a build defines in its host pass too.
    toolchain: str
    language_macro: str
    rules: Sequence[Rule]

    @abstractmethod
    def condition(self, processors: Sequence[str]) -> str:
        """The #if test for a device pass that is for one of these."""

    @abstractmethod
    def header(self, family: Family, prefix: str) -> object:
        """What `template` prints."""

    @abstractmethod
    def spell(self, family: Family, direction: Direction, scope: Scope, hint: Hint) -> Spelling: ...

    @abstractmethod
    def meaning(self, family: Family, value: int, name: str) -> Meaning:
        """What a coherence enumerator does. `name` may be empty."""

    @abstractmethod
    def describe_wait(self, family: Family, name: str) -> str:
        """For the manual: what waiting on one of the spec's `waits` comes to."""

    def operand_table(self, family: Family, prefix: str) -> object | None:
        """What cache_policy.hpp prints, if the instruction set has a cache operand."""
        return None
