"""What the code round an AMD access must do: wait for its result, pad it, and keep a poll inside its loop."""

from collections.abc import Iterator

from gfxgen.isa.control.early_uses import early_uses
from gfxgen.isa.control.flow import Flow
from gfxgen.isa.decoding.accesses import space_of
from gfxgen.isa.decoding.registers import name_of_first
from gfxgen.isa.in_flight import Counters
from gfxgen.probes.listing import Listing
from gfxgen.probes.reference import Counting, Padding, read_matrix_padding
from gfxgen.spec.model import SCOPES
from gfxgen.verify.observe import Observed
from gfxgen.verify.results import Outcome, expect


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


def _too_soon(flow: Flow, writer: int, states: int) -> Iterator[int]:
    """The stores that read what an instruction wrote, on any path with fewer wait states than that."""
    stack = [(at, 0) for at in flow.after(writer)]
    while stack:
        at, elapsed = stack.pop()
        if elapsed < states:
            if flow.code[at].kind == "store" and flow.code[at].reads & flow.code[writer].writes:
                yield at
            stack += ((following, elapsed + flow.code[at].states) for following in flow.after(at))


def check_matrix_stores(listing: Listing) -> Iterator[Outcome]:
    """A store of a matrix result needs the padding that the compiler gives its own."""
    if own := read_matrix_padding(listing):
        mnemonic, states = own
        for name, flow in listing.kernels.items():
            writers = (at for at in flow.of_kind("vector") if flow.code[at].mnemonic == mnemonic)
            if name.startswith("probeMatrix"):
                early = [flow.code[store].text for writer in writers for store in _too_soon(flow, writer, states)]
                what = (
                    f"a matrix result through {name.removeprefix('probeMatrix')[:-2]} at {SCOPES[int(name[-2])]} scope"
                )
                yield expect("hazards", not early, what, f"{states} wait states after {mnemonic}", "; ".join(early))


def check_replays(seen: Observed, own: Padding) -> Iterator[Outcome]:
    """Where the compiler waits before its own atomic store, so that no replay repeats it, a scoped store must too."""
    call, stores = seen.call, seen.trace.find("store")
    if call.judged == "store" and call.whole and call.operation.scope != "wave" and stores:
        before = seen.trace.cut(0, stores[0])
        # The compiler leaves its wait out where nothing came before; but a buffer store is never its own.
        may_be_own = space_of(seen.trace.code[stores[0]]) != "buffer" and not before.find()
        waited = own.before_store <= before.drained() or may_be_own
        expected = " ".join(f"{counter}(0)" for counter in sorted(own.before_store))
        yield expect("hazards", waited, str(call), f"{expected} before the store", before.show("wait"))
