"""From YAML nodes to a tree of typed, located values.

YAML's own typing is never used: it makes `off` false, `15:12` 912 and `010` 8.
"""

import re
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from gfxgen import __version__
from gfxgen.errors import Diagnostic, LocatedError, Location, Source, UnknownKey, quoted, suggestion
from gfxgen.spec.nodes import compose, read_source
from gfxgen.spec.retired import RETIRED
from gfxgen.spec.shapes import Shape, fields_of, shape_of
from gfxgen.spec.values import Bits, parse_integer

# The newest format of each kind of file.
SPEC_FORMAT = 2
CONFIG_FORMAT = 1

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
# What other tools call our keys.
_SYNONYMS = dict.fromkeys(("extends", "parent", "based_on"), "inherits") | {"targets": "processors", "name": "family"}
_EXPECTED = {"record": "a mapping", "mapping": "a mapping", "list": "a list", "int": "a number", "bits": "a bit range"}


class Special(Enum):
    REMOVED = "written as null, which removes an inherited value"
    INVALID = "already reported"


class Tree(NamedTuple):
    """`value` is a dict or list of trees, a typed scalar, or a Special."""

    value: Any
    location: Location


def decode_file(
    path: Path, record: type, newest: int, errors: list[Diagnostic], *, trusted: bool = False
) -> Tree | None:
    """None if nothing in the file can be used. Keys that are missing are not yet an error: a parent may have them."""
    try:
        source = read_source(path)
        node = compose(source, trusted=trusted)
    except LocatedError as error:
        errors += error.diagnostics
        return None
    found: list[Diagnostic] = []
    tree = _Decoder(source, found, takes_retired=not _has_format(node, SPEC_FORMAT)).decode(node, shape_of(record))
    if tree.value is Special.INVALID:
        errors += found
        return None
    version = tree.value.get("format")
    if version is None or version.value is Special.REMOVED:
        found.append(Diagnostic(tree.location, f"'format' is missing; start the file with 'format: {newest}'"))
        tree.value["format"] = Tree(newest, tree.location)
    elif isinstance(version.value, int) and version.value > newest:
        # What else the file says is in a language that this release does not know.
        message = f"format {version.value} is newer than gfxgen {__version__} reads ({newest}); upgrade gfxgen"
        errors.append(Diagnostic(version.location, message))
        return None
    errors += found
    return tree


def _has_format(node: yaml.Node, version: int) -> bool:
    entries = node.value if isinstance(node, yaml.MappingNode) else ()
    return any((str(key.value).lower(), value.value) == ("format", str(version)) for key, value in entries)


