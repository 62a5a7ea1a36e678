"""Reads the built-in specs and the user's, and reports everything that is wrong with them at once."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from gfxgen.data import data_dir
from gfxgen.errors import Diagnostic, LocatedError, UserError, suggestion
from gfxgen.spec.build import Builder, inherit, locate
from gfxgen.spec.decode import SPEC_FORMAT, Special, Tree, decode_file
from gfxgen.spec.migrate import migrated, upgraded
from gfxgen.spec.rules import Problems, Rule
from gfxgen.spec.shapes import shape_of

MAX_ANCESTORS = 64

_NOT_INHERITED = ("format", "family", "inherits", "description", "aliases", "processors", "products", "generations")


class Spec:
    """`merged` is its tree after inheritance, and `parts` has that tree's sections, built."""

    def __init__(self, tree: Tree, built_in: bool) -> None:
        self.tree = tree
        self.built_in = built_in
        self.name: str = self.stated("family") or ""
        self.parent: Spec | None = None
        self.broken = False
        self.merged = tree
        self.parts: dict[str, Any] = {}

    def stated(self, key: str) -> Any:
        value = self.tree.value[key].value if key in self.tree.value else None
        return None if isinstance(value, Special) else value

    def processors(self) -> set[str]:
        return {item.value for item in self.stated("processors") or () if isinstance(item.value, str)}

    def answers_to(self, name: str) -> bool:
        """Whether --arch would take that name for this family, or for some of its processors."""
        aliases = {item.value for item in self.stated("aliases") or ()}
        named = (self.stated("products") or {}).keys() | (self.stated("generations") or {}).keys()
        return name in self.processors() | aliases | named

    def isa(self) -> str:
        return next((isa for spec in self.lineage() if (isa := spec.stated("isa"))), "")

    def lineage(self) -> list["Spec"]:
        """This spec and its ancestors, up to the first repeat."""
        line = [self]
        while line[-1].parent and line[-1].parent not in line and len(line) <= MAX_ANCESTORS:
            line.append(line[-1].parent)
        return line


def read_specs(
    spec_dirs: Sequence[Path],
    built_in_dir: Path | None,
    record: Any,
    rules: Sequence[Rule],
    rules_by_isa: Mapping[str, Sequence[Rule]],
) -> tuple[list[Spec], tuple[Path, ...]]:
    """The specs, the built-in ones first, and their files. `record` is the type of a whole one."""
    errors: list[Diagnostic] = []
    built_in_files = _spec_files(built_in_dir or data_dir("arch_specs"))
    user_files = list({os.path.realpath(file): file for folder in spec_dirs for file in _spec_files(folder)}.values())
    ours = [tree for file in built_in_files if (tree := decode_file(file, record, SPEC_FORMAT, errors, trusted=True))]
    theirs = [tree for file in user_files if (tree := decode_file(file, record, SPEC_FORMAT, errors))]
    specs = [Spec(tree, built_in=True) for tree in ours]
    specs += (Spec(upgraded(tree, ours) if _is_format_1(tree) else tree, built_in=False) for tree in theirs)
    _link(specs, errors)
    _check_claims(specs, errors)

    builder = Builder()
    specs.sort(key=lambda spec: (not spec.built_in, len(spec.lineage())))
    for spec in specs:
        if not any(ancestor.broken for ancestor in spec.lineage()):
            _merge(spec, specs)
            _resolve(spec, record, builder, (*rules, *rules_by_isa.get(spec.isa(), ())), errors)
    if errors:
        raise LocatedError({(str(error.location), error.message): error for error in reversed(errors)}.values())
    return specs, (*built_in_files, *user_files)


def unused_parents(specs: Sequence[Spec]) -> Iterator[Diagnostic]:
    """Such a spec is valid, but its author nearly always meant it to change something."""
    for spec in specs:
        if not spec.built_in and not spec.processors() and not any(other.parent is spec for other in specs):
            message = f"{spec.name!r} has no effect: it has no 'processors', and no spec inherits from it"
            yield Diagnostic(locate(spec.tree, ["family"]), message)


