"""The sections of a spec that only NVIDIA GPUs have."""

from typing import Annotated, Literal, NamedTuple

from gfxgen.spec.model import AtomicOperation, Mnemonic, Modifier, Modifiers, Order, Scope, Size
from gfxgen.spec.values import Between


class Fences(NamedTuple):
    """The fence of each scope, where the compiler has no builtin for it."""

    source: str
    instructions: dict[Scope, Mnemonic]
    acquire: Mnemonic | None = None


class Ordered(NamedTuple):
    """PTX's accesses and atomics with an order. {scope} takes the order's qualifier and then the scope's.

    `loses_scope` has the hints with which ptxas drops a relaxed load's scope.
    """

    source: str
    scopes: dict[Scope, Modifier]
    orders: dict[Order, Modifier]
    any_memory: Modifier
    load: dict[Size, Mnemonic]
    store: dict[Size, Mnemonic]
    fetch: dict[AtomicOperation, Mnemonic]
    total_fence: Mnemonic
    read_only: Modifiers = ""
    loses_scope: tuple[Modifier, ...] = ()


class Copies(NamedTuple):
    """The copies into shared memory, by size, on the processors from the number `since` on; and the prefetch."""

    source: str
    since: Annotated[int, Between(0, 9999)] = 0
    start: dict[Literal[4, 8, 16], Mnemonic] = {}
    commit: Mnemonic | None = None
    wait: Mnemonic | None = None
    prefetch: Modifier | None = None
