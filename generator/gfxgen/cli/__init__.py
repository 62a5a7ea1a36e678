"""The command line: it parses flags and prints. A command's modules are imported only when it runs."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

import click

from gfxgen import __version__
from gfxgen.errors import UserError, quoted, suggestion

_COMMANDS = ("generate", "list", "explain", "verify", "audit", "derive", "schema", "cmake-dir")
# The status with which SIGPIPE ends a program. Windows has no name for that signal.
_CLOSED_PIPE = 141


def _discard_output() -> None:
    """Or Python would fail to flush it again on the way out, and change the exit status."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


@contextmanager
def _closed_pipe_as_signal() -> Iterator[None]:
    """Click would exit with 1, which here means that a check found something."""
    try:
        yield
    except BrokenPipeError:
        _discard_output()
        sys.exit(_CLOSED_PIPE)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            if ctx.resilient_parsing or cmd_name.startswith("-"):
                return None
            raise click.UsageError(f"no such command {quoted(cmd_name)}{suggestion(cmd_name, _COMMANDS)}", ctx)
        command: click.Command = import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        with _closed_pipe_as_signal():
            return super().invoke(ctx)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _closed_pipe_as_signal():
            return super().parse_args(ctx, args)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="gfxgen", message="%(prog)s %(version)s")
def gfxgen() -> None:
    """Generate cache-aware GPU memory-access headers, and check them against your compiler.

    Exit status: 0 if all is well, 1 if a check found something, 2 for bad usage, bad input or a missing compiler.
    """


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(gfxgen(prog_name="gfxgen", standalone_mode=False))
    except click.ClickException as error:
        error.show()
    except click.Abort:
        sys.exit(128 + signal.SIGINT)
    except MemoryError:
        click.echo(UserError("there is not enough memory for this input").report(), err=True)
    except UserError as error:
        click.echo(error.report(), err=True)
    except OSError as error:
        click.echo(UserError(f"{error.filename or 'standard output'}: {error.strerror}").report(), err=True)
        if not error.filename:
            _discard_output()
    sys.exit(2)