def _is_format_1(tree: Tree) -> bool:
    return bool(tree.value["format"].value != SPEC_FORMAT)


def _spec_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise UserError(f"the spec folder {folder} does not exist, or is not a folder")
    # Hidden files are editors' locks and archivers' leftovers; a config file may share the folder.
    files = (file for file in folder.iterdir() if not file.name.lower().startswith((".", "gfxgen.")))
    if found := sorted(file for file in files if file.suffix.lower() in (".yaml", ".yml")):
        return found
    raise UserError(f"the spec folder {folder} has no spec in it: no file there ends in .yaml or .yml")


def _link(specs: list[Spec], errors: list[Diagnostic]) -> None:
    """Built-in specs see only each other, so a user's spec never changes a processor that it does not name."""
    named: dict[tuple[bool, str], Spec] = {}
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
        # People know a processor's or a product's name sooner than its family's.
        answering = [other for other in specs if other.built_in and other.answers_to(wanted)]
        if not candidates and len(answering) > 1:
            spec.broken = True
            message = f"{wanted!r} is several families; choose one of {', '.join(other.name for other in answering)}"
            errors.append(Diagnostic(locate(spec.tree, ["inherits"]), message))
            continue
        candidates += answering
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


def _check_claims(specs: list[Spec], errors: list[Diagnostic]) -> None:
    claims: dict[tuple[bool, str], Tree] = {}
    for spec in specs:
        for claim in spec.stated("processors") or ():
            if isinstance(claim.value, str):
                # '-' and '_' are one character in the processor's macro.
                first = claims.setdefault((spec.built_in, claim.value.replace("-", "_")), claim)
                if first is not claim:
                    note = first.location, "it is first claimed here"
                    errors.append(Diagnostic(claim.location, f"processor {claim.value!r} is claimed twice", (note,)))


def _merge(spec: Spec, specs: list[Spec]) -> None:
    if spec.parent:
        inherited = {key: part for key, part in spec.parent.merged.value.items() if key not in _NOT_INHERITED}
        spec.merged = inherit(Tree(inherited, spec.parent.tree.location), spec.tree)
    if spec.built_in or not spec.processors() or not _is_format_1(spec.tree):
        return
    line = spec.lineage()
    alike = [other for other in specs if other.built_in and other.isa() == spec.isa()]
    known = [other for other in alike if other.processors() & spec.processors()]
    if len(known) != 1:
        known = [] if line[-1].built_in else [other for other in alike if other.stated("isa")]
    stated = [other.tree for other in reversed(line) if not other.built_in]
    spec.merged = migrated(spec.merged, stated, known[0].merged if known else None)


def _problems(record: Any, parts: dict[str, Any], rules: Sequence[Rule]) -> Problems:
    sections: dict[str, Any] = dict.fromkeys(record._fields, Special.INVALID) | record._field_defaults | parts
    for rule in rules:
        if all(sections[name] is not Special.INVALID for name in rule.needs):
            yield from rule.check(record(**sections))


def _resolve(spec: Spec, record: Any, builder: Builder, rules: Sequence[Rule], errors: list[Diagnostic]) -> None:
    """A spec without processors is only a parent, and may be incomplete."""
    found: list[Diagnostic] = []
    tree = spec.merged
    spec.parts = builder.parts(tree, shape_of(record), found)
    if not spec.stated("processors"):
        if not spec.name:
            errors.append(Diagnostic(tree.location, "'family' is missing"))
        return
    builder.build(tree, shape_of(record), found)
    for problem in _problems(record, spec.parts, rules):
        notes = ((locate(tree, problem.other), "the other is here"),) if problem.other else ()
        found.append(Diagnostic(locate(tree, problem.path), problem.message, notes))
    for error in found:
        if error.location.source is not spec.tree.location.source:
            note = locate(spec.tree, ["inherits"]), f"inherited here by {spec.name!r}"
            error = error._replace(notes=(*error.notes, note))
        errors.append(error)
