"""What types cannot say about a family. Each check needs only some sections, so one bad section hides no others."""

import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from itertools import combinations
from typing import Any, NamedTuple, get_args

from gfxgen.cpp import KEYWORDS
from gfxgen.errors import suggestion
from gfxgen.lower.policy import Operand
from gfxgen.model import (
    DIRECTIONS,
    SCOPES,
    SIZES,
    Access,
    Assembly,
    Atomics,
    Coherence,
    Descriptor,
    Direction,
    Fences,
    Hazards,
    Policy,
    Role,
    Waits,
    Wave,
)
from gfxgen.reading.decode import Special
from gfxgen.reading.types import Bits

Path = tuple[Any, ...]


class Finding(NamedTuple):
    path: Path
    message: str
    other: Path = ()


Findings = Iterator[Finding]


def validate(sections: dict[str, Any]) -> Findings:
    """Runs each check whose parameters, which are named after sections, are all at hand."""
    isa = sections.get("isa", "")
    for check in _CHECKS + _CHECKS_BY_ISA.get(isa, ()):
        names = [name for name in check.__annotations__ if name != "return"]
        if all(sections.get(name, Special.INVALID) is not Special.INVALID for name in names):
            yield from check(*(sections[name] for name in names))
    if isa == "ptx":
        yield from (Finding((key,), f"{key!r} is missing") for key in ("atomics", "fences") if key not in sections)


def _overlaps(fields: list[tuple[Path, str, Bits]], width: int) -> Findings:
    for path, name, bits in fields:
        if bits.high >= width:
            yield Finding(path, f"{name} ({bits}) does not fit in {width} bits")
    for (other, first, a), (path, second, b) in combinations(fields[:200], 2):
        if a.mask & b.mask:
            yield Finding(path, f"{second} ({b}) overlaps {first} ({a})", other)


def _wave(wave: Wave) -> Findings:
    if not wave.sizes or len(set(wave.sizes)) < len(wave.sizes):
        yield Finding(("wave", "sizes"), "give each wave size once, the default first")


def _processors(processors: tuple[str, ...], assembly: Assembly, isa: str) -> Findings:
    for index, name in enumerate(processors):
        if not fnmatchcase(name, assembly.processors) or (
            isa == "ptx" and not re.fullmatch(r"[a-z]+_[1-9][0-9]*", name)
        ):
            yield Finding(
                ("processors", index), f"{name!r} is not named like a processor of {isa}: {assembly.processors}"
            )


def _enumerators(coherence: Coherence) -> Findings:
    if coherence.enumerators.get("DefaultCoherence") != 0:
        yield Finding(("coherence", "enumerators", "DefaultCoherence"), "DefaultCoherence must be there, and be 0")
    for name in coherence.enumerators.keys() & KEYWORDS:
        yield Finding(("coherence", "enumerators", name), f"{name!r} is a C++ keyword")


def _sizes(access: Access, isa: str) -> Findings:
    for direction in DIRECTIONS:
        mnemonics = getattr(access, direction)
        for size in SIZES:
            if size not in mnemonics:
                yield Finding(("access", direction, size), f"the {direction} of size {size} is missing")
            elif ("{" if isa == "amdgcn" else "{space}") in mnemonics[size]:
                yield Finding(("access", direction, size), "this mnemonic cannot have that slot")


def _scopes(policy: Policy, isa: str) -> Findings:
    for scope in SCOPES[1 if isa == "ptx" else 2 :]:
        if scope not in policy.atomic:
            yield Finding(("policy", "atomic", scope), f"{scope!r} is missing")


def _counters(waits: Waits) -> Findings:
    fields = []
    for name, counter in waits.counters.items():
        path = "waits", "counters", name
        if bool(counter.bits) == bool(counter.instruction) or len(counter.bits) > 2:
            yield Finding(path, "a counter has either 'bits' (one or two ranges) or an 'instruction'")
        elif counter.bits and counter.width:
            yield Finding((*path, "width"), "'bits' already gives the width")
        fields += [((*path, "bits", index), name, bits) for index, bits in enumerate(counter.bits)]
    yield from _overlaps(fields, 16)
    for role in get_args(Role):
        if getattr(waits, role) is not None:
            yield from _counter_exists(("waits", role), getattr(waits, role), waits)
    combined = sorted(name for name, counter in waits.counters.items() if counter.bits)
    if sorted(waits.immediate) != combined or len(combined) not in (0, 3):
        message = (
            "'immediate' must list the three counters that have bits, as waitcnt_immediate(vm, exp, lgkm) takes them"
        )
        yield Finding(("waits", "immediate"), message)


def _counter_exists(path: Path, name: str, waits: Waits) -> Findings:
    if name not in waits.counters:
        yield Finding(path, f"unknown counter {name!r}{suggestion(name, waits.counters)}")


def _hazard_counters(hazards: Hazards, waits: Waits) -> Findings:
    for key in ("before_access", "before_store", "before_system_store", "after_store"):
        for index, name in enumerate(getattr(hazards, key)):
            yield from _counter_exists(("hazards", key, index), name, waits)


