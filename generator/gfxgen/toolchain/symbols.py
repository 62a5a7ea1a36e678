"""From a function's symbol to its name in C++, and from an address to the lines that were inlined there."""

from collections.abc import Sequence
from pathlib import Path

from gfxgen.toolchain.llvm import timeout_factor_for
from gfxgen.toolchain.processes import find_all, run


def demangled(symbols: Sequence[str]) -> dict[str, str]:
    """By symbol. With no demangler installed, each is its own name."""
    mangled = [symbol for symbol in dict.fromkeys(symbols) if symbol.startswith("_Z") and symbol.isprintable()]
    tools = [*find_all("llvm-cxxfilt"), *find_all("c++filt")] if mangled else []
    names = run(tools[:1], text="\n".join(mangled) + "\n").output.splitlines() if tools else []
    return {symbol: symbol for symbol in symbols} | dict(zip(mangled, names, strict=False))


def inlined_lines(path: Path, addresses: Sequence[int]) -> dict[int, list[str]]:
    """For each address, its FILE:LINE and then that of each call that it was inlined into."""
    tools = find_all("llvm-symbolizer") if addresses else []
    if not tools:
        return {}
    command = [tools[0], f"--obj={path}", "--inlines", "--functions=none", "--no-debuginfod"]
    output = run(
        command, text="".join(f"{at:#x}\n" for at in addresses), timeout_factor=timeout_factor_for(path)
    ).output
    frames = ([line.rpartition(":")[0] for line in part.splitlines()] for part in output.split("\n\n"))
    return dict(zip(addresses, frames, strict=False))
