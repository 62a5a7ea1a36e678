"""The files that flags name for a command to write. None may replace an input, or a file of another kind."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import click

from gfxgen.errors import UserError
from gfxgen.files import write_files

_START_BYTES = 1 << 16


class Output(NamedTuple):
    """`start` is a pattern for how a file of its kind begins."""

    flag: str
    path: Path
    start: bytes

    @property
    def is_standard(self) -> bool:
        return str(self.path) == "-" or (self.path.exists() and os.path.samestat(self.path.stat(), os.fstat(1)))

    def write(self, text: str) -> None:
        if self.is_standard:
            click.echo(text, nl=False)
        elif self.path.exists() and not self.path.is_file():
            self.path.write_text(text, encoding="utf-8", errors="surrogateescape")
        else:
            write_files({self.path: text})


def _same(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else os.path.realpath(one) == os.path.realpath(other)


def check_outputs(given: Iterable[Output | None], inputs: Iterable[Path | None], *, as_json: bool = False) -> bool:
    """Before any work. Gives whether one of them takes standard output, so that words for people must go elsewhere."""
    outputs, taken = list(filter(None, given)), list(filter(None, inputs))
    standard = [output.flag for output in outputs if output.is_standard]
    if len(standard) + as_json > 1:
        raise UserError(f"{' and '.join(standard + ['--json'] * as_json)} cannot share standard output")
    for flag, path, start in (output for output in outputs if output.flag not in standard):
        if path.is_dir():
            raise UserError(f"{flag} needs the name of a file, and '{path}' is a folder")
        if any(_same(path, other) for other in taken):
            raise UserError(f"{flag} needs a file of its own, and this run also reads or writes {path}")
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as file:
                if not re.match(rb"(\xef\xbb\xbf)?\s*" + start, file.read(_START_BYTES), re.DOTALL):
                    raise UserError(f"{flag} would replace {path}, which is another kind of file; choose another name")
        taken.append(path)
    return bool(standard)
