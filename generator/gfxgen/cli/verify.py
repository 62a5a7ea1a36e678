import os
import shlex
from pathlib import Path
from typing import Any

import click

from gfxgen.cli.common import PATH, arch_flag, json_flag, load, print_json, print_table, progress_bar, spec_flags
from gfxgen.emit.headers import generate
from gfxgen.errors import UserError
from gfxgen.files import write_files
from gfxgen.options import Options
from gfxgen.spec.catalog import Catalog, split_targets
from gfxgen.toolchain.compilers import Compiler, installed_compilers, open_compiler
from gfxgen.verify import report
from gfxgen.verify.run import verify
from gfxgen.verify.subject import Subject, subject_of, vendored


@click.command()
@click.option("--compiler", metavar="CXX", help="Default: hipcc, amdclang++ or clang; and nvcc for NVIDIA targets.")
@arch_flag
@click.option("--headers", type=PATH, metavar="DIR", help="Vendored headers to verify, in place of fresh ones.")
@click.option(
    "-j", "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Compilers at once. Default: one per core."
)
@click.option("--junit", type=PATH, metavar="FILE", help="Write a JUnit XML report too.")
@spec_flags
@json_flag
def command(
    compiler: str | None, headers: Path | None, jobs: int | None, junit: Path | None, as_json: bool, **flags: Any
) -> int:
    """Compare the headers' code with the compiler's own atomics and fences."""
    catalog, options = load(**flags)
    subject = vendored(headers) if headers else subject_of(generate(catalog, options).headers)
    processors = _narrowed(subject, catalog, flags["arch"]) if headers else subject.processors
    compilers = _compilers(compiler, catalog, processors)
    with progress_bar("verifying") as progress:
        results = verify(catalog, subject, processors, compilers, jobs or os.cpu_count() or 1, progress)
    paths = {{"clang": "amdgcn", "nvcc": "ptx"}[used.kind]: used.path for used in compilers}
    for index, result in enumerate(results):
        if not result.skipped:
            path = paths[catalog.instruction_set_of(result.target).isa]
            results[index] = result._replace(reproduce=_command(path, result.target, headers, options))
    versions = [used.version for used in compilers]
    if as_json:
        print_json(report.as_json(results, versions))
    else:
        print_table(report.table(results))
        for text in report.details(results):
            click.echo(f"\n{text}")
        totals = ", ".join(f"{count} {status}" for status, count in report.totals(results).items())
        click.echo(f"\n{' and '.join(versions)}: {totals}. Compiled only; nothing ran on a GPU.")
    if junit:
        write_files({junit: report.as_junit(results)})
    return 1 if report.totals(results)["failed"] else 0


def _narrowed(subject: Subject, catalog: Catalog, requests: tuple[str, ...]) -> list[str]:
    wanted = []
    for name in split_targets(requests) if requests else subject.processors:
        found = [name] if name in subject.processors else [p for p in catalog.expand(name) if p in subject.processors]
        if not found:
            raise UserError(f"these headers were not generated for {name}, but for {', '.join(subject.processors)}")
        wanted += found
    return list(dict.fromkeys(wanted))


def _compilers(name: str | None, catalog: Catalog, processors: list[str]) -> list[Compiler]:
    amd = catalog.amd().assembly
    if name:
        return [open_compiler(name, amd)]
    needed = dict.fromkeys(catalog.instruction_set_of(processor).isa for processor in processors)
    found = [
        compiler
        for isa in needed
        if (compiler := next(installed_compilers({"amdgcn": "clang"}.get(isa, "nvcc"), amd), None))
    ]
    if not found:
        names = "hipcc, amdclang++ or clang" if "amdgcn" in needed else "nvcc"
        raise UserError(f"no compiler was found: install {names}, or name one with --compiler")
    return found


def _command(compiler: str, target: str, headers: Path | None, options: Options) -> str:
    places = [
        ("--headers", headers),
        ("--config", options.config),
        *(("--spec-dir", folder) for folder in options.spec_dir),
    ]
    words = (word for flag, path in places if path for word in (flag, str(path)))
    return shlex.join(["gfxgen", "verify", "--compiler", compiler, "--arch", target, *words])
