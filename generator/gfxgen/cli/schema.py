import click

from gfxgen.backends.family import Family
from gfxgen.cli.common import print_json
from gfxgen.spec.decode import SPEC_FORMAT
from gfxgen.spec.schema import json_schema


@click.command()
def command() -> None:
    """Print the JSON Schema of a spec, for your editor."""
    print_json(json_schema(Family, SPEC_FORMAT, ["format", "family"]))
