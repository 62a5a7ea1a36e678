"""Writes the pages of the manual that are made from the specs, the headers and the commands, into a folder."""

import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from gfxgen.audit.guide import guides
from gfxgen.backends.family import Family
from gfxgen.backends.load import BACKENDS, load_catalog
from gfxgen.cli import gfxgen
from gfxgen.emit.headers import generate
from gfxgen.options import Options
from gfxgen.spec.model import DIRECTIONS, HINTS, SCOPES
from gfxgen.spec.schema import meaning_of
from gfxgen.spec.shapes import Shape, fields_of

MADE = "`make docs` generates this page."


def table(title: str, note: str, head: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [["family", *head], ["---"] * (len(head) + 1), *rows]
    return f"## {title}\n\n{note}\n\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def code(text: str) -> str:
    return f"`{text}`" if text else "-"


def policy_row(family: Family, direction) -> list[str]:
    hints = (getattr(getattr(family.policy, direction), hint) for hint in HINTS[1:])
    scopes = (BACKENDS[family.isa].spell(family, direction, scope, "regular").modifiers for scope in SCOPES)
    return [family.family, *map(code, scopes), *map(code, hints)]


def families_page() -> str:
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


def grid(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def commands_page() -> str:
    sections = [
        f"# Commands\n\n{MADE} `gfxgen COMMAND --help` prints the same.\n\n{textwrap.dedent(' ' * 4 + gfxgen.help)}"
    ]
    root = click.Context(gfxgen, info_name="gfxgen")
    for name in gfxgen.list_commands(root):
        command = gfxgen.get_command(root, name)
        context = click.Context(command, info_name=name, parent=root)
        prose, _, examples = textwrap.dedent(" " * 4 + command.help).partition("\b")
        usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
        records = filter(None, (flag.get_help_record(context) for flag in command.params))
        flags = [[code(flag), meaning] for flag, meaning in records]
        parts = [f"## {name}", code(usage), prose.strip(), examples and f"```{examples}```"]
        sections.append("\n\n".join(filter(None, [*parts, flags and grid(["Flag", "Meaning"], flags).strip()])) + "\n")
    return "\n".join(sections)


def values_of(shape: Shape, records: list[type]) -> str:
    """Each record that it meets is added to `records`."""
    rule = shape.detail
    match shape.kind:
        case "record":
            records += [rule] * (rule not in records)
            return f"[{rule.__name__}](#{rule.__name__.lower()})"
        case "mapping":
            return f"a mapping from ({values_of(rule[0], records)}) to ({values_of(rule[1], records)})"
        case "list":
            return f"a list of ({values_of(rule, records)})"
        case "choice":
            return ", ".join(code(str(choice)) for choice in rule)
        case "int":
            return f"{rule.low} to {rule.high}"
        case "str":
            return rule.expected if rule else "text"
    return {"bits": "a bit, or a range `high:low`", "bool": "`true`, `false`"}[shape.kind]


def keys_page() -> str:
    sections, records = [f"# Keys of a spec\n\n{MADE} [Specs](specs.md) explains the format.\n"], [Family]
    for record in records:
        rows = [
            [code(key), meaning_of(record, key), values_of(shape, records)] for key, shape in fields_of(record).items()
        ]
        sections.append(f"## {record.__name__}\n\n{grid(['Key', 'Meaning', 'Values'], rows)}")
    return "\n".join(sections)


def rules_page() -> str:
    sections = [f"# The rules of audit\n\n{MADE} `gfxgen explain rule NAME` prints one rule.\n"]
    for name, guide in guides(load_catalog().families).items():
        wrong, right = ("\n".join(lines) for lines in (guide.wrong(), guide.right()))
        examples = f"Wrong, on {guide.target}:\n\n```asm\n{wrong}\n```\n\nRight:\n\n```asm\n{right}\n```\n"
        sections.append(f"## {name}\n\n{guide.finds} {guide.why}\n\n{examples}")
    return "\n".join(sections)


def declarations(header: str) -> Iterator[str]:
    """Each that has a /// comment, without its body."""
    for comment, declaration in re.findall(
        r"((?:^ */// .*\n)+)((?:(?! *//).*\n)*?.*?(?=\s*[{;]|\s+: \w+_\())", header, re.MULTILINE
    ):
        plain = re.sub(r"GFXGEN_DETAIL_\w+ |detail::|template <bool Used = true>\s+", "", declaration)
        plain = re.sub(r",\n +", ", ", plain)
        yield comment.replace("///", "//") + re.sub(r"\bvalue_type<(\w+)>", r"\1", plain) + ";\n"


def signatures_page() -> str:
    sections = [
        f"# Signatures\n\n{MADE} [Functions](headers.md) and [DynamicBuffer](dynamic-buffer.md) "
        "have examples and costs.\n"
    ]
    for name, text in sorted(generate(load_catalog(), Options()).headers.items()):
        if not name.startswith("detail") and (found := list(dict.fromkeys(declarations(text)))):
            listing = "\n".join(found)
            sections.append(f"## {name}\n\n```\n{listing}```\n")
    return "\n".join(sections)


PAGES = {
    "families": families_page,
    "commands": commands_page,
    "spec-keys": keys_page,
    "rules": rules_page,
    "signatures": signatures_page,
}

if __name__ == "__main__":
    for page, make in PAGES.items():
        Path(sys.argv[1], f"{page}.md").write_text(make(), encoding="utf-8")
