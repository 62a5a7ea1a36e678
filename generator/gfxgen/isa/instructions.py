"""From one line of LLVM's assembly to what the instruction reads, writes and waits on."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import TypeVar

from gfxgen.isa.registers import LOW_HALVES, SCALAR, first_half, registers_in, vector_count
from gfxgen.spec.model import Assembly, InstructionClass, Kind, Role

NARROW_STORE_BYTES = 8
T = TypeVar("T")

ACCESSES: tuple[Kind, ...] = ("load", "store", "atomic")

_UNKNOWN = InstructionClass((), "opaque")
_COUNT = re.compile(r"(\w+)\((\d+)\)")
_CACHED = 100_000


def best_match(patterns: Mapping[str, T], mnemonic: str) -> T | None:
    """The longest pattern is the most particular."""
    matching = [pattern for pattern in patterns if fnmatchcase(mnemonic, pattern)]
    return patterns[max(matching, key=len)] if matching else None


class Instruction:
    """Shared by every line with the same text, so it does not know where it is."""

    __slots__ = (
        "counted",
        "data",
        "kind",
        "mnemonic",
        "queue",
        "reads",
        "states",
        "text",
        "touches",
        "waits",
        "writes",
    )

    def __init__(self, text: str, mnemonic: str, kind: Kind) -> None:
        self.text = text
        self.mnemonic = mnemonic
        self.kind = kind
        self.reads = self.writes = self.touches = 0
        self.data = 0  # The registers that a wide store reads late.
        self.states = 1
        self.counted: tuple[Role, ...] = ()
        self.queue: str | None = None
        self.waits: dict[str, int] | None = None

    def operand(self, index: int) -> str:
        return self.text[len(self.mnemonic) :].split(",")[index].strip()


class Reader:
    def __init__(self, assembly: Assembly) -> None:
        self.assembly = assembly
        self._patterns = {pattern: known for known in assembly.classes.values() for pattern in known.match}
        self._wait_counters = {text.split()[0]: counters for text, counters in assembly.waits.items()}
        self._classes: dict[str, InstructionClass] = {}
        self.cache: dict[str, Instruction] = {}

    def class_of(self, mnemonic: str) -> InstructionClass:
        if mnemonic not in self._classes:
            self._classes[mnemonic] = best_match(self._patterns, mnemonic) or _UNKNOWN
        return self._classes[mnemonic]

    def modifiers(self, text: str) -> frozenset[str]:
        """The words of a memory instruction that are not about its address."""
        words = (word for word in text.replace(",", " ").split()[1:] if word[0].isalpha() and word != "null")
        return frozenset(
            w for w in words if not registers_in(w) and w.partition(":")[0] not in self.assembly.addressing
        )

    def is_returning(self, modifier: str) -> bool:
        return any(fnmatchcase(modifier, pattern) for pattern in self.assembly.returning)

    def read(self, line: str) -> Instruction:
        """Compiled code repeats itself a great deal, so a caller in a hurry looks in `cache` first."""
        if len(self.cache) > _CACHED:
            self.cache.clear()
        text = line.strip()
        mnemonic, _, rest = text.partition(" ")
        known = self.class_of(mnemonic)
        instruction = self.cache[line] = Instruction(text, mnemonic, known.kind)
        if known.kind == "wait":
            instruction.waits = self._waits(mnemonic, rest)
        elif known.kind == "padding":
            instruction.states = int(rest, 0) % self.assembly.longest_nop + 1
        elif known.kind not in ("hint", "branch", "jump"):
            operands = list(map(registers_in, rest.split(",")))
            written = 0
            if known.kind in ("vector", "scalar", "get_address"):
                written = 2 if known.carry else 1
                instruction.writes = operands[0] | (operands[1] & SCALAR if known.carry else 0)
                instruction.reads = operands[1] & ~SCALAR if known.carry else 0
            elif known.counters:
                written = self._access(instruction, known, operands)
            for mask in operands[written:]:
                instruction.reads |= mask
            instruction.touches = instruction.reads | instruction.writes
        return instruction

    def _waits(self, mnemonic: str, rest: str) -> dict[str, int]:
        if mnemonic == self.assembly.combined_wait:
            return {name: int(count) for name, count in _COUNT.findall(rest)}
        counters = self._wait_counters.get(mnemonic, ())
        # With a register for its count, what a wait does is not known.
        if not counters or registers_in(rest):
            return {}
        count = int(rest.split()[-1], 0)
        if len(counters) == 1:
            return {counters[0]: count}
        return {name: count >> 8 * place & 0xFF for place, name in enumerate(reversed(counters))}

    def _access(self, instruction: Instruction, known: InstructionClass, operands: list[int]) -> int:
        """Returns how many of the first operands are only written."""
        instruction.counted, instruction.queue = known.counters, known.queue
        result = known.result
        words = instruction.text.split()
        if known.kind == "atomic" and not any(map(self.is_returning, words[1:])):
            instruction.counted = tuple("stores" if role == "loads" else role for role in known.counters)
            result = None
        if words[-1] in self.assembly.copying:
            result = None
        if known.data_hazard == "always" or (known.data_hazard and not operands[-1] & SCALAR):
            widest = max(operands[bool(result) :], key=vector_count)
            instruction.data = widest if 4 * vector_count(widest) > NARROW_STORE_BYTES else 0
        if result is None:
            return 0
        first = operands[0]
        halves = {"low16": first & LOW_HALVES, "high16": first & ~LOW_HALVES, "first_half": first_half(first)}
        instruction.writes = halves.get(result) or first
        return 0 if known.tied else 1
