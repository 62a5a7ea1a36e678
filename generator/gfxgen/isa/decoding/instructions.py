"""From one line of LLVM's assembly to what the instruction reads, writes and waits on."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gfxgen.backends.family import Family
from gfxgen.isa.decoding.groups import Condition, Groups
from gfxgen.isa.decoding.operands import Operand, operand_of
from gfxgen.isa.decoding.patterns import best_match, keys_matching, matches, stem_of
from gfxgen.isa.decoding.registers import (
    HIGH_HALVES,
    LOW_HALVES,
    SCALAR,
    SPECIAL,
    first_half,
    registers_in,
    vector_count,
)
from gfxgen.spec.instructions import instructions
from gfxgen.spec.model import Assembly, InstructionClass, Kind, Role

ACCESSES: tuple[Kind, ...] = ("load", "store", "atomic")

_UNKNOWN = InstructionClass((), "opaque")
_COUNT = re.compile(r"(\w+)\((\d+)\)")
_NUMBER = re.compile(r"(?:0x[0-9a-fA-F]+|0|[1-9]\d*)$")
_REMARK = re.compile(r" ?/\*.*?\*/")
_CACHED = 200_000


class Queue(NamedTuple):
    """Operations with the same counter and name finish in order. Those with no name finish in any."""

    counter: str
    name: str | None


class Instruction:
    """Shared by every line with the same text, so it does not know where it is.

    `masks` has the registers of each operand, and `results` says how many of those, from the first, it writes. `data`
    has the registers that a wide store reads late, and `offset_data` has them instead if the store has a scalar offset.
    """

    __slots__ = (
        "copies", "data", "groups", "kind", "masks", "mnemonic", "offset_data", "queues", "reads", "results", "states",
        "text", "touches", "waits", "writes",
    )  # fmt: skip

    def __init__(self, text: str, mnemonic: str, kind: Kind) -> None:
        self.text = text
        self.mnemonic = mnemonic
        self.kind = kind
        self.reads = self.writes = self.touches = self.data = self.offset_data = self.groups = self.results = 0
        self.states = 1
        self.copies = False
        self.masks: Sequence[int] = ()
        self.queues: tuple[Queue, ...] = ()
        self.waits: dict[str, int] | None = None

    def words(self) -> list[str]:
        """The text of each operand, without the modifiers that follow the last. A label is only that."""
        return [operand.partition(" ")[0] for operand in self.text[len(self.mnemonic) + 1 :].split(", ")]

    def operands(self) -> list[Operand]:
        """Raises Unknown."""
        return list(map(operand_of, self.words()))


class _Form(NamedTuple):
    """What follows from the mnemonic alone. With `sources`, the operands before that many are the results."""

    known: InstructionClass
    results: int
    sources: int
    results_are_read: bool
    implicit_reads: int
    implicit_writes: int
    selects_by_vcc: bool
    unread_halves: int
    groups: int
    conditions: list[Condition]


class Reader:
    """Without a family it does not know the groups, and knows the counters' names only if it is given them."""

    def __init__(
        self, assembly: Assembly, family: Family | None = None, counters: dict[Role, str] | None = None
    ) -> None:
        self.assembly = assembly
        self.groups = Groups(family.pipeline.groups if family else {})
        self.half_registers = bool(family and family.assembly.half_registers)
        self.cache: dict[str, Instruction] = {}
        self._counters: dict[Role, str] = family.waits.by_role() if family else counters or {}
        self._all_counters = list(family.waits.counters if family else self._counters.values())
        self._narrow_store = family.syntax.narrow_store if family else 0
        self._patterns = {pattern: known for known in assembly.classes.values() for pattern in known.match}
        self._wait_counters = {text.split()[0]: counters for text, counters in assembly.waits.items()}
        self._forms: dict[str, _Form] = {}

    def modifiers(self, text: str) -> frozenset[str]:
        """The words of a memory instruction that are not about its address."""
        words = (word for word in text.replace(",", " ").split()[1:] if word[0].isalpha())
        ignored = (*self.assembly.addressing, *self.assembly.copying, *instructions().operands.absent)
        return frozenset(w for w in words if not registers_in(w) and w.partition(":")[0] not in ignored)

    def is_returning(self, modifier: str) -> bool:
        return matches(self.assembly.returning, modifier)

    def read(self, line: str) -> Instruction:
        """Compiled code repeats itself a great deal, so a caller in a hurry looks in `cache` first."""
        if len(self.cache) > _CACHED:
            self.cache.clear()
        text = (_REMARK.sub("", line) if "/*" in line else line).strip()
        if " :: " in text:
            instruction, second = map(self._decode, text.split(" :: ", 1))
            instruction.text = text
            instruction.reads |= second.reads
            instruction.writes |= second.writes
            instruction.touches |= second.touches
        else:
            instruction = self._decode(text)
        self.cache[line] = instruction
        return instruction

    def _form(self, mnemonic: str) -> _Form:
        known = best_match(self._patterns, mnemonic) or _UNKNOWN
        stem, operands = stem_of(mnemonic), instructions().operands
        exchanged = matches(operands.exchanged, stem)
        results = 0
        if known.kind in ("vector", "scalar", "get_address", "call") and not matches(operands.no_result, stem):
            results = 2 if exchanged else 1
        unread = {"low": HIGH_HALVES, "high": LOW_HALVES}
        self._forms[mnemonic] = form = _Form(
            known,
            results,
            max(keys_matching(operands.sources, stem), default=0),
            known.tied or exchanged or matches(operands.result_is_read, stem),
            sum(SPECIAL[name] for name in keys_matching(operands.implicit_reads, stem)),
            sum(SPECIAL[name] for name in keys_matching(operands.implicit_writes, stem)),
            matches(operands.select_by_vcc, stem),
            sum(unread[half] for half in keys_matching(operands.data_half, stem)),
            *self.groups.of(mnemonic, known.kind),
        )
        return form

    def _decode(self, text: str) -> Instruction:
        mnemonic, _, rest = text.partition(" ")
        form = self._forms.get(mnemonic) or self._form(mnemonic)
        known = form.known
        instruction = Instruction(text, mnemonic, known.kind)
        reads, writes = form.implicit_reads, form.implicit_writes
        if known.kind in ("wait", "hint"):
            instruction.waits = self._waits(mnemonic, rest) if rest or known.kind == "wait" else None
        elif known.kind == "padding":
            instruction.states = (_number(rest) or 0) % self.assembly.longest_nop + 1
        elif known.kind not in ("branch", "jump"):
            instruction.masks = operands = [registers_in(operand.partition(" ")[0]) for operand in rest.split(", ")]
            if known.counters or known.counter:
                self._access(instruction, form, operands)
            else:
                instruction.results = max(0, len(operands) - form.sources) if form.sources else form.results
                for mask in operands[: instruction.results]:
                    writes |= mask
                if form.selects_by_vcc and len(operands) == 3:
                    reads |= SPECIAL["vcc"]
            for mask in operands if form.results_are_read else operands[instruction.results :]:
                reads |= mask
        instruction.reads |= reads
        instruction.writes |= writes
        instruction.touches = instruction.reads | instruction.writes
        instruction.groups = form.groups
        for condition in form.conditions:
            if condition.holds(rest, instruction.writes):
                instruction.groups |= condition.bit
        return instruction

    def _waits(self, mnemonic: str, rest: str) -> dict[str, int]:
        known, number = instructions(), _number(rest.rpartition(" ")[2])
        if mnemonic in known.wait_for_all or (mnemonic == self.assembly.combined_wait and number == 0):
            return dict.fromkeys(self._all_counters, 0)
        if mnemonic in known.dependency_waits and number is not None:
            fields = known.dependencies.items()
            return {name: (number & bits.mask) >> bits.low for name, bits in fields if ~number & bits.mask}
        if mnemonic == self.assembly.combined_wait or mnemonic in known.dependency_waits:
            return {name.removeprefix(known.dependency_prefix): int(count) for name, count in _COUNT.findall(rest)}
        counters = self._wait_counters.get(mnemonic, ())
        # With a register for its count, what a wait does is not known.
        if number is None or registers_in(rest):
            return {}
        if len(counters) == 1:
            return {counters[0]: number}
        return {name: number >> 8 * place & 0xFF for place, name in enumerate(reversed(counters))}

    def _access(self, instruction: Instruction, form: _Form, operands: list[int]) -> None:
        known = form.known
        roles, result = known.counters, known.result
        modifiers = instruction.text.rpartition(", ")[2].split()[1:]
        if known.kind == "atomic" and not any(map(self.is_returning, modifiers)):
            roles, result = tuple("stores" if role == "loads" else role for role in roles), None
        instruction.copies = known.copies
        if any(word in self.assembly.copying for word in modifiers):
            instruction.copies, instruction.reads, result = True, SPECIAL["m0"], None
        names = [self._counters.get(role) or self._counters.get("loads", role) for role in roles]
        instruction.queues = tuple(Queue(name, known.queue) for name in ([known.counter] if known.counter else names))
        if known.data_hazard:
            widest = max(operands[1:] if result and not known.tied else operands, key=vector_count)
            if 4 * vector_count(widest) <= self._narrow_store:
                widest = 0
            if known.data_hazard == "without_scalar_offset" and operands[-1] & SCALAR:
                instruction.offset_data = widest
            else:
                instruction.data = widest
        if form.unread_halves:
            operands[0 if known.data_hazard == "without_scalar_offset" else 1] &= ~form.unread_halves
        if result:
            first = operands[0]
            halves = {"low16": first & LOW_HALVES, "high16": first & HIGH_HALVES, "first_half": first_half(first)}
            instruction.results, instruction.writes = 1, halves.get(result) or first


def _number(text: str) -> int | None:
    return int(text, 0) if _NUMBER.match(text) else None
