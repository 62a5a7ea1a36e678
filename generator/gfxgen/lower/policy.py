"""The cache operand: from the assembler's words to bits, and back."""

from typing import NamedTuple

from gfxgen.model import DIRECTIONS, HINTS, SCOPES, Direction, Family, Hint, Policy, Scope
from gfxgen.reading.types import Bits


class Word(NamedTuple):
    field: Bits
    value: int
    meaning: str


class Operand:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.mask = 0
        self._scope_bits: dict[tuple[Direction, Scope, str], int] = {}
        self.words: dict[Direction, dict[str, Word]] = {direction: {} for direction in DIRECTIONS}
        # The assembler wants the fields in this order.
        for name, field in sorted(policy.fields.items(), key=lambda item: item[1].bits.low):
            self.mask |= field.bits.mask
            for direction, words in self.words.items():
                if not field.words:
                    words[name] = Word(field.bits, field.bits.mask, field.meaning)
                for text, word in field.words.items():
                    if word.only in (None, direction):
                        words[text] = Word(field.bits, word.value << field.bits.low, word.meaning)

    def clashes(self, direction: Direction, text: str) -> bool:
        used = {self.words[direction][word][:2] for word in text.split() if word in self.words[direction]}
        return len({field for field, _ in used}) < len(used)

    def encode(self, direction: Direction, text: str) -> int:
        return sum({self.words[direction][word].value for word in text.split()})

    def decode(self, direction: Direction, value: int) -> dict[str, Word]:
        """A field whose value has no word in this direction is left out."""
        return {text: word for text, word in self.words[direction].items() if value & word.field.mask == word.value}

    def spell(self, direction: Direction, value: int) -> str:
        text = " ".join(self.decode(direction, value))
        return self.policy.respell.get(text, text)

    def scope_bits(self, direction: Direction, scope: Scope, mode: str = "") -> int:
        key = direction, scope, mode
        if key not in self._scope_bits:
            text: str = getattr(getattr(self.policy, direction), scope)
            if scope == "group":
                text = self.policy.group_in_mode.get(mode, {}).get(direction, text)
            self._scope_bits[key] = self.encode(direction, text)
        return self._scope_bits[key]

    def hint_bits(self, direction: Direction, hint: Hint) -> int:
        return self.encode(direction, getattr(getattr(self.policy, direction), hint, ""))

    def policy_values(self, direction: Direction) -> set[int]:
        """Every value that some scope and hint give, in some mode."""
        modes = ["", *self.policy.group_in_mode]
        scopes = {self.scope_bits(direction, scope, mode) for scope in SCOPES for mode in modes}
        return {bits | self.hint_bits(direction, hint) for bits in scopes for hint in HINTS}

    def effective(self, direction: Direction, value: int) -> int:
        """An enumerator's bits, with those that the compiler puts on every access."""
        return value & self.mask | self.scope_bits(direction, "wave")

    def reaches(self, direction: Direction, value: int, scope: Scope) -> bool:
        needed = self.scope_bits(direction, scope)
        return value & needed == needed

    def scope_of(self, direction: Direction, value: int) -> Scope:
        """The widest scope whose bits are all there."""
        value = self.effective(direction, value)
        return next(scope for scope in reversed(SCOPES) if self.reaches(direction, value, scope))

    def hint_of(self, direction: Direction, value: int) -> Hint | None:
        """None for a hint that no policy gives."""
        value = self.effective(direction, value)
        scope = self.scope_bits(direction, self.scope_of(direction, value))
        return next((hint for hint in HINTS if scope | self.hint_bits(direction, hint) == value), None)


class OperandRow(NamedTuple):
    """One direction's bits: by scope, then by hint."""

    direction: Direction
    scopes: str
    hints: str
    spelled: str


class OperandTable(NamedTuple):
    condition: str
    rows: tuple[OperandRow, ...]


class PolicyTable(NamedTuple):
    fields: tuple[str, ...]
    mask: int
    modes: tuple[OperandTable, ...]
    default: tuple[OperandRow, ...]


def mode_condition(family: Family, mode: str, prefix: str) -> str:
    """Where the compiler sets no macro for a mode, the user does."""
    macro = family.assembly.modes[mode].macro
    return f"defined({macro}) && {macro}" if macro else f"defined({prefix}{mode.upper()})"


def policy_table(family: Family, prefix: str) -> PolicyTable:
    operand = Operand(family.policy)

    def rows(mode: str) -> tuple[OperandRow, ...]:
        found = []
        for direction in DIRECTIONS:
            scopes = [operand.scope_bits(direction, scope, mode) for scope in SCOPES]
            hints = [operand.hint_bits(direction, hint) for hint in HINTS]
            spelled = "; ".join(", ".join(operand.spell(direction, v) or "-" for v in part) for part in (scopes, hints))
            found.append(OperandRow(direction, ", ".join(map(str, scopes)), ", ".join(map(str, hints)), spelled))
        return tuple(found)

    modes = (OperandTable(mode_condition(family, mode, prefix), rows(mode)) for mode in family.policy.group_in_mode)
    fields = sorted(family.policy.fields.items(), key=lambda item: item[1].bits.low)
    described = tuple(f"{name} (bit{'s' * (f.bits.width > 1)} {f.bits}): {f.meaning}" for name, f in fields)
    return PolicyTable(described, operand.mask, tuple(modes), rows(""))
