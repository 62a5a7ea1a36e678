"""Mutants of the specs: each fact that a compiler can judge, changed to another that still assembles.

A fact is changed where it is stated, so one that several families inherit counts once.
"""

import json
from itertools import pairwise

from gfxgen.backends.load import load_catalog
from gfxgen.spec.model import DIRECTIONS, SCOPES, SIZES
from support.mutants import Build, Mutant
from support.toolchain import find, targets_of


def _without_each_word(text):
    return [" ".join(other for other in text.split() if other != word) for word in text.split()]


def _policy(family):
    policy = family.policy
    for direction in DIRECTIONS:
        table = getattr(policy, direction)
        for narrower, scope in pairwise(SCOPES):
            text, below = getattr(table, scope), getattr(table, narrower)
            for weaker in [below] if family.isa == "ptx" else _without_each_word(text):
                yield "scope", {("policy", direction, scope): weaker}
        for weaker in _without_each_word(table.non_temporal) if family.isa == "amdgcn" else ():
            yield "hint", {("policy", direction, "non_temporal"): weaker}
    for scope in SCOPES[2:]:
        for weaker in [policy.atomic["group"]] if family.isa == "ptx" else _without_each_word(policy.atomic[scope]):
            yield "scope", {("policy", "atomic", scope): weaker}
    for mode in policy.group_in_mode:
        yield "scope", {("policy", "group_in_mode", mode, "load"): policy.load.group}


def _positions(family):
    """Two fields change places, because a field alone in a new place would not get past validation."""
    fields = sorted(family.policy.fields.items(), key=lambda item: item[1].bits.low)
    for name, field in fields:
        other_name, other = fields[1] if name == fields[0][0] else fields[0]
        low, high = sorted([field.bits, other.bits], key=lambda bits: bits.low)
        moved = {high: f"{low.low + high.width - 1}:{low.low}", low: f"{high.high}:{high.high - low.width + 1}"}
        yield (
            "bit position",
            {("policy", "fields", n, "bits"): moved[f.bits] for n, f in ((name, field), (other_name, other))},
        )
    used = {word for d in DIRECTIONS for text in getattr(family.policy, d) for word in text.split()}
    for name, field in fields:
        for word in sorted(used & field.words.keys()):
            value = field.words[word].value % ((1 << field.bits.width) - 1) + 1
            rivals = [
                w for w, known in field.words.items() if known.value == value and known.only == field.words[word].only
            ]
            changes = {word: value} | dict.fromkeys(rivals, field.words[word].value)
            yield "bit position", {("policy", "fields", name, "words", w, "value"): v for w, v in changes.items()}


def _access(family):
    """Most AMD families leave the instruction to the compiler."""
    in_asm = family.access.serial_system_stores
    for direction in DIRECTIONS if family.isa == "ptx" else ["store"] * in_asm:
        section = "ordered" if family.isa == "ptx" else "access"
        mnemonics = getattr(getattr(family, section), direction)
        for size in SIZES:
            yield "mnemonic", {(section, direction, size): mnemonics[size // 2 or 2]}


def _waits(family):
    waits = family.waits
    if family.isa == "ptx":
        yield from (("wait", {("waits", role): waits.lds}) for role in ("loads", "stores"))
        for scope in SCOPES[2:]:
            yield "wait", {("fences", "instructions", scope): family.fences.instructions["group"]}
        return
    for role in ("loads", "stores", "lds"):
        yield "wait", {("waits", role): waits.loads if role == "lds" else waits.lds}
    for name, counter in waits.counters.items():
        path = ("waits", "counters", name)
        if counter.bits:
            *rest, (high, low) = counter.bits
            yield "wait", {(*path, "bits"): [*map(str, rest), f"{high - 1}:{low}"]}
        elif name in (waits.loads, waits.stores, waits.lds):
            other = waits.counters[waits.scalar].instruction or "s_waitcnt_vmcnt null,"
            yield "wait", {(*path, "instruction"): other}
            if name != waits.stores:
                yield "wait", {(*path, "width"): counter.width + 1}


def _wave(family):
    sizes = list(family.wave.sizes)
    for changed in (sizes[::-1], sizes[:1]) if len(sizes) > 1 else ([96 - sizes[0]],):
        yield "wave size", {("wave", "sizes"): changed}


def _hazards(family):
    """The rest are audit's, and the compiler pads the headers' accesses itself."""
    if family.hazards.before_store:
        yield "hazard", {("hazards", "before_store"): []}


def _value(family, path):
    for step in path:
        family = family.get(step) if isinstance(family, dict) else getattr(family, str(step), None)
    return family


def _build_for(family):
    if family.isa == "ptx":
        return Build("nvcc", "sm_80" if "sm_80" in family.processors else family.processors[0])
    for compiler in filter(find, ("clang-22", "clang-19", "clang-23")):
        for processor in family.processors:
            if processor in targets_of(compiler):
                return Build(compiler, processor)
    raise RuntimeError(f"no installed compiler knows {family.family}")


def _mutant(kind, family, changes):
    """`changes` maps paths in a spec to new values. The first is the fact, and the rest keep the spec valid."""
    build = _build_for(family)
    spec = {"format": 2, "family": "mutant", "inherits": family.family, "processors": [build.target]}
    for (*parents, key), value in changes.items():
        place = spec
        for parent in parents:
            place = place.setdefault(parent, {})
        place[key] = value
    path, value = next(iter(changes.items()))
    name = f"{family.family}: {'.'.join(map(str, path))} = {json.dumps(value)}"
    return Mutant(f"spec: {kind}", name, {"specs/mutant.yaml": json.dumps(spec)}, [build])


def mutants():
    families = {family.family: family for family in load_catalog().families}
    return [
        _mutant(kind, family, changes)
        for family in families.values()
        for source in (_policy, _positions, _access, _waits, _wave, _hazards)
        for kind, changes in source(family)
        if _value(family, path := next(iter(changes))) != _value(families.get(family.inherits), path)
    ]
