from pathlib import Path

import click


@click.command()
def command() -> None:
    """Print the folder in which find_package(gfxgen) finds its files."""
    click.echo(Path(__file__).resolve().parent.parent / "cmake")
