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
from gfxgen.isa.decoding.registers import FIRST_ACCUMULATOR, Registers, numbers_in, runs_in
from gfxgen.isa.evaluation.arithmetic import Lane, effects_of
from gfxgen.spec.instructions import instructions

AT_ENTRY = -1
# The group's size is not in the code. Most have this many threads; more would make separate buffers seem to overlap.
THREADS = tuple(range(0, 256, 5))

_MOST_WRITERS = 8
_DEEPEST = 100
_NEARBY = 24


class Samples(NamedTuple):
    """A value for each of THREADS, or one for all. What cannot be known is guessed, differently for each.

    It is `chosen` if it depends on the path that was taken, as a loop's counter does.
    """

    values: Sequence[int]
    by_thread: bool = False
    guessed: bool = False
    chosen: bool = False

    def at(self, place: int) -> int:
        return self.values[place % len(self.values)]


def _guess(seed: int, *, by_thread: bool) -> Samples:
    rng = random.Random(seed)
    return Samples([0, 0xFFFFFFFF, *(rng.getrandbits(32) for _ in THREADS[2:])], by_thread, guessed=True)


_GUESSES = {by_thread: [_guess(seed, by_thread=by_thread) for seed in range(7)] for by_thread in (False, True)}


class Values:
    """`address` gives an instruction's address from its index."""

    def __init__(self, flow: Flow, address: Callable[[int], int], *, is_kernel: bool) -> None:
        self.flow = flow
        self.address = address
        self.thread_number = next(runs_in(instructions().thread_number)).first if is_kernel else None
        self._writers: dict[int, list[int]] = {}
        self._reaching: dict[int, dict[int, frozenset[int]]] = {}
        self._results: dict[int, dict[int, Samples]] = {}

    def writers(self, index: int, number: int) -> frozenset[int]:
        """The instructions whose result the register may hold before this one, with AT_ENTRY for none."""
        code, start, mask = self.flow.code, self.flow.block_of(index), Registers(number).mask()
        for at in range(index - 1, max(start, index - _NEARBY) - 1, -1):
            if code[at].writes & mask:
                return frozenset([at])
        if number not in self._writers:
            self._writers[number] = [at for at, instruction in enumerate(code) if instruction.writes & mask]
        return self._last_in(number, start, index) or self._at_starts(number).get(start, frozenset([AT_ENTRY]))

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
        found = [None if at == AT_ENTRY else self._result(at, depth + 1).get(number) for at in writers]
        if found[0] and all(other == found[0] for other in found):
            return found[0]
        guesses = _GUESSES[number >= FIRST_ACCUMULATOR]
        return guesses[(number + min(writers)) % len(guesses)]._replace(chosen=len(writers) > 1)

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
            inputs = {number: self._held(index, number, depth) for number in effect.inputs()}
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
        found: set[tuple[int, int]] = set()
        seen: set[int] = set()
        stack = [(index, registers.first)] if registers else []
        while stack and len(seen) < _DEEPEST:
            at, number = stack.pop()
            for writer in self.writers(at, number):
                instruction = self.flow.code[writer]
                if writer == AT_ENTRY or instruction.kind == "scalar_load":
                    if number < FIRST_ACCUMULATOR:
                        found.add((writer, number))
                elif writer not in seen and matches(instructions().memory.pointer_arithmetic, instruction.mnemonic):
                    seen.add(writer)
                    stack += (
                        (writer, next(numbers_in(mask))) for mask in instruction.masks[instruction.results :] if mask
                    )
        return found


def _readers(inputs: dict[int, Samples]) -> Iterator[tuple[int, Callable[[int], int]]]:
    for place in range(max((len(samples.values) for samples in inputs.values()), default=1)):
        yield THREADS[place], {number: samples.at(place) for number, samples in inputs.items()}.__getitem__


def _like(inputs: dict[int, Samples], values: list[int]) -> Samples:
    sources = inputs.values()
    by_thread, guessed = any(samples.by_thread for samples in sources), any(samples.guessed for samples in sources)
    return Samples(values, by_thread, guessed, any(samples.chosen for samples in sources))
