"""The members of static archives and of wheels."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from gfxgen.errors import UserError

ARCHIVE = b"!<arch>\n"
THIN_ARCHIVE = b"!<thin>\n"
ZIP = b"PK\x03\x04"

_HEADER_BYTES = 60


class Member(NamedTuple):
    """`open` gives a file at the member's start, which may go on past its end."""

    name: str
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]


@contextmanager
def _at(path: Path, offset: int) -> Iterator[IO[bytes]]:
    with path.open("rb") as file:
        file.seek(offset)
        yield file


def archive_members(path: Path) -> list[Member]:
    """LLVM's own tool would write members of the same name over each other."""
    members, long_names, end = [], b"", path.stat().st_size
    with _at(path, len(ARCHIVE)) as file:
        while header := file.read(_HEADER_BYTES):
            name, digits, start = header[:16].rstrip(), header[48:58].strip(), file.tell()
            if not header.endswith(b"`\n") or not digits.isdigit() or start + int(digits) > end:
                raise UserError("it is a truncated or damaged archive")
            size = int(digits)
            if name == b"//":
                long_names = file.read(size)
            elif name[:1] == b"/" and name[1:].isdigit():
                name = long_names[int(name[1:]) :].partition(b"\n")[0]
            if name not in (b"/", b"//", b"/SYM64/"):
                members.append(Member(name.rstrip(b"/").decode(errors="replace"), size, partial(_at, path, start)))
            file.seek(start + size + size % 2)
    return members


@contextmanager
def _zip_errors() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise UserError(f"it is a truncated, damaged or locked zip file: {error}") from None


@contextmanager
def zip_members(path: Path) -> Iterator[list[Member]]:
    @contextmanager
    def opened(entry: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        with _zip_errors(), archive.open(entry) as file:
            yield file

    with _zip_errors():
        archive = zipfile.ZipFile(path)
    with archive:
        yield [Member(entry.filename, entry.file_size, partial(opened, entry)) for entry in archive.infolist()]
