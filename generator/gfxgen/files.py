"""Reading and writing files, so that none is ever half written."""

import os
import signal
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from gfxgen.errors import UserError

# As a string, text can take four times its size, and it is copied a few times.
MOST_TEXT_BYTES = 1 << 26


def read_text(path: Path) -> str:
    """Reads a checkout's CRLF or BOM as the file that was written."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MOST_TEXT_BYTES + 1) if path.stat().st_size <= MOST_TEXT_BYTES else None
    if text is None or len(text) > MOST_TEXT_BYTES:
        raise UserError(f"{path} is larger than the limit for text, {MOST_TEXT_BYTES >> 20} MiB")
    return text


@contextmanager
def _interrupts_put_off() -> Iterator[None]:
    """With handlers, because Windows cannot block a signal."""
    received: list[int] = []
    before = {n: signal.signal(n, lambda number, _: received.append(number)) for n in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])


def write_files(files: Mapping[Path, str], removed: Iterable[Path] = ()) -> None:
    """Nothing is replaced until everything is on the disk, and Ctrl-C waits for the end. A link is written through."""
    with ExitStack() as cleanup:
        cleanup.enter_context(_interrupts_put_off())
        staged = {}
        for path, text in files.items():
            target = Path(os.path.realpath(path))
            staged[target] = temporary = target.with_name(f".{os.urandom(6).hex()}.tmp")
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                with temporary.open("x", encoding="utf-8", errors="surrogateescape", newline="\n") as file:
                    cleanup.callback(temporary.unlink, missing_ok=True)
                    file.write(text)
            except OSError as error:
                raise UserError(f"cannot write {path}: {error.strerror}") from None
        for target, temporary in staged.items():
            temporary.replace(target)
        for path in removed:
            path.unlink(missing_ok=True)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    import tempfile

    with tempfile.TemporaryDirectory(prefix="gfxgen-") as folder:
        yield Path(folder)
