"""Puts the headers in their folder, or says how that differs from them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from gfxgen import __version__
from gfxgen.emit.banner import is_ours, version_of
from gfxgen.errors import UserError
from gfxgen.files import MOST_TEXT_BYTES, read_text, write_files


class Changes(NamedTuple):
    written: int
    removed: list[Path]


def own_headers(folder: Path) -> dict[str, str]:
    """The headers in a folder that gfxgen wrote."""
    files = (file for file in sorted(folder.glob("*.hpp")) if file.is_file() and file.stat().st_size <= MOST_TEXT_BYTES)
    return {file.name: text for file in files if is_ours(file.name, text := read_text(file))}


def write_headers(folder: Path, headers: Mapping[str, str]) -> Changes:
    if folder.exists() and not folder.is_dir():
        raise UserError(f"the output folder {folder} is a file")
    present = own_headers(folder)
    # Asked again of each file, because another run may have put it there meanwhile.
    foreign = [str(folder / name) for name in headers.keys() - present.keys() if _is_foreign(folder / name)]
    if foreign:
        raise UserError(f"gfxgen did not write {', '.join(sorted(foreign))}; move that away, or choose another folder")
    changed = {folder / name: text for name, text in headers.items() if present.get(name) != text}
    left_over = [folder / name for name in sorted(present.keys() - headers.keys())]
    write_files(changed, left_over)
    return Changes(len(changed), left_over)


def _is_foreign(path: Path) -> bool:
    return os.path.lexists(path) and not (path.is_file() and is_ours(path.name, read_text(path)))


def other_version(folder: Path) -> str | None:
    """Of the gfxgen that wrote the folder's headers, if that was not this one."""
    versions = (version_of(name, text) for name, text in own_headers(folder).items())
    return next((version for version in versions if version != __version__), None)


def differences(folder: Path, headers: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """For each header that is not as it should be: what is wrong, and a diff."""
    import difflib

    for name in sorted(headers.keys() | own_headers(folder).keys()):
        path = folder / name
        old, new = read_text(path) if path.is_file() else "", headers.get(name, "")
        if old != new:
            state = "is left over" if not new else "differs" if path.is_file() else "is missing"
            lines = difflib.unified_diff(
                old.split("\n"), new.split("\n"), str(path), f"{path} (generated)", lineterm=""
            )
            yield f"{path} {state}", "\n".join(lines)


# Ninja takes no comment in a depfile, so ours is known by its shape: headers, then the built-in specs.
DEPFILE_START = rb"[^\n]*\.hpp: \\\r?\n  [^\n]*/arch_specs/"


def depfile(outputs: Iterable[Path], inputs: Iterable[Path]) -> str:
    """The text of a Makefile rule."""

    def escaped(file: Path) -> str:
        name = file.absolute().as_posix()
        if "\n" in name:
            raise UserError(f"a depfile cannot name {name!r}")
        return name.replace("$", "$$").replace(" ", "\\ ").replace("#", "\\#")

    return " ".join(map(escaped, outputs)) + ": \\\n  " + " \\\n  ".join(map(escaped, inputs)) + "\n"
