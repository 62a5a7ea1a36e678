"""The fields of the cache operand, from how the compiler spells each of its values."""

from gfxgen.backends.amdgcn.operand import Operand
from gfxgen.isa.decoding.instructions import Reader
from gfxgen.probes.listing import Listing
from gfxgen.spec.model import DIRECTIONS, Direction, Field, FieldWord, Policy
from gfxgen.spec.values import Bits

Spellings = dict[tuple[Direction, int], list[str]]


def read_spellings(listing: Listing, reader: Reader) -> Spellings:
    spellings: Spellings = {}
    for direction in DIRECTIONS:
        for (value, _, _), segment in listing.named(direction):
            text = segment.code[segment.find()[0]].text
            spellings[direction, value] = [word for word in text.split() if word in reader.modifiers(text)]
    return spellings


def _is_name(word: str) -> bool:
    """A value that has no name is printed as a number."""
    return not word.rpartition(":")[2][0].isdigit()


def derive_fields(spellings: Spellings) -> dict[str, Field]:
    """A word such as a:B belongs to the field a. One without a colon is a flag."""
    positions: dict[str, list[int]] = {}
    for bit in range(8):
        for word in spellings["load", 1 << bit]:
            positions.setdefault(word.partition(":")[0], []).append(bit)
    fields = {}
    for name, found in positions.items():
        bits = Bits(max(found), min(found))
        words: dict[str, FieldWord] = {}
        for direction in DIRECTIONS:
            for value in range(1, 1 << bits.width):
                for word in spellings[direction, value << bits.low]:
                    if word.startswith(f"{name}:") and _is_name(word):
                        words[word] = FieldWord(value, only=None if word in words else direction)
        fields[name] = Field(bits, words=words)
    return fields


def derive_respellings(spellings: Spellings, policy: Policy) -> dict[str, str]:
    """Where the words of two fields are written otherwise when they come together."""
    operand = Operand(policy)
    return {
        operand.spell(direction, value): " ".join(words)
        for (direction, value), words in spellings.items()
        if not value & ~operand.mask
        and all(map(_is_name, words))
        and set(words) != set(operand.decode(direction, operand.effective(direction, value)))
    }
