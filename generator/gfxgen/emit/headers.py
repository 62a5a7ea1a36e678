"""From a catalog and options to the text of each header."""

import re
from pathlib import Path
from typing import NamedTuple

from gfxgen.backends import BACKENDS
from gfxgen.cpp import check_namespace, macro_prefix
from gfxgen.emit.banner import banner_body, license_lines, mark
from gfxgen.emit.context import targets_of, template_context
from gfxgen.emit.render import Page, Renderer
from gfxgen.errors import UserError, quoted, suggestion
from gfxgen.options import Options
from gfxgen.spec.catalog import Catalog
from gfxgen.spec.model import Family

UMBRELLA = "gfxgen.hpp"
_COHERENCE = "amd_buffer_coherence.hpp"
_BUFFER = "dynamic_buffer.hpp"

_INCLUDE = re.compile(r'[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"[ \t]*(.*)')


class Generated(NamedTuple):
    headers: dict[str, str]
    inputs: list[Path]


def _selected_families(catalog: Catalog, options: Options) -> tuple[Family, ...]:
    try:
        families = catalog.select(options.arch)
    except UserError as error:
        raise options.blame("arch", error) from None
    if not options.drop_in:
        return families
    served = tuple(family for family in families if BACKENDS[family.isa].toolchain == "clang")
    if options.arch and served != families and "all" not in options.arch:
        raise options.blame("arch", UserError(f"--drop-in {options.drop_in} serves only AMD GPUs"))
    return served


def _family_pages(families: tuple[Family, ...], prefix: str) -> dict[str, Page]:
    pages = {}
    for family, target in zip(families, targets_of(families, prefix), strict=True):
        backend = BACKENDS[family.isa]

        def names(family: Family = family, target: object = target) -> dict[str, object]:
            return {"family": target, "code": BACKENDS[family.isa].header(family, prefix)}

        pages[target.header] = Page(backend.template, names)
    return pages


def generate(catalog: Catalog, options: Options) -> Generated:
    families = _selected_families(catalog, options)
    try:
        check_namespace(options.namespace)
    except UserError as error:
        raise options.blame("namespace", error) from None
    prefix = macro_prefix(options.namespace)
    renderer = Renderer(template_context(catalog, families, options), options.template_dir)
    pages = renderer.pages() | _family_pages(families, prefix)
    wanted = [_BUFFER] if options.drop_in else _wanted(list(pages), options)
    bodies = _with_includes(renderer, pages, wanted)
    if options.drop_in:
        includes, adapter = (renderer.render(Page(f"drop_in_{options.drop_in}{part}.j2")) for part in ("_includes", ""))
        coherence = bodies.pop(_COHERENCE)
        general = _amalgamate(bodies, {*bodies, _COHERENCE}, prefix)
        bodies = {_COHERENCE: coherence, _BUFFER: f"{includes}\n{general}\n{adapter}"}
    elif options.single_header:
        bodies = {UMBRELLA: _amalgamate(bodies, set(bodies), prefix)}
    licence = license_lines(options.license_header)
    processors = [processor for family in families for processor in family.processors]
    banner = banner_body(options, [*processors, *catalog.portable(options.arch)], wanted)
    headers = {name: f"{licence}{mark(name)}{banner}\n{bodies[name]}" for name in sorted(bodies)}
    # A folder is an input too: a new file in it can change the output.
    others = [options.template_dir, options.config, options.license_header]
    return Generated(headers, [*catalog.files, *options.spec_dir, *map(Path, renderer.sources), *filter(None, others)])


def _wanted(available: list[str], options: Options) -> list[str]:
    public = {name.removesuffix(".hpp").lower(): name for name in available if not name.startswith("detail_")}
    names = [name.lower().removesuffix(".hpp") for text in options.header for name in re.split("[,;]", text)]
    for name in names:
        if name not in public:
            hint = suggestion(name, public) or f"; the headers are {', '.join(public)}"
            raise options.blame("header", UserError(f"unknown header {quoted(name)}{hint}"))
    return sorted({public[name] for name in names or public})


def _includes(text: str) -> list[re.Match[str]]:
    """The lines that include a header by a name in quotes."""
    starts = (text.rfind("\n", 0, found.start()) + 1 for found in re.finditer("include", text))
    return [line for start in dict.fromkeys(starts) if (line := _INCLUDE.match(text, start))]


def _with_includes(renderer: Renderer, pages: dict[str, Page], wanted: list[str]) -> dict[str, str]:
    """Each header comes after those that it includes."""
    bodies: dict[str, str] = {}
    unseen = dict(pages)

    def visit(name: str) -> None:
        if name in unseen:
            text = renderer.render(unseen.pop(name))
            for line in _includes(text):
                visit(line[1])
            bodies[name] = text

    for name in wanted:
        visit(name)
    return bodies


def _amalgamate(bodies: dict[str, str], present: set[str], prefix: str) -> str:
    parts = []
    for name, whole in bodies.items():
        text = whole
        for line in reversed(_includes(text)):
            if line[1] in present:
                # What follows the name is a comment, which may go on to the next line.
                rest = line[2] + text[line.end() :] if line[2] else text[line.end() + 1 :]
                text = text[: line.start()] + rest
        parts.append(f"// ---- {name} ----\n" + text.replace("#pragma once\n", "").rstrip("\n") + "\n")
    guard = f"{prefix}DETAIL_SINGLE_HEADER"
    return f"#ifndef {guard}\n#define {guard}\n\n" + "\n".join(parts) + "\n#endif\n"
