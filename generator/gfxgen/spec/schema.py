"""A JSON Schema of what the decoder accepts, for editors."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from gfxgen.spec.retired import RETIRED
from gfxgen.spec.shapes import Shape, fields_of, shape_of

_NUMBER = "^(0|[1-9][0-9_]*|0[xX][0-9a-fA-F_]+|0[bB][01_]+|0[oO][0-7_]+)$"
_RETIRED_KEY = {"description": "Only format 1 has this key.", "deprecated": True}


def json_schema(record: type, newest_format: int, required: list[str]) -> dict[str, Any]:
    """Only the top level has required keys: everything else may be inherited."""
    schema = _schema(shape_of(record))
    formats = [kind(number) for number in range(1, newest_format + 1) for kind in (int, str)]
    schema["properties"]["format"] = {"description": meaning_of(record, "format"), "enum": formats}
    return {"$schema": "http://json-schema.org/draft-07/schema#", **schema, "required": required}


@cache
def _meanings() -> Any:
    return yaml.safe_load(Path(__file__).with_name("keys.yaml").read_text(encoding="utf-8"))


def meaning_of(record: type, key: str) -> str:
    return str(_meanings()[key] if key == "source" else _meanings()[record.__name__][key])


def _property(record: type, key: str) -> dict[str, Any]:
    return {"description": meaning_of(record, key), **_removable(fields_of(record)[key])}


def _removable(shape: Shape) -> dict[str, Any]:
    return {"anyOf": [_schema(shape), {"type": "null"}]}


def _schema(shape: Shape) -> dict[str, Any]:
    rule = shape.detail
    match shape.kind:
        case "record":
            return {
                "description": " ".join(rule.__doc__.split()),
                "type": "object",
                "properties": {name: _property(rule, name) for name in fields_of(rule)}
                | dict.fromkeys(RETIRED.get(rule.__name__, ()), _RETIRED_KEY),
                "patternProperties": {"^(x[-_]|<<$)": {}},
                "additionalProperties": False,
            }
        case "mapping":
            schema = {"type": "object", "additionalProperties": _removable(rule[1])}
            if rule[0].kind == "choice":
                schema["propertyNames"] = {"enum": [*map(str, rule[0].detail), "<<"]}
            return schema
        case "list":
            return {"anyOf": [{"type": "array", "items": _schema(rule)}, _schema(rule)]}
        case "choice":
            return {"enum": list(dict.fromkeys([*rule, *map(str, rule)]))}
        case "bits":
            return {"type": ["integer", "string"], "pattern": "^[0-9]+(:[0-9]+)?$"}
        case "int":
            return {"type": ["integer", "string"], "minimum": rule.low, "maximum": rule.high, "pattern": _NUMBER}
        case "bool":
            return {"type": "boolean"}
    if rule is None:
        return {"type": "string"}
    regex = rule.regex.replace("a-z", "a-zA-Z") if rule.lower else rule.regex
    return {"type": "string", "pattern": f"^(?:{regex})$", "description": rule.expected}
