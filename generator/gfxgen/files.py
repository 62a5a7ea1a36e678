"""Reading and writing files, so that none is ever half written."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from gfxgen.errors import UserError


def read_text(path: Path) -> str:
    """Reads a checkout's CRLF or BOM as the file that was written."""
    return path.read_text(encoding="utf-8-sig", errors="replace")


def write_files(files: Mapping[Path, str]) -> None:
    """Nothing is replaced until everything is on the disk, and each file is replaced in one step."""
    with ExitStack() as cleanup:
        staged = {}
        for path, text in files.items():
            staged[path] = temporary = path.with_name(f".{path.name}.{os.urandom(6).hex()}.tmp")
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                with temporary.open("x", encoding="utf-8", errors="surrogateescape", newline="\n") as file:
                    cleanup.callback(temporary.unlink, missing_ok=True)
                    file.write(text)
            except OSError as error:
                raise UserError(f"cannot write {path}: {error.strerror}") from None
        for path, temporary in staged.items():
            temporary.replace(path)


def copy_part(source: IO[bytes], size: int, scratch: Path) -> None:
    with scratch.open("wb") as copy:
        for done in range(0, size, 1 << 20):
            copy.write(source.read(min(1 << 20, size - done)))


@contextmanager
def scratch_folder() -> Iterator[Path]:
    import tempfile

    with tempfile.TemporaryDirectory(prefix="gfxgen-") as folder:
        yield Path(folder)
