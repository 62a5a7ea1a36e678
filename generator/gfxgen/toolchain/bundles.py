"""Offload bundles: the device code of one source file, for each target."""

import os
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gfxgen.errors import UserError
from gfxgen.toolchain.llvm import installed, timeout_factor_for
from gfxgen.toolchain.processes import Finished, TimedOut, ToolError, run

PLAIN = b"__CLANG_OFFLOAD_BUNDLE__"
COMPRESSED = b"CCOB"

_ALIGNMENT = 4096
# By version: a compressed bundle's header, which ends with its own size and the size that it unpacks to.
_SIZES = {2: struct.Struct("<8xII"), 3: struct.Struct("<8xQQ")}


class Extent(NamedTuple):
    start: int
    size: int
    unpacked_size: int


def extents(path: Path, start: int, end: int) -> Iterator[Extent]:
    """The linker lays one bundle for each source file end to end. The bundler reads only one, and no padding."""
    with path.open("rb", buffering=0) as file:
        heads = ((at, os.pread(file.fileno(), len(PLAIN), at)) for at in range(start, end, _ALIGNMENT))
        found = [(at, head) for at, head in heads if head.startswith((PLAIN, COMPRESSED))]
    for (at, head), following in zip(found, [*(at for at, _ in found[1:]), end], strict=False):
        sizes = _SIZES.get(int.from_bytes(head[4:6], "little"))
        if head.startswith(COMPRESSED) and sizes and len(head) >= sizes.size:
            size, unpacked = sizes.unpack_from(head)
            yield Extent(at, min(size, following - at), unpacked)
        else:
            yield Extent(at, following - at, 0)


def entries(bundle: Path) -> list[str]:
    listed = _bundler(bundle, "--list")
    if not listed.ok or not listed.output.strip():
        raise UserError(f"an offload bundle in it is truncated or damaged: {listed.complaint()}")
    return sorted(listed.output.split())


def unbundle(bundle: Path, entry: str, output: Path) -> None:
    result = _bundler(bundle, "--unbundle", f"--targets={entry}", f"--output={output}")
    if not result.ok:
        raise UserError(f"its code for {entry} is truncated or damaged: {result.complaint()}")


def _bundler(bundle: Path, *flags: str) -> Finished:
    """A new bundler refuses the host entry that old compilers wrote, and an old one cannot decompress."""
    for path in installed("clang-offload-bundler"):
        try:
            result = run([path, "--type=o", f"--input={bundle}", *flags], timeout_factor=1 + timeout_factor_for(bundle))
        except TimedOut:
            raise
        except ToolError as error:
            # It trusts the sizes in a bundle, and crashes on one that was cut short.
            return Finished(False, "", str(error))
        if result.ok:
            break
    return result
