import os
import re
from pathlib import Path

import click

from gfxgen.audit import baseline, report
from gfxgen.audit.code_object import Request
from gfxgen.audit.rules import rule_summaries
from gfxgen.audit.run import audit, chosen_rules, wanted_processors
from gfxgen.audit.sarif import SARIF_START, sarif_text
from gfxgen.cli.common import PATH, jobs_flag, json_flag, load, print_json, progress_bar, spec_flags
from gfxgen.cli.outputs import Output, check_outputs
from gfxgen.errors import UserError, printable, quoted
from gfxgen.toolchain.assembler import Assembler

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("files", metavar="FILE|DIR...", nargs=-1, required=True, type=PATH)
@click.option("--arch", multiple=True, metavar="A", help="Only this target's code; the target of text that names none.")
@click.option("--strict", is_flag=True, help="Exit with 1 for warnings and for functions not analysed too.")
@click.option("--all", "everything", is_flag=True, help="Print every finding, and not a few of each rule.")
@click.option("--rule", "only", multiple=True, metavar="R", help="Only this rule.")
@click.option("--ignore", multiple=True, metavar="R", help="Leave this rule out.")
@click.option("--kernel", "kernels", multiple=True, metavar="GLOB", help="Only functions whose symbol matches.")
@click.option("--baseline", "accepted", type=PATH, metavar="FILE", help="Leave out the findings that this accepts.")
@click.option("--write-baseline", type=PATH, metavar="FILE", help="Accept today's findings, by writing them here.")
@click.option("--sarif", type=PATH, metavar="FILE", help="Write a SARIF report too.")
@jobs_flag
@click.option("-I", "includes", multiple=True, type=_FOLDER, metavar="DIR", help="A folder for assembly's .include.")
@click.option("--defsym", "symbols", multiple=True, metavar="NAME=VALUE", help="A symbol for the assembler.")
@spec_flags
@json_flag
def command(
    files: tuple[Path, ...],
    arch: tuple[str, ...],
    strict: bool,
    everything: bool,
    only: tuple[str, ...],
    ignore: tuple[str, ...],
    kernels: tuple[str, ...],
    accepted: Path | None,
    write_baseline: Path | None,
    sarif: Path | None,
    jobs: int | None,
    includes: tuple[Path, ...],
    symbols: tuple[str, ...],
    spec_dir: tuple[Path, ...],
    config: Path | None,
    as_json: bool,
) -> int:
    """Find missing waits, hazards and faults of ordering in AMD GPU code.

    A FILE is a code object, an offload bundle, a host object, program or library, a static archive, a wheel, or
    assembly text. A DIR is searched for those.
    """
    for symbol in symbols:
        if not re.fullmatch(r"[A-Za-z_.$][\w.$]*=-?(\d+|0[xX][0-9a-fA-F]+|0[bB][01]+)", symbol):
            raise UserError(f"--defsym takes a name and a whole number, such as TILE=64, not {quoted(symbol)}")
    catalog, options = load(arch=arch, spec_dir=spec_dir, config=config)
    new_baseline = Output("--write-baseline", write_baseline, baseline.START) if write_baseline else None
    log = Output("--sarif", sarif, SARIF_START) if sarif else None
    aside = check_outputs([new_baseline, log], [*files, accepted, options.config, *catalog.files], as_json=as_json)
    known = baseline.read_baseline(accepted) if accepted else {}
    assembler = Assembler(catalog.amd().assembly, includes, symbols)
    request = Request(catalog.families, assembler, chosen_rules(catalog, only, ignore), bool(only), kernels)
    # A config file's targets are those to generate for, and must not hide code that was built for others.
    wanted = wanted_processors(catalog, options.arch if arch else ())
    with progress_bar("auditing") as progress:
        outcome = audit(files, request, wanted, jobs or os.cpu_count() or 1, progress)
    # A baseline of part of the input would lose what was accepted for the rest.
    if new_baseline and not outcome.errors:
        known = baseline.causes_of(outcome)
        new_baseline.write(baseline.baseline_text(known))
    baseline.drop_accepted(outcome, known)
    if log:
        log.write(sarif_text(outcome, rule_summaries(catalog.families)))
    if as_json:
        print_json(report.as_json(outcome))
    elif outcome.functions or outcome.unanalysed:
        for text in report.as_text(outcome, everything=everything):
            click.echo(printable(text), err=aside)
    for error in outcome.errors:
        click.echo(UserError(error).report(), err=True)
    return outcome.exit_status(strict=strict)
