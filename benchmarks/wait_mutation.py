"""Deletes or weakens single waits in compiled code, and sees whether audit notices."""

import copy
from itertools import takewhile
from typing import NamedTuple

from gfxgen.backends.amdgcn.waits import largest
from gfxgen.isa.flow import Flow


class Trial(NamedTuple):
    """`purpose` says what the wait is for, judged from the code around it and not by audit."""

    change: str
    purpose: str
    found: bool


def purpose(code, index, counter, inspector):
    """Audit looks at registers. The compiler also waits for the order of accesses, and for the calling convention."""
    waits = inspector.family.waits
    if counter not in (waits.loads, waits.lds, waits.scalar):
        return "counts no loads"
    rest = [instruction for instruction in code[index:] if instruction.kind not in ("wait", "hint", "padding")]
    if (
        all(instruction.kind in ("wait", "hint", "padding") for instruction in code[:index])
        or rest[0].kind == "set_address"
    ):
        return "calling convention"
    sides = (rest, reversed(code[:index]))
    nearest = (
        next((i.kind for i in side if i.kind not in ("vector", "scalar", "wait", "hint", "padding")), "")
        for side in sides
    )
    if {"barrier", "cache"} & set(nearest):
        return "fence or barrier"
    # The compiler leaves a fence's wait beside one that already does its work.
    count = code[index].waits[counter]
    earlier = takewhile(lambda i: i.kind in ("vector", "scalar", "wait", "hint", "padding"), reversed(code[:index]))
    later = takewhile(lambda i: i.kind == "wait", code[index + 1 :])
    if any((other.waits or {}).get(counter, count + 1) <= count for other in (*earlier, *later)):
        return "repeated"
    return "registers"


def trials(flow, inspector, rng, count):
    code = flow.code
    counters = inspector.family.waits.counters
    places = [
        (index, name, n)
        for index, i in enumerate(code)
        for name, n in (i.waits or {}).items()
        if n < largest(counters[name])
    ]
    for index, name, n in rng.sample(places, min(count, len(places))):
        change = rng.choice(["deleted", "weakened"])
        mutant = copy.copy(code[index])
        mutant.waits = {key: value for key, value in mutant.waits.items() if key != name} | (
            {name: n + 1} if change == "weakened" else {}
        )
        faults = inspector.faults(Flow([*code[:index], mutant, *code[index + 1 :]], flow.targets))
        yield Trial(change, purpose(code, index, name, inspector), any(True for _ in faults))
