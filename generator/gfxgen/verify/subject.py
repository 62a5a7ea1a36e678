"""The headers under test, fresh or vendored, laid out beside the probes."""

import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from gfxgen import __version__
from gfxgen.backends.catalog import Catalog
from gfxgen.backends.family import Family
from gfxgen.emit.banner import command_of, read_banner, version_of
from gfxgen.emit.headers import generate
from gfxgen.emit.write import own_headers
from gfxgen.errors import UserError, printable
from gfxgen.files import write_files
from gfxgen.operations import by_header, offered_by
from gfxgen.operations.base import Kind
from gfxgen.options import Options
from gfxgen.probes import probe_files
from gfxgen.verify.calls import Makers, calls_for
from gfxgen.verify.calls.base import Call, Context

_DROP_IN_FOLDER = "ck/utility"


class Subject(NamedTuple):
    """`command` has the words of the banner's command, which says what the headers promise."""

    headers: dict[str, str]
    namespace: str
    processors: list[str]
    command: list[str]

    def _given(self, flag: str) -> list[str]:
        return [value for word, value in pairwise(self.command) if word == flag]

    @property
    def is_drop_in(self) -> bool:
        return bool(self._given("--drop-in"))

    @property
    def has_users_specs(self) -> bool:
        return bool(self._given("--spec-dir"))

    @property
    def parts(self) -> list[str]:
        """The public headers, of which a single header may hold many."""
        return offered_by(["dynamic_buffer"] if self.is_drop_in else self._given("--header") or ["gfxgen"])

    def kinds(self) -> set[Kind]:
        return {operation.kind for header, some in by_header().items() if header in self.parts for operation in some}

    def fixed_wave_size(self) -> int | None:
        return next((int(size) for size in self._given("--wave-size") if size in ("32", "64")), None)

    def calls(self, makers: Makers, family: Family | None) -> list[Call]:
        return calls_for(makers, Context(family, self.parts, self.is_drop_in))

    def lay_out(self, folder: Path) -> None:
        if not self.parts:
            raise UserError("these headers have no access, wait or wave size, so there is nothing to verify")
        files = probe_files(folder)
        place = _DROP_IN_FOLDER if self.is_drop_in else "include"
        if self.is_drop_in:
            # What newer revisions add is included only where it exists.
            theirs = re.findall(r'(?<!"\))\n#include "(ck/[\w/]+\.hpp)"', "".join(self.headers.values()))
            files |= {folder / name: "" for name in theirs}
            files[folder / "ck/ck.hpp"] = files[folder / "ck.hpp"]
        files |= {folder / place / name: text for name, text in self.headers.items()}
        public = [name for name in self.headers if name.removesuffix(".hpp") in (*by_header(), "gfxgen")]
        lines = [*(f'#include "{place}/{name}"' for name in public), *(f"#define HAS_{p.upper()}" for p in self.parts)]
        files[folder / "subject.hpp"] = "\n".join([*lines, f"namespace api = ::{self.namespace};\n"])
        write_files(files)


def subject_of(headers: dict[str, str]) -> Subject:
    first = next(iter(headers))
    for name, text in headers.items():
        if (version := version_of(name, text)) != __version__:
            raise UserError(f"{name} is from gfxgen {printable(version)}, and this is {__version__}; generate it again")
        if command_of(name, text) != command_of(first, headers[first]):
            raise UserError(f"{first} and {name} are from different commands; generate them again")
    banner = next(filter(None, (read_banner(name, text) for name, text in headers.items())), None)
    if banner is None:
        raise UserError("no header's top says the namespace and the targets; generate them again")
    return Subject(headers, banner.namespace, banner.processors, command_of(first, headers[first]))


def vendored(folder: Path) -> Subject:
    headers = own_headers(folder)
    if not headers:
        raise UserError(f"there are no headers from gfxgen in {folder}")
    return subject_of(headers)


def fresh(catalog: Catalog, options: Options) -> tuple[Subject, list[str]]:
    """The headers for every family at once, as most users have them, and the processors that the options ask for."""
    asked = subject_of(generate(catalog, options).headers)
    others = ("all", *asked.processors) if options.arch else ()
    return subject_of(generate(catalog, options._replace(arch=others)).headers) if others else asked, asked.processors
