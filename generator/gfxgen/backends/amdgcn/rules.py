"""What a spec must hold for AMD's back end."""

from gfxgen.backends.amdgcn.operand import Operand
from gfxgen.backends.family import Family
from gfxgen.backends.rules import atomic_scopes, counter_exists, roles_exist
from gfxgen.cpp import KEYWORDS
from gfxgen.errors import suggestion
from gfxgen.spec.model import DIRECTIONS, HINTS, SCOPES, SIZES, Direction
from gfxgen.spec.rules import Path, PlacedBits, Problem, Problems, Rule, overlaps


def _access(family: Family) -> Problems:
    access = family.access
    for size in SIZES if access.serial_system_stores else ():
        if "{" in access.store.get(size, "{"):
            message = f"'serial_system_stores' needs the store of size {size}, without slots"
            yield Problem(("access", "store", size), message)


def _counters(family: Family) -> Problems:
    waits = family.waits
    fields = []
    for name, counter in waits.counters.items():
        path = "waits", "counters", name
        if name in KEYWORDS:
            yield Problem(path, f"{name!r} is a C++ keyword")
        if bool(counter.bits) == bool(counter.instruction) or len(counter.bits) > 2:
            yield Problem(path, "a counter has either 'bits' (one or two ranges) or an 'instruction'")
        elif counter.bits and counter.width:
            yield Problem((*path, "width"), "'bits' already gives the width")
        fields += [PlacedBits((*path, "bits", index), name, bits) for index, bits in enumerate(counter.bits)]
    yield from overlaps(fields, 16)
    yield from roles_exist(waits, list(waits.counters))
    if not waits.scalar:
        yield Problem(("waits", "scalar"), "'scalar' is missing")
    combined = sorted(name for name, counter in waits.counters.items() if counter.bits)
    if sorted(waits.immediate) != combined or len(combined) not in (0, 3):
        message = "must list the three counters that have bits, as waitcnt_immediate(vm, exp, lgkm) takes them"
        yield Problem(("waits", "immediate"), f"'immediate' {message}")


def _hazard_counters(family: Family) -> Problems:
    known = list(family.waits.counters)
    for index, name in enumerate(family.hazards.before_store):
        yield from counter_exists(("hazards", "before_store", index), name, known)


def _copies(family: Family) -> Problems:
    lds = family.lds
    if lds.copies and (not lds.copy_counter or 1 not in lds.copies):
        yield Problem(("lds", "copies"), "these need a 'copy_counter', and a copy of one byte")


def _fields(family: Family) -> Problems:
    fields = family.policy.fields
    yield from overlaps([PlacedBits(("policy", "fields", n, "bits"), n, f.bits) for n, f in fields.items()], 8)
    for name, field in fields.items():
        path = "policy", "fields", name
        if not field.words and field.bits.width > 1:
            yield Problem(path, f"{name} is wider than one bit, so it needs 'words'")
        for word, spelled in field.words.items():
            if not 0 < spelled.value < 1 << field.bits.width:
                message = f"{spelled.value} is zero or too wide for the {field.bits.width}-bit field {name}"
                yield Problem((*path, "words", word, "value"), message, (*path, "bits"))


def _modifiers(family: Family) -> Problems:
    policy = family.policy
    operand = Operand(policy)

    def check(path: Path, direction: Direction, text: str, joined_to: list[str]) -> Problems:
        known = operand.words[direction]
        for word in text.split():
            if word not in known:
                yield Problem(("policy", *path), f"no field spells {word!r} on a {direction}{suggestion(word, known)}")
        if any(operand.clashes(direction, f"{text} {other}") for other in joined_to):
            yield Problem(("policy", *path), "this gives one field two values")

    yield from atomic_scopes(family, SCOPES[2:])
    for scope, text in policy.atomic.items():
        yield from check(("atomic", scope), "store", text, [""])
    for direction in DIRECTIONS:
        table = policy.of(direction)
        for scope in SCOPES:
            yield from check((direction, scope), direction, table.of(scope), [""])
        # A hint is joined to every scope, so it must not fight any of them over a field.
        for hint in HINTS[1:]:
            yield from check((direction, hint), direction, table.of(hint), [table.of(scope) for scope in SCOPES])
        for mode, group in policy.group_in_mode.items():
            yield from check(("group_in_mode", mode, direction), direction, group.get(direction, ""), [""])


