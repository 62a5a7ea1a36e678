from typing import Any

import click

from gfxgen.cli.common import json_flag, load, print_json, print_table, spec_flags


@click.command()
@spec_flags
@json_flag
def command(as_json: bool, **flags: Any) -> None:
    """List the GPUs, with every name that --arch takes."""
    families = load(**flags)[0].families
    if as_json:
        print_json(
            [
                {
                    "family": family.family,
                    "aliases": family.aliases,
                    "description": family.description,
                    "isa": family.isa,
                    "wave_sizes": family.wave.sizes,
                    "processors": family.processors,
                    "products": family.products,
                    "generations": family.generations,
                }
                for family in families
            ]
        )
    else:
        rows = [(f.family, "/".join(map(str, f.wave.sizes)), " ".join(f.processors)) for f in families]
        print_table([("family", "wave", "processors"), *rows])
        click.echo()
        names = [(f.family, " ".join([*f.aliases, *f.generations]) or "-", " ".join(f.products)) for f in families]
        print_table([("family", "aliases", "products"), *names])
