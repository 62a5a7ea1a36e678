"""A buffer's atomics, and the trap for a size that is too large."""

from typing import NamedTuple

from gfxgen.backends.family import Family
from gfxgen.backends.lowered import Asm, Builtin, Lowered, atomic_set

# Those for which LLVM has an intrinsic.
_INTRINSICS = (
    "add_i32", "add_i64", "add_f32", "add_f64", "add_f16x2", "add_bf16x2",
    "max_i32", "max_u32", "max_i64", "max_u64", "max_f32", "max_f64",
)  # fmt: skip


class Buffer(NamedTuple):
    atomics: str
    read_group: str
    trap: Lowered


def facts(family: Family) -> Buffer:
    return Buffer(
        atomic_set(name for name in _INTRINSICS if name in family.atomics.buffer),
        hex(family.syntax.read_group) if family.wave.dual_issue else "0",
        Asm(family.sync.trap) if family.sync.trap else Builtin("__builtin_trap();"),
    )
