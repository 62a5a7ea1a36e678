"""The headers under test, fresh or vendored, laid out beside the probes."""

import re
from pathlib import Path
from typing import NamedTuple

from gfxgen.cpp import macro_prefix
from gfxgen.emit.banner import read_banner
from gfxgen.emit.write import own_headers
from gfxgen.errors import UserError
from gfxgen.files import write_files
from gfxgen.operations import HEADERS
from gfxgen.probes import probe_files
from gfxgen.spec.model import Family
from gfxgen.verify.calls import Maker, calls_for
from gfxgen.verify.calls.base import Call, Context

_DROP_IN_FOLDER = "ck/utility"
_NOT_IN_FIRST_RELEASE = re.compile(
    r"gather|scatter|range_check|nibbles|\.CopyToLds|api::fence|wait_lds_copies<|, (true|false)>\(i"
    r"|anywhere<|in_lds<word"
)


def _is_in_first_release(call: Call) -> bool:
    """Its 64-bit integer atomics are loops of swaps, and one load drops its hint. That is slower, and not wrong."""
    operation = call.operation
    swaps = operation.element in ("i64", "u64")
    drops_hint = (operation.size, operation.scope) == (16, "wave") and operation.hint != "regular"
    return not (swaps or drops_hint or _NOT_IN_FIRST_RELEASE.search(call.body + str(call.arguments)))


class Subject(NamedTuple):
    """`parts` has the names of the public headers, of which a single header may hold many."""

    headers: dict[str, str]
    namespace: str
    processors: list[str]
    parts: list[str]

    @property
    def prefix(self) -> str:
        return macro_prefix(self.namespace)

    def _has(self, text: str) -> bool:
        return any(text in header for header in self.headers.values())

    @property
    def is_drop_in(self) -> bool:
        return self._has(f"#define {self.prefix}DETAIL_DROP_IN_HPP")

    def fixed_wave_size(self) -> int | None:
        found = re.search(rf"^#define {self.prefix}WAVE_SIZE (32|64)$", "".join(self.headers.values()), re.MULTILINE)
        return int(found[1]) if found else None

    def calls(self, makers: dict[str, Maker], family: Family | None) -> list[Call]:
        return self.served(calls_for(makers, self.parts, Context(family, self.is_drop_in)))

    def served(self, calls: list[Call]) -> list[Call]:
        """Those for which these headers have all that is needed. The first release's have less."""
        for part, word in (("non_caching", "api::store"), ("dynamic_buffer", "dynamic_buffer")):
            if part not in self.parts:
                calls = [call for call in calls if word not in call.body]
        if not self._has("load_gather"):
            calls = [call for call in calls if _is_in_first_release(call)]
        # The spec that they came from may be a derived one, with no builtin for a transposed load.
        return [call for call in calls if all(map(self._has, re.findall(r"__builtin\w+", call.condition)))]

    def lay_out(self, folder: Path) -> None:
        if not self.parts:
            raise UserError("these headers have no access, wait or wave size, so there is nothing to verify")
        files = probe_files(folder)
        place = _DROP_IN_FOLDER if self.is_drop_in else "include"
        if self.is_drop_in:
            theirs = re.findall(r'^#include "(ck/[\w/]+\.hpp)"', "".join(self.headers.values()), re.MULTILINE)
            files |= {folder / name: "" for name in theirs}
            files[folder / "ck/ck.hpp"] = files[folder / "ck.hpp"]
        files |= {folder / place / name: text for name, text in self.headers.items()}
        public = [name for name in self.headers if name.removesuffix(".hpp") in (*HEADERS, "gfxgen")]
        lines = [*(f'#include "{place}/{name}"' for name in public), *(f"#define HAS_{p.upper()}" for p in self.parts)]
        if self._has("struct element_traits"):
            lines.append("#define HAS_ELEMENT_TRAITS")
        files[folder / "subject.hpp"] = "\n".join([*lines, f"namespace api = ::{self.namespace};\n"])
        write_files(files)


def subject_of(headers: dict[str, str]) -> Subject:
    banners = {name: read_banner(name, text) for name, text in headers.items()}
    first_name, first = next(iter(banners.items()))
    for name, banner in banners.items():
        if banner is None:
            raise UserError(f"the top of {name} no longer says its namespace and targets; generate it again")
        if banner != first:
            raise UserError(f"{first_name} and {name} are for different namespaces or targets; generate them again")
    assert first
    text = "".join(headers.values())
    parts = [part for part in HEADERS if f"{part}.hpp" in headers or f"// ---- {part}.hpp ----" in text]
    return Subject(headers, first.namespace, first.processors, parts)


def vendored(folder: Path) -> Subject:
    headers = own_headers(folder, links=True)
    if not headers:
        raise UserError(f"there are no headers from gfxgen in {folder}")
    return subject_of(headers)
