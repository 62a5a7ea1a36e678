"""Machine code that is ready to run: its functions, their addresses, and what each kernel expects at its start."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from gfxgen.isa.control.flow import Flow
from gfxgen.isa.control.functions import Function
from gfxgen.isa.decoding.instructions import Instruction, Reader
from gfxgen.isa.decoding.operands import Unknown
from gfxgen.isa.decoding.text import printed_functions
from gfxgen.spec.instructions import instructions

_DESCRIPTOR = re.compile(r"\.amdhsa_kernel (\S+)(.*?)\.end_amdhsa_kernel", re.DOTALL)


class Routine(NamedTuple):
    """`target` gives the index that a branch goes to, and `address` the address of an index.

    `pc` is what the instruction that reads the program counter gives at an index. In assembly text that is zero, so
    that the relative address of a symbol is simply its address.
    """

    code: Sequence[Instruction]
    target: Callable[[int], int | None]
    address: Callable[[int], int] = int
    pc: Callable[[int], int] = lambda _: 0

    @classmethod
    def of_flow(cls, flow: Flow) -> "Routine":
        return cls(flow.code, lambda index: flow.targets.get(index, [len(flow.code)])[0])


# A kernel descriptor's directives, without their prefix, and their values.
Descriptor = Mapping[str, int]


def read_descriptors(text: str) -> dict[str, Descriptor]:
    """By kernel, from a compiler's assembly."""
    return {
        kernel: {name: int(value) for name, value in re.findall(r"\.amdhsa_(\w+) (\d+)$", body, re.MULTILINE)}
        for kernel, body in _DESCRIPTOR.findall(text)
    }


def unpack_descriptor(packed: bytes) -> Descriptor:
    """From the bytes of an object's NAME.kd."""
    launch = instructions().launch
    return {name: packed[launch.requests_at] >> bit & 1 for bit, name in enumerate(launch.user_registers)}


class Image:
    """`constants` has the bytes that the loader puts in memory, by address. `is_linked` is false for assembly text."""

    def __init__(
        self,
        functions: Iterable[Function],
        descriptors: Mapping[str, Descriptor],
        constants: Mapping[int, bytes],
        *,
        is_linked: bool,
    ) -> None:
        self.functions = {function.name: function for function in functions}
        self.descriptors = descriptors
        self.constants = constants
        self.is_linked = is_linked

    def routine(self, name: str) -> Routine:
        function = self.functions[name]

        def target(index: int) -> int | None:
            address = function.target(index)
            return None if address is None else function.first_from(address)

        routine = Routine(function.code, target, function.address)
        return routine._replace(pc=lambda index: function.address(index + 1)) if self.is_linked else routine

    def locate(self, address: int) -> tuple[Routine, int]:
        """Where a call or a return goes."""
        for name, function in self.functions.items():
            if (index := function.index_of(address)) is not None:
                return self.routine(name), index
        raise Unknown(f"a jump to {address:#x}, where there is no code")


def image_of_text(text: str, reader: Reader) -> Image:
    """From what a compiler prints. An instruction's address is the number of its line."""
    starts = {function.name: function.address(0) for function in printed_functions(text, reader)}
    relocations = instructions().launch.relocations

    def resolved(found: re.Match[str]) -> str:
        symbol, kind = found.groups()
        return str(starts[symbol] >> relocations[kind]) if symbol in starts and kind in relocations else found[0]

    linked = re.sub(r"(?<=, )([\w.$]+)@([\w@]+)(?:\+\d+)?", resolved, text)
    return Image(printed_functions(linked, reader), read_descriptors(text), {}, is_linked=False)
