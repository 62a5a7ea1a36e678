"""Finds LLVM's tools, which do all the unpacking, assembling and disassembling."""

import re
from functools import cache

from gfxgen.errors import UserError
from gfxgen.tools import find_all, run


@cache
def installed(name: str) -> list[str]:
    return find_all(name)


def tool(name: str) -> str:
    if not installed(name):
        raise UserError(f"audit needs {name}, which was not found; install LLVM's tools, or set ROCM_PATH")
    return installed(name)[0]


@cache
def _help(path: str, triple: str, cpu_flag: str) -> str:
    result = run([path, f"--triple={triple}", cpu_flag])
    return result.errors + result.output


def tool_for(name: str, triple: str, processor: str) -> str:
    """The newest one that knows the processor. LLVM drops old processors, as well as adding new ones."""
    tool(name)
    for path in installed(name):
        if re.search(rf"^\s+{re.escape(processor)}\s", _help(path, triple, "--mcpu=help"), re.MULTILINE):
            return path
    raise UserError(f"no {name} that is installed knows {processor}")
