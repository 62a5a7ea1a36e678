"""The one module that runs other programs."""

import errno
import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from gfxgen.errors import UserError

TIME_LIMIT_VARIABLE = "GFXGEN_TIMEOUT"


class ToolError(UserError):
    """A program crashed or hung, so nothing was learnt about its input."""


class Crashed(ToolError):
    pass


class TimedOut(ToolError):
    pass


class NoRoom(UserError):
    """Whatever a program then said of its input is not to be believed."""

    def __str__(self) -> str:
        return f"the temporary folder {tempfile.gettempdir()} is full; make room, or name another in TMPDIR"


class Finished(NamedTuple):
    ok: bool
    output: str
    errors: str

    def complaint(self) -> str:
        """The line that says best what went wrong."""
        lines = [line.strip() for line in self.errors.splitlines() if line.strip()]
        index = next((n for n, line in enumerate(lines) if re.search("error|fatal", line, re.IGNORECASE)), 0)
        return " | ".join(lines[index : index + 2])[:400] or "it failed, and printed nothing"


class CompileError(Exception):
    """The compiler refused its input."""


def checked(result: Finished) -> str:
    if not result.ok:
        raise CompileError(result.complaint())
    return result.output


def time_limit() -> float:
    text = os.environ.get(TIME_LIMIT_VARIABLE) or "60"
    if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", text) or not float(text):
        raise UserError(f"{TIME_LIMIT_VARIABLE} must be a number of seconds, above zero")
    return float(text)


def _kill(group: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)


class _Watchdog:
    """Stops a program once the time spent waiting for it passes a limit."""

    def __init__(self, process: "subprocess.Popen[str]", limit: float) -> None:
        self.process, self.left, self.expired = process, limit, False

    def _expire(self) -> None:
        self.expired = True
        _kill(self.process.pid)

    @contextmanager
    def waiting(self) -> Iterator["subprocess.Popen[str]"]:
        timer, start = threading.Timer(self.left, self._expire), time.monotonic()
        timer.daemon = True
        timer.start()
        try:
            yield self.process
        finally:
            timer.cancel()
            self.left -= time.monotonic() - start


@contextmanager
def _started(
    command: Sequence[str], folder: Path | None, limit: float, errors: IO[str], stdin: int
) -> Iterator[_Watchdog]:
    # hipcc would hand the work to nvcc where that is installed.
    environment = os.environ | {"HIP_PLATFORM": "amd", "LC_ALL": "C"} | ({"TMPDIR": str(folder)} if folder else {})
    try:
        # In a session of its own, so that the compiler under a wrapper script is stopped with it.
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=stdin, stdout=subprocess.PIPE, stderr=errors,
            encoding="utf-8", errors="replace", start_new_session=True,
        )  # fmt: skip
    except OSError as error:
        raise ToolError(f"cannot run {command[0]}: {error.strerror}") from None
    watchdog = _Watchdog(process, limit)
    with process:
        try:
            yield watchdog
            with watchdog.waiting():
                process.wait()
        except BaseException:
            _kill(process.pid)
            raise
    if watchdog.expired:
        raise TimedOut(
            f"{command[0]} timed out: it passed the time limit of {limit:.3g} s; {TIME_LIMIT_VARIABLE} sets it"
        )


def _finished(command: Sequence[str], status: int, output: str, errors: IO[str]) -> Finished:
    errors.seek(0)
    result = Finished(status == 0, output, errors.read())
    if status and (os.strerror(errno.ENOSPC) in result.errors or not shutil.disk_usage(tempfile.gettempdir()).free):
        raise NoRoom
    if status < 0 or 128 < status < 160 or (status and re.search("Stack dump|due to signal", result.errors)):
        cause = signal.strsignal(-status) if status < 0 else result.complaint()
        raise Crashed(f"{command[0]} crashed: {cause}")
    return result


def run(command: Sequence[str], folder: Path | None = None, text: str = "", timeout_factor: float = 1) -> Finished:
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:
        limit = time_limit() * timeout_factor
        with _started(command, folder, limit, errors, subprocess.PIPE) as watchdog, watchdog.waiting() as process:
            output, _ = process.communicate(text)
        return _finished(command, process.returncode, output, errors)


def stream(command: Sequence[str], timeout_factor: float) -> Iterator[str]:
    """A program's output in pieces of whole lines, for when there is too much to hold.

    The time that the caller spends on a piece does not count against the limit.
    """
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:
        with _started(command, None, time_limit() * timeout_factor, errors, subprocess.DEVNULL) as watchdog:
            while True:
                with watchdog.waiting() as process:
                    assert process.stdout
                    piece = process.stdout.read(1 << 18) + process.stdout.readline()
                if not piece:
                    break
                yield piece
        result = _finished(command, process.returncode, "", errors)
    if not result.ok:
        raise ToolError(result.complaint())


def find_all(name: str) -> list[str]:
    """A program under its plain name and as name-VERSION, on PATH and in ROCm's folders. Higher versions come first."""
    rocm = Path(os.environ.get("ROCM_PATH") or "/opt/rocm")
    found: list[tuple[int, str]] = []
    for folder in [*map(Path, os.get_exec_path()), rocm / "bin", rocm / "llvm" / "bin"]:
        for path in folder.glob(f"{name}*") if os.access(folder, os.R_OK) else ():
            version = re.fullmatch(rf"{re.escape(name)}(?:-(\d+))?", path.name)
            if version and shutil.which(path):
                found.append((int(version[1] or 0), str(path.absolute())))
    return [path for _, path in sorted(found, key=lambda item: -item[0])]
