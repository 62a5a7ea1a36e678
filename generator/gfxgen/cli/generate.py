from pathlib import Path

import click

from gfxgen.cli.common import PATH, arch_flag, load, spec_flags
from gfxgen.emit.headers import generate
from gfxgen.emit.write import depfile, differences, write_headers
from gfxgen.errors import printable


@click.command()
@click.option("-o", "--output", type=PATH, metavar="DIR", help="Where the headers go. Default: generated.")
@arch_flag
@click.option("--header", multiple=True, metavar="NAME", help="Only this header, and what it includes.")
@click.option("--namespace", metavar="NS", help="The C++ namespace, which also prefixes macros. Default: gfxgen.")
@click.option("--wave-size", type=click.Choice(["auto", "32", "64"], False), help="Fix wave_size(). Default: auto.")
@spec_flags
@click.option("--template-dir", type=PATH, metavar="DIR", help="Templates that override or add to the built-in ones.")
@click.option("--coherence-style", type=click.Choice(["ck", "ck_tile"], False), help="The enum's spelling.")
@click.option("--single-header/--no-single-header", default=None, help="Write everything into gfxgen.hpp.")
@click.option(
    "--drop-in", type=click.Choice(["ck"], False), help="Write the two files that replace that project's own."
)
@click.option(
    "--license-header", type=PATH, metavar="FILE", help="Lines to put, as comments, at the top of each header."
)
@click.option("--check/--no-check", default=None, help="Write nothing; print a diff, and exit 1 if there is one.")
@click.option("--depfile", type=PATH, metavar="FILE", help="Write a Makefile rule that lists the inputs.")
@click.option("--list-outputs/--no-list-outputs", default=None, help="Write nothing; print the headers' paths.")
def command(config: Path | None, **flags: object) -> int:
    """Write the C++ headers."""
    catalog, options = load(config, **flags)
    headers, inputs = generate(catalog, options)
    paths = [options.output / name for name in headers]
    if options.list_outputs:
        click.echo("\n".join(map(str, paths)))
        return 0
    if options.check:
        found = list(differences(options.output, headers))
        for _, diff in found:
            click.echo(printable(diff))
        for problem, _ in found:
            click.echo(printable(f"gfxgen: {problem}"), err=True)
        advice = "run the same command without --check to mend that"
        click.echo(f"gfxgen: {advice if found else f'{len(headers)} headers are up to date'}", err=True)
        return 1 if found else 0
    others = {options.depfile: depfile(options.depfile, paths, inputs)} if options.depfile else {}
    changes = write_headers(options.output, headers, others)
    for path in changes.removed:
        click.echo(printable(f"removed {path}"))
    summary = f"{changes.written} written, {len(headers) - changes.written} unchanged"
    if changes.removed:
        summary += f", {len(changes.removed)} removed"
    click.echo(printable(f"{options.output}: {summary}"))
    return 0
