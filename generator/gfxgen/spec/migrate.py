"""Brings a user's spec of format 1 up to date, as it is read.

`upgraded` rewrites one file's keys. `migrated` then mends what the file inherits. Format 2 needs neither.
"""

from collections.abc import Sequence
from typing import Any

from gfxgen.errors import Location
from gfxgen.spec.build import inherit
from gfxgen.spec.decode import Special, Tree

# Keys that the first release lacked, or whose built-in value has changed since. A spec that is silent on one may never
# have heard of it, so its parent's value says nothing: that was chosen for another GPU.
_LATER = (
    ("syntax",), ("sync",), ("ordered",), ("pipeline",), ("lds",), ("copies",), ("coherence", "ck_tile"),
    ("access", "serial_system_stores"), ("access", "store"), ("access", "no_base"), ("access", "prefetches"),
    ("descriptor", "copy_to_lds"),
    ("assembly", "features"), ("assembly", "replay_feature"),
    ("assembly", "clause_window"), ("assembly", "half_registers"), ("assembly", "oldest_clang"),
    ("descriptor", "no_merge"), ("descriptor", "fields"), ("atomics", "floats_in_any_memory"), ("fences", "acquire"),
)  # fmt: skip
_SPANS_CACHES = ("waits", "group_spans_caches")
_MATRIX_ROW: dict[str, object] = {
    "rule": "matrix-result",
    "says": "is read by a memory instruction before the matrix result is there",
    "first_uses": "result",
    "second": ["memory", "lds"],
    "second_uses": "sources",
}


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


def _tree(value: Any, location: Location) -> Tree:
    if isinstance(value, dict):
        return Tree({key: _tree(item, location) for key, item in value.items()}, location)
    if isinstance(value, list):
        return Tree([_tree(item, location) for item in value], location)
    return value if isinstance(value, Tree) else Tree(value, location)


def upgraded(tree: Tree, built_in: Sequence[Tree]) -> Tree:
    """One file. Figures in `hazards` become rows of `pipeline`, whose other keys a built-in spec has."""
    hazards = _value(tree, "hazards") or {}
    added: dict[str, object] = {}
    rows: dict[str, object] = {}
    groups: dict[str, object] = {}
    for name in hazards.keys() & {"store_data", "scalar_base"}:
        whole = next(
            row for spec in built_in if (row := _at(spec, ["pipeline", "hazards", name])) and _at(row, ["rule"])
        )
        rows[name] = {**whole.value, "states": hazards[name]} if _value(tree, "hazards", name) else Special.REMOVED
    for number, (pattern, states) in enumerate((_value(tree, "hazards", "matrix") or {}).items()):
        if isinstance(states.value, int) and states.value:
            name = f"stated_matrix_{number}"
            groups[name] = {"match": [pattern]}
            rows[name] = _MATRIX_ROW | {"first": [name], "states": states}
    if rows:
        added["pipeline"] = {"groups": groups, "hazards": rows}
    # A GPU with no global instructions also cannot reach private memory more than a dword at a time.
    if no_base := (_value(tree, "access") or {}).get("no_base"):
        added["access"] = {"splits_generic": no_base.value is Special.REMOVED}
    for name in ("store_data", "scalar_base", "matrix"):
        tree = _replaced(tree, ["hazards", name], None)
    return inherit(_tree(added, tree.location), tree)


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
    # Every family used to have its stores' mnemonics. Without them the compiler's own stores serve, which are slower.
    if not _at(merged, ["access", "store"]):
        merged = _replaced(merged, ["access", "serial_system_stores"], None)
    # Stores have a counter of their own on just those GPUs, of the ones that format 1 knew, where a group spans caches.
    if (stores := _at(merged, ["waits", "stores"])) and not any(_at(tree, _SPANS_CACHES) for tree in stated):
        merged = _replaced(
            merged, _SPANS_CACHES, stores._replace(value=stores.value != _value(merged, "waits", "loads"))
        )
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
