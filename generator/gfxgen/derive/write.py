"""Lays derived facts out as a commented spec."""

import json
import re
from collections.abc import Iterator
from typing import Any

from gfxgen.derive.facts import Facts
from gfxgen.reading.decode import FORMAT
from gfxgen.reading.types import Bits

_COMMENTS = {
    "wave": "The default first. Left out: cache.line_size, which no compiler knows.",
    "policy": "The bits of the compiler's relaxed atomics and nontemporal accesses, and its intrinsics' fields.\n"
    "Left out: high_temporal, for which there is no builtin (so that hint is dropped), and what each field means.",
    "coherence": "Each name has the bits that it claims. Composable Kernel's own values for this GPU may differ.",
    "access": "The compiler's loads and stores by size, and the signed offset that the assembler accepts.\n"
    "Left out: registers, so a batch keeps to what every AMD GPU has.",
    "waits": "The counters that the assembler knows, and the one that the compiler waits on for each kind of access.\n"
    "Left out: the width of a counter that the compiler never fills (so a wait on it is for zero); and samples, rays\n"
    "and writes_in_order, which only audit uses.",
    "atomics": "Left out: floating-point atomics, so those compare and swap.\n"
    "Left out: descriptor, whose word 3 no compiler knows. DynamicBuffer then uses pointers and checks the range.",
    "hazards": "What the compiler puts around its own accesses. Of the matrix instructions, only the slowest is tried.",
}


def _scalar(value: Any) -> str:
    if isinstance(value, Bits):
        return str(value)
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(_scalar, value))}]"
    return value if isinstance(value, str) and re.fullmatch(r"[\w-]+( \w+)*", value, re.ASCII) else json.dumps(value)


def _entries(value: Any) -> dict[Any, Any] | None:
    if hasattr(value, "_field_defaults") and not isinstance(value, Bits):
        defaults = value._field_defaults
        return {key: item for key, item in value._asdict().items() if key not in defaults or item != defaults[key]}
    return value if isinstance(value, dict) else None


def _lines(entries: dict[Any, Any], indent: str) -> Iterator[str]:
    for key, value in entries.items():
        inner = _entries(value)
        if inner is None:
            yield f"{indent}{_scalar(key)}: {_scalar(value)}"
        elif indent and all(_entries(item) is None for item in inner.values()) and len(str(inner)) < 100:
            yield f"{indent}{_scalar(key)}: {{{', '.join(f'{_scalar(k)}: {_scalar(v)}' for k, v in inner.items())}}}"
        else:
            yield f"{indent}{_scalar(key)}:"
            yield from _lines(inner, indent + "  ")


def spec_text(processor: str, base: str, facts: Facts) -> str:
    source = facts.policy.source
    sections = {
        "wave": {"source": source, "sizes": facts.wave_sizes},
        "policy": facts.policy,
        "coherence": {"source": source, "enumerators": facts.enumerators},
        "access": facts.access,
        "waits": facts.waits,
        "atomics": {"source": source, "system": ["add_i32"] * facts.system_add},
        "hazards": facts.hazards,
    }
    top = {
        "format": FORMAT,
        "family": processor,
        "inherits": base,
        "description": f"{processor}, derived from {source}",
    }
    lines = [
        "# Written by 'gfxgen derive' from compiled probes. Nothing ran on a GPU.",
        *_lines(top | {"processors": [processor]}, ""),
    ]
    for name, section in sections.items():
        lines += ["", *(f"# {line}" for line in _COMMENTS[name].split("\n")), *_lines({name: section}, "")]
    return "\n".join(lines)
