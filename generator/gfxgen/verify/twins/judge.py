"""Compiles and evaluates pairs of kernels, and compares what each did."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from gfxgen.backends.family import Family
from gfxgen.files import write_files
from gfxgen.isa.decoding.instructions import Reader
from gfxgen.isa.decoding.operands import Unknown, operand_of
from gfxgen.isa.evaluation.memory import LDS_APERTURE, PRIVATE_APERTURE, Memory, Place
from gfxgen.isa.evaluation.wave import Endless, Trapped, Wave
from gfxgen.operations.access import Access
from gfxgen.operations.barrier import Barrier
from gfxgen.operations.base import Kind, Operation, acquires
from gfxgen.operations.fence import Fence
from gfxgen.operations.wait import Wait
from gfxgen.probes.listing import compile_probes, read_listing
from gfxgen.probes.reference import read_roles, reference_flags
from gfxgen.spec.instructions import instructions
from gfxgen.spec.model import SCOPES, Scope
from gfxgen.toolchain.clang import Clang
from gfxgen.verify.descriptor import read_layout
from gfxgen.verify.results import Outcome, Status
from gfxgen.verify.twins.steps import Step, orders, source_of, steps_of

# As in probes/twins.hpp: the bytes that each step has, and the kernels' parameters.
_PLACE, _STEPS = 0x1000, 6
_RESTRICTED, _PLAIN, _OUT = 0x1234_2000_0000, 0x1234_3000_0000, 0x1234_4000_0000
_LANES = (3, 5)


def _release(scope: Scope) -> list[Step]:
    fence = Step(Operation(Fence.FENCE, scope=scope, order="release"), own=True)
    return [Step(Operation(Access.STORE, 4), own=True), fence, Step(Operation(Access.STORE, 4, scope=scope))]


class Releases(NamedTuple):
    """What the compiler's own do on this GPU: whether one at group scope waits, and which write a cache back."""

    group_waits: bool
    write_backs: frozenset[str]


class Moment(NamedTuple):
    """An access goes by the number of its step, and a cache operation or a barrier by its mnemonic."""

    name: int | str
    in_flight: frozenset[int | str]


class Run(NamedTuple):
    """`accesses` counts them by step, memory, and kind of instruction."""

    moments: list[Moment]
    accesses: Counter[tuple[int, Place, str]]
    results: list[int]

    def places(self, step: int) -> list[int]:
        return [at for at, moment in enumerate(self.moments) if moment.name == step]

    def between(self, start: int, end: int) -> frozenset[str]:
        return frozenset(moment.name for moment in self.moments[start:end] if isinstance(moment.name, str))

    def completes(self, name: str, start: int, end: int) -> bool:
        """Whether such an instruction both starts and finishes between those moments."""
        issued = next((at for at in range(start, end) if self.moments[at].name == name), end)
        return any(name not in moment.in_flight for moment in self.moments[issued + 1 : end + 1])


class Fault(NamedTuple):
    expected: str
    actual: str
    status: Status = "failed"


class _Polled(Memory):
    """A place that is polled gives 7 on its third reading."""

    def __init__(self, steps: Sequence[Step]) -> None:
        super().__init__()
        self.polled = {number for number, step in enumerate(steps) if step.polls}
        self.readings: Counter[tuple[Place, int]] = Counter()

    def load(self, place: Place, address: int, size: int) -> int:
        value = super().load(place, address, size)
        self.readings[place, address] += 1
        return 7 if _step_at(place, address) in self.polled and self.readings[place, address] > 4 else value


