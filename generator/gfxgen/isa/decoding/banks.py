"""Writes the whole number of each vector register into code that selects register banks."""

import re

from gfxgen.isa.control.dataflow import settle
from gfxgen.isa.control.flow import CannotAnalyse, Flow
from gfxgen.isa.decoding.instructions import Instruction, Reader
from gfxgen.isa.decoding.patterns import best_match, stem_of
from gfxgen.spec.instructions import instructions

_VECTOR = re.compile(r"(?<![\w.])v(?:\d+|\[\d+:\d+\])")


def with_banks(flow: Flow, reader: Reader) -> Flow:
    select, code = instructions().banks.select, list(flow.code)
    chosen = {
        at: code[at].operands()[0].constant & 0xFF for at in flow.of_kind("scalar") if code[at].mnemonic == select
    }
    if not any(chosen.values()):
        return flow

    def through(start: int, modes: frozenset[int]) -> frozenset[int]:
        last = next((at for at in reversed(range(start, flow.blocks[start])) if at in chosen), None)
        return modes if last is None else frozenset([chosen[last]])

    moved: dict[tuple[str, frozenset[int]], Instruction] = {}
    for start, modes in settle(flow, {0: frozenset([0])}, through, frozenset.union).items():
        for at in range(start, flow.blocks[start]):
            if at in chosen:
                modes = frozenset([chosen[at]])
            elif any(modes):
                key = code[at].text, modes
                if key not in moved:
                    texts = {_moved(code[at], mode) for mode in modes}
                    if len(texts) > 1:
                        raise CannotAnalyse(f"the register bank of '{code[at].text}' depends on the path to it")
                    moved[key] = reader.read(texts.pop())
                code[at] = moved[key]
    return Flow(code, flow.targets)


def _moved(instruction: Instruction, mode: int) -> str:
    banks = instructions().banks
    halves = []
    for half in instruction.text.split(" :: "):
        mnemonic, _, rest = half.partition(" ")
        fields = best_match(banks.fields, stem_of(mnemonic)) or ()
        if instruction.kind == "atomic" and instruction.results and fields[:1] == (0,):
            fields = banks.returning_atomic
        operands = rest.split(", ")
        for place, field in enumerate(fields[: len(operands)]):
            operands[place] = _shifted(operands[place], (mode >> 2 * field & 3) * banks.size)
        halves.append(f"{mnemonic} {', '.join(operands)}")
    return " :: ".join(halves)


def _shifted(operand: str, by: int) -> str:
    return _VECTOR.sub(lambda run: re.sub(r"\d+", lambda number: str(int(number[0]) + by), run[0]), operand)
