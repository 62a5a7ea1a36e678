"""What a spec must hold for NVIDIA's back end."""

import re
from collections.abc import Collection

from gfxgen.backends.family import Family
from gfxgen.backends.rules import atomic_scopes, roles_exist
from gfxgen.spec.model import ORDERS, SCOPES, SIZES
from gfxgen.spec.rules import Problem, Problems, Rule


def _processors(family: Family) -> Problems:
    for index, name in enumerate(family.processors):
        if not re.fullmatch(r"[a-z]+_[1-9][0-9]*", name):
            yield Problem(("processors", index), f"{name!r} is not named like a processor of ptx: it needs a number")


def _access(family: Family) -> Problems:
    if len(family.access.pair) < 2:
        yield Problem(("access", "pair"), "PTX needs the 'type' and the 'move' of a 16-byte register")


def _policy(family: Family) -> Problems:
    yield from atomic_scopes(family, SCOPES[1:])


def _waits(family: Family) -> Problems:
    yield from roles_exist(family.waits, list(SCOPES))


def _copies(family: Family) -> Problems:
    copies = family.copies
    if copies.start and not (copies.commit and copies.wait):
        yield Problem(("copies", "start"), "these need a 'commit' and a 'wait'")


def _atomics(family: Family) -> Problems:
    atomics = family.atomics
    if len(atomics.swap) < 3:
        yield Problem(("atomics", "swap"), "PTX needs a compare-and-swap of 2, 4 and 8 bytes")
    for key, mnemonics in (("swap", atomics.swap.values()), ("pointer", atomics.pointer.values())):
        if any("{hint}" in mnemonic for mnemonic in mnemonics):
            yield Problem(("atomics", key), "an atomic takes no {hint}")


def _fences(family: Family) -> Problems:
    if family.fences is None:
        yield Problem(("fences",), "'fences' is missing")
        return
    for scope in SCOPES:
        if "{" in family.fences.instructions.get(scope, "{"):
            yield Problem(("fences", "instructions", scope), f"{scope!r} needs a fence, without slots")


def _ordered(family: Family) -> Problems:
    ordered = family.ordered
    if ordered is None:
        yield Problem(("ordered",), "'ordered' is missing")
        return
    lacking: dict[str, Collection[str | int]] = {
        "scopes": set(SCOPES) - ordered.scopes.keys(),
        "orders": set(ORDERS[:-1]) - ordered.orders.keys(),
        "load": set(SIZES) - ordered.load.keys(),
        "store": set(SIZES) - ordered.store.keys(),
    }
    for key, missing in lacking.items():
        yield from (Problem(("ordered", key, name), f"{name!r} is missing") for name in missing)
    for name in {"exchange_i32", "exchange_i64"} - ordered.fetch.keys():
        yield Problem(("ordered", "fetch", name), f"{name!r} is missing")


def _sync(family: Family) -> Problems:
    for key, lines in (("clock", family.sync.clock), ("lane", family.sync.lane), ("sleep", family.sync.sleep)):
        if not lines:
            yield Problem(("sync", key), f"{key!r} is missing")


RULES = (
    Rule(_processors, ["processors"]),
    Rule(_access, ["access"]),
    Rule(_policy, ["policy"]),
    Rule(_waits, ["waits"]),
    Rule(_copies, ["copies"]),
    Rule(_atomics, ["atomics"]),
    Rule(_fences, ["fences"]),
    Rule(_ordered, ["ordered"]),
    Rule(_sync, ["sync"]),
)
