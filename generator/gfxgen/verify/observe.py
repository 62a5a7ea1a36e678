"""Runs the kernels that make calls, for a few lanes of one wave, and records what each call did."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gfxgen.isa.decoding.operands import Unknown
from gfxgen.isa.executor.image import Routine
from gfxgen.isa.executor.launch import MOST_STEPS, place_arguments, start_kernel
from gfxgen.isa.executor.memory import Event
from gfxgen.isa.executor.timing import Backlog, Schedule
from gfxgen.isa.executor.transfers import Transfer
from gfxgen.isa.executor.wave import Endless, Hardware, Issued, Trapped, Wave
from gfxgen.probes.listing import Listing, Segment
from gfxgen.verify.calls.base import Call, Values
from gfxgen.verify.calls.kernels import Kernels
from gfxgen.verify.recording import Recording

# The first active lane is not lane 0, and the last is the wave's last.
_LANES = (3, 5, 6, 9, 12, 17, 20, 22, 25, 28, 30)


@dataclass
class Observed:
    """For each instruction in `trace`, `events` has its accesses and `in_flight` what was unfinished before it.

    `last_words` has word 3 of each descriptor that was used. `unknown` names what stopped the executor, if anything.
    """

    call: Call
    lanes: Sequence[int]
    trace: Segment = field(default_factory=lambda: Segment([]))
    events: list[list[Event]] = field(default_factory=list)
    in_flight: list[list[Issued]] = field(default_factory=list)
    results: list[list[int]] = field(default_factory=list)
    memory: Recording = field(default_factory=Recording)
    last_words: set[int] = field(default_factory=set)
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


def observe(kernels: Kernels, listing: Listing, hardware: Hardware) -> Iterator[Observed]:
    calls = kernels.calls
    for name, numbers in kernels.numbers.items():
        lanes = [*_LANES[: calls[numbers[0]].lanes - 1], hardware.wave_size - 1]
        seen: dict[int, Observed] = {}
        try:
            _run(calls, listing, name, hardware, lanes, seen)
        except (Unknown, Trapped, Endless) as stop:
            last = seen[next(reversed(seen))] if seen else None
            if last and isinstance(stop, Unknown):
                last.unknown = str(stop)
            elif last:
                last.trapped, last.endless = isinstance(stop, Trapped), isinstance(stop, Endless)
            cause = str(stop) or f"the end of a kernel that stopped in {last.call if last else 'its first lines'}"
            seen |= {n: Observed(calls[n], lanes, unknown=cause) for n in numbers if n not in seen}
        else:
            lost = (n for n in numbers if n not in seen and not calls[n].condition)
            seen |= {number: Observed(calls[number], lanes, trapped=True) for number in list(lost)}
        yield from seen.values()


def _run(
    calls: Sequence[Call], listing: Listing, name: str, hardware: Hardware, lanes: list[int], seen: dict[int, Observed]
) -> None:
    backlog = Backlog(Recording(), Schedule())
    wave = Wave(hardware, Routine.of_flow(listing.kernels[name]), lanes, backlog)
    start_kernel(wave, listing.descriptors[name], b"")
    transfers: list[Transfer] = []
    wave.on_issue = transfers.append
    now: Observed | None = None
    arguments: Iterator[Sequence[int]] = iter(())
    for _ in range(MOST_STEPS):
        if wave.ended:
            return
        transfers.clear()
        in_flight = wave.in_flight()
        instruction = wave.step()
        if instruction.mnemonic == "call":
            number = instruction.operands()[0].constant
            now = seen[number] = Observed(calls[number], lanes)
            arguments = (argument.values for argument in now.call.arguments.values())
            backlog.memory, wave.paused = now.memory, 0
            place_arguments(now.memory, b"")
        elif now and instruction.mnemonic == "given":
            values = next(arguments, ())
            if not values:
                raise Unknown("code in which the compiler has reordered volatile asm statements")
            wave.registers.write(instruction.operands()[0], lanes, [values[k % len(values)] for k in range(len(lanes))])
        elif now and not wave.used_stack:
            if instruction.mnemonic == "result":
                now.results.append(list(wave.registers.read(instruction.operands()[0], lanes)))
            events = [event for transfer in transfers for event in transfer.events() if not event.is_loaders()]
            now.trace.code.append(instruction)
            now.events.append(events)
            now.in_flight.append(in_flight)
            now.memory.events += events
            now.last_words.update(t.descriptor >> 96 for t in transfers if t.descriptor is not None)
            now.paused = wave.paused
    raise Endless
