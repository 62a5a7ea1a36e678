from pathlib import Path

import click


@click.command()
def command() -> None:
    """Print the folder for find_package(gfxgen)."""
    click.echo(Path(__file__).resolve().parent.parent / "cmake")
