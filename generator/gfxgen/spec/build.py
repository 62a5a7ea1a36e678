"""From a decoded tree to the frozen model: inheritance, then the keys that are still missing."""

from collections.abc import Sequence
from typing import Any

from gfxgen.errors import Diagnostic, Location, MissingKey
from gfxgen.spec.decode import Special, Tree
from gfxgen.spec.shapes import Shape, fields_of


def inherit(parent: Tree, child: Tree) -> Tree:
    """Mappings merge key by key. Anything else in the child replaces the parent's."""
    if not (isinstance(parent.value, dict) and isinstance(child.value, dict)):
        return child
    entries = {key: tree for key, tree in parent.value.items() if key not in child.value}
    for key, tree in child.value.items():
        entries[key] = inherit(parent.value[key], tree) if key in parent.value else tree
    return Tree(entries, child.location)


def locate(tree: Tree, path: Sequence[Any]) -> Location:
    """The place of a value, or of the nearest thing around it that is written down."""
    for step in path:
        try:
            tree = tree.value[step]
        except (KeyError, IndexError, TypeError):
            break
    return tree.location


class Builder:
    """Builds each subtree once, however many families inherit it."""

    def __init__(self) -> None:
        self._built: dict[int, tuple[Tree, Any]] = {}

    def build(self, tree: Tree, shape: Shape, errors: list[Diagnostic]) -> Any:
        """Special.INVALID if a part is wrong or missing."""
        if shape.kind not in ("record", "mapping", "list") or tree.value is Special.INVALID:
            return tree.value
        if id(tree) in self._built:
            return self._built[id(tree)][1]
        if shape.kind == "list":
            items = tuple(self.build(item, shape.detail, errors) for item in tree.value)
            value: Any = Special.INVALID if Special.INVALID in items else items
        else:
            value = self._entries(tree, shape, errors)
        if value is not Special.INVALID:
            # The tree is kept so that its id is not reused.
            self._built[id(tree)] = tree, value
        return value

    def parts(self, tree: Tree, shape: Shape, errors: list[Diagnostic]) -> dict[Any, Any]:
        fields = fields_of(shape.detail) if shape.kind == "record" else None
        return {
            key: self.build(item, fields[key] if fields else shape.detail[1], errors)
            for key, item in tree.value.items()
            if item.value is not Special.REMOVED
        }

    def _entries(self, tree: Tree, shape: Shape, errors: list[Diagnostic]) -> Any:
        parts = self.parts(tree, shape, errors)
        record = shape.detail if shape.kind == "record" else None
        missing = (
            [key for key in record._fields if key not in parts and key not in record._field_defaults] if record else []
        )
        errors += (MissingKey(locate(tree, [key]), f"{key!r} is missing") for key in missing)
        if missing or any(part is Special.INVALID for part in parts.values()):
            return Special.INVALID
        return record(**parts) if record else parts
