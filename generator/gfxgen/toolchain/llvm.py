"""Finds LLVM's tools, which do the unbundling, assembling and disassembling."""

from functools import cache
from pathlib import Path

from gfxgen.errors import UserError
from gfxgen.toolchain.processes import TimedOut, ToolError, find_all, run

_knows: dict[tuple[str, str], bool] = {}


class UnknownProcessor(UserError):
    pass


@cache
def installed(name: str) -> list[str]:
    """Every version, the newest first."""
    found = find_all(name)
    if not found:
        raise UserError(f"audit needs {name}, which was not found; install LLVM's tools, or set ROCM_PATH")
    return found


def timeout_factor_for(path: Path) -> float:
    """In time limits. At the default limit that is 10 s, and 20 s more for each MB: ten times what it takes."""
    return 1 / 6 + path.stat().st_size / 3e6


def tool_for(name: str, triple: str, processor: str, code_object: Path | None = None) -> str:
    """The newest one that knows the processor. LLVM drops old processors, as well as adding new ones."""
    idle = ["--disassemble", "--stop-address=1", str(code_object)] if code_object else []
    for path in installed(name):
        if (path, processor) not in _knows:
            try:
                command = [path, f"--triple={triple}", f"--mcpu={processor}", *idle]
                errors = run(command, timeout_factor=timeout_factor_for(code_object) if code_object else 1).errors
                _knows[path, processor] = "not a recognized processor" not in errors
            except TimedOut:
                raise
            except ToolError:
                # A disassembler may abort on a processor that it does not know.
                _knows[path, processor] = False
        if _knows[path, processor]:
            return path
    raise UnknownProcessor(f"no {name} that is installed knows {processor}")
