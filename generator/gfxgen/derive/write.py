"""Lays derived facts out as a commented spec."""

import textwrap
from collections.abc import Iterable

import yaml

from gfxgen.backends.family import Family
from gfxgen.derive.facts import Facts
from gfxgen.spec.decode import SPEC_FORMAT
from gfxgen.spec.plain import as_plain

_COMMENTS = {
    "wave": "The default first. Left out: cache.line_size, which no compiler knows.",
    "policy": "The bits of the compiler's relaxed atomics and nontemporal accesses, and its intrinsics' fields.\n"
    "Left out: high_temporal, for which there is no builtin (so that hint is dropped), and what each field means.",
    "coherence": "Each name has the bits that it claims. Composable Kernel's own values for this GPU may differ.",
    "access": "How the compiler treats an access through a pointer.",
    "waits": "The counters that the assembler knows, and the one that the compiler waits on for each kind of access.\n"
    "Left out: the width of a counter that the compiler never fills (so a wait on it is for zero); and samples, rays\n"
    "and writes_in_order, which only audit uses.",
    "atomics": "Left out: floating-point atomics, so those compare and swap.\n"
    "Left out: descriptor, whose word 3 no compiler knows. DynamicBuffer then uses pointers and checks the range,\n"
    "and an access that no atomic of the compiler's can make is volatile: slow, with system scope and no hint.",
    "hazards": "What the compiler puts around its own accesses.\n"
    "Left out: sync. Without its clock wall_clock does not compile, and without its barrier lds_barrier is slower.",
    "pipeline": "For audit. Left out: every hazard but those of memory instructions.",
}


def _dump(entries: dict[str, object]) -> str:
    plain = as_plain(entries, with_defaults=False)
    return yaml.safe_dump(plain, sort_keys=False, default_flow_style=None, width=120)


def spec_text(processor: str, base: str, facts: Facts, known: Iterable[Family]) -> str:
    """A hazard's row is that of a known family, with the wait states that this compiler gave."""
    source = facts.policy.source
    rows = {name: row for family in known for name, row in family.pipeline.hazards.items()}
    padded = {name: rows[name]._replace(states=states) for name, states in facts.wait_states.items() if states}
    sections = {
        "wave": {"source": source, "sizes": facts.wave_sizes},
        "policy": facts.policy,
        "coherence": {"source": source, "enumerators": facts.enumerators},
        "access": facts.access,
        "waits": facts.waits,
        "atomics": {"source": source, "system": ["add_i32", "add_i64"] if facts.system_add else []},
        "hazards": facts.hazards,
        "pipeline": {"source": source, "hazards": padded},
    }
    top: dict[str, object] = {
        "format": SPEC_FORMAT,
        "family": processor,
        "inherits": base,
        "description": f"{processor}, derived from {source}",
        "processors": [processor],
    }
    parts = ["# Written by 'gfxgen derive' from compiled probes. Nothing ran on a GPU.\n" + _dump(top)]
    parts += [
        f"{textwrap.indent(_COMMENTS[name], '# ')}\n{_dump({name: section})}" for name, section in sections.items()
    ]
    return "\n".join(parts).rstrip()
