"""Keys that a spec of format 1 may have, and that format 2 lacks."""

from typing import Annotated

from gfxgen.spec.model import Glob
from gfxgen.spec.values import Between

_WaitStates = Annotated[int, Between(0, 64)]

# By the name of their section's type. migrate.py turns those that have a type into their successors. The rest served
# asm that the headers no longer have, and the decoder reads past them.
RETIRED: dict[str, dict[str, object]] = {
    "Access": dict.fromkeys(("load", "offset_bits", "registers", "registers_in_mode")),
    "Assembly": dict.fromkeys(("dot_builtin", "matrix_builtin")),
    "Atomics": dict.fromkeys(("returning",)),
    "FieldWord": dict.fromkeys(("in_asm",)),
    "Hazards": {
        **dict.fromkeys(("before_access", "before_system_store", "after_store", "after_load", "dot")),
        "store_data": _WaitStates,
        "scalar_base": _WaitStates,
        "matrix": dict[Glob, _WaitStates],
    },
    "InstructionClass": dict.fromkeys(("carry",)),
    "Sync": dict.fromkeys(("group_release_waits_only_in",)),
    "Syntax": dict.fromkeys(("offset", "generic")),
}
