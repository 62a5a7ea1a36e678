"""The work that the compiler does around its own AMD accesses, and that an asm statement must do for itself."""

from collections.abc import Iterator
from itertools import pairwise

from gfxgen.isa.in_flight import Counters, early_uses
from gfxgen.isa.registers import SCALAR, name_of_first
from gfxgen.probes.listing import Listing, Segment
from gfxgen.probes.reference import Accesses, Counting, Padding, between_accesses, read_roles
from gfxgen.spec.model import SCOPES
from gfxgen.verify.accesses import PROBES
from gfxgen.verify.results import Check, Outcome, describe, expect


def check_registers(listing: Listing, own: Counting) -> Iterator[Outcome]:
    for name, flow in listing.kernels.items():
        if not name.startswith("probeOwn") and any(instruction.kind == "load" for instruction in flow.code):
            yield Outcome("registers", "passed")
            for use in early_uses(flow, Counters(own.by_role, writes_in_order=True)):
                what = f"{name_of_first(use.registers)} is touched while its load is in flight"
                actual = f"{flow.code[use.load].text}; {flow.code[use.use].text}"
                yield Outcome("registers", "failed", what, f"{use.counter}({use.allowed}) between the two", actual)


def check_polling(listing: Listing) -> Iterator[Outcome]:
    for name, flow in listing.kernels.items():
        if name.startswith("probePoll"):
            looping = any(i.kind == "load" and at in flow.reachable(at) for at, i in enumerate(flow.code))
            what = f"polling with {'Get' if 'Get' in name else 'load'} at {SCOPES[int(name[-1])]} scope"
            yield expect("polling", looping, what, "a load inside the loop", "; ".join(i.text for i in flow.code))


def _waits(check: Check, what: str, part: Segment, counters: set[str], where: str) -> Outcome:
    expected = f"{' '.join(f'{counter}(0)' for counter in sorted(counters))} {where}, inside the asm"
    return expect(check, counters <= part.drained(), what, expected, part.show("wait"))


def _pads(what: str, part: Segment, states: int, where: str) -> Outcome:
    return expect(
        "hazards", part.padding() >= states, what, f"{states} wait states {where}, inside the asm", part.show("padding")
    )


def check_statements(listing: Listing, counting: Counting, own: Padding) -> Iterator[Outcome]:
    for name, (direction, _) in PROBES.items():
        for (size, scope, hint), segment in listing.named(name):
            what = describe(name, size, scope, hint)
            for start, end in {segment.statement_of(index) for index in segment.find() if segment.statements[index]}:
                asm = segment.cut(start, end)
                found = asm.find()
                head, tail = asm.cut(0, found[0]), asm.cut(found[-1] + 1)
                scalar = own.scalar_base if any(asm.code[index].reads & SCALAR for index in found) else 0
                yield _pads(what, head, max(own.clause, scalar, *own.matrix.values()), "before the access")
                yield _waits("hazards", what, head, own.before_access, "before the access")
                if direction == "load":
                    yield _waits("registers", what, tail, {counting.by_role["loads"]}, "after the load")
                    continue
                for previous, index in pairwise([-1, *found]):
                    yield _waits("hazards", what, asm.cut(previous + 1, index), own.before_store, "before each store")
                if SCOPES[scope] == "system":
                    yield _waits("hazards", what, head, own.before_system_store, "before a system-scope store")
                if asm.code[found[-1]].data:
                    yield _pads(what, tail, own.store_data, "after a wide store")
                if name == "store_no_wait":
                    yield _pads(what, tail, own.clause, "after a store that is left in flight")
                    yield _waits("hazards", what, tail, own.after_store, "after a store that is left in flight")
                else:
                    yield _waits("ordering", what, tail, {counting.by_role["stores"]}, "after the store")


def _stages(fence: Segment) -> tuple[Segment, Segment]:
    """What comes before the fence's cache instructions, and what after."""
    found = fence.find("cache")
    return (fence.cut(0, found[0]), fence.cut(found[-1] + 1)) if found else (fence, fence)


def check_ordering(listing: Listing, own: Accesses) -> Iterator[Outcome]:
    roles = read_roles(listing)
    loads, stores = roles["loads"], roles["stores"]
    for name, references, counter in (("release", own.release, stores), ("acquire", own.acquire, loads)):
        for (scope, _, _), segment in listing.named(name):
            fence, reference = between_accesses(segment), references[scope]
            what, shown = (
                f"{name}_fence at {SCOPES[scope]} scope",
                (reference.show("wait", "cache"), fence.show("wait", "cache")),
            )
            if fence.show("cache") != reference.show("cache"):
                wider = any(fence.show("cache") == other.show("cache") for other in references[scope:])
                yield Outcome("ordering", "note" if wider else "failed", what, *shown)
            stages = zip(_stages(reference), _stages(fence), strict=True)
            yield expect(
                "ordering", all(counter in b.drained() for a, b in stages if counter in a.drained()), what, *shown
            )
    for (scope, _, _), segment in listing.named("fenced_by_compiler"):
        fence, reference = between_accesses(segment), own.release[scope]
        what = f"a store, the compiler's fence at {SCOPES[scope]} scope, then a flag"
        holds = stores in fence.drained() or stores not in reference.drained()
        yield expect("ordering", holds, what, reference.show("wait", "cache"), fence.show("wait", "cache"))
