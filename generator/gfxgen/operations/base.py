"""An operation: one public function, with the size, memory and policy that it is used with."""

from enum import Enum
from typing import Literal, NamedTuple, get_args

from gfxgen.spec.model import Hint, Order, Scope

# A generic address may be global or in LDS, and the compiler cannot tell which.
Space = Literal["global", "generic", "lds"]
Element = Literal["i32", "u32", "i64", "u64", "f32", "f64", "f16", "bf16", "f16x2", "bf16x2"]
Update = Literal["add", "sub", "min", "max", "and", "or", "xor", "exchange", "swap"]

SPACES: tuple[Space, ...] = get_args(Space)
INTEGERS: tuple[Element, ...] = ("i32", "u32", "i64", "u64")
FLOATS: tuple[Element, ...] = ("f32", "f64")
HALVES: tuple[Element, ...] = ("f16", "bf16", "f16x2", "bf16x2")

_ELEMENT_SIZES: dict[Element, int] = {"i64": 8, "u64": 8, "f64": 8, "f16": 2, "bf16": 2}


class Kind(Enum):
    """Each group of operations has a subclass, whose values are the functions' names in C++."""

    def __str__(self) -> str:
        return str(self.value)


class Operation(NamedTuple):
    """`size` is in bytes, and `update` is what an atomic does."""

    kind: Kind
    size: int = 0
    space: Space = "global"
    scope: Scope = "wave"
    order: Order = "relaxed"
    hint: Hint = "regular"
    element: Element | None = None
    update: Update | None = None

    def __str__(self) -> str:
        parts = [str(self.kind), self.element or (f"{self.size} bytes" if self.size else "")]
        if self.size or self.order != "relaxed":
            parts.append(f"{self.scope} scope")
        defaults = ("global", "relaxed", "regular")
        parts += [value for value in (self.space, self.order, self.hint) if value not in defaults]
        return ", ".join(filter(None, parts))


def size_of(element: Element) -> int:
    return _ELEMENT_SIZES.get(element, 4)


def releases(order: Order) -> bool:
    return order in ("release", "acq_rel", "seq_cst")


def acquires(order: Order) -> bool:
    return order in ("acquire", "acq_rel", "seq_cst")
