"""From a file to YAML nodes, within limits."""

from pathlib import Path

import yaml

from gfxgen.errors import Diagnostic, LocatedError, Location, Source, UserError

MAX_BYTES = 1 << 20
MAX_DEPTH = 32
MAX_NODES = 50_000

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_source(path: Path) -> Source:
    if not path.is_file():
        raise UserError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
    empty = Source(str(path), [])
    if path.stat().st_size > MAX_BYTES:
        raise _error(empty, 0, 0, f"the file is larger than the limit of {MAX_BYTES} bytes")
    try:
        return Source(str(path), path.read_text(encoding="utf-8-sig").split("\n"))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start)
        raise _error(empty, line, 0, "this is not UTF-8 text; save the file as UTF-8") from None


def compose(source: Source, *, trusted: bool = False) -> yaml.Node:
    text = "\n".join(source.lines)
    try:
        if not trusted:
            _check_limits(source, text)
        node: yaml.Node | None = yaml.compose(text, _LOADER)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line, column = (mark.line, mark.column) if mark else (0, 0)
        message = ", ".join(filter(None, [error.context, error.problem]))
        if "\t" in "".join(source.lines[line : line + 1]):
            message = "YAML does not allow a tab here; use spaces"
        raise _error(source, line, column, message) from None
    except yaml.reader.ReaderError as error:
        bad = chr(error.character) if isinstance(error.character, int) else str(error.character)
        line = next((n for n, shown in enumerate(source.lines) if bad in shown), 0)
        raise _error(source, line, max(0, source.lines[line].find(bad)), f"{bad!r} is not allowed in YAML") from None
    if node is None:
        raise _error(source, 0, 0, "the file is empty; it must start with its 'format:' line")
    return node


def _check_limits(source: Source, text: str) -> None:
    """Runs before the composer, which recurses, and before the decoder, which follows every alias."""
    total = 0
    opened: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    for event in yaml.parse(text, _LOADER):
        problem = None
        if isinstance(event, yaml.AliasEvent):
            total += sizes.get(event.anchor, 1)
            if any(anchor == event.anchor for anchor, _ in opened):
                problem = "an alias cannot stand inside its own anchor"
        elif isinstance(event, yaml.ScalarEvent):
            total += 1
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
            total += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = total - start
        if len(opened) > MAX_DEPTH:
            problem = f"nested deeper than the limit of {MAX_DEPTH} levels"
        if total > MAX_NODES:
            problem = f"more values than the limit of {MAX_NODES}, with aliases expanded"
        if problem:
            mark = event.start_mark
            raise _error(source, mark.line if mark else 0, mark.column if mark else 0, problem)


def _error(source: Source, line: int, column: int, message: str) -> LocatedError:
    return LocatedError([Diagnostic(Location(source, line, column), message)])
