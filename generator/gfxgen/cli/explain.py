from collections.abc import Iterator
from pathlib import Path

import click

from gfxgen import explain
from gfxgen.cli.common import arch_flag, json_flag, load, print_json, print_table, spec_flags, with_native
from gfxgen.errors import UserError, printable, quoted, suggestion
from gfxgen.explain import Row

_TOPICS = ("policy", "waitcnt", "descriptor", "arch")


@click.command()
@click.argument("topic", metavar="|".join(_TOPICS))
@click.argument("subject", metavar="NAME|NUMBER")
@arch_flag
@spec_flags
@json_flag
def command(
    topic: str, subject: str, arch: tuple[str, ...], as_json: bool, config: Path | None, **flags: object
) -> None:
    """Say what a name or a number means on each family.

    \b
    policy SYSTEM_NT1      an enumerator, a cache operand, or 'system|non_temporal'
    waitcnt 0x3f70         the immediate of a combined wait
    descriptor 0x31014000  word 3 of a buffer descriptor
    arch gfx942            everything known about a GPU, with sources
    """
    if topic.lower() not in _TOPICS:
        raise UserError(f"cannot explain {quoted(topic)}{suggestion(topic, _TOPICS) or '; try ' + ', '.join(_TOPICS)}")
    catalog, _ = load(config, **flags)
    # A config file's targets do not narrow the answer: the question is often about someone else's code.
    families = catalog.select(with_native(catalog, arch))
    match topic.lower():
        case "policy":
            rows, show = explain.explain_policy(families, subject), _show_policy
        case "waitcnt":
            rows, show = explain.explain_waitcnt(families, subject), _show_waitcnt
        case "descriptor":
            rows, show = explain.explain_descriptor(families, subject), _show_descriptor
        case _:
            rows, show = explain.explain_arch(catalog.select(with_native(catalog, (subject,)))), _show_arch
    (print_json if as_json else show)(rows)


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

    bits = next((row["bits"] for row in rows if row["bits"]), None)
    body = []
    for row in rows:
        idle = "nothing" if row["bits"] else ""
        body.append([row["family"], spaced(row["layout"]), row["text"], " ".join(row["waits_on"]) or idle])
    print_table([["family", spaced(bits), "fields", "waits on"], *body])


def _show_descriptor(rows: list[Row]) -> None:
    def cells(row: Row) -> list[str]:
        if row["word3"] is None:
            return [row["family"], "-", "no descriptor is known"]
        return [row["family"], f"{row['word3']:#010x}", "right" if row["right"] else "wrong"]

    print_table([["family", "its word 3", "this word is"], *map(cells, rows)])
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
