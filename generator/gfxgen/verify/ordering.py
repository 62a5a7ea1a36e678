"""Compares a litmus test with its twin: the same cache instructions and barriers, and no more in flight at each."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gfxgen.isa.decoding.instructions import Instruction
from gfxgen.isa.executor.memory import Event, generic
from gfxgen.isa.executor.wave import Issued
from gfxgen.operations.kinds import Barrier
from gfxgen.spec.model import SCOPES
from gfxgen.verify.observe import Observed
from gfxgen.verify.results import Outcome, expect

_RESULT = "the end"
_USE_OUR_FENCE = "call release_fence in place of __threadfence, which this compiler can get wrong"


class Moment(NamedTuple):
    """An access goes by the name of its pointer, and any other instruction by its text."""

    name: str
    kind: str
    in_flight: frozenset[str]


def _every_moment(seen: Observed) -> Iterator[Moment]:
    pointers = {generic(argument.values[0]): name for name, argument in seen.call.arguments.items()}
    # Each lane of a copy has a dword of its own.
    names = {(place, at + k): name for (place, at), name in sorted(pointers.items()) for k in range(0, 0x100, 4)}

    def name_of(instruction: Instruction, events: Sequence[Event]) -> str:
        if instruction.kind in ("cache", "barrier"):
            return instruction.text
        if instruction.mnemonic == "result":
            return _RESULT
        return names.get((events[-1].place, events[-1].address), "") if events else ""

    def name_in_flight(issued: Issued) -> str:
        return name_of(issued.instruction, [event for transfer in issued.transfers for event in transfer.events()])

    ended = False
    for instruction, events, in_flight in zip(seen.trace.code, seen.events, seen.in_flight, strict=True):
        name = name_of(instruction, events)
        if name and not (name == _RESULT and ended):
            ended |= name == _RESULT
            yield Moment(name, instruction.kind, frozenset(map(name_in_flight, in_flight)) - {"", name})


def _moments(seen: Observed) -> list[Moment]:
    """A loop of swaps meets its flag again, and the last time is the one that counts."""
    moments: dict[str, Moment] = {}
    for moment in _every_moment(seen):
        moments.pop(moment.name, None)
        moments[moment.name] = moment
    return list(moments.values())


def _without_extras(seen: Observed, steps: list[str]) -> list[Moment]:
    """Less the cache instructions that the twin lacks. An old compiler's acquire fence writes back too."""
    kept: list[Moment] = []
    for moment in _every_moment(seen):
        if moment.kind != "cache" or moment.name in steps[len(_steps(kept)) :][:1]:
            kept.append(moment)
    return kept


def _steps(moments: list[Moment]) -> list[str]:
    """The compiler may put the test's first two stores in either order."""
    return [moment.name for moment in moments if moment.name not in ("lds", "data", _RESULT)]


def _told(seen: Observed) -> str:
    return seen.trace.show("load", "store", "atomic", "lds", "cache", "wait", "barrier")


def check_order(seen: Observed, twins: Mapping[str, Observed]) -> Iterator[Outcome]:
    call, ours = seen.call, _moments(seen)
    if call.finished:
        moment = next((moment for moment in ours if moment.kind == "barrier" or moment.name == _RESULT), None)
        done = {earlier.name for earlier in ours[: ours.index(moment)]} - moment.in_flight if moment else set()
        expected = f"the accesses to {' and '.join(call.finished)} are complete"
        yield expect("ordering", done >= set(call.finished), str(call), expected, _told(seen))
    if call.twin not in twins:
        return
    theirs = _moments(twins[call.twin])
    if _steps(ours) != _steps(theirs) == _steps(fewer := _without_extras(seen, _steps(theirs))):
        yield Outcome("ordering", "note", str(call), _told(twins[call.twin]), _told(seen))
        ours = fewer
    if _steps(ours) != _steps(theirs):
        shape, scope = call.twin.rsplit(" ", 1)
        wider = (twins.get(f"{shape} {other}") for other in SCOPES[[*map(str, SCOPES)].index(scope) :])
        stronger = any(twin and _steps(ours) == _steps(_moments(twin)) for twin in wider)
        yield Outcome("ordering", "note" if stronger else "failed", str(call), _told(twins[call.twin]), _told(seen))
        return
    if call.operation.kind in (Barrier.LDS, Barrier.WAIT):
        return
    allowed = {moment.name: moment.in_flight for moment in theirs}
    caches = {moment.name for moment in ours if moment.kind == "cache"}
    releases_far = call.operation.scope in SCOPES[2:] and "data" in allowed and not call.detail
    for moment in ours:
        if moment.name in ("lds", "data", "seen", _RESULT):
            continue
        early = moment.in_flight - allowed[moment.name]
        # The compiler's fence may leave a store that it knows of to the write-back, and some drop the wait after it.
        if releases_far and moment.name == "flag":
            early |= moment.in_flight & {"data", *(() if "seen" in allowed else caches)}
        what = f"{call}: at {moment.name}, {' and '.join(sorted(early))} may be in flight"
        outcome = expect("ordering", not early, what, _told(twins[call.twin]), _told(seen))
        if early and call.detail and early <= caches:
            # It does the same after a store of its own that it has already waited for, so no header can prevent it.
            what = "this compiler's own fence does not wait for its write-back here: use release_fence"
            outcome = outcome._replace(status="note", what=what, advice=_USE_OUR_FENCE)
        yield outcome
