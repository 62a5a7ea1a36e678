import click

from gfxgen.cli.common import spec_flags
from gfxgen.compilers import Clang, find_compiler, open_compiler
from gfxgen.derive.facts import derive
from gfxgen.derive.write import spec_text
from gfxgen.errors import UserError
from gfxgen.specs.load import load_catalog


@click.command()
@click.argument("processor")
@click.option("--compiler", "name", metavar="CXX", help="Default: hipcc, amdclang++ or clang.")
@spec_flags
def command(processor: str, name: str | None, **_: object) -> None:
    """Ask the compiler about an AMD GPU, and print a spec for --spec-dir.

    No fact comes from a spec, so --spec-dir and --config change nothing here.
    """
    # Only the built-in vocabulary is read: the shell may have just made an empty file in the user's spec folder.
    amd = load_catalog().amd()
    compiler = open_compiler(name, amd.assembly) if name else find_compiler(amd.isa, amd.assembly)
    if not isinstance(compiler, Clang):
        raise UserError("derive needs hipcc, amdclang++ or clang: install one, or name it with --compiler")
    processor = processor.lower().partition(":")[0]
    click.echo(spec_text(processor, amd.base, derive(compiler, processor)))
