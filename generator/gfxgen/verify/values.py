"""Compares what a call did with what it is documented to do: its results, and each byte that it read and wrote."""

from collections import Counter
from collections.abc import Iterable, Iterator

from gfxgen.isa.executor.memory import Event, Place
from gfxgen.isa.executor.wave import Trapped
from gfxgen.verify.observe import Observed
from gfxgen.verify.recording import Recording
from gfxgen.verify.results import Outcome, expect

_SHOWN = 4


def _bytes(events: Iterable[Event]) -> set[tuple[Place, int]]:
    return {(event.place, event.address + k) for event in events for k in range(event.size)}


def _shown(events: Iterable[Event]) -> str:
    texts = list(dict.fromkeys(map(str, events)))
    return "; ".join(texts[:_SHOWN]) + ("; ..." if len(texts) > _SHOWN else "") or "no access"


def _touching(memory: Recording, places: set[tuple[Place, int]]) -> str:
    return _shown(event for event in memory.events if _bytes([event]) & places)


def _of_kind(memory: Recording, operation: str) -> set[tuple[Place, int]]:
    """An atomic is whatever is no load or store."""
    plain = ("load", "store")
    return _bytes(e for e in memory.events if (e.operation if e.operation in plain else "atomic") == operation)


def check_values(seen: Observed) -> Iterator[Outcome]:
    call, what = seen.call, str(seen.call)
    expected, trapped = Recording(), False
    try:
        results = [list(call.model(expected, values)) for values in seen.values()] if call.model else []
    except Trapped:
        results, trapped = [], True
    if trapped or seen.trapped or seen.endless:
        did = "it stops the kernel" if seen.trapped else "it never returns" if seen.endless else "it returns"
        yield expect("values", trapped and seen.trapped, what, "it stops the kernel" if trapped else "it returns", did)
    elif call.model:
        yield _difference(seen, expected, results) or Outcome("values", "passed")


def _difference(seen: Observed, expected: Recording, results: list[list[int]]) -> Outcome | None:
    actual = seen.memory

    def failed(about: str, wanted: str, found: str) -> Outcome:
        return Outcome("values", "failed", f"{seen.call}: {about}", wanted, found)

    # A loop of swaps may load first, and may swap the whole dword that holds a narrower element.
    atomics = _of_kind(expected, "atomic")
    dwords = {(place, address - address % 4 + k) for place, address in atomics for k in range(4)}
    for operation, allowed in (("atomic", dwords - atomics), ("store", set()), ("load", dwords)):
        if differing := (_of_kind(expected, operation) ^ _of_kind(actual, operation)) - allowed:
            return failed("what it touches", _touching(expected, differing), _touching(actual, differing))
    if seen.call.whole and Counter(expected.events) != Counter(actual.events):
        return failed("its accesses", _shown(expected.events), _shown(actual.events))
    for event in dict.fromkeys(event for event in actual.events if event.operation != "load"):
        wanted, found = (memory.peek(event.place, event.address, event.size) for memory in (expected, actual))
        if wanted != found:
            return failed(f"what the {event} leaves", f"{wanted:#x}", f"{found:#x}")
    for place, lane in enumerate(seen.lanes):
        given = [by_lane[place] for by_lane in seen.results]
        if given != results[place]:
            return failed(f"its result in lane {lane}", *(" ".join(map(hex, row)) for row in (results[place], given)))
    if seen.paused != seen.call.pause:
        return failed("its pause", f"{seen.call.pause} units", f"{seen.paused} units")
    return None
