"""From a catalog and options to the text of each header."""

import re
from pathlib import Path
from typing import NamedTuple

from gfxgen.backends.catalog import Catalog
from gfxgen.backends.family import Family
from gfxgen.backends.load import BACKENDS
from gfxgen.cpp import check_namespace, macro_prefix
from gfxgen.emit.banner import banner_body, license_lines, mark
from gfxgen.emit.context import template_context
from gfxgen.emit.render import Renderer
from gfxgen.emit.targets import Targets
from gfxgen.errors import UserError, quoted, suggestion
from gfxgen.options import Options

UMBRELLA = "gfxgen.hpp"
_COHERENCE = "amd_buffer_coherence.hpp"
_TARGETS = "detail_target.hpp"
_FAMILIES = "detail_families.hpp"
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


def generate(catalog: Catalog, options: Options) -> Generated:
    families = _selected_families(catalog, options)
    try:
        check_namespace(options.namespace)
    except UserError as error:
        raise options.blame("namespace", error) from None
    prefix = macro_prefix(options.namespace)
    targets = Targets(families, prefix)
    renderer = Renderer(template_context(catalog, targets, options), options.template_dir)
    wanted = [_BUFFER] if options.drop_in else _wanted(renderer.headers(), options)
    bodies = _with_includes(renderer, wanted)
    if options.drop_in:
        includes, adapter = (renderer.render(f"drop_in/{options.drop_in}{part}.j2") for part in ("_includes", ""))
        coherence = bodies.pop(_COHERENCE)
        general = _amalgamate(bodies, {*bodies, _COHERENCE}, prefix)
        bodies = {_COHERENCE: coherence, _BUFFER: f"{includes}\n{general}\n{adapter}"}
    elif options.single_header:
        guard, whole = f"{prefix}DETAIL_SINGLE_HEADER", _amalgamate(bodies, set(bodies), prefix)
        bodies = {UMBRELLA: f"#ifndef {guard}\n#define {guard}\n\n{whole}\n#endif\n"}
    licence = license_lines(options.license_header)
    processors = [processor for family in families for processor in family.processors]
    processors += catalog.portable(options.arch)
    listing = next((name for name in (_TARGETS, UMBRELLA, _BUFFER) if name in bodies), min(bodies))
    headers = {
        name: f"{licence}{mark(name)}{banner_body(options, processors, wanted, lists=name == listing)}\n{bodies[name]}"
        for name in sorted(bodies)
    }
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


def _with_includes(renderer: Renderer, wanted: list[str]) -> dict[str, str]:
    """Each header comes after those that it includes."""
    bodies: dict[str, str] = {}
    unseen = set(renderer.headers())
    renderer.context["headers"] = []

    def visit(name: str) -> None:
        if name in unseen:
            unseen.remove(name)
            text = renderer.render(f"{name}.j2")
            for line in _includes(text):
                visit(line[1])
            bodies[name] = text

    for name in wanted:
        visit(name)
    # A family's struct has the facts that the other headers turned out to need.
    if _FAMILIES in bodies:
        renderer.context["headers"] = list(bodies)
        bodies[_FAMILIES] = renderer.render(f"{_FAMILIES}.j2")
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
        # The whole has one guard.
        text = re.sub(
            rf"#ifndef ({prefix}DETAIL_\w+_HPP)\n#define \1\n\n*(.*)#endif\n$", r"\n\2", text, flags=re.DOTALL
        )
        parts.append(f"// ---- {name} ----\n" + text.replace("#pragma once\n", "").rstrip("\n") + "\n")
    return "\n".join(parts)
