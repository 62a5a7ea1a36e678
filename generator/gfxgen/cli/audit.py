import os
import re
from pathlib import Path
from typing import Any

import click

from gfxgen.audit import baseline as baselines
from gfxgen.audit import report
from gfxgen.audit.code_object import Request
from gfxgen.audit.guide import guides
from gfxgen.audit.run import audit, chosen_rules, wanted_processors
from gfxgen.audit.sarif import SARIF_START, sarif_text
from gfxgen.backends.catalog import Catalog
from gfxgen.cli.common import PATH, jobs_flag, json_flag, load, print_json, progress_bar, spec_flags, with_native
from gfxgen.cli.outputs import Output, check_outputs
from gfxgen.errors import UserError, printable, quoted
from gfxgen.options import Options
from gfxgen.toolchain.assembler import Assembler

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("files", metavar="[FILE|DIR]...", nargs=-1, type=PATH)
@click.option(
    "--arch", multiple=True, metavar="A", help="Read only this GPU's code, and assume it for assembly that names none."
)
@click.option("--strict/--no-strict", default=None, help="Exit with 1 for warnings and for functions not analysed too.")
@click.option("--all/--no-all", default=None, help="Print every finding, and not a few of each rule.")
@click.option("--rule", multiple=True, metavar="R", help="Only this rule.")
@click.option("--ignore", multiple=True, metavar="R", help="Leave this rule out.")
@click.option("--kernel", multiple=True, metavar="GLOB", help="Only functions whose symbol or C++ name matches.")
@click.option("--baseline", type=PATH, metavar="FILE", help="Leave out the known findings that this file lists.")
@click.option("--write-baseline", type=PATH, metavar="FILE", help="Write the findings to this file, as a baseline.")
@click.option("--sarif", type=PATH, metavar="FILE", help="Write a SARIF report too.")
@jobs_flag
@click.option("-I", "include", multiple=True, type=_FOLDER, metavar="DIR", help="A folder for assembly's .include.")
@click.option("--defsym", multiple=True, metavar="NAME=VALUE", help="A symbol for the assembler.")
@spec_flags
@json_flag
def command(config: Path | None, no_config: bool, spec_dir: tuple[Path, ...], as_json: bool, **flags: Any) -> int:
    """Find missing waits, races and hazards in AMD GPU code.

    A FILE is a code object, an offload bundle, a host object, program or library, a static archive, a wheel, or
    assembly text. A DIR is searched for those. With neither, it reads the config file's audit.files.
    """
    catalog, options = load(config, no_config, spec_dir=spec_dir)
    # A new baseline usually replaces the config file's.
    section = options.audit._replace(baseline=None) if flags["write_baseline"] else options.audit
    return _audit(catalog, options, as_json, **options.with_section(section, flags))


def _audit(
    catalog: Catalog,
    options: Options,
    as_json: bool,
    *,
    files: tuple[Path, ...],
    arch: tuple[str, ...],
    strict: bool | None,
    all: bool | None,
    rule: tuple[str, ...],
    ignore: tuple[str, ...],
    kernel: tuple[str, ...],
    baseline: Path | None,
    write_baseline: Path | None,
    sarif: Path | None,
    jobs: int | None,
    include: tuple[Path, ...],
    defsym: tuple[str, ...],
) -> int:
    if not files:
        raise UserError("name a file or a folder to audit, or list some under audit.files in the config file")
    for symbol in defsym:
        if not re.fullmatch(r"[A-Za-z_.$][\w.$]*=-?(\d+|0[xX][0-9a-fA-F]+|0[bB][01]+)", symbol):
            raise UserError(f"--defsym takes a name and a whole number, such as TILE=64, not {quoted(symbol)}")
    new_baseline = Output("--write-baseline", write_baseline, baselines.START) if write_baseline else None
    log = Output("--sarif", sarif, SARIF_START) if sarif else None
    aside = check_outputs([new_baseline, log], [*files, baseline, options.config, *catalog.files], as_json=as_json)
    known = baselines.read_baseline(baseline) if baseline else {}
    assembler = Assembler(catalog.amd().assembly, include, defsym)
    request = Request(catalog.families, assembler, chosen_rules(catalog, rule, ignore), bool(rule), kernel)
    # The config file's targets for generate are not used: they must not hide code that was built for others.
    wanted = wanted_processors(catalog, with_native(catalog, arch))
    with progress_bar("auditing") as progress:
        outcome = audit(files, request, wanted, jobs or os.cpu_count() or 1, progress)
    # A baseline of part of the input would lose what was accepted for the rest.
    if new_baseline and not outcome.errors:
        known = baselines.causes_of(outcome)
        new_baseline.write(baselines.baseline_text(known))
    if not kernel and not outcome.errors:
        outcome.stale = baselines.stale_entries(outcome, known, request.rules)
    baselines.drop_accepted(outcome, known)
    if log:
        log.write(sarif_text(outcome, {name: guide.finds for name, guide in guides(catalog.families).items()}))
    if as_json:
        print_json(report.as_json(outcome))
    elif outcome.functions or outcome.unanalysed:
        for text in report.as_text(outcome, everything=bool(all)):
            click.echo(printable(text), err=aside)
    for error in outcome.errors:
        click.echo(UserError(error).report(), err=True)
    return outcome.exit_status(strict=bool(strict))
