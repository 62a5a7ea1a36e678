"""The work that the compiler does around its own AMD accesses, and that an asm statement must do for itself."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from gfxgen.isa.accesses import access_of, space_of
from gfxgen.isa.counting import Counters
from gfxgen.isa.in_flight import early_uses
from gfxgen.isa.registers import SCALAR, name_of_first
from gfxgen.probes.listing import Listing, Segment
from gfxgen.probes.reference import Counting, Padding
from gfxgen.spec.model import SCOPES
from gfxgen.verify.observe import Observed
from gfxgen.verify.results import Check, Outcome, expect

# What the documentation promises of any batch: this many in flight together, and a wide store's least size.
_TOGETHER = 8
_WIDE = 12


def check_registers(listing: Listing, own: Counting) -> Iterator[Outcome]:
    for flow in listing.kernels.values():
        if flow.of_kind("load"):
            yield Outcome("registers", "passed")
        for use in early_uses(flow, Counters(own.largest, writes_in_order=True)):
            what = f"{name_of_first(use.registers)} is touched while its load is in flight"
            actual = f"{flow.code[use.load].text}; {flow.code[use.use].text}"
            yield Outcome("registers", "failed", what, f"{use.counter}({use.allowed}) between the two", actual)


def check_polling(listing: Listing) -> Iterator[Outcome]:
    for name, flow in listing.kernels.items():
        if name.startswith("probePoll"):
            looping = any(at in flow.reachable(after) for at in flow.of_kind("load") for after in flow.after(at))
            what = f"polling with {name.removeprefix('probePoll')[:-1]} at {SCOPES[int(name[-1])]} scope"
            yield expect("polling", looping, what, "a load inside the loop", "; ".join(i.text for i in flow.code))


def _waits(check: Check, what: str, part: Segment, counters: set[str], where: str) -> Outcome:
    expected = f"{' '.join(f'{counter}(0)' for counter in sorted(counters))} {where}, inside the asm"
    return expect(check, counters <= part.drained(), what, expected, part.show("wait"))


def _pads(what: str, part: Segment, states: int, where: str) -> Outcome:
    expected = f"{states} wait states {where}, inside the asm"
    return expect("hazards", part.padding() >= states, what, expected, part.show("padding"))


def _statements(trace: Segment) -> Iterator[Segment]:
    """Those that hold an access."""
    start = 0
    for number, members in groupby(trace.statements):
        end = start + len(list(members))
        if number and trace.cut(start, end).find():
            yield trace.cut(start, end)
        start = end


def check_statements(seen: Observed, counting: Counting, own: Padding) -> Iterator[Outcome]:
    call, what = seen.call, str(seen.call)
    statements = list(_statements(seen.trace))
    for number, asm in enumerate(statements):
        found = asm.find()
        first, head, tail = asm.code[found[0]], asm.cut(0, found[0]), asm.cut(found[-1] + 1)
        scalar = own.scalar_base if any(asm.code[index].reads & SCALAR for index in found) else 0
        results = (*own.matrix.values(), *own.dot.values())
        yield _pads(what, head, max(own.clause, scalar, *results), "before the access")
        yield _waits("hazards", what, head, own.before_access, "before the access")
        # An address that may be in LDS is counted there too.
        in_lds = {counting.by_role["lds"]} if space_of(first) == "flat" and call.operation.space != "global" else set()
        counter = counting.by_role["loads" if first.writes else "stores"]
        if first.writes:
            yield _waits("registers", what, tail, {counter} | in_lds, "after the load")
            yield _waits("hazards", what, tail, own.after_load, "after the load")
        elif "store_no_wait" in call.body and number == 0 and not in_lds:
            yield _pads(what, tail, own.clause, "after a store that is left in flight")
            yield _waits("hazards", what, tail, own.after_store, "after a store that is left in flight")
        else:
            yield _waits("ordering", what, tail, {counter} | in_lds, "after the store")
        if first.kind != "load":
            for previous, index in pairwise([-1, *found]):
                yield _waits("hazards", what, asm.cut(previous + 1, index), own.before_store, "before each store")
        if first.kind == "store" and access_of(first).size >= _WIDE:
            yield _pads(what, tail, own.store_data, "after a wide store")
        between = asm.cut(found[0], found[-1])
        yield expect("accesses", counter not in between.counts(), what, "all in flight together", between.show("wait"))
    if call.together and statements:
        most = -(-call.together // _TOGETHER)
        yield expect("accesses", len(statements) <= most, what, f"at most {most} round trips", str(len(statements)))
