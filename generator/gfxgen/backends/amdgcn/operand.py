"""The cache operand: from the assembler's words to bits, and back."""

from typing import NamedTuple

from gfxgen.spec.model import DIRECTIONS, HINTS, SCOPES, Direction, Hint, Policy, Scope
from gfxgen.spec.values import Bits


class Word(NamedTuple):
    field: Bits
    value: int
    meaning: str


class Operand:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.mask = 0
        self._encoded: dict[tuple[Direction, str], int] = {}
        self._spelled: dict[tuple[Direction, int], str] = {}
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
        used = [self.words[direction][word] for word in text.split() if word in self.words[direction]]
        return len({word.field for word in used}) < len({word.value for word in used})

    def encode(self, direction: Direction, text: str) -> int:
        if (direction, text) not in self._encoded:
            self._encoded[direction, text] = sum({self.words[direction][word].value for word in text.split()})
        return self._encoded[direction, text]

    def decode(self, direction: Direction, value: int) -> dict[str, Word]:
        """A field whose value has no word in this direction is left out."""
        return {text: word for text, word in self.words[direction].items() if value & word.field.mask == word.value}

    def is_spelled(self, direction: Direction, value: int) -> bool:
        """Whether every field of the value has a word."""
        return sum(word.value for word in self.decode(direction, value).values()) == value

    def spell(self, direction: Direction, value: int) -> str:
        if (direction, value) not in self._spelled:
            text = " ".join(self.decode(direction, value))
            self._spelled[direction, value] = self.policy.respell.get(text, text)
        return self._spelled[direction, value]

    def scope_bits(self, direction: Direction, scope: Scope, mode: str = "") -> int:
        text = self.policy.of(direction).of(scope)
        if scope == "group":
            text = self.policy.group_in_mode.get(mode, {}).get(direction, text)
        return self.encode(direction, text)

    def hint_bits(self, direction: Direction, hint: Hint) -> int:
        return self.encode(direction, self.policy.of(direction).of(hint))

    def policy_bits(self, direction: Direction, scope: Scope, hint: Hint, mode: str = "") -> int:
        return self.scope_bits(direction, scope, mode) | self.hint_bits(direction, hint)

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


_OPERANDS: dict[int, Operand] = {}


def operand_of(policy: Policy) -> Operand:
    """Families that inherit a policy share the object, and so what has been worked out about it."""
    if id(policy) not in _OPERANDS:
        _OPERANDS[id(policy)] = Operand(policy)
    return _OPERANDS[id(policy)]
