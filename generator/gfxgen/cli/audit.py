from pathlib import Path
from typing import Any

import click

from gfxgen.audit.run import Audit, Finding
from gfxgen.cli.common import PATH, json_flag, load, print_json, progress_bar, spec_flags
from gfxgen.errors import UserError, printable


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
@click.option("--arch", multiple=True, metavar="A", help="Only this target's code; the target of text that names none.")
@spec_flags
@json_flag
def command(files: tuple[Path, ...], as_json: bool, **flags: Any) -> int:
    """Find missing waits and padding in compiled AMD GPU code.

    A FILE is a code object, an offload bundle, a host object, program or library with device code, or assembly text.
    """
    catalog, _ = load(**flags)
    wanted = [p for family in catalog.select(flags["arch"]) for p in family.processors] if flags["arch"] else []
    if any(catalog.instruction_set_of(processor).isa != "amdgcn" for processor in wanted):
        raise UserError("audit reads only AMD GPU code")
    audit = Audit(catalog, wanted)
    with progress_bar("auditing") as progress:
        audit.run(files, progress)
    counts = {"code_objects": audit.code_objects, "functions": audit.functions, "kernels": audit.kernels}
    if as_json:
        findings = [f._asdict() | {"first": f.first._asdict(), "second": f.second._asdict()} for f in audit.findings]
        unanalysed = [function._asdict() for function in audit.unanalysed]
        print_json(counts | {"findings": findings, "unanalysed": unanalysed, "errors": audit.errors})
    elif audit.functions or audit.unanalysed:
        for finding in audit.findings:
            click.echo(printable(_told(finding)))
        for file, target, kernel, reason in audit.unanalysed:
            click.echo(printable(f"{file}: {target}: {kernel}: not analysed: {reason}"))
        scope = f"{audit.functions} functions ({audit.kernels} kernels) of {audit.code_objects} code objects"
        click.echo(f"{len(audit.findings)} findings in {scope}; {len(audit.unanalysed)} not analysed")
    if not audit.functions and not audit.errors:
        audit.errors.append("no function could be analysed")
    for error in audit.errors:
        click.echo(UserError(error).report(), err=True)
    return 2 if audit.errors else 1 if audit.findings else 0


def _told(finding: Finding) -> str:
    lines = [f"{finding.file}: {finding.target}: {finding.kernel}: {finding.message} [{finding.rule}]"]
    for address, instruction, source in (finding.first, finding.second):
        lines.append(f"    {address:#08x}  {instruction}" + (f"  ({source})" if source else ""))
    return "\n".join([*lines, f"    fix: {finding.fix}\n"])
