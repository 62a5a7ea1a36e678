"""Copies from a global buffer into LDS."""

from collections.abc import Iterator
from itertools import product

from gfxgen.operations.base import Kind, Operation
from gfxgen.spec.model import HINTS, SCOPES


class Copy(Kind):
    TO_LDS = "CopyToLds"
    ASYNC = "AsyncCopyToLds"
    DIRECT = "DirectCopyToLds"
    BYTES = "lds_copy_bytes"


COPIES = (Copy.TO_LDS, Copy.ASYNC, Copy.DIRECT)


def operations() -> Iterator[Operation]:
    for kind, scope, hint in product(COPIES, SCOPES, HINTS):
        yield Operation(kind, 4, scope=scope, hint=hint)
    yield Operation(Copy.BYTES)
