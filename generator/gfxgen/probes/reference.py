"""What a compiler does by itself on an AMD target, read from reference.hip's code."""

from typing import NamedTuple

from gfxgen.probes.listing import Listing, Segment
from gfxgen.spec.model import DIRECTIONS, SCOPES, SIZES, Assembly, Direction, Kind, Role
from gfxgen.toolchain.clang import Clang
from gfxgen.toolchain.processes import ToolError

Words = frozenset[str]


class Accesses(NamedTuple):
    """The modifiers are by scope, from wave to system."""

    mnemonics: dict[tuple[Direction, int], str]
    modifiers: dict[Kind, list[Words]]
    non_temporal: dict[Kind, Words]
    volatile: dict[Kind, Words]


class Counting(NamedTuple):
    """`combined` has the counters of the combined wait, if there is one. `largest` lacks what cannot be observed."""

    by_role: dict[Role, str]
    combined: tuple[str, ...]
    largest: dict[str, int]


class Padding(NamedTuple):
    store_data: int
    scalar_base: int
    clause: int
    before_store: set[str]
    serial_system_stores: bool


def reference_flags(assembly: Assembly) -> list[str]:
    return [f"-DCOMBINED_WAIT={assembly.combined_wait}"]


def _segment(listing: Listing, name: str, number: int = 0) -> Segment:
    segment = listing.segments.get((f"own_{name}", number, 0, 0))
    if segment is None or not segment.code:
        raise ToolError(f"the compiler's own code for {name.replace('_', ' ')} is not in a form that gfxgen can read")
    return segment


def _first(segment: Segment, *kinds: Kind) -> int:
    found = segment.find(*kinds)
    if not found:
        raise ToolError(f"the compiler's own code has no access that gfxgen knows: {segment.show()}")
    return found[0]


def read_accesses(listing: Listing, compiler: Clang) -> Accesses:
    def text(name: str, number: int = 0) -> str:
        segment = _segment(listing, name, number)
        return segment.code[_first(segment)].text

    def by_scope(name: str) -> list[Words]:
        return [compiler.reader.modifiers(text(name, scope)) for scope in range(len(SCOPES))]

    return Accesses(
        {(direction, size): text(direction, size).split()[0] for direction in DIRECTIONS for size in SIZES},
        {"load": by_scope("atomic_load"), "store": by_scope("atomic_store"), "atomic": by_scope("atomic_add")},
        {direction: compiler.reader.modifiers(text(f"nontemporal_{direction}")) for direction in DIRECTIONS},
        {direction: compiler.reader.modifiers(text(f"volatile_{direction}")) for direction in DIRECTIONS},
    )


def _between_accesses(segment: Segment) -> Segment:
    found = segment.find()
    return segment.cut(found[0] + 1, found[-1]) if found else segment


def read_roles(listing: Listing) -> dict[Role, str]:
    by_role: dict[Role, str] = {}
    roles: tuple[Role, ...] = ("loads", "stores", "lds", "scalar")
    for role in roles:
        segment = _segment(listing, role)
        after = segment.cut(_first(segment, "load", "store", "lds", "scalar_load"))
        by_role[role] = next(iter(after.cut(_first(after, "wait")).code[0].waits or ["unknown"]))
    return by_role


def read_counting(listing: Listing, compiler: Clang, processor: str) -> Counting:
    largest = {}
    loads = _segment(listing, "loads")
    if loads.code[_first(loads, "wait")].mnemonic == compiler.assembly.combined_wait:
        # With every bit set, the assembler names each field and its largest count.
        printed = compiler.assemble(f"{compiler.assembly.combined_wait} 0xffff", processor).output
        largest = compiler.reader.read(printed.strip().splitlines()[-1]).waits or {}
    deepest = (item for lds in (0, 1) for item in _segment(listing, "deepest", lds).counts().items())
    return Counting(
        read_roles(listing), tuple(largest), {name: count + 1 for name, count in deepest if count} | largest
    )


def shares_cache(listing: Listing) -> bool:
    """Whether the compiler takes a workgroup's waves to use one vector cache, and so releases with no wait."""
    return read_roles(listing)["stores"] not in _between_accesses(_segment(listing, "group_release")).drained()


def read_matrix_padding(listing: Listing) -> tuple[str, int] | None:
    """The last instruction to write a stored matrix result, and the wait states between the two. None with no MFMA."""
    if ("own_matrix_store", 0, 0, 0) not in listing.segments:
        return None
    segment = _segment(listing, "matrix_store")
    store = _first(segment, "store")
    writer = max(
        at for at in segment.cut(0, store).find("vector") if segment.code[at].writes & segment.code[store].reads
    )
    return segment.code[writer].mnemonic, segment.cut(writer + 1, store).states()


def read_padding(listing: Listing) -> Padding:
    def before(name: str, kind: Kind, number: int = 0) -> Segment:
        segment = _segment(listing, name, number)
        return segment.cut(0, _first(segment, kind))

    code = list(listing.kernels["probeOwnScalarBase"].code)
    load = _first(Segment(code), "load")
    writers = [at for at in Segment(code[:load]).find("vector") if code[at].writes & code[load].reads]
    gap = Segment(code[writers[-1] + 1 : load] if writers else [])
    stored = _segment(listing, "store_data")
    after_wide = stored.cut(_first(stored) + 1)
    before_store = before("before_store", "store").drained()
    return Padding(
        store_data=after_wide.padding(),
        scalar_base=gap.states() if gap.padding() else 0,
        clause=_between_accesses(_segment(listing, "clause")).padding(),
        before_store=before_store,
        serial_system_stores=bool(before("before_store", "store", 1).drained() - before_store),
    )
