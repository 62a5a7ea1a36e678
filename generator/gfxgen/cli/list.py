from pathlib import Path

import click

from gfxgen.cli.common import json_flag, load, print_json, print_table, spec_flags


@click.command()
@spec_flags
@json_flag
def command(as_json: bool, config: Path | None, **flags: object) -> None:
    """Show the known families and their processors."""
    families = load(config, **flags)[0].families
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
                }
                for family in families
            ]
        )
    else:
        rows = [(f.family, "/".join(map(str, f.wave.sizes)), " ".join(f.processors)) for f in families]
        print_table([("family", "wave", "processors"), *rows])
