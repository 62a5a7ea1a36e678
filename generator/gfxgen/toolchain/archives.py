"""The members of static archives, wheels, tar files and compressed files."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from gfxgen.errors import UserError

ARCHIVE = b"!<arch>\n"
THIN_ARCHIVE = b"!<thin>\n"
ZIP = b"PK\x03\x04"

TAR, TAR_OFFSET = b"ustar", 257
STREAMS: dict[bytes, Callable[[Path], object]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}

_HEADER_BYTES = 60


class Member(NamedTuple):
    """`open` gives a file at the member's start, which may go on past its end. A stream does not state its size."""

    name: str
    size: int | None
    open: Callable[[], AbstractContextManager[IO[bytes]]]


@contextmanager
def file_at(path: Path, offset: int) -> Iterator[IO[bytes]]:
    with path.open("rb") as file:
        file.seek(offset)
        yield file


def archive_members(path: Path) -> list[Member]:
    """LLVM's own tool would write members of the same name over each other."""
    members, long_names, end = [], b"", path.stat().st_size
    with file_at(path, 0) as file:
        thin = file.read(len(ARCHIVE)) == THIN_ARCHIVE
        while header := file.read(_HEADER_BYTES):
            name, digits, start = header[:16].rstrip(), header[48:58].strip(), file.tell()
            # A thin archive has only the names of its members, which are files beside it.
            is_table = name in (b"/", b"//", b"/SYM64/")
            size = int(digits) if digits.isdigit() and (is_table or not thin) else 0
            if not header.endswith(b"`\n") or not digits.isdigit() or start + size > end:
                raise UserError("it is a truncated or damaged archive")
            if name == b"//":
                long_names = file.read(size)
            elif name[:1] == b"/" and name[1:].isdigit():
                name = long_names[int(name[1:]) :].partition(b"\n")[0]
            shown = name.rstrip(b"/").decode(errors="replace")
            if not is_table:
                place = partial(file_at, path.parent / shown, 0) if thin else partial(file_at, path, start)
                members.append(Member(shown, int(digits), place))
            file.seek(start + size + size % 2)
    return members


@contextmanager
def _unpacking(opened: Callable[[], Any]) -> Iterator[Any]:
    try:
        with opened() as file:
            yield file
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, RuntimeError, OSError) as error:
        # That of bzip2 or gzip has no number, and the system's has.
        if isinstance(error, OSError) and error.errno:
            raise
        raise UserError(f"it is truncated, damaged or locked: {error}") from None


@contextmanager
def members_of(path: Path, name: str, start: bytes) -> Iterator[list[Member]]:
    """`start` has the file's first bytes, for which `has_members` holds."""
    if start.startswith((ARCHIVE, THIN_ARCHIVE)):
        yield archive_members(path)
    elif start.startswith(ZIP):
        with _unpacking(partial(zipfile.ZipFile, path)) as wheel:
            yield [
                Member(e.filename, e.file_size, partial(_unpacking, partial(wheel.open, e))) for e in wheel.infolist()
            ]
    elif start.startswith(TAR, TAR_OFFSET):
        with _unpacking(partial(tarfile.open, path)) as tar:
            yield [Member(e.name, e.size, partial(file_at, path, e.offset_data)) for e in tar if e.isfile()]
    else:
        stream = next(stream for magic, stream in STREAMS.items() if start.startswith(magic))
        yield [Member(Path(name.rstrip(")")).stem, None, partial(_unpacking, partial(stream, path)))]


def has_members(start: bytes) -> bool:
    return start.startswith((ARCHIVE, THIN_ARCHIVE, ZIP, *STREAMS)) or start.startswith(TAR, TAR_OFFSET)
