"""Fences."""

from collections.abc import Iterator

from gfxgen.operations.base import Kind, Operation
from gfxgen.spec.model import ORDERS, SCOPES


class Fence(Kind):
    FENCE = "fence"
    ACQUIRE = "acquire_fence"
    RELEASE = "release_fence"


def operations() -> Iterator[Operation]:
    for scope in SCOPES:
        yield from (Operation(Fence.FENCE, scope=scope, order=order) for order in ORDERS[1:])
        yield Operation(Fence.ACQUIRE, scope=scope, order="acquire")
        yield Operation(Fence.RELEASE, scope=scope, order="release")