class _Decoder:
    def __init__(self, source: Source, errors: list[Diagnostic], *, takes_retired: bool) -> None:
        self.source = source
        self.retired = RETIRED if takes_retired else {}
        self.errors = errors

    def at(self, node: yaml.Node) -> Location:
        return Location(self.source, node.start_mark.line, node.start_mark.column)

    def fail(self, node: yaml.Node, message: str, *notes: tuple[Location, str]) -> Tree:
        self.errors.append(Diagnostic(self.at(node), message, notes))
        return Tree(Special.INVALID, self.at(node))

    def decode(self, node: yaml.Node, shape: Shape) -> Tree:
        if not node.tag.startswith("tag:yaml.org,2002:") or "python" in node.tag:
            return self.fail(node, f"tags such as {quoted(node.tag)} have no meaning here")
        if isinstance(node, yaml.ScalarNode):
            if node.tag.endswith(":null") and not node.value:
                return self.fail(node, 'a value is missing; write "" for no text, or null to remove an inherited value')
            if shape.kind == "list":
                return Tree([self.decode(node, shape.detail)], self.at(node))
            if shape.kind not in ("record", "mapping"):
                try:
                    return Tree(_scalar(node.value, shape), self.at(node))
                except ValueError as error:
                    return self.fail(node, str(error))
        elif isinstance(node, yaml.SequenceNode) and shape.kind == "list":
            return Tree([self.decode(item, shape.detail) for item in node.value], self.at(node))
        elif isinstance(node, yaml.MappingNode) and shape.kind in ("record", "mapping"):
            return Tree(self.entries(node, shape), self.at(node))
        found = quoted(node.value) if node.id == "scalar" else "a list" if node.id == "sequence" else "a mapping"  # type: ignore[attr-defined]
        return self.fail(node, f"expected {_EXPECTED.get(shape.kind, 'a single value')}, found {found}")

    def entries(self, node: yaml.MappingNode, shape: Shape, depth: int = 0) -> dict[Any, Tree]:
        own: dict[Any, Tree] = {}
        keys: dict[Any, yaml.Node] = {}
        merged: dict[Any, Tree] = {}
        for key_node, value_node in node.value:
            if key_node.tag.endswith(":merge"):
                for other in value_node.value if isinstance(value_node, yaml.SequenceNode) else [value_node]:
                    if isinstance(other, yaml.MappingNode) and depth < 32:
                        merged = self.entries(other, shape, depth + 1) | merged
                    else:
                        self.fail(other, "'<<' merges a mapping or a list of mappings, at most 32 deep")
                continue
            key, value_shape = self.key(key_node, shape)
            if value_shape is None:
                continue
            if key in keys:
                self.fail(key_node, f"duplicate key {quoted(str(key))}", (self.at(keys[key]), "it is first given here"))
                continue
            keys[key] = key_node
            if value_node.tag.endswith(":null") and value_node.value:
                own[key] = Tree(Special.REMOVED, self.at(value_node))
            elif isinstance(value_node, yaml.MappingNode):
                # A block mapping starts on a later line; errors about the whole of it belong at its key.
                own[key] = Tree(self.decode(value_node, value_shape).value, self.at(key_node))
            else:
                own[key] = self.decode(value_node, value_shape)
        return merged | own

    def key(self, node: yaml.Node, shape: Shape) -> tuple[Any, Shape | None]:
        if not isinstance(node, yaml.ScalarNode):
            self.fail(node, "a key must be a single value")
            return None, None
        if shape.kind == "mapping":
            key = self.decode(node, shape.detail[0]).value
            return key, None if key is Special.INVALID else shape.detail[1]
        fields = fields_of(shape.detail)
        name = node.value.lower().replace("-", "_")
        retired = self.retired.get(shape.detail.__name__, {})
        if name in retired:
            return name, shape_of(retired[name]) if retired[name] else None
        # Keys that start with x- are the user's own, a place to keep anchors.
        if name not in fields and not name.startswith("x_"):
            hint = suggestion(_SYNONYMS.get(name, name), fields) or f"; the keys here are {', '.join(fields)}"
            self.errors.append(UnknownKey(self.at(node), f"unknown key {quoted(node.value)}{hint}"))
        return name, fields.get(name)


def _scalar(text: str, shape: Shape) -> Any:
    rule = shape.detail
    if shape.kind == "str":
        value = text.lower() if rule and rule.lower else text
        if rule and not rule.matches(value):
            raise ValueError(f"expected {rule.expected}, found {quoted(text)}")
        return value
    if shape.kind == "bool":
        if text.lower() not in _BOOLEANS:
            raise ValueError(f"expected true or false, found {quoted(text)}")
        return _BOOLEANS[text.lower()]
    if shape.kind == "bits":
        match = re.fullmatch(r"(0|[1-9][0-9]{0,2})(?::(0|[1-9][0-9]{0,2}))?", text)
        if not match:
            return Bits(*[_bit(text)] * 2)
        if int(match[1]) < int(match[2] or 0):
            raise ValueError(f"a bit range is high:low, so write {match[2]}:{match[1]}")
        return Bits(int(match[1]), int(match[2] or match[1]))
    if shape.kind == "choice":
        choice = _integer(text) if isinstance(rule[0], int) else text.lower()
        if choice not in rule:
            names = list(map(str, rule))
            raise ValueError(f"expected one of {', '.join(names)}, found {quoted(text)}{suggestion(text, names)}")
        return choice
    number = _integer(text)
    if not rule.low <= number <= rule.high:
        raise ValueError(f"expected a number from {rule.low} to {rule.high}, found {quoted(text)}")
    return number


def _integer(text: str) -> int:
    try:
        return parse_integer(text)
    except ValueError as error:
        raise ValueError(f"expected a number, found {quoted(text)}: {error}") from None


def _bit(text: str) -> int:
    try:
        if 0 <= (bit := parse_integer(text)) < 1000:
            return bit
    except ValueError:
        pass
    raise ValueError(f"expected a bit such as 4 or a range such as 15:12, found {quoted(text)}")
