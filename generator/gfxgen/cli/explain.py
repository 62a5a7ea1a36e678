from collections.abc import Iterator, Sequence
from typing import Any

import click

from gfxgen import explain, pasted
from gfxgen.backends.family import Family
from gfxgen.cli.common import arch_flag, json_flag, load, print_json, print_table, spec_flags, with_native
from gfxgen.errors import UserError, printable, quoted, suggestion
from gfxgen.explain import Row

_TOPICS = ("policy", "waitcnt", "descriptor", "arch", "rule")


@click.command()
@click.argument("words", metavar=f"[{'|'.join(_TOPICS)}] NAME|NUMBER|ASSEMBLY", nargs=-1, required=True)
@arch_flag
@spec_flags
@json_flag
def command(words: tuple[str, ...], arch: tuple[str, ...], as_json: bool, **flags: Any) -> None:
    """Decode a cache policy, a wait, a descriptor or a rule.

    It answers for each family of GPUs, or for those of --arch.

    \b
    policy SYSTEM_NT1      an enumerator, a cache operand, or 'system|non_temporal'
    waitcnt 0x3f70         the immediate of a combined wait
    descriptor 0x31014000  word 3 of a buffer descriptor
    arch gfx942            everything known about a GPU, with sources
    rule load-in-flight    one of audit's rules, with a wrong and a right example
    sc0 sc1                cache modifiers, a wait such as 'vmcnt(0)', or a whole instruction
    """
    catalog, _ = load(**flags)
    topic, subject = words[0].lower(), " ".join(words[1:])
    if topic in _TOPICS and not subject:
        raise UserError(f"explain {topic} needs something to explain; 'gfxgen explain --help' has examples")
    # A config file's targets do not narrow the answer: the question is often about someone else's code.
    every, families, text = catalog.families, catalog.select(with_native(catalog, arch)), " ".join(words)
    match topic:
        case "policy":
            rows, show = explain.explain_policy(families, subject, every), _show_policy
        case "waitcnt":
            rows, show = explain.explain_waitcnt(families, subject, every), _show_waitcnt
        case "descriptor":
            rows, show = explain.explain_descriptor(families, subject), _show_descriptor
        case "arch":
            rows, show = explain.explain_arch(catalog.select(with_native(catalog, (subject,)))), _show_arch
        case "rule":
            rows, show = _explain_rule(every, subject.lower()), _show_rule
        case _ if access := pasted.access_in(text, every):
            rows, show = explain.explain_access(families, access), _show_policy
        case _ if pasted.is_wait(text, every):
            rows, show = explain.explain_waitcnt(families, text, every), _show_waitcnt
        case _:
            hint = suggestion(topic, _TOPICS) or f"; paste a memory instruction or a wait, or try {', '.join(_TOPICS)}"
            raise UserError(f"cannot explain {quoted(text)}{hint}")
    (print_json if as_json else show)(rows)


def _explain_rule(families: Sequence[Family], name: str) -> list[Row]:
    # Reading machine code takes a tenth of a second to set up, which the other topics need not pay.
    from gfxgen.audit.guide import guides

    known = guides(families)
    if name not in known:
        raise UserError(f"unknown rule {quoted(name)}{suggestion(name, known) or '.'} The rules are {', '.join(known)}")
    guide = known[name]
    about = {"rule": name, "finds": guide.finds, "why": guide.why, "target": guide.target}
    return [{**about, "wrong": guide.wrong(), "right": guide.right()}]


def _show_rule(rows: list[Row]) -> None:
    (row,) = rows
    click.echo(printable(f"{row['rule']}: {row['finds']}"))
    if row["why"]:
        click.echo(f"\n{row['why']}")
        for title in ("wrong", "right"):
            click.echo(f"\n{title.capitalize()}, on {row['target']}:")
            click.echo("\n".join(line if line.endswith(":") else f"    {line}" for line in row[title]))


def _show_policy(rows: list[Row]) -> None:
    table: list[list[object]] = [["family", "value", "load", "store", "scope", "hint", ""]]
    for row in rows:
        values = dict.fromkeys(str(v) for v in (row["value"], row.get("store_value")) if v is not None)
        remark = row["warning"] or ""
        if remark and values:
            remark = f"warning: {remark}"
        cells = (row[key] or "-" for key in ("load", "store", "scope", "hint"))
        table.append([row["family"], "/".join(values) or "-", *cells, remark])
    print_table(table)


def _show_waitcnt(rows: list[Row]) -> None:
    def spaced(bits: str | None) -> str:
        return " ".join(bits[at : at + 4] for at in range(0, 16, 4)) if bits else ""

    body = []
    for row in rows:
        immediate = f"{int(row['bits'], 2):#06x}" if row["bits"] else ""
        counters = " ".join(row["waits_on"]) or ("nothing" if row["fields"] else "")
        body.append(
            [row["family"], spaced(row["layout"]), row["text"], immediate, counters, " ".join(row["waits_for"])]
        )
    # Named counters have other bits on each family.
    drawn = {row["bits"] for row in rows if row["bits"]}
    bits = spaced(drawn.pop()) if len(drawn) == 1 else "layout"
    print_table([["family", bits, "fields", "immediate", "waits on", "which counts"], *body])


def _show_descriptor(rows: list[Row]) -> None:
    def cells(row: Row) -> list[str]:
        if row["word3"] is None:
            return [row["family"], "-", *row["faults"]]
        return [row["family"], f"{row['word3']:#010x}", "right" if row["right"] else f"wrong: {row['faults'][0]}"]

    print_table([["family", "our word 3", "this word is"], *map(cells, rows)])
    click.echo(f"\nRight for: {', '.join(row['family'] for row in rows if row['right']) or 'none of these'}")


def _show_arch(rows: list[Row]) -> None:
    click.echo("\n\n".join("\n".join(_outline(row, "")) for row in rows))


def _outline(facts: Row, indent: str) -> Iterator[str]:
    for key, value in facts.items():
        if isinstance(value, dict):
            yield f"{indent}{key}:"
            yield from _outline(value, indent + "  ")
        else:
            text = (
                ", ".join(map(str, value))
                if isinstance(value, list)
                else f"{value:#010x}"
                if key == "word3"
                else str(value)
            )
            yield printable(f"{indent}{key}: {' '.join(text.split()) or '-'}")
