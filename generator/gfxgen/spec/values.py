"""The kinds of single value that a spec can hold, beyond plain text."""

import re
from typing import NamedTuple


class Pattern(NamedTuple):
    regex: str
    expected: str
    lower: bool = False

    def matches(self, text: str) -> bool:
        return re.fullmatch(self.regex, text) is not None


class Between(NamedTuple):
    low: int
    high: int


class Bits(NamedTuple):
    """Bits `high` down to `low`, written `15:12`, or `4` for one bit."""

    high: int
    low: int

    @property
    def width(self) -> int:
        return self.high - self.low + 1

    @property
    def mask(self) -> int:
        return ((1 << self.width) - 1) << self.low

    def __str__(self) -> str:
        return f"{self.high}:{self.low}" if self.width > 1 else str(self.low)


def parse_integer(text: str) -> int:
    """Decimal, 0x, 0b or 0o. Raises ValueError with the reason."""
    if re.fullmatch(r"0[0-9]+", text) and int(text[:20]):
        raise ValueError("a leading zero could mean octal or decimal; leave it out, or write 0o")
    try:
        if len(text) <= 140 and text.isascii():
            return int(text, 0)
    except ValueError:
        pass
    raise ValueError("write it as 19, 0x13 or 0b10011")
