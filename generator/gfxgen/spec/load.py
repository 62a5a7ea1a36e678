"""Reads the built-in specs and the user's, and reports everything that is wrong with them at once."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gfxgen.data import data_dir
from gfxgen.errors import Diagnostic, LocatedError, UserError, suggestion
from gfxgen.spec.build import Builder, inherit, locate
from gfxgen.spec.catalog import Catalog, InstructionSet
from gfxgen.spec.decode import Special, Tree, decode_file
from gfxgen.spec.model import Family, Syntax
from gfxgen.spec.rules import RULES, Problems, Rule
from gfxgen.spec.shapes import shape_of

MAX_ANCESTORS = 64

_NOT_INHERITED = ("format", "family", "inherits", "description", "aliases", "processors", "products")

# Sections that the first release of format 1 lacks. A user's spec that has none takes the built-in one.
_LATER_SECTIONS = ("syntax", "sync", "ordered", "pipeline")


class _Spec:
    def __init__(self, tree: Tree, built_in: bool) -> None:
        self.tree = tree
        self.built_in = built_in
        self.name: str = self.stated("family") or ""
        self.parent: _Spec | None = None
        self.broken = False
        self.merged: Tree | None = None
        self.parts: dict[str, Any] = {}

    def stated(self, key: str) -> Any:
        value = self.tree.value[key].value if key in self.tree.value else None
        return None if isinstance(value, Special) else value

    def processors(self) -> set[str]:
        return {item.value for item in self.stated("processors") or () if isinstance(item.value, str)}

    def lineage(self) -> list["_Spec"]:
        """This spec and its ancestors, up to the first repeat."""
        line = [self]
        while line[-1].parent and line[-1].parent not in line and len(line) <= MAX_ANCESTORS:
            line.append(line[-1].parent)
        return line


def read_catalog(spec_dirs: Sequence[Path], built_in_dir: Path | None, rules: Mapping[str, Sequence[Rule]]) -> Catalog:
    """`rules` has each instruction set's own."""
    errors: list[Diagnostic] = []
    built_in_files = _spec_files(built_in_dir or data_dir("arch_specs"))
    user_files = list({os.path.realpath(file): file for folder in spec_dirs for file in _spec_files(folder)}.values())
    specs: list[_Spec] = []
    for built_in, files in ((True, built_in_files), (False, user_files)):
        trees = [decode_file(file, Family, errors, trusted=built_in) for file in files]
        specs += (_Spec(tree, built_in) for tree in trees if tree)
    _link(specs, errors)
    _check_claims(specs, errors)

    builder = Builder()
    families: list[tuple[_Spec, Family]] = []
    for spec in sorted(specs, key=lambda spec: (not spec.built_in, len(spec.lineage()))):
        if not any(ancestor.broken for ancestor in spec.lineage()):
            tree = _with_later_sections(spec, specs)
            if family := _resolve(spec, tree, builder, rules, errors):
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
        wanted = spec.stated("inherits")
        spec.broken = "inherits" in spec.tree.value and spec.tree.value["inherits"].value is Special.INVALID
        if wanted is None:
            continue
        candidates = [named[key] for key in ((spec.built_in, wanted), (True, wanted)) if key in named]
        # People know a processor's name sooner than its family's.
        candidates += (s for s in specs if s.built_in and wanted in s.processors())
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
        for claim in spec.stated("processors") or ():
            if isinstance(claim.value, str):
                # '-' and '_' are one character in the processor's macro.
                first = claims.setdefault((spec.built_in, claim.value.replace("-", "_")), claim)
                if first is not claim:
                    note = first.location, "it is first claimed here"
                    errors.append(Diagnostic(claim.location, f"processor {claim.value!r} is claimed twice", (note,)))


def _with_later_sections(spec: _Spec, specs: list[_Spec]) -> Tree:
    """The spec after inheritance. A later section comes from its processor's built-in family, or from the base."""
    spec.merged = tree = spec.tree
    if spec.parent and spec.parent.merged:
        inherited = {key: part for key, part in spec.parent.merged.value.items() if key not in _NOT_INHERITED}
        spec.merged = tree = inherit(Tree(inherited, spec.parent.tree.location), spec.tree)
    if spec.built_in or "isa" not in tree.value or all(key in tree.value for key in _LATER_SECTIONS):
        return tree
    isa = tree.value["isa"].value
    alike = [other for other in specs if other.built_in and other.parts.get("isa") == isa]
    donors = [other for other in alike if other.processors() & spec.processors()]
    donors += [other for other in alike if other.stated("isa")]
    given = donors[0].merged.value if donors and donors[0].merged else {}
    return Tree({key: given[key] for key in _LATER_SECTIONS if key in given} | tree.value, tree.location)


def _problems(parts: dict[str, Any], rules: Mapping[str, Sequence[Rule]]) -> Problems:
    sections: dict[str, Any] = dict.fromkeys(Family._fields, Special.INVALID) | Family._field_defaults | parts
    family = Family(**sections)
    for rule in (*RULES, *rules.get(family.isa, ())):
        if all(sections[name] is not Special.INVALID for name in rule.needs):
            yield from rule.check(family)


def _resolve(
    spec: _Spec, tree: Tree, builder: Builder, rules: Mapping[str, Sequence[Rule]], errors: list[Diagnostic]
) -> Family | None:
    """The family, if the spec has processors. One without is only a parent, and may be incomplete."""
    found: list[Diagnostic] = []
    spec.parts = builder.parts(tree, shape_of(Family), found)
    if not spec.stated("processors"):
        if not spec.name:
            errors.append(Diagnostic(tree.location, "'family' is missing"))
        return None
    family = builder.build(tree, shape_of(Family), found)
    for problem in _problems(spec.parts, rules):
        notes = ((locate(tree, problem.other), "the other is here"),) if problem.other else ()
        found.append(Diagnostic(locate(tree, problem.path), problem.message, notes))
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
    sets = (
        InstructionSet(spec.parts["isa"], spec.name, spec.parts["assembly"], spec.parts.get("syntax", Syntax("")))
        for spec in specs
        if spec.built_in and spec.stated("isa")
    )
    # A user's spec is listed later, and so wins.
    trees = {processor: spec.merged for spec, family in families for processor in family.processors if spec.merged}
    products = {name: processor for _, family in families for name, processor in family.products.items()}
    return Catalog(tuple(kept), root.parts["coherence"], root.parts["backends"], tuple(sets), files, trees, products)


def _order(processor: str) -> tuple[str, int, str]:
    """Oldest first: within a vendor, a longer name is a later generation."""
    return re.split("[0-9]", processor)[0], len(processor), processor
