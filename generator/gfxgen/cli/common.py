"""Flags and ways of printing that several commands share."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import click

from gfxgen.backends.catalog import Catalog
from gfxgen.backends.load import load_catalog
from gfxgen.errors import printable
from gfxgen.options import Options, find_config, resolve_options

F = TypeVar("F", bound=Callable[..., object])

PATH = click.Path(path_type=Path)

json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
jobs_flag = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="How many to work on at once. Default: one per core.",
)
arch_flag = click.option(
    "--arch",
    multiple=True,
    metavar="A",
    help="A processor, family, product, target ID, native, or a list. Default: all.",
)


def spec_flags(command: F) -> F:
    config = click.option(
        "--config", type=PATH, metavar="FILE", help="Options in YAML. Default: the nearest gfxgen.yaml."
    )
    no_config = click.option("--no-config", is_flag=True, help="Do not look for a config file.")
    specs = click.option("--spec-dir", type=PATH, multiple=True, metavar="DIR", help="A folder of your own specs.")
    return specs(config(no_config(command)))


def load(config: Path | None, no_config: bool, **flags: object) -> tuple[Catalog, Options]:
    if not config and not no_config and (config := find_config()):
        click.echo(printable(f"gfxgen: using {config}"), err=True)
    options = resolve_options(config, flags)
    catalog = load_catalog(options.spec_dir)
    for warning in catalog.warnings:
        click.echo(warning.location.describe("warning", warning.message), err=True)
    return catalog, options._replace(arch=with_native(catalog, options.arch))


def with_native(catalog: Catalog, requests: tuple[str, ...]) -> tuple[str, ...]:
    """The requests, with this machine's GPUs in place of 'native'."""
    if not any("native" in request.lower() for request in requests):
        return requests
    # Only this needs to run a program, and start-up time is a product feature.
    from gfxgen.toolchain.native import native_targets

    assemblies = [known.assembly for known in catalog.instruction_sets]
    names = catalog.names_in(requests)
    return tuple(target for name in names for target in (native_targets(assemblies) if name == "native" else [name]))


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the work done and the whole. It draws only on a terminal."""
    steps = 1000
    with click.progressbar(length=steps, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield lambda done, total: bar.update(steps * done // max(total, 1) - bar.pos)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def print_table(rows: Sequence[Sequence[object]], *, aside: bool = False) -> None:
    cells = [[printable(" ".join(str(cell).split())) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip(), err=aside)
