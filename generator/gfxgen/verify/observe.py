"""Runs a program's kernels in the evaluator, and records what each call did."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gfxgen.isa.decoding.instructions import Reader
from gfxgen.isa.decoding.operands import Unknown
from gfxgen.isa.evaluation.memory import Event, Memory
from gfxgen.isa.evaluation.transfers import Layout
from gfxgen.isa.evaluation.wave import UNWRITTEN, Endless, Trapped, Wave
from gfxgen.probes.listing import Listing, Segment
from gfxgen.verify.calls.base import Call, Values
from gfxgen.verify.program import Program

# The first active lane is not lane 0, and the last is the wave's last.
_LANES = (3, 5, 6, 9, 12, 17, 20, 22, 25, 28, 30)


@dataclass
class Observed:
    """`events` has those of each instruction in `trace`. `unknown` names what stopped the evaluator, if any."""

    call: Call
    lanes: Sequence[int]
    trace: Segment = field(default_factory=lambda: Segment([]))
    events: list[list[Event]] = field(default_factory=list)
    results: list[list[int]] = field(default_factory=list)
    memory: Memory = field(default_factory=Memory)
    paused: int = 0
    trapped: bool = False
    endless: bool = False
    unknown: str = ""

    def values(self) -> list[Values]:
        return [
            {"lane": lane}
            | {name: given.values[place % len(given.values)] for name, given in self.call.arguments.items()}
            for place, lane in enumerate(self.lanes)
        ]


def observe(program: Program, listing: Listing, reader: Reader, size: int, layout: Layout | None) -> Iterator[Observed]:
    for name, numbers in program.kernels.items():
        lanes = [*_LANES[: program.calls[numbers[0]].lanes - 1], size - 1]
        seen: dict[int, Observed] = {}
        try:
            _run(program, listing, name, Wave(reader, size, lanes, layout), lanes, seen)
        except (Unknown, Trapped, Endless) as stop:
            last = seen[next(reversed(seen))] if seen else None
            if last and isinstance(stop, Unknown):
                last.unknown = str(stop)
            elif last:
                last.trapped, last.endless = isinstance(stop, Trapped), isinstance(stop, Endless)
            cause = str(stop) or f"the end of a kernel that stopped in {last.call if last else 'its first lines'}"
            seen |= {n: Observed(program.calls[n], lanes, unknown=cause) for n in numbers if n not in seen}
        else:
            lost = (n for n in numbers if n not in seen and not program.calls[n].condition)
            seen |= {number: Observed(program.calls[number], lanes, trapped=True) for number in list(lost)}
        yield from seen.values()


def _run(
    program: Program, listing: Listing, name: str, wave: Wave, lanes: list[int], seen: dict[int, Observed]
) -> None:
    flow = listing.kernels[name]
    now: Observed | None = None
    arguments: Iterator[Sequence[int]] = iter(())
    counted = 0
    for index in wave.run(flow):
        instruction = flow.code[index]
        if instruction.kind == "scalar_load" and now:
            # Through a pointer that the kernel was given, it reads a hidden argument, as some compilers' traps do.
            now.memory.events[counted:] = (e for e in now.memory.events[counted:] if e.address >> 40 != UNWRITTEN >> 8)
        if instruction.mnemonic == "call":
            number = instruction.operands()[0].constant
            now = seen[number] = Observed(program.calls[number], lanes)
            arguments = (argument.values for argument in now.call.arguments.values())
            wave.memory, wave.paused, counted = now.memory, 0, 0
        elif now and instruction.mnemonic == "given":
            values, operand = next(arguments, ()), instruction.operands()[0]
            if not values:
                raise Unknown("code in which the compiler has reordered volatile asm statements")
            for place, lane in enumerate(lanes):
                wave.write(operand, lane, values[place % len(values)])
        elif now and not wave.used_stack:
            if instruction.mnemonic == "result":
                now.results.append([wave.read(instruction.operands()[0], lane) for lane in lanes])
            now.trace.code.append(instruction)
            now.events.append(now.memory.events[counted:])
            now.paused, counted = wave.paused, len(now.memory.events)