def _modes(family: Family) -> Problems:
    for mode in family.policy.group_in_mode:
        if mode not in family.assembly.modes:
            message = f"unknown mode {mode!r}{suggestion(mode, family.assembly.modes)}"
            yield Problem(("policy", "group_in_mode", mode), message)


def _enumerator_values(family: Family) -> Problems:
    if any(_fields(family)):
        return
    mask = Operand(family.policy).mask
    for name, value in family.coherence.enumerators.items():
        if value & ~mask:
            message = f"{name} ({value}) is too wide for the policy fields, which cover {mask:#b}"
            yield Problem(("coherence", "enumerators", name), message)


def _descriptor(family: Family) -> Problems:
    descriptor = family.descriptor
    if descriptor is None:
        return
    base = PlacedBits(("descriptor", "base"), "base", descriptor.base)
    size = PlacedBits(("descriptor", "size"), "size", descriptor.size)
    yield from overlaps([base, size], 128)
    if base.bits.low or base.bits.high > 62:
        yield Problem(base.path, "the base must start at bit 0 and end below bit 63")
    elif base.bits.width < family.syntax.address_bits:
        yield Problem(base.path, f"the base needs at least {family.syntax.address_bits} bits, to hold an address")
    if size.bits.width < 32:
        yield Problem(size.path, "the size needs at least 32 bits")
    if descriptor.word3 << 96 & size.bits.mask:
        yield Problem(("descriptor", "word3"), "word 3 overlaps the size", size.path)


def _vocabulary(family: Family) -> Problems:
    assembly = family.assembly
    needed = {"nop": assembly.nop, "combined_wait": assembly.combined_wait, "wave_key": assembly.wave_key}
    yield from (Problem(("assembly", key), f"{key!r} is missing") for key, value in needed.items() if value is None)


def _sync(family: Family) -> Problems:
    sync = family.sync
    for key, lines, slot in (("barrier", sync.barrier, ""), ("trap", sync.trap, ""), ("clock", sync.clock, "{result}")):
        for index, line in enumerate(lines):
            if {"{", "%"} & set(line.replace(slot, "")):
                yield Problem(("sync", key, index), "this line cannot have that slot, or a '%'")


def _pipeline(family: Family) -> Problems:
    pipeline = family.pipeline
    uses: dict[Path, str | None] = {("half_the_passes",): pipeline.half_the_passes}
    for name, group in pipeline.groups.items():
        for index, other in enumerate(group.but):
            uses["groups", name, "but", index] = other
            if other in pipeline.groups and pipeline.groups[other].but:
                yield Problem(("pipeline", "groups", name, "but", index), f"{other!r} has a 'but' of its own")
    for name, hazard in pipeline.hazards.items():
        for key, groups in (("first", hazard.first), ("second", hazard.second), ("until", hazard.until)):
            uses |= {("hazards", name, key, index): group for index, group in enumerate(groups)}
        for key in ("counting", "across", "once_read_by", "once_set_by", "cleared_by", "wide_mask_of"):
            uses["hazards", name, key] = getattr(hazard, key)
        if (hazard.first_uses is None) != (hazard.second_uses is None):
            yield Problem(("pipeline", "hazards", name), "give both 'first_uses' and 'second_uses', or neither")
        if not (hazard.states or hazard.by_passes or hazard.fix):
            yield Problem(("pipeline", "hazards", name), "a hazard needs 'states', 'by_passes' or a 'fix'")
    for path, used in uses.items():
        if used is not None and used not in pipeline.groups:
            yield Problem(("pipeline", *path), f"unknown group {used!r}{suggestion(used, pipeline.groups)}")


RULES = (
    Rule(_pipeline, ["pipeline"]),
    Rule(_access, ["access"]),
    Rule(_counters, ["waits"]),
    Rule(_hazard_counters, ["hazards", "waits"]),
    Rule(_copies, ["lds"]),
    Rule(_fields, ["policy"]),
    Rule(_modifiers, ["policy"]),
    Rule(_modes, ["policy", "assembly"]),
    Rule(_enumerator_values, ["policy", "coherence"]),
    Rule(_descriptor, ["descriptor", "syntax"]),
    Rule(_vocabulary, ["assembly"]),
    Rule(_sync, ["sync"]),
)
