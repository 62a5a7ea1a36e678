import click

from gfxgen.backends.load import load_catalog
from gfxgen.cli.common import spec_flags
from gfxgen.derive.facts import derive
from gfxgen.derive.write import spec_text
from gfxgen.errors import UserError
from gfxgen.spec.model import Assembly
from gfxgen.toolchain.clang import Clang
from gfxgen.toolchain.compilers import Compiler, installed_compilers, open_compiler


@click.command()
@click.argument("processor")
@click.option("--compiler", "name", metavar="CXX", help="The compiler to ask. Default: hipcc, amdclang++ or clang.")
@spec_flags
def command(processor: str, name: str | None, **_: object) -> None:
    """Print a spec for a new AMD GPU, by asking the compiler.

    Save it in a folder for --spec-dir. No fact comes from another spec, so
    --spec-dir and --config change nothing here.
    """
    # Only the built-in vocabulary is read: the shell may have just made an empty file in the user's spec folder.
    processor = processor.lower().partition(":")[0]
    catalog = load_catalog()
    amd = catalog.amd()
    compiler = open_compiler(name, amd.assembly) if name else _one_that_knows(processor, amd.assembly)
    if not isinstance(compiler, Clang):
        raise UserError("derive needs hipcc, amdclang++ or clang: install one, or name it with --compiler")
    click.echo(spec_text(processor, amd.base, derive(compiler, processor), catalog.families))


def _one_that_knows(processor: str, assembly: Assembly) -> Compiler | None:
    """Failing that the first, whose message will list what it knows."""
    compilers = list(installed_compilers("clang", assembly))
    return next((found for found in compilers if processor in found.processors()), next(iter(compilers), None))
