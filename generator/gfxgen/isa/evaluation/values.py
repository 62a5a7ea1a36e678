"""What a register holds at an instruction, worked out backwards and only when it is asked for."""

import random
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from gfxgen.isa.control.dataflow import settle
from gfxgen.isa.control.flow import Flow
from gfxgen.isa.decoding.operands import Operand, Unknown, operand_of
from gfxgen.isa.decoding.patterns import matches, stem_of
from gfxgen.isa.decoding.registers import EXEC, FIRST_ACCUMULATOR, Registers, numbers_in, runs_in
from gfxgen.isa.evaluation.arithmetic import Lane, effects_of
from gfxgen.spec.instructions import instructions

AT_ENTRY = -1
# The threads that are sampled: the first of each wave, and some others.
THREADS = (0, 1, 5, 31, 32, 63, 64, 65, 96, 127, 128, 170, 192, 255)

_MOST_WRITERS = 8
_DEEPEST = 100
_NEARBY = 24
# In blocks.
_SMALL_FUNCTION, _LITTLE_WAY = 300, 40


class Samples(NamedTuple):
    """A value for each of THREADS, or one for all. What cannot be known is guessed, differently for each.

    A mask has all its bits set for a thread that is in it.
    """

    values: Sequence[int]
    by_thread: bool = False
    guessed: bool = False

    def at(self, place: int) -> int:
        return self.values[place % len(self.values)]


def _guess(seed: int, *, by_thread: bool) -> Samples:
    rng = random.Random(seed)
    return Samples([0, 0xFFFFFFFF, *(rng.getrandbits(32) for _ in THREADS[2:])], by_thread, guessed=True)


_GUESSES = {by_thread: [_guess(seed, by_thread=by_thread) for seed in range(7)] for by_thread in (False, True)}