def _fields(policy: Policy) -> Findings:
    yield from _overlaps([(("policy", "fields", name, "bits"), name, f.bits) for name, f in policy.fields.items()], 8)
    for name, field in policy.fields.items():
        if not field.words and field.bits.width > 1:
            yield Finding(("policy", "fields", name), f"{name} is wider than one bit, so it needs 'words'")
        for word, spelled in field.words.items():
            if not 0 < spelled.value < 1 << field.bits.width:
                message = f"{spelled.value} is zero or too wide for the {field.bits.width}-bit field {name}"
                yield Finding(
                    ("policy", "fields", name, "words", word, "value"), message, ("policy", "fields", name, "bits")
                )


def _modifiers(policy: Policy, assembly: Assembly) -> Findings:
    operand = Operand(policy)
    uses: list[tuple[Path, Direction, str]] = [(("atomic", s), "store", text) for s, text in policy.atomic.items()]
    for direction in DIRECTIONS:
        table = getattr(policy, direction)
        uses += [((direction, key), direction, text) for key, text in table._asdict().items()]
        for mode, group in policy.group_in_mode.items():
            uses.append((("group_in_mode", mode, direction), direction, group.get(direction, "")))
    for path, direction, text in uses:
        known = operand.words[direction]
        for word in text.split():
            if word not in known:
                yield Finding(("policy", *path), f"no field spells {word!r} on a {direction}{suggestion(word, known)}")
        # A hint is joined to every scope, so it must not fight any of them over a field.
        joined = (
            [text + " " + getattr(getattr(policy, direction), s) for s in SCOPES] if "temporal" in path[1] else [text]
        )
        if any(operand.clashes(direction, both) for both in joined):
            yield Finding(("policy", *path), "this gives one field two values")


def _modes(policy: Policy, access: Access, assembly: Assembly) -> Findings:
    paths = [("policy", "group_in_mode", mode) for mode in policy.group_in_mode]
    for path in paths + [("access", "registers_in_mode", mode) for mode in access.registers_in_mode]:
        if path[-1] not in assembly.modes:
            yield Finding(path, f"unknown mode {path[-1]!r}{suggestion(path[-1], assembly.modes)}")
    if access.registers is None:
        yield Finding(("access", "registers"), "'registers' is missing")


def _enumerator_values(policy: Policy, coherence: Coherence) -> Findings:
    if any(_fields(policy)):
        return
    mask = Operand(policy).mask
    for name, value in coherence.enumerators.items():
        if value & ~mask:
            message = f"{name} ({value}) is too wide for the policy fields, which cover {mask:#b}"
            yield Finding(("coherence", "enumerators", name), message)


def _descriptor(descriptor: Descriptor) -> Findings:
    yield from _overlaps([(("descriptor", key), key, getattr(descriptor, key)) for key in ("base", "size")], 128)
    if descriptor.base.low or descriptor.base.high > 62:
        yield Finding(("descriptor", "base"), "the base must start at bit 0 and end below bit 63")
    if descriptor.size.width < 32:
        yield Finding(("descriptor", "size"), "the size needs at least 32 bits")
    if descriptor.word3 << 96 & descriptor.size.mask:
        yield Finding(("descriptor", "word3"), "word 3 overlaps the size", ("descriptor", "size"))


def _amd_vocabulary(assembly: Assembly) -> Findings:
    for key in ("nop", "combined_wait", "wave_key"):
        if getattr(assembly, key) is None:
            yield Finding(("assembly", key), f"{key!r} is missing")


def _amd_atomics(atomics: Atomics) -> Findings:
    for operation, mnemonic in atomics.pointer.items():
        if "{" in mnemonic:
            yield Finding(("atomics", "pointer", operation), "this mnemonic cannot have a slot")


def _ptx_pair(access: Access) -> Findings:
    if len(access.pair) < 2:
        yield Finding(("access", "pair"), "PTX needs the 'type' and the 'move' of a 16-byte register")


def _ptx_atomics(atomics: Atomics) -> Findings:
    if len(atomics.swap) < 3:
        yield Finding(("atomics", "swap"), "PTX needs a compare-and-swap of 2, 4 and 8 bytes")
    for key, mnemonics in (("swap", atomics.swap), ("pointer", atomics.pointer)):
        if any("{hint}" in mnemonic for mnemonic in mnemonics.values()):
            yield Finding(("atomics", key), "an atomic takes no {hint}")


def _ptx_fences(fences: Fences) -> Findings:
    for scope in SCOPES:
        if "{" in fences.instructions.get(scope, "{"):
            yield Finding(("fences", "instructions", scope), f"{scope!r} needs a fence, without slots")


_Checks = tuple[Callable[..., Findings], ...]
_CHECKS: _Checks = (_wave, _processors, _enumerators, _sizes, _scopes, _counters, _hazard_counters)
_CHECKS_BY_ISA: dict[str, _Checks] = {
    "amdgcn": (_fields, _modifiers, _modes, _enumerator_values, _descriptor, _amd_vocabulary, _amd_atomics),
    "ptx": (_ptx_pair, _ptx_atomics, _ptx_fences),
}