def _step_at(place: Place, address: int) -> int | None:
    starts = (0,) if place == "lds" else (_RESTRICTED, _PLAIN)
    return next(((address - at) // _PLACE for at in starts if 0 <= address - at < _STEPS * _PLACE), None)


def kernel_source(name: str, steps: Sequence[Step], seed: int, *, ours: bool) -> str:
    body = "".join(f"    {source_of(step, number, ours=ours)}\n" for number, step in enumerate(steps))
    return f"{'TWIN_IN_HELPER' if random.Random(seed).random() < 0.3 else 'TWIN'}({name},\n{body})\n"


class Twins:
    """One compilation of some seeds' pairs, in a folder where the headers are laid out."""

    def __init__(self, compiler: Clang, processor: str, family: Family | None, offered: Collection[Kind]) -> None:
        self.compiler, self.processor, self.family, self.offered = compiler, processor, family, offered

    def check(self, folder: Path, seeds: Sequence[int], flags: Sequence[str] = ()) -> Iterator[Outcome]:
        steps = {seed: steps_of(seed, self.offered) for seed in seeds}
        own = [kernel_source(f"OwnTwin{seed}", some, seed, ours=False) for seed, some in steps.items()]
        own += (kernel_source(f"Own{scope}", _release(scope), 0, ours=False) for scope in SCOPES)
        ours = [kernel_source(f"Twin{seed}", some, seed, ours=True) for seed, some in steps.items()]
        source = f"{self.processor}-twins{seeds[0]}.hip"
        text = ['#include "reference.hip"\n#include "twins.hpp"\n', *own, '#include "subject.hip"\n', *ours]
        write_files({folder / source: "".join(text)})
        flags = [*reference_flags(self.compiler.assembly), "-DMODE", "-DCALLS_ONLY", *flags]
        compiled = compile_probes(self.compiler, folder, source, self.processor, flags)
        self.size, self.roles = compiled.wave_size, read_roles(compiled.own)
        self.reader = Reader(self.compiler.assembly, counters=self.roles)
        self.kernels = read_listing(compiled.own_text + compiled.others, self.reader).kernels
        group, system = (self._run(f"Own{scope}", _release(scope)) for scope in (SCOPES[1], SCOPES[3]))
        releases = Releases(0 not in group.moments[-1].in_flight, system.between(0, len(system.moments)))
        for seed, some in steps.items():
            what = f"twin {seed} ({'; '.join(map(str, some))})"
            try:
                theirs = self._run(f"OwnTwin{seed}", some)
                faults = list(_faults(some, self._run(f"Twin{seed}", some), theirs, releases))
            except Unknown as unknown:
                yield Outcome("ordering", "not_checked", what, "code that gfxgen can evaluate", str(unknown))
                continue
            except (Endless, Trapped):
                faults = [Fault("it returns", "it does not")]
            worst = min(faults, key=lambda fault: fault.status != "failed", default=Fault("", "", "passed"))
            yield Outcome("ordering", worst.status, what, worst.expected, worst.actual)

    def _start(self, steps: Sequence[Step]) -> Wave:
        wave = Wave(self.reader, self.size, _LANES, read_layout((), self.family))
        wave.memory = _Polled(steps)
        for lane in _LANES:
            wave.write(operand_of(instructions().thread_number), lane, lane)
        # Which pair of registers has the parameters' address varies, so they are put where each pair points.
        for low in range(0, 16, 2):
            address = wave.read(operand_of(f"s[{low}:{low + 1}]"), _LANES[0])
            parameters = [1 << 32 | 2, *(_RESTRICTED + k * _PLACE for k in range(_STEPS)), _PLAIN, _OUT]
            for number, value in enumerate(parameters):
                wave.memory.store("global", address + 8 * number, 8, value)
            apertures = LDS_APERTURE | PRIVATE_APERTURE >> 32
            wave.memory.store("global", address + 8 * len(parameters) + instructions().apertures_offset, 8, apertures)
        return wave

    def _run(self, name: str, steps: Sequence[Step]) -> Run:
        wave, flow, run = self._start(steps), self.kernels[f"probe{name}"], Run([], Counter(), [])
        flying: dict[str, list[int | str | None]] = defaultdict(list)
        for index in wave.run(flow):
            instruction, events = flow.code[index], wave.memory.events
            for counter, count in (instruction.waits or {}).items():
                del flying[counter][: max(0, len(flying[counter]) - count)]
            found = [(step, event) for event in events if (step := _step_at(event.place, event.address)) is not None]
            events.clear()
            way = "scalar " if instruction.kind == "scalar_load" else ""
            run.accesses.update(
                (step, e.place, way + ("load" if e.operation == "load" else "write")) for step, e in found
            )
            names: list[int | str] = [*dict.fromkeys(step for step, _ in found)]
            names += [instruction.mnemonic] if instruction.kind in ("cache", "barrier") else []
            pending = frozenset(name for queue in flying.values() for name in queue if name is not None)
            run.moments.extend(Moment(name, pending) for name in names)
            for queue in instruction.queues:
                # A flat instruction is on two counters, and only that of the memory which it reached matters.
                in_lds = bool(found) and found[0][1].place == "lds"
                matters = len(instruction.queues) == 1 or in_lds == (queue.counter == self.roles["lds"])
                flying[queue.counter].append(names[0] if names and matters else None)
        run.results.extend(wave.memory.peek("global", _OUT + 4 * lane, 4) for lane in _LANES)
        return run


def _faults(steps: list[Step], ours: Run, theirs: Run, releases: Releases) -> Iterator[Fault]:
    for (number, place, kind), count in theirs.accesses.items():
        step = steps[number]
        # An ordinary access may be optimised away; but only in the twin may a load be scalar.
        if (step.own and step.reads) or not (step.reads or step.writes or step.reuses):
            acquired = (kind == "load" and _follows_acquire(steps, number)) or any(map(_empties_cache, steps[:number]))
            if acquired and ours.accesses[number, place, "scalar load"]:
                yield Fault(f"step {number} is a vector load", "a scalar one, whose cache no acquire empties")
        elif ours.accesses[number, place, kind] < count:
            yield Fault(f"step {number} makes {count} of {kind} in {place}", f"{ours.accesses[number, place, kind]}")
    if ours.results != theirs.results:
        yield Fault(f"the results {theirs.results}", str(ours.results))
    for first, last in combinations(range(len(steps)), 2):
        if orders(steps, first, last) and all(run.places(step) for run in (ours, theirs) for step in (first, last)):
            yield from _order_faults(steps, first, last, ours, theirs, releases)


def _empties_cache(step: Step) -> bool:
    """Ours must do so for uniform loads too, where the compiler's own fence does not."""
    fence = step.operation
    return fence.kind is Fence.FENCE and not step.own and acquires(fence.order) and fence.scope in SCOPES[2:]


def _follows_acquire(steps: list[Step], number: int) -> bool:
    return any(steps[first].reads and not steps[first].own and orders(steps, first, number) for first in range(number))


def _order_faults(
    steps: list[Step], first: int, last: int, ours: Run, theirs: Run, releases: Releases
) -> Iterator[Fault]:
    """A twin also has orders and waits by chance. Only those that its source asks for are needed."""
    (start, end), (own_start, own_end) = ((run.places(first)[-1], run.places(last)[0]) for run in (ours, theirs))
    early, late, reasons = steps[first], steps[last], orders(steps, first, last)
    awaited = any(reason.kind is Wait.LOADS for reason in reasons)
    if start > end and (awaited or own_start < own_end):
        yield Fault(f"step {first} comes before step {last}", "it comes after")
        return
    # An ordinary access may drift past the orders on its other side, and a barrier for LDS empties no cache.
    drifts = [*(steps[:first] if early.own else ()), *(steps[last:] if late.own else ())]
    lighter = any(step.operation.kind in (Barrier.LDS, Barrier.WAIT) for step in steps[first:last])
    if not lighter and all(step.operation.order == "relaxed" for step in drifts):
        for name in sorted(theirs.between(own_start, own_end) - ours.between(start, end)):
            yield Fault(f"{name} between steps {first} and {last}", "none")
    # No fence waits for a scalar load.
    if early.operation.space != "global" or any(run.accesses[first, "global", "scalar load"] for run in (ours, theirs)):
        return
    flying, own_flying = ours.moments[end].in_flight, theirs.moments[own_end].in_flight
    waits = any(reason.scope in SCOPES[1 if releases.group_waits else 2 :] for reason in reasons)
    if first in flying and (awaited or (waits and first not in own_flying)):
        yield Fault(f"step {first} is complete before step {last}", "it is in flight")
    writes_back = waits and early.writes and late.writes and not late.own
    for name in releases.write_backs if writes_back else ():
        if theirs.completes(name, own_start, own_end) and not ours.completes(name, start, end):
            # Before clang 23, its own fence drops that wait whenever a wait for a load has emptied the counter.
            emptied = any(step.reads or step.operation.kind is Wait.LOADS for step in steps[first:last])
            by_chance = emptied and any(step.own for step in steps[first + 1 : last])
            yield Fault(f"{name} is complete before step {last}", "it is in flight", "note" if by_chance else "failed")
