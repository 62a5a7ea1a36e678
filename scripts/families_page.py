"""Prints docs/families.md from the specs."""

from collections.abc import Iterable, Sequence

from gfxgen.backends.family import Family
from gfxgen.backends.load import BACKENDS, load_catalog
from gfxgen.spec.model import DIRECTIONS, HINTS, SCOPES


def table(title: str, note: str, head: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [["family", *head], ["---"] * (len(head) + 1), *rows]
    return f"## {title}\n\n{note}\n\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def code(text: str) -> str:
    return f"`{text}`" if text else "-"


def policy_row(family: Family, direction) -> list[str]:
    hints = (getattr(getattr(family.policy, direction), hint) for hint in HINTS[1:])
    scopes = (BACKENDS[family.isa].spell(family, direction, scope, "regular").modifiers for scope in SCOPES)
    return [family.family, *map(code, scopes), *map(code, hints)]


def page() -> str:
    families = load_catalog().families
    processors = (
        [f.family, f.description, " ".join(f.processors), " or ".join(map(str, f.wave.sizes)), f.cache.line_size or "-"]
        for f in families
    )
    sections = [
        "# Families side by side\n\n`make docs` generates this page from `arch_specs/`. "
        "`gfxgen explain arch NAME` gives one family's facts with their sources.\n",
        table(
            "Processors",
            "The first wave size is the default. The line size is L2's, in bytes, where it is established.",
            ["", "processors", "wave size", "line size"],
            processors,
        ),
    ]
    for direction in DIRECTIONS:
        note = "A hint's modifiers are added to the scope's. Group scope is shown for the compiler's default mode."
        rows = (policy_row(family, direction) for family in families)
        sections.append(table(f"Policies of {direction}s", note, [*SCOPES, *HINTS[1:]], rows))
    roles = ("loads", "stores", "lds")
    rows = ([f.family, *(BACKENDS[f.isa].describe_wait(f, getattr(f.waits, role)) for role in roles)] for f in families)
    note = "A counter with bits is a field of the combined wait."
    sections.append(table("Waits", note, [f"`wait_{role}`" for role in roles], rows))
    return "\n".join(sections)


if __name__ == "__main__":
    print(page(), end="")
