"""Takes the model's annotations apart, for the decoder and the JSON Schema."""

import types
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from gfxgen.spec.values import Bits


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
