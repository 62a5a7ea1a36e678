"""A function as it was read, and its control flow: short branches, and jumps through registers."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from gfxgen.isa.control.flow import CannotAnalyse, Flow
from gfxgen.isa.decoding.banks import with_banks
from gfxgen.isa.decoding.instructions import Instruction, Reader
from gfxgen.isa.decoding.operands import Unknown, operand_of
from gfxgen.isa.evaluation.numbers import signed, unsigned
from gfxgen.isa.evaluation.values import Values


class Function(NamedTuple):
    """`address` takes any index up to the code's length. `target` gives the address that a branch names, if any.

    `first_from` gives the index of the first instruction at or after an address.
    """

    name: str
    is_kernel: bool
    code: Sequence[Instruction]
    address: Callable[[int], int]
    target: Callable[[int], int | None]
    first_from: Callable[[int], int]

    def index_of(self, address: int) -> int | None:
        index = self.first_from(address)
        return index if index < len(self.code) and self.address(index) == address else None


def flow_of(function: Function, reader: Reader) -> Flow:
    """Raises CannotAnalyse if control can reach something that cannot be followed."""
    code, bare = function.code, Flow(function.code, {})
    targets: dict[int, list[int]] = {}
    problems = {index: f"gfxgen cannot follow '{code[index].text}'" for index in bare.of_kind("opaque")}

    def link(index: int, addresses: Sequence[int | None]) -> None:
        found = [None if address is None else function.index_of(address) for address in addresses]
        targets[index] = [place for place in found if place is not None]
        if None in found:
            problems[index] = f"'{code[index].text}' leaves the function"

    def linked() -> Flow:
        flow = Flow(code, dict(targets))
        flow.alike = bare.alike
        return flow

    for index in bare.of_kind("branch", "jump"):
        link(index, [function.target(index)])
    computed = bare.of_kind("set_address", "add_address")
    # In any other function, a jump to an address that it did not work out is a return or a tail call.
    must_stay = function.is_kernel or bool(bare.of_kind("end"))
    values = Values(linked(), function.address, is_kernel=function.is_kernel, thorough=True) if computed else None
    for index in computed:
        addresses = _destinations(function, values, index) if values else None
        if addresses and (must_stay or all(function.index_of(address) is not None for address in addresses)):
            link(index, addresses)
        elif must_stay:
            problems[index] = f"'{code[index].text}' goes to a computed address"
    flow = linked()
    _refuse_if_reached(function, flow, problems)
    return with_banks(flow, reader)


def _destinations(function: Function, values: Values, index: int) -> list[int] | None:
    if (named := function.target(index)) is not None:
        return [named]
    text = function.code[index].words()[0]
    try:
        operand = operand_of(text, 64)
    except Unknown:
        return None
    if operand.registers:
        found = values.constants(index, operand.registers)
    else:
        # A literal of 32 bits is signed.
        found = [signed(operand.constant, 64 if "lit64" in text or operand.constant >> 32 else 32)]
    if found and function.code[index].kind == "add_address":
        return [unsigned(function.address(index + 1) + offset, 64) for offset in found]
    return found


def _refuse_if_reached(function: Function, flow: Flow, problems: Mapping[int, str]) -> None:
    reached = problems.keys() & flow.reachable(0) if problems else set()
    if reached:
        raise CannotAnalyse(f"{problems[min(reached)]}, at {function.address(min(reached)):#x}")
