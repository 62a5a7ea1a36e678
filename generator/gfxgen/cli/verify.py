import os
from pathlib import Path
from typing import Any

import click

from gfxgen.backends.catalog import Catalog
from gfxgen.cli.common import (
    PATH,
    arch_flag,
    jobs_flag,
    json_flag,
    load,
    print_json,
    print_table,
    progress_bar,
    spec_flags,
    with_native,
)  # fmt: skip
from gfxgen.cli.outputs import Output, check_outputs
from gfxgen.options import Options
from gfxgen.verify import report
from gfxgen.verify.run import choose_compilers, narrowed, verify
from gfxgen.verify.subject import fresh, vendored


@click.command()
@click.option(
    "--compiler", metavar="CXX", help="The compiler. Default: for each target, the first installed one that knows it."
)
@arch_flag
@click.option("--headers", type=PATH, metavar="DIR", help="Vendored headers to verify, in place of fresh ones.")
@jobs_flag
@click.option("--junit", type=PATH, metavar="FILE", help="Write a JUnit XML report too.")
@click.option("--notes/--no-notes", default=None, help="Print the assembly behind each note.")
@spec_flags
@json_flag
def command(config: Path | None, no_config: bool, spec_dir: tuple[Path, ...], as_json: bool, **flags: Any) -> int:
    """Check the headers against your compiler.

    It compiles calls of every function, runs the machine code on a simulated GPU, and compares its cache bits and waits
    with those of the compiler's own atomics. It needs no GPU.
    """
    catalog, options = load(config, no_config, spec_dir=spec_dir)
    return _verify(catalog, options, as_json, **options.with_section(options.verify, flags))


def _verify(
    catalog: Catalog,
    options: Options,
    as_json: bool,
    *,
    compiler: str | Path | None,
    arch: tuple[str, ...],
    headers: Path | None,
    jobs: int | None,
    junit: Path | None,
    notes: bool | None,
) -> int:
    if arch:
        # With no `configured`, an error in these is not blamed on the config file's targets for generate.
        options = options._replace(arch=with_native(catalog, arch), configured=None)
    output = Output("--junit", junit, rb"(<\?xml[^>]*>)?\s*<testsuites?\b") if junit else None
    aside = check_outputs([output], [options.config, *catalog.files], as_json=as_json)
    if headers:
        subject = vendored(headers)
        processors = narrowed(subject, catalog, options.arch if arch else ())
    else:
        subject, processors = fresh(catalog, options)
    choice = choose_compilers(str(compiler) if compiler else None, catalog, processors)
    places = [
        ("--headers", headers),
        ("--config", options.config),
        *(("--spec-dir", path) for path in options.spec_dir),
    ]
    flags = [word for flag, path in places if path for word in (flag, str(path))]
    with progress_bar("verifying") as progress:
        results = verify(catalog, subject, processors, choice, jobs or os.cpu_count() or 1, flags, progress)
    if as_json:
        print_json(report.as_json(results, choice.versions()))
    else:
        print_table(report.table(results), aside=aside)
        for text in (*report.details(results, notes=bool(notes)), report.summary(results, choice.versions())):
            click.echo(f"\n{text}", err=aside)
    if output:
        output.write(report.as_junit(results))
    return 1 if any(result.status() in ("failed", "not_checked") for result in results) else 0
