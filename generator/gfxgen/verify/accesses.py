"""Each AMD access that a call made: the compiler's bits, and an atomic that the hardware and the bus have."""

from collections.abc import Iterator, Mapping

from gfxgen.isa.decoding.accesses import access_of, space_of
from gfxgen.isa.decoding.instructions import Instruction, Reader
from gfxgen.isa.decoding.patterns import matches
from gfxgen.operations.base import INTEGERS
from gfxgen.probes.reference import Accesses, Words
from gfxgen.spec.instructions import instructions
from gfxgen.spec.model import SCOPES, Kind
from gfxgen.verify.observe import Observed
from gfxgen.verify.results import Outcome, Status, expect, judge_bits

# The atomics of PCI Express.
_ON_THE_BUS = ("add_i", "exchange_i", "swap_i")


class AccessJudge:
    def __init__(self, own: Accesses, reader: Reader, *, has_descriptor: bool) -> None:
        self.own = own
        self.reader = reader
        self.has_descriptor = has_descriptor
        self.scope_words = Words().union(*(words for by_scope in own.modifiers.values() for words in by_scope))
        self.harmless = self.scope_words.union(*own.non_temporal.values())
        self.high_temporal: dict[Kind, Words] = {}

    def check(self, seen: Observed, twins: Mapping[str, Observed]) -> Iterator[Outcome]:
        call, kind = seen.call, seen.call.judged
        if kind is None:
            return
        # An access that went only to LDS has no use for bits.
        found = [
            instruction
            for instruction, events in zip(seen.trace.code, seen.events, strict=True)
            if instruction.kind == kind and (not call.model or any(event.place == "global" for event in events))
        ]
        if call.transposes:
            turning = any(matches(instructions().memory.transposing, i.mnemonic) for i in seen.trace.code)
            yield expect("accesses", turning, str(call), "a transposing load", seen.trace.show("load", "lds"))
        elif call.operation.space != "lds":
            yield expect("accesses", found, str(call), f"a vector {kind}", "none")
        if self.own.modifiers["load"][-1] == self.own.non_temporal["load"]:
            what = "this compiler's own atomics have a hint in place of a scope on this GPU, so no bits were compared"
            advice = "use a newer compiler: this one's own atomics have no scope on this GPU"
            yield Outcome("accesses", "note", what, "a newer compiler", " ".join(self.own.non_temporal["load"]), advice)
            return
        for instruction in dict.fromkeys(found):
            outcome = (
                self._like_twin(seen, instruction, twins[call.twin]) if call.twin else self._bits(seen, instruction)
            )
            if outcome.status != "passed" and self._is_volatile(instruction):
                if call.strays:
                    outcome = outcome._replace(status="passed")
                elif not self.has_descriptor:
                    outcome = outcome._replace(
                        status="note", expected="its own bits, for which the spec needs a descriptor"
                    )
            yield outcome
            if kind == "atomic":
                yield from self._atomic(seen, instruction)

    def _is_volatile(self, instruction: Instruction) -> bool:
        """Such an access has system scope and no hint. The manual allows it where no descriptor reaches."""
        own = self.own.volatile.get(instruction.kind)
        return space_of(instruction) != "buffer" and self.reader.modifiers(instruction.text) == own

    def _like_twin(self, seen: Observed, instruction: Instruction, twin: Observed) -> Outcome:
        """Some GPUs give every access bits that the compiler's intrinsics leave out."""
        own = self.reader.modifiers(twin.trace.code[twin.trace.find()[0]].text)
        expected = own - {*instructions().memory.not_for_loads} | self.own.modifiers[instruction.kind][0]
        status = judge_bits(self.reader.modifiers(instruction.text), [expected], Words(), self.scope_words | expected)
        return Outcome("accesses", status, str(seen.call), " ".join(sorted(expected)) or "no bits", instruction.text)

    def _bits(self, seen: Observed, instruction: Instruction) -> Outcome:
        operation, kind = seen.call.operation, instruction.kind
        words = self.reader.modifiers(instruction.text)
        scopes, hinted = self.own.modifiers[kind][SCOPES.index(operation.scope) :], Words()
        if kind == "atomic":
            # One that returns a value says so in a word that is no part of its scope.
            words = Words(word for word in words if not (instruction.writes and self.reader.is_returning(word)))
        elif operation.hint == "non_temporal":
            hinted = self.own.non_temporal[kind]
        elif operation.hint == "high_temporal":
            # No builtin gives this hint. But every access that has it must say the same.
            hinted = self.high_temporal.setdefault(kind, words - self.harmless)
        status = judge_bits(words, scopes, hinted, self.harmless | hinted)
        # No macro tells the headers that a group spans caches, so a load at group scope may always allow for it.
        in_group = operation.scope == "group" and kind == "load"
        if status == "note" and (seen.call.at_least or operation.space == "lds" or in_group):
            status = "passed"
        expected = f"a {kind} with {' '.join(sorted(scopes[0] | hinted)) or 'no bits'}"
        return Outcome("accesses", status, str(seen.call), expected, instruction.text)

    def _atomic(self, seen: Observed, instruction: Instruction) -> Iterator[Outcome]:
        operation, name = seen.call.operation, access_of(instruction).operation
        if operation.scope == "system" and space_of(instruction) != "lds":
            expected = "an integer sum, an exchange or a swap, which the bus carries"
            yield expect("accesses", name in _ON_THE_BUS, str(seen.call), expected, instruction.text)
        is_plain = operation.scope != "system" or operation.update in ("add", "sub", "exchange")
        if operation.element in INTEGERS and is_plain and operation.update != "swap":
            expected = "the hardware's atomic, and no loop of swaps"
            # A spec may know of fewer atomics that cross the bus than there are. That is only slower.
            if_swaps: Status = "note" if operation.scope == "system" else "failed"
            status = if_swaps if name.startswith("swap") else "passed"
            yield Outcome("accesses", status, str(seen.call), expected, instruction.text)
