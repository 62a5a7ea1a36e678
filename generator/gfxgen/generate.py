"""From a catalog and options to the text of each header."""

import re
from pathlib import Path
from typing import NamedTuple

from gfxgen.banner import banner_body, first_line
from gfxgen.cpp import check_namespace, macro_prefix
from gfxgen.errors import UserError, quoted, suggestion
from gfxgen.lower.context import template_context
from gfxgen.model import Family
from gfxgen.options import Options
from gfxgen.render import Renderer
from gfxgen.specs.catalog import Catalog

UMBRELLA = "gfxgen.hpp"

_INCLUDE = re.compile(r'^#include "([^"\n]+)"\n', re.MULTILINE)


class Generated(NamedTuple):
    headers: dict[str, str]
    inputs: list[Path]


def selected_families(catalog: Catalog, options: Options) -> tuple[Family, ...]:
    try:
        return catalog.select(options.arch)
    except UserError as error:
        raise options.blame("arch", error) from None


def generate(catalog: Catalog, options: Options) -> Generated:
    families = selected_families(catalog, options)
    try:
        check_namespace(options.namespace)
    except UserError as error:
        raise options.blame("namespace", error) from None
    renderer = Renderer(template_context(catalog, families, options), options.template_dir)
    wanted = _wanted(renderer.headers(), options)
    bodies = _with_includes(renderer, wanted)
    if options.single_header:
        bodies = {UMBRELLA: _amalgamate(bodies, macro_prefix(options.namespace))}
    banner = banner_body(options, [processor for family in families for processor in family.processors], wanted)
    headers = {name: f"{first_line(name)}{banner}\n{bodies[name]}" for name in sorted(bodies)}
    # A folder is an input too: a new file in it can change the output.
    inputs = [*catalog.files, *options.spec_dir, *map(Path, renderer.sources), options.template_dir, options.config]
    return Generated(headers, [path for path in inputs if path])


def _wanted(available: list[str], options: Options) -> list[str]:
    public = {name.removesuffix(".hpp").lower(): name for name in available if not name.startswith("detail_")}
    names = [name.lower().removesuffix(".hpp") for text in options.header for name in re.split("[,;]", text)]
    for name in names:
        if name not in public:
            hint = suggestion(name, public) or f"; the headers are {', '.join(public)}"
            raise options.blame("header", UserError(f"unknown header {quoted(name)}{hint}"))
    return sorted({public[name] for name in names or public})


def _with_includes(renderer: Renderer, wanted: list[str]) -> dict[str, str]:
    """Each header comes after those that it includes."""
    bodies: dict[str, str] = {}
    unseen = set(renderer.headers())

    def visit(name: str) -> None:
        if name in unseen:
            unseen.remove(name)
            text = renderer.render(name)
            for included in _INCLUDE.findall(text):
                visit(included)
            bodies[name] = text

    for name in wanted:
        visit(name)
    return bodies


def _amalgamate(bodies: dict[str, str], prefix: str) -> str:
    parts = []
    for name, text in bodies.items():
        text = _INCLUDE.sub(lambda match: "" if match[1] in bodies else match[0], text)
        parts.append(f"// ---- {name} ----\n" + text.replace("#pragma once\n", "").rstrip("\n") + "\n")
    guard = f"{prefix}DETAIL_SINGLE_HEADER"
    return f"#ifndef {guard}\n#define {guard}\n\n" + "\n".join(parts) + "\n#endif\n"
