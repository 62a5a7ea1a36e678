"""Puts the headers in their folder, or says how that differs from them."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from gfxgen.emit.banner import is_ours
from gfxgen.errors import UserError
from gfxgen.files import read_text, write_files


class Changes(NamedTuple):
    written: int
    removed: list[Path]


def own_headers(folder: Path, *, links: bool = False) -> dict[str, str]:
    """The headers in a folder that gfxgen wrote. A link to one can be read, but is not gfxgen's to replace."""
    files = (file for file in sorted(folder.glob("*.hpp")) if file.is_file() and (links or not file.is_symlink()))
    return {file.name: text for file in files if is_ours(file.name, text := read_text(file))}


def write_headers(folder: Path, headers: Mapping[str, str], others: Mapping[Path, str]) -> Changes:
    if folder.exists() and not folder.is_dir():
        raise UserError(f"the output folder {folder} is a file")
    present = own_headers(folder)
    # Asked again of each file, because another run may have put it there meanwhile.
    foreign = [str(folder / name) for name in headers.keys() - present.keys() if _is_foreign(folder / name)]
    if foreign:
        raise UserError(f"gfxgen did not write {', '.join(sorted(foreign))}; move that away, or choose another folder")
    changed = {folder / name: text for name, text in headers.items() if present.get(name) != text}
    write_files(changed | {path: text for path, text in others.items() if not path.exists() or read_text(path) != text})
    left_over = present.keys() - headers.keys()
    for name in left_over:
        (folder / name).unlink(missing_ok=True)
    return Changes(len(changed), [folder / name for name in sorted(left_over)])


def _is_foreign(path: Path) -> bool:
    return path.is_symlink() or (path.exists() and not (path.is_file() and is_ours(path.name, read_text(path))))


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


_DEPFILE_MARK = ": \\\n  "


def depfile(path: Path, outputs: Iterable[Path], inputs: Iterable[Path]) -> str:
    """The text of a Makefile rule, after making sure that it may go to `path`."""

    def escaped(file: Path) -> str:
        name = file.absolute().as_posix()
        if "\n" in name:
            raise UserError(f"a depfile cannot name {name!r}")
        return name.replace("$", "$$").replace(" ", "\\ ").replace("#", "\\#")

    outputs = list(outputs)
    taken = path.absolute() in [output.absolute() for output in outputs]
    # Ninja takes no comment in a depfile, so ours is known by its shape: headers, then the built-in specs.
    if taken or (path.exists() and not (path.is_file() and _is_depfile(read_text(path)))):
        raise UserError(f"gfxgen did not write {path} as a depfile; move that away, or choose another name")
    return " ".join(map(escaped, outputs)) + _DEPFILE_MARK + " \\\n  ".join(map(escaped, inputs)) + "\n"


def _is_depfile(text: str) -> bool:
    targets, _, inputs = text.partition(_DEPFILE_MARK)
    return targets.endswith(".hpp") and "\n" not in targets and "/arch_specs/" in inputs.partition("\n")[0]