class Values:
    """`address` gives an instruction's address from its index.

    In a large function it looks only a little way back for a register's writers, unless it is `thorough`.
    """

    def __init__(self, flow: Flow, address: Callable[[int], int], *, is_kernel: bool, thorough: bool = False) -> None:
        self._looks_far = thorough or len(flow.blocks) <= _SMALL_FUNCTION
        self.flow = flow
        self.address = address
        self.thread_number = next(runs_in(instructions().thread_number)).first if is_kernel else None
        self._writers: dict[int, list[int]] = {}
        self._reaching: dict[int, dict[int, frozenset[int]]] = {}
        self._results: dict[int, dict[int, Samples]] = {}

    def writers(self, index: int, number: int) -> frozenset[int]:
        """The instructions whose result the register may hold before this one, with AT_ENTRY for none.

        It is empty if they are too far away.
        """
        code, start, mask = self.flow.code, self.flow.block_of(index), Registers(number).mask()
        for at in range(index - 1, max(start, index - _NEARBY) - 1, -1):
            if code[at].writes & mask:
                return frozenset([at])
        if not self._looks_far:
            return self._near(index, mask)
        if number not in self._writers:
            self._writers[number] = [at for at, instruction in enumerate(code) if instruction.writes & mask]
        return self._last_in(number, start, index) or self._at_starts(number).get(start, frozenset([AT_ENTRY]))

    def _near(self, index: int, mask: int) -> frozenset[int]:
        flow, found, seen = self.flow, set[int](), set[int]()
        stack = [(flow.block_of(index), index)]
        while stack:
            start, end = stack.pop()
            writer = next((at for at in range(end - 1, start - 1, -1) if flow.code[at].writes & mask), None)
            if writer is not None or not start:
                found.add(AT_ENTRY if writer is None else writer)
            for last in set(flow.before(start)) - seen if writer is None else ():
                seen.add(last)
                stack.append((flow.block_of(last), last + 1))
            if len(seen) > _LITTLE_WAY:
                return frozenset()
        return frozenset(found)

    def _last_in(self, number: int, start: int, end: int) -> frozenset[int]:
        writers = self._writers[number]
        place = bisect_left(writers, end)
        return frozenset(at for at in writers[max(place - 1, 0) : place] if at >= start)

    def _at_starts(self, number: int) -> dict[int, frozenset[int]]:
        if number not in self._reaching:
            self._reaching[number] = settle(
                self.flow,
                {0: frozenset([AT_ENTRY])},
                lambda start, found: self._last_in(number, start, self.flow.blocks[start]) or found,
                lambda old, new: old if len(old) > _MOST_WRITERS else old | new,
            )
        return self._reaching[number]

    def constant(self, index: int, registers: Registers) -> int | None:
        samples = self.of(index, Operand(registers))
        return None if samples.guessed or samples.by_thread else samples.values[0]

    def result(self, index: int, registers: Registers) -> int | None:
        """What this instruction leaves in one register, if that is a constant."""
        samples = self._result(index, 0).get(registers.first)
        return None if samples is None or samples.guessed or samples.by_thread else samples.values[0]

    def constants(self, index: int, registers: Registers) -> list[int] | None:
        """Every value that the registers may have, if each path to here sets them together, and to a constant."""
        writers = self.writers(index, registers.first + registers.length - 1)
        if AT_ENTRY in writers or len(writers) > _MOST_WRITERS:
            return None
        if len(writers) == 1:
            found = [self.constant(index, registers)]
        else:
            found = [self.constant(at + 1, registers) for at in sorted(writers)]
        return None if None in found else [value for value in found if value is not None]

    def of(self, index: int, operand: Operand) -> Samples:
        inputs = {n: self._held(index, n, 0) for n in (operand.registers.numbers() if operand.registers else ())}
        return _like(inputs, [operand.read(read) for _, read in _readers(inputs)])

    def _held(self, index: int, number: int, depth: int) -> Samples:
        writers = self.writers(index, number)
        if writers == {AT_ENTRY} and number == self.thread_number:
            return Samples(THREADS, by_thread=True)
        if writers == {AT_ENTRY} and number in (EXEC, EXEC + 1) and self.thread_number is not None:
            return Samples([0xFFFFFFFF])
        found = [None if at == AT_ENTRY else self._result(at, depth + 1).get(number) for at in writers]
        if found and found[0] and all(other == found[0] for other in found):
            return found[0]
        guesses = _GUESSES[number >= FIRST_ACCUMULATOR]
        return guesses[(number + min(writers, default=0)) % len(guesses)]

    def _result(self, index: int, depth: int) -> dict[int, Samples]:
        if index not in self._results:
            # This also ends the search at a value that a loop computes from itself.
            self._results[index] = {}
            with suppress(Unknown):
                self._results[index] = self._computed(index, depth) if depth < _DEEPEST else {}
        return self._results[index]

    def _computed(self, index: int, depth: int) -> dict[int, Samples]:
        instruction = self.flow.code[index]
        following = self.address(index + 1) if instruction.kind in ("get_address", "call") else 0
        if instruction.kind == "call":
            halves = operand_of(instruction.words()[0]).written(following, int)
            return {number: Samples([value]) for number, value in halves.items()}
        if matches(instructions().lanes.first, stem_of(instruction.mnemonic)):
            result, source = (operand.registers for operand in instruction.operands())
            return {result.first: self._held(index, source.first, depth)} if result and source else {}
        results = {}
        for effect in effects_of(instruction.text):
            inputs = {number: self._held(index, number, depth) for number in effect.inputs}
            if "lane" in effect.statement.reads:
                inputs[-1] = Samples(THREADS, by_thread=True)
            outcomes = [effect.apply(read, Lane(thread % 64, 64, following)) for thread, read in _readers(inputs)]
            for number in outcomes[0].registers:
                results[number] = _like(inputs, [outcome.registers[number] for outcome in outcomes])
            for number in (number for mask in effect.masks for number in mask.numbers()):
                results[number] = _like(inputs, [0xFFFFFFFF if outcome.bit else 0 for outcome in outcomes])
        return results

    def origins(self, index: int, registers: Registers | None) -> set[tuple[int, int]]:
        """Where a pointer came from: each scalar register that it is a sum of, with the load that filled it."""
        return {
            (writer, number)
            for writer, number in (self.ancestors(index, registers.first) if registers else ())
            if number < FIRST_ACCUMULATOR and (writer == AT_ENTRY or self.flow.code[writer].kind == "scalar_load")
        }

    def ancestors(self, index: int, number: int) -> Iterator[tuple[int, int]]:
        """Each instruction that a part of a pointer passed through, with the register that it wrote."""
        seen: set[int] = set()
        stack = [(index, number)]
        while stack and len(seen) < _DEEPEST:
            at, number = stack.pop()
            for writer in self.writers(at, number):
                yield writer, number
                instruction = self.flow.code[writer]
                is_arithmetic = matches(instructions().memory.pointer_arithmetic, instruction.mnemonic)
                if writer != AT_ENTRY and writer not in seen and is_arithmetic:
                    seen.add(writer)
                    sources = instruction.masks[instruction.results :]
                    stack += ((writer, next(numbers_in(mask))) for mask in sources if mask)


def _readers(inputs: dict[int, Samples]) -> Iterator[tuple[int, Callable[[int], int]]]:
    for place in range(max((len(samples.values) for samples in inputs.values()), default=1)):
        yield THREADS[place], {number: samples.at(place) for number, samples in inputs.items()}.__getitem__


def _like(inputs: dict[int, Samples], values: list[int]) -> Samples:
    sources = inputs.values()
    by_thread, guessed = any(samples.by_thread for samples in sources), any(samples.guessed for samples in sources)
    return Samples(values, by_thread, guessed)
