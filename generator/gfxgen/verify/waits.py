"""Each AMD wait: the counter that the compiler waits on and no other, and a count that saturates."""

from collections.abc import Iterator

from gfxgen.probes.listing import Listing, Segment
from gfxgen.probes.reference import Counting
from gfxgen.spec.model import Role
from gfxgen.verify.results import Outcome, expect


def _effective(counts: dict[str, int], own: Counting) -> dict[str, int]:
    """A field of the combined wait that is at its largest waits for nothing."""
    return {name: n for name, n in counts.items() if name not in own.combined or n < own.largest[name]}


def _compare(what: str, segment: Segment, counts: dict[str, int], own: Counting) -> Outcome:
    holds = len(segment.find("wait")) == 1 and _effective(segment.counts(), own) == _effective(counts, own)
    return expect("waits", holds, what, " ".join(f"{name}({n})" for name, n in counts.items()), segment.show())


def check_waits(listing: Listing, own: Counting) -> Iterator[Outcome]:
    roles: tuple[Role, ...] = ("loads", "stores", "lds")
    for role in roles:
        counter = own.by_role[role]
        probes = {count: segment for (count, _, _), segment in listing.named(f"wait_{role}")}
        if not probes:
            return
        largest = own.largest.get(counter)
        if largest is None:
            # The compiler never counts stores, so the header's own limit stands in, if it could be a field's.
            largest = probes[max(probes)].counts().get(counter, 0)
            what = f"wait_{role}<{max(probes)}>"
            fits = largest < 256 and largest & largest + 1 == 0
            yield expect("waits", fits, what, f"{counter} at its largest count", probes[max(probes)].show())
        for count, segment in probes.items():
            yield _compare(f"wait_{role}<{count}>", segment, {counter: min(count, largest)}, own)
    counters = {*own.by_role.values(), *own.combined}
    for _, segment in listing.named("wait_all"):
        expected = " ".join(f"{counter}(0)" for counter in sorted(counters))
        yield expect("waits", counters <= segment.drained(), "wait_all", expected, segment.show())
    immediates = dict(listing.named("immediate"))
    there = {True: "a combined wait", False: "no combined wait"}
    yield expect(
        "waits",
        bool(immediates) == bool(own.combined),
        "waitcnt_immediate",
        there[bool(own.combined)],
        there[bool(immediates)],
    )
    for arguments, segment in immediates.items():
        counts = {name: min(count, own.largest[name]) for name, count in zip(own.combined, arguments, strict=False)}
        yield _compare(f"waitcnt_immediate{arguments}", segment, counts, own)
