"""ROCm's .kpack archives, which hold the device code that was taken out of its libraries."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, Any

import msgpack
import zstandard

from gfxgen.errors import UserError
from gfxgen.toolchain.archives import Member, file_at

MAGIC = b"KPAK"
# The section that a library has in place of its device code.
REFERENCE = ".rocm_kpack_ref"

_HEADER = struct.Struct("<4sIQ")  # The magic, the version, and where the table of contents is.
_COUNT = struct.Struct("<I")
_LONGEST_TABLE = 1 << 28


def members_of(path: Path) -> list[Member]:
    """One for each binary and target."""
    with path.open("rb") as file:
        try:
            _, version, table_at = _HEADER.unpack(file.read(_HEADER.size))
            if version != 1:
                raise UserError(f"it is a kpack archive of version {version}; upgrade gfxgen")
            file.seek(table_at)
            table = msgpack.unpackb(file.read(_LONGEST_TABLE))
            blobs = _blobs(path, file, table)
            return [
                blobs[entry["ordinal"]]._replace(name=f"{binary}:{target}")
                for binary, targets in table["toc"].items()
                for target, entry in targets.items()
            ]
        except (struct.error, ValueError, TypeError, LookupError, AttributeError, OverflowError, OSError) as error:
            raise UserError(f"it is a truncated or damaged kpack archive: {error}") from None


def _blobs(path: Path, file: IO[bytes], table: dict[str, Any]) -> list[Member]:
    scheme = table.get("compression_scheme", "none")
    if scheme == "none":
        extents = [(int(blob["offset"]), int(blob["size"])) for blob in table["blobs"]]
        if any(min(start, size) < 0 or start + size > path.stat().st_size for start, size in extents):
            raise ValueError("a member ends past the end of the file")
        return [Member("", size, partial(file_at, path, start)) for start, size in extents]
    if scheme != "zstd-per-kernel":
        raise UserError(f"it is a kpack archive with the unknown compression '{scheme}'; upgrade gfxgen")
    # A count, and then each frame after its size.
    file.seek(table["zstd_offset"])
    members = []
    for _ in range(*_COUNT.unpack(file.read(_COUNT.size))):
        (size,) = _COUNT.unpack(file.read(_COUNT.size))
        members.append(Member("", None, partial(_frame, path, file.tell(), size)))
        file.seek(size, 1)
    return members


@contextmanager
def _frame(path: Path, start: int, size: int) -> Iterator[IO[bytes]]:
    with file_at(path, start) as file:
        try:
            yield zstandard.ZstdDecompressor().stream_reader(BytesIO(file.read(size)))
        except zstandard.ZstdError as error:
            raise UserError(f"it is damaged: {error}") from None
