"""The annotations that tell the decoder what a YAML scalar may be."""

import re
import types
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin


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


class Shape(NamedTuple):
    """An annotation, taken apart once."""

    kind: Literal["record", "mapping", "list", "choice", "bits", "int", "bool", "str"]
    detail: Any = None


@cache
def shape_of(annotation: Any) -> Shape:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, types.UnionType):
        return shape_of(next(argument for argument in arguments if argument is not type(None)))
    if origin is Annotated:
        return Shape(shape_of(arguments[0]).kind, arguments[1])
    if origin is Literal:
        return Shape("choice", arguments)
    if origin is dict:
        return Shape("mapping", tuple(map(shape_of, arguments)))
    if origin is tuple:
        return Shape("list", shape_of(arguments[0]))
    if annotation is Bits:
        return Shape("bits")
    if annotation in (int, bool, str):
        return Shape(annotation.__name__)
    return Shape("record", annotation)


@cache
def fields_of(record: Any) -> dict[str, Shape]:
    return {name: shape_of(annotation) for name, annotation in record.__annotations__.items()}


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
