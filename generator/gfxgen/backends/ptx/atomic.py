"""The atomics that give the old value."""

from typing import NamedTuple

from gfxgen.backends.family import Family
from gfxgen.backends.lowered import atomic_set
from gfxgen.backends.ptx.forms import CONSTRAINTS, Form, form, ordered


class Atomic(NamedTuple):
    available: str
    system: str
    fetches: tuple[tuple[str, Form], ...]
    swaps: tuple[tuple[int, Form], ...]


def _form(mnemonic: str, size: int, *operands: str) -> Form:
    register = CONSTRAINTS[size]
    arguments = "".join(f", %{number}" for number, _ in enumerate(operands, 2))
    inputs = "".join(f', "{register}"({name})' for name in operands)
    return form(mnemonic, f"%0, [%1]{arguments};", f'"={register}"(old)', f'"l"(at){inputs}')


def instructions(family: Family) -> Atomic:
    fetches = ordered(family).fetch
    return Atomic(
        atomic_set(fetches),
        atomic_set(family.atomics.system),
        tuple((name, _form(text, 8 if name.endswith("64") else 4, "value")) for name, text in fetches.items()),
        tuple((size, _form(text, size, "guess", "value")) for size, text in family.atomics.swap.items()),
    )
