"""Deletes one barrier, or one part of a release or an acquire, from a compiler's assembly."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from support.toolchain import GFXGEN, run

_BARRIER = r"s_barrier\n|s_barrier_signal -1\n(?:.*\n){0,8}?\ts_barrier_wait -1\n"
_WRITE_BACK = r"(?:buffer_wbl2.*|global_wb scope.*)\n"
_STORE_WAIT = r"(?:s_waitcnt vmcnt\(0\).*|s_waitcnt_vscnt null, 0x0|s_wait_storecnt 0x0)\n"
_FLAG = r"(?:\t(?:s_wait|s_nop|v_|s_mov|s_delay).*\n)*\t(?:global|flat)_(?:store|atomic)"
# Each pattern's first group is what goes.
_PARTS = {
    "barrier": rf"\t({_BARRIER})",
    "write-back": rf"\t({_WRITE_BACK})",
    "write-back's wait": rf"\t{_WRITE_BACK}(?:\ts_wait_[^s].*\n)*\t({_STORE_WAIT})(?={_FLAG})",
    "invalidation": r"\t((?:buffer_inv .*sc1|buffer_wbinvl1_vol|buffer_gl1_inv|global_inv scope:SCOPE_(?:DEV|SYS))\n)",
}


class Deletion(NamedTuple):
    kernel: str
    part: str
    text: str


def deletions(text):
    """Each has the whole file, so that the kernel keeps its descriptor and its metadata."""
    for kernel in re.findall(r"^\s*\.amdhsa_kernel (\S+)", text, re.MULTILINE):
        start = text.index(f"\n{kernel}:")
        end = text.index(".amdhsa_kernel", start)
        for part, pattern in _PARTS.items():
            for found in re.compile(pattern).finditer(text, start, end):
                kept = re.sub(r"s_barrier.*\n", "\n", found[1]) if part == "barrier" else "\n"
                yield Deletion(kernel, part, text[: found.start(1)] + kept + text[found.end(1) :])


def warned(texts, folder):
    """For each text, the kernels that get a warning."""
    paths = [Path(folder) / f"deletion{number}.s" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    report = json.loads(run(*GFXGEN, "audit", *paths, "--json", check=False).stdout)
    if report["errors"] or report["unanalysed"]:
        raise RuntimeError(f"not all were analysed: {report['errors'][:3]} {report['unanalysed'][:3]}")
    warnings = [finding for finding in report["findings"] if finding["level"] == "warning"]
    return [{finding["kernel"] for finding in warnings if finding["file"] == str(path)} for path in paths]


def score(text, folder):
    """The kernels that get a warning as they are, and for each deletion whether its kernel then does."""
    changes = list(deletions(text))
    unchanged, *changed = warned([text, *(change.text for change in changes)], folder)
    return unchanged, [(change, change.kernel in kernels) for change, kernels in zip(changes, changed, strict=True)]
