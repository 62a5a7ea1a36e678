"""The headers under test, fresh or vendored, laid out beside the probes."""

import re
from pathlib import Path
from typing import NamedTuple

from gfxgen.cpp import macro_prefix
from gfxgen.emit.banner import read_banner
from gfxgen.emit.write import own_headers
from gfxgen.errors import UserError
from gfxgen.files import write_files
from gfxgen.probes import probe_files

_PARTS = ("cache_policy", "non_caching", "waitcnt", "fence", "wave", "device_info", "dynamic_buffer")


class Subject(NamedTuple):
    headers: dict[str, str]
    namespace: str
    processors: list[str]

    @property
    def prefix(self) -> str:
        return macro_prefix(self.namespace)

    def fixed_wave_size(self) -> int | None:
        found = re.search(rf"^#define {self.prefix}WAVE_SIZE (32|64)$", "".join(self.headers.values()), re.MULTILINE)
        return int(found[1]) if found else None

    def lay_out(self, folder: Path) -> None:
        text = "".join(self.headers.values())
        parts = [part for part in _PARTS if f"{part}.hpp" in self.headers or f"// ---- {part}.hpp ----" in text]
        if not parts:
            raise UserError("these headers have no access, wait or wave size, so there is nothing to verify")
        public = [name for name in self.headers if name.removesuffix(".hpp") in (*_PARTS, "gfxgen")]
        lines = [*(f'#include "include/{name}"' for name in public), *(f"#define HAS_{part.upper()}" for part in parts)]
        files = probe_files(folder) | {folder / "include" / name: text for name, text in self.headers.items()}
        files[folder / "subject.hpp"] = "\n".join([*lines, f"namespace api = ::{self.namespace};\n"])
        # The compiler's own code comes first, where no header can have touched it.
        for suffix in (".hip", ".cu"):
            files[folder / f"both{suffix}"] = f'#include "reference{suffix}"\n#include "subject.hip"\n'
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
    return Subject(headers, *first)


def vendored(folder: Path) -> Subject:
    headers = own_headers(folder)
    if not headers:
        raise UserError(f"there are no headers from gfxgen in {folder}")
    return subject_of(headers)
