from typing import Any

import click

from gfxgen import __version__
from gfxgen.cli.common import PATH, arch_flag, load, spec_flags, with_native
from gfxgen.cli.outputs import Output, check_outputs
from gfxgen.emit.headers import generate
from gfxgen.emit.write import DEPFILE_START, depfile, differences, other_version, write_headers
from gfxgen.errors import UserError, printable
from gfxgen.files import read_text


@click.command()
@click.option("-o", "--output", type=PATH, metavar="DIR", help="Where the headers go. Default: generated.")
@arch_flag
@click.option("--header", multiple=True, metavar="NAME", help="Only this header, and what it includes.")
@click.option("--namespace", metavar="NS", help="The C++ namespace, which also prefixes macros. Default: gfxgen.")
@click.option("--wave-size", type=click.Choice(["auto", "32", "64"], False), help="Fix wave_size(). Default: auto.")
@spec_flags
@click.option("--template-dir", type=PATH, metavar="DIR", help="Templates that override or add to the built-in ones.")
@click.option(
    "--coherence-style",
    type=click.Choice(["ck", "ck_tile"], False),
    help="Give the coherence enum that library's names and values.",
)
@click.option("--single-header/--no-single-header", default=None, help="Write everything into gfxgen.hpp.")
@click.option(
    "--drop-in", type=click.Choice(["ck"], False), help="Write the two files that replace Composable Kernel's own."
)
@click.option(
    "--license-header", type=PATH, metavar="FILE", help="Lines to put, as comments, at the top of each header."
)
@click.option("--check/--no-check", default=None, help="Write nothing; print a diff, and exit 1 if there is one.")
@click.option("--depfile", type=PATH, metavar="FILE", help="Write a Makefile rule that lists the inputs.")
@click.option("--list-outputs/--no-list-outputs", default=None, help="Write nothing; print the headers' paths.")
# For CMake, whose project's targets must not override a config file's.
@click.option("--default-arch", multiple=True, hidden=True)
def command(default_arch: tuple[str, ...], **flags: Any) -> int:
    """Write the C++ headers."""
    catalog, options = load(**flags)
    options = options._replace(arch=options.arch or with_native(catalog, default_arch))
    headers, inputs = generate(catalog, options)
    paths = [options.output / name for name in headers]
    if options.list_outputs:
        click.echo("\n".join(map(str, paths)))
        return 0
    if options.check and (version := other_version(options.output)):
        problem = f"{options.output} is from gfxgen {version}, and this is {__version__}"
        click.echo(
            printable(f"gfxgen: {problem}; run the same command without --check, and see CHANGELOG.md"), err=True
        )
        return 1
    if options.check:
        found = list(differences(options.output, headers))
        for _, diff in found:
            click.echo(printable(diff))
        for problem, _ in found:
            click.echo(printable(f"gfxgen: {problem}"), err=True)
        advice = "run the same command without --check to mend that"
        click.echo(f"gfxgen: {advice if found else f'{len(headers)} headers are up to date'}", err=True)
        return 1 if found else 0
    if read := {path.resolve() for path in inputs} & {path.resolve() for path in paths}:
        raise UserError(f"{min(read)} is an input, and a header would replace it")
    rule = Output("--depfile", options.depfile, DEPFILE_START) if options.depfile else None
    aside = check_outputs([rule], [*inputs, *paths])
    text = depfile(paths, inputs) if rule else ""
    changes = write_headers(options.output, headers)
    # A build would run again if the rule were merely touched.
    if rule and not (rule.path.is_file() and not aside and read_text(rule.path) == text):
        rule.write(text)
    for path in changes.removed:
        click.echo(printable(f"removed {path}"), err=aside)
    summary = f"{changes.written} written, {len(headers) - changes.written} unchanged"
    if changes.removed:
        summary += f", {len(changes.removed)} removed"
    click.echo(printable(f"{options.output}: {summary}"), err=aside)
    return 0
