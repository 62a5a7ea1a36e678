"""Lowers every operation for one NVIDIA family, and arranges the results as its header lists them."""

from collections.abc import Iterable, Iterator
from itertools import chain, product
from typing import NamedTuple

from gfxgen import operations
from gfxgen.backends.lowered import Asm, Case, atomic_set, cases
from gfxgen.backends.ptx import lowering
from gfxgen.operations import Operation, Space
from gfxgen.spec.model import SCOPES, Family

_SPACES: tuple[Space, ...] = ("global", "generic")


class FamilyHeader(NamedTuple):
    loads: tuple[Case, ...]
    stores: tuple[Case, ...]
    reductions: tuple[Case, ...]
    fetches: tuple[Case, ...]
    swaps: tuple[Case, ...]
    fences: tuple[Case, ...]
    waits: tuple[Case, ...]
    reduction_atomics: str
    fetch_atomics: str
    system_atomics: str
    clock: Asm
    lane: Asm
    sleep: Asm
    nanoseconds: int


def _where(operation: Operation) -> str:
    return f"Scope == scope::{operation.scope} && {'Global' if operation.space == 'global' else '!Global'}"


def _accesses(family: Family, wanted: Iterable[Operation]) -> tuple[Case, ...]:
    """An ordered access at wave scope is made at group scope. Outside global memory there is no cache to hint to."""
    return cases(
        (
            f"Size == {o.size} && {_where(o)} && Order == order::{o.order} && Hint == temporal::{o.hint}",
            lowering.access(family, o),
        )
        for o in wanted
        if (o.scope != "wave" or o.order == "relaxed") and (o.space == "global" or o.hint == "regular")
    )


def _fetches() -> Iterator[Operation]:
    """PTX has no scope below the group, and seq_cst is a fence and then an acquire."""
    for scope, order, space in product(SCOPES[1:], operations.ORDERS[:-1], _SPACES):
        # Those that are left out differ from another only in their sign.
        yield from (
            operation
            for operation in operations.fetches(scope, order, space)
            if operation.kind in ("fetch_min", "fetch_max")
            or (operation.kind != "fetch_sub" and operation.element not in ("i32", "i64"))
        )


def family_header(family: Family) -> FamilyHeader:
    assert family.ordered, "the rules require it"
    everywhere = list(product(SCOPES[1:], _SPACES))
    fetches = list(_fetches())
    swaps = [operation for operation in fetches if operation.kind == "compare_exchange"]
    swaps += [Operation("compare_exchange", 2, space, scope) for scope, space in everywhere]
    return FamilyHeader(
        loads=_accesses(family, chain(operations.accesses("load"), operations.ordered_accesses("load_acquire"))),
        stores=_accesses(family, chain(operations.accesses("store"), operations.ordered_accesses("store_release"))),
        reductions=cases(
            (f"Operation == atomic::{o.hardware_atomic} && {_where(o)}", lowering.reduction(family, o))
            for scope, space in everywhere
            for o in operations.reductions(scope, space)
        ),
        fetches=cases(
            (
                f"Operation == atomic::{o.hardware_atomic} && {_where(o)} && Order == order::{o.order}",
                lowering.fetch(family, o),
            )
            for o in fetches
            if o.kind != "compare_exchange"
        ),
        swaps=cases(
            (f"Size == {o.size} && {_where(o)} && Order == order::{o.order}", lowering.fetch(family, o)) for o in swaps
        ),
        fences=cases(
            (
                f"Scope == scope::{o.scope} && Order {'==' if o.order == 'seq_cst' else '!='} order::seq_cst",
                lowering.fence(family, o),
            )
            for o in operations.fences()
        ),
        waits=cases(
            (f"What == awaited::{kind[5:]}", lowering.wait(family, Operation(kind))) for kind in operations.WAITS
        ),
        reduction_atomics=atomic_set(sorted(family.atomics.pointer)),
        fetch_atomics=atomic_set(sorted(family.ordered.fetch)),
        system_atomics=atomic_set(family.atomics.system),
        clock=lowering.special(family.sync.clock, '"=l"(ticks)'),
        lane=lowering.special(family.sync.lane, '"=r"(lane)'),
        sleep=lowering.special(family.sync.sleep, "", '"r"(nanoseconds)'),
        nanoseconds=family.sync.sleep_unit,
    )
