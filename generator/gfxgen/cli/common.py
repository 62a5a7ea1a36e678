"""Flags and ways of printing that several commands share."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from gfxgen.errors import printable
from gfxgen.options import Options, resolve_options
from gfxgen.specs.catalog import Catalog
from gfxgen.specs.load import load_catalog

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)

json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
arch_flag = click.option(
    "--arch", multiple=True, metavar="A", help="A processor, family, target ID or list of them. Default: all."
)


def spec_flags(command: F) -> F:
    config = click.option("--config", type=PATH, metavar="FILE", help="Options in YAML. Default: ./gfxgen.yaml.")
    specs = click.option("--spec-dir", type=PATH, multiple=True, metavar="DIR", help="A folder of your own specs.")
    return specs(config(command))


def load(**flags: Any) -> tuple[Catalog, Options]:
    options = resolve_options(**flags)
    return load_catalog(options.spec_dir), options


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the work done and the whole. It draws only on a terminal."""
    steps = 1000
    with click.progressbar(length=steps, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield lambda done, total: bar.update(steps * done // max(total, 1) - bar.pos)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def print_table(rows: Sequence[Sequence[object]]) -> None:
    cells = [[printable(" ".join(str(cell).split())) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
