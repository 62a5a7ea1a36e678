"""Reads the built-in specs and the user's, and reports everything that is wrong with them at once."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gfxgen.data import data_dir
from gfxgen.errors import Diagnostic, LocatedError, UserError, suggestion
from gfxgen.model import Family
from gfxgen.reading.build import Builder, inherit, locate
from gfxgen.reading.decode import Special, Tree, decode_file
from gfxgen.reading.types import shape_of
from gfxgen.specs.catalog import Catalog, InstructionSet
from gfxgen.specs.validate import validate

MAX_ANCESTORS = 64

_NOT_INHERITED = ("format", "family", "inherits", "description", "aliases", "processors")


class _Spec:
    def __init__(self, tree: Tree, built_in: bool) -> None:
        self.tree = tree
        self.built_in = built_in
        self.name: str = self.own("family") or ""
        self.parent: _Spec | None = None
        self.broken = False
        self.merged: Tree | None = None
        self.parts: dict[str, Any] = {}

    def own(self, key: str) -> Any:
        value = self.tree.value[key].value if key in self.tree.value else None
        return None if isinstance(value, Special) else value

    def lineage(self) -> list["_Spec"]:
        """This spec and its ancestors, up to the first repeat."""
        line = [self]
        while line[-1].parent and line[-1].parent not in line and len(line) <= MAX_ANCESTORS:
            line.append(line[-1].parent)
        return line


def load_catalog(spec_dirs: Sequence[Path] = (), built_in_dir: Path | None = None) -> Catalog:
    errors: list[Diagnostic] = []
    built_in_files = _spec_files(built_in_dir or data_dir("arch_specs"))
    user_files = list({file.resolve(): file for folder in spec_dirs for file in _spec_files(folder)}.values())
    specs: list[_Spec] = []
    for built_in, files in ((True, built_in_files), (False, user_files)):
        trees = [decode_file(file, Family, errors, trusted=built_in) for file in files]
        specs += (_Spec(tree, built_in) for tree in trees if tree)
    _link(specs, errors)
    _check_claims(specs, errors)

    builder = Builder()
    families: list[tuple[_Spec, Family]] = []
    for spec in sorted(specs, key=lambda spec: len(spec.lineage())):
        if not any(ancestor.broken for ancestor in spec.lineage()) and (family := _resolve(spec, builder, errors)):
            families.append((spec, family))
    if errors:
        raise LocatedError({(str(error.location), error.message): error for error in reversed(errors)}.values())
    return _catalog(specs, families, (*built_in_files, *user_files))


def _spec_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise UserError(f"the spec folder {folder} does not exist, or is not a folder")
    # Hidden files are editors' locks and archivers' leftovers; a config file may share the folder.
    files = (file for file in folder.iterdir() if not file.name.lower().startswith((".", "gfxgen.")))
    return sorted(file for file in files if file.suffix.lower() in (".yaml", ".yml"))


def _link(specs: list[_Spec], errors: list[Diagnostic]) -> None:
    """Built-in specs see only each other, so a user's spec never changes a processor that it does not name."""
    named: dict[tuple[bool, str], _Spec] = {}
    for spec in specs:
        first = named.setdefault((spec.built_in, spec.name), spec)
        if spec.name and first is not spec:
            note = locate(first.tree, ["family"]), "it is first defined here"
            errors.append(Diagnostic(locate(spec.tree, ["family"]), f"family {spec.name!r} is defined twice", (note,)))
    for spec in specs:
        wanted = spec.own("inherits")
        spec.broken = "inherits" in spec.tree.value and spec.tree.value["inherits"].value is Special.INVALID
        if wanted is None:
            continue
        candidates = [named[key] for key in ((spec.built_in, wanted), (True, wanted)) if key in named]
        # People know a processor's name sooner than its family's.
        candidates += (s for s in specs if s.built_in and any(p.value == wanted for p in s.own("processors") or ()))
        spec.parent = next((other for other in candidates if other is not spec), next(iter(candidates), None))
        if spec.parent is None:
            spec.broken = True
            message = f"unknown family {wanted!r}{suggestion(wanted, (other.name for other in specs))}"
            errors.append(Diagnostic(locate(spec.tree, ["inherits"]), message))
    for spec in specs:
        line = spec.lineage()
        spec.broken |= line[-1].parent is not None
        if line[-1].parent is spec:
            message = "inheritance cycle: " + " -> ".join(link.name for link in [*line, spec])
            errors.append(Diagnostic(locate(spec.tree, ["inherits"]), message))
        elif len(line) > MAX_ANCESTORS:
            errors.append(
                Diagnostic(locate(spec.tree, ["inherits"]), f"more ancestors than the limit of {MAX_ANCESTORS}")
            )


def _check_claims(specs: list[_Spec], errors: list[Diagnostic]) -> None:
    claims: dict[tuple[bool, str], Tree] = {}
    for spec in specs:
        for claim in spec.own("processors") or ():
            if isinstance(claim.value, str):
                # '-' and '_' are one character in the processor's macro.
                first = claims.setdefault((spec.built_in, claim.value.replace("-", "_")), claim)
                if first is not claim:
                    note = first.location, "it is first claimed here"
                    errors.append(Diagnostic(claim.location, f"processor {claim.value!r} is claimed twice", (note,)))


def _resolve(spec: _Spec, builder: Builder, errors: list[Diagnostic]) -> Family | None:
    """The family, if the spec has processors. One without is only a parent, and may be incomplete."""
    spec.merged = tree = spec.tree
    if spec.parent and spec.parent.merged:
        inherited = {key: part for key, part in spec.parent.merged.value.items() if key not in _NOT_INHERITED}
        spec.merged = tree = inherit(Tree(inherited, spec.parent.tree.location), spec.tree)
    found: list[Diagnostic] = []
    spec.parts = builder.parts(tree, shape_of(Family), found)
    if not spec.own("processors"):
        if not spec.name:
            errors.append(Diagnostic(tree.location, "'family' is missing"))
        return None
    family = builder.build(tree, shape_of(Family), found)
    for finding in validate(spec.parts):
        notes = ((locate(tree, finding.other), "the other is here"),) if finding.other else ()
        found.append(Diagnostic(locate(tree, finding.path), finding.message, notes))
    for error in found:
        if error.location.source is not spec.tree.location.source:
            note = locate(spec.tree, ["inherits"]), f"inherited here by {spec.name!r}"
            error = error._replace(notes=(*error.notes, note))
        errors.append(error)
    return family if isinstance(family, Family) else None


def _catalog(specs: list[_Spec], families: list[tuple[_Spec, Family]], files: tuple[Path, ...]) -> Catalog:
    taken = {processor for spec, family in families if not spec.built_in for processor in family.processors}
    kept = [
        family._replace(processors=tuple(p for p in family.processors if not (spec.built_in and p in taken)))
        for spec, family in families
    ]
    kept = sorted((family for family in kept if family.processors), key=lambda family: _order(family.processors[0]))
    root = next(spec for spec in specs if spec.built_in and spec.parent is None)
    sets = (InstructionSet(s.parts["isa"], s.name, s.parts["assembly"]) for s in specs if s.built_in and s.own("isa"))
    return Catalog(tuple(kept), root.parts["coherence"], root.parts["backends"], tuple(sets), files)


def _order(processor: str) -> tuple[str, int, str]:
    """Oldest first: within a vendor, a longer name is a later generation."""
    return re.split("[0-9]", processor)[0], len(processor), processor
