"""Renders templates in memory, in Jinja's sandbox."""

import re
from collections.abc import Iterable
from pathlib import Path

from jinja2 import FunctionLoader, StrictUndefined, TemplateNotFound, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from gfxgen import __version__
from gfxgen.data import data_dir
from gfxgen.emit.statements import FILTERS
from gfxgen.errors import Diagnostic, LocatedError, Location, Source, UserError, quoted
from gfxgen.spec.nodes import read_source

SUFFIX = ".hpp.j2"
MAX_HEADER_CHARACTERS = 1 << 24


class Renderer:
    def __init__(self, context: dict[str, object], template_dir: Path | None) -> None:
        self.context = context
        self.prefix = str(context["prefix"])
        built_in, own = _template_files(data_dir("templates")), _template_files(template_dir) if template_dir else {}
        _check_versions(own, built_in)
        self.files = built_in | own
        self.sources: dict[str, Source] = {}
        self.environment = ImmutableSandboxedEnvironment(
            loader=FunctionLoader(self._load),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            optimized=False,
        )
        self.environment.filters |= FILTERS
        # Neither would give the same bytes on every run.
        del self.environment.filters["random"], self.environment.globals["lipsum"]

    def headers(self) -> list[str]:
        return [name.removesuffix(".j2") for name in sorted(self.files) if name.endswith(SUFFIX)]

    def render(self, template: str) -> str:
        try:
            return _joined(self.environment.get_template(template).generate(self.context))
        except UserError:
            raise
        except TemplateSyntaxError as error:
            raise self._located(str(error.filename), error.lineno, str(error.message)) from None
        except Exception as error:  # A user's template can raise anything that Python can.
            name, line = str(self.files[template]), 1
            frame = error.__traceback__
            while frame:
                if frame.tb_frame.f_code.co_filename in self.sources:
                    name, line = frame.tb_frame.f_code.co_filename, frame.tb_lineno
                frame = frame.tb_next
            message = f"there is no template {error}" if isinstance(error, TemplateNotFound) else str(error)
            raise self._located(name, line, message or type(error).__name__) from None

    def _text(self, name: str) -> str:
        path = self.files[name]
        if str(path) not in self.sources:
            self.sources[str(path)] = read_source(path)
        # Done here, so that a macro in a template reads as it will in C++.
        return "\n".join(self.sources[str(path)].lines).replace("GFXGEN_", self.prefix)

    def _load(self, name: str) -> tuple[str, str, None] | None:
        return (self._text(name), str(self.files[name]), None) if name in self.files else None

    def _located(self, name: str, line: int, message: str) -> LocatedError:
        source = self.sources.get(name, Source(name, []))
        text = "".join(source.lines[line - 1 : line])
        tag = re.search(r"\{[{%]", text)
        return LocatedError([Diagnostic(Location(source, line - 1, tag.start() if tag else 0), message)])


def _joined(chunks: Iterable[str]) -> str:
    kept, length = [], 0
    for chunk in chunks:
        kept.append(chunk)
        length += len(chunk)
        if length > MAX_HEADER_CHARACTERS:
            raise ValueError(f"the header is longer than the limit of {MAX_HEADER_CHARACTERS} characters")
    text = "".join(kept)
    text.encode()  # A template can write a lone surrogate, which no file can hold.
    return text


def _check_versions(own: dict[str, Path], built_in: dict[str, Path]) -> None:
    """Private names change between versions, so a copy of another version's template would not compile."""
    folders = {Path(name).parent for name in built_in} - {Path()}
    stale = []
    for name, path in own.items():
        if name in built_in or Path(name).parent in folders:
            source = read_source(path)
            text = "\n".join(source.lines)
            stamp = re.search(r"\{# gfxgen (\S{1,40}) #\}", text)
            # Before 0.3.0, templates had no stamp. One that uses no private name is the user's own work.
            if stamp[1] != __version__ if stamp else "detail" in text.lower():
                origin = f"gfxgen {stamp[1]}" if stamp else "an older gfxgen"
                fresh = data_dir("templates") / name if name in built_in else data_dir("templates")
                message = f"this template is from {origin}, and this is {__version__}; redo your changes on {fresh}"
                stale.append(Diagnostic(Location(source, 0, 0), message))
    if stale:
        raise LocatedError(stale)


def _template_files(folder: Path) -> dict[str, Path]:
    """The headers' are at the top, and the back ends' in folders."""
    if not folder.is_dir():
        raise UserError(f"the template folder {folder} does not exist, or is not a folder")
    parts = (file for file in folder.glob("*/*.j2") if not file.name.endswith(SUFFIX))
    files = [file for file in (*folder.glob("*.j2"), *parts) if not file.name.startswith(".")]
    for file in files:
        if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,100}", file.name):
            raise UserError(f"the template name {quoted(file.name)} may have only letters, digits, '_', '-' and '.'")
    return {file.relative_to(folder).as_posix(): file for file in files}
