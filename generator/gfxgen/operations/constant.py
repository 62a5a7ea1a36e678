"""What is known at compile time."""

from collections.abc import Iterator
from itertools import product

from gfxgen.operations.base import Kind, Operation
from gfxgen.spec.model import HINTS, SCOPES


class Constant(Kind):
    LOAD_BITS = "load_bits"
    STORE_BITS = "store_bits"
    JOIN = "operator|"
    WAVE_SIZE = "wave_size"
    FIND_DEVICE = "find_device"
    CACHE_TYPE = "cache_type"


def of_policies() -> Iterator[Operation]:
    for kind, scope, hint in product((Constant.LOAD_BITS, Constant.STORE_BITS), SCOPES, HINTS):
        yield Operation(kind, 4, scope=scope, hint=hint)
    yield Operation(Constant.JOIN)
