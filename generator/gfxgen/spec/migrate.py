"""Brings a user's spec of any release up to date, in one step as it is read."""

from collections.abc import Sequence
from typing import Any

from gfxgen.spec.build import inherit
from gfxgen.spec.decode import Special, Tree

# Keys that the first release lacked, or whose built-in value has changed since. A spec that is silent on one may never
# have heard of it, so its parent's value says nothing: that was chosen for another GPU.
_LATER = (
    ("syntax",), ("sync",), ("ordered",), ("pipeline",), ("lds",), ("copies",), ("coherence", "ck_tile"),
    ("access", "serial_system_stores"), ("access", "prefetches"), ("descriptor", "copy_to_lds"),
    ("assembly", "features"), ("assembly", "replay_feature"),
    ("assembly", "clause_window"), ("assembly", "half_registers"),
)  # fmt: skip


def _at(tree: Tree | None, path: Sequence[str]) -> Tree | None:
    for key in path:
        tree = tree.value.get(key) if tree and isinstance(tree.value, dict) else None
    return None if tree is None or isinstance(tree.value, Special) else tree


def _value(tree: Tree, *path: str) -> Any:
    found = _at(tree, path)
    return found.value if found else None


def _replaced(tree: Tree, path: Sequence[str], new: Tree | None) -> Tree:
    """Nothing changes where the section is missing."""
    key, *rest = path
    if rest:
        section = _at(tree, [key])
        return _replaced(tree, [key], _replaced(section, rest, new)) if section else tree
    return Tree({k: v for k, v in tree.value.items() if k != key} | ({key: new} if new else {}), tree.location)


def migrated(merged: Tree, stated: Sequence[Tree], known: Tree | None) -> Tree:
    """`stated` has the user's own files in the line of inheritance, the farthest first.

    `known` is the built-in spec of the same processors, or failing any built-in parent, of the same instruction set.
    """
    for path in _LATER if known else ():
        value = _at(known, path)
        for tree in stated:
            *section, key = path
            if (around := _at(tree, section)) and key in around.value:
                value = inherit(value, around.value[key]) if value else around.value[key]
        merged = _replaced(merged, path, value)
    return _of_ptx(merged, known) if _value(merged, "isa") == "ptx" else merged


def _of_ptx(tree: Tree, known: Tree | None) -> Tree:
    """A wait used to name a counter that held its fence, or the block. And a hint has been found to lose the scope."""
    scopes = {fence.value: scope for scope, fence in (_value(tree, "fences", "instructions") or {}).items()}
    for role in ("loads", "stores", "lds", "scalar"):
        if name := _at(tree, ["waits", role]):
            fence = _value(tree, "waits", "counters", name.value, "instruction")
            scope = scopes.get(fence, "system") if fence else "group" if name.value == "block" else name.value
            tree = _replaced(tree, ["waits", role], name._replace(value=scope))
    faulty = [hint.value for hint in _value(tree, "ordered", "loses_scope") or ()]
    for path in (("policy", "load", "non_temporal"), ("policy", "load", "high_temporal")):
        if _value(tree, *path) in faulty:
            tree = _replaced(tree, path, _at(known, path))
    return _replaced(tree, ["waits", "counters"], None)
