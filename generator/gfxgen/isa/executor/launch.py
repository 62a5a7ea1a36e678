"""Runs a kernel: starts its workgroups, lets their waves take turns, and holds them at barriers."""

import random
from collections.abc import Callable, Sequence
from functools import partial

from gfxgen.isa.decoding.instructions import Instruction
from gfxgen.isa.decoding.operands import Operand, operand_of
from gfxgen.isa.decoding.patterns import matches
from gfxgen.isa.decoding.registers import Registers
from gfxgen.isa.executor.image import Descriptor, Image
from gfxgen.isa.executor.memory import KERNEL_ARGUMENTS, LDS_APERTURE, PRIVATE_APERTURE, Memory
from gfxgen.isa.executor.timing import Backlog, Schedule
from gfxgen.isa.executor.transfers import Transfer
from gfxgen.isa.executor.wave import Endless, Hardware, Wave
from gfxgen.spec.instructions import instructions

# Of all the waves together. A kernel that takes more is taken to hang.
MOST_STEPS = 60_000
# After this many rounds every write takes effect, even if a loop keeps issuing younger ones.
_ROUNDS_TO_DRAIN = 16
_BLOCK = 0x1000

# Is told of each transfer as it is issued, with the numbers of its workgroup and of its wave there.
Watcher = Callable[[int, int, Transfer], None]


def place_arguments(memory: Memory, arguments: bytes, group: int = 0) -> dict[str, int]:
    """Writes what the runtime would. Gives the pointers to it, by the names that a kernel's descriptor has for them."""
    launch = instructions().launch
    arguments_at = KERNEL_ARGUMENTS + 2 * _BLOCK * group
    queue_at = arguments_at + _BLOCK
    hidden_at = arguments_at + -(-len(arguments) // 8) * 8
    memory.poke("global", arguments_at, len(arguments), int.from_bytes(arguments, "little"))
    for start, apertures in ((hidden_at, launch.apertures_in_arguments), (queue_at, launch.apertures_in_queue)):
        memory.poke("global", start + apertures["lds"], 4, LDS_APERTURE >> 32)
        memory.poke("global", start + apertures["private"], 4, PRIVATE_APERTURE >> 32)
    return {launch.arguments: arguments_at, launch.queue: queue_at}


def start_kernel(wave: Wave, descriptor: Descriptor, arguments: bytes, group: int = 0) -> None:
    """Gives a wave what the hardware would: its threads' numbers, and pointers to its arguments."""
    pointers, registers = place_arguments(wave.backlog.memory, arguments, group), wave.registers
    number = 0
    for name, length in instructions().launch.user_registers.items():
        if descriptor.get(name):
            if name in pointers:
                registers.write_scalar(Operand(Registers(number, length)), pointers[name])
            number += length
    lanes = range(registers.size)
    threads = [wave.number * registers.size + lane for lane in lanes]
    registers.write(operand_of(instructions().thread_number), lanes, threads)


class _Group:
    def __init__(self, backlog: Backlog) -> None:
        self.backlog = backlog
        self.waves: list[Wave] = []
        self._arrivals: dict[Wave, int] = {}
        self._held: set[Wave] = set()
        self._passed = 0

    def take_turn(self, wave: Wave, steps: int) -> int:
        """Runs a wave until it ends, waits at a barrier or goes round a loop. Gives how many steps that took."""
        for taken in range(steps):
            if wave in self._held and not self._has_opened(wave):
                return taken
            self._held.discard(wave)
            if wave.ended:
                return taken
            before = wave.index
            instruction = wave.step()
            if instruction.kind == "barrier":
                self._meet(wave, instruction)
            elif wave.index <= before and instruction.kind in ("branch", "jump"):
                return taken + 1
        return steps

    def _meet(self, wave: Wave, barrier: Instruction) -> None:
        if matches(instructions().arrivals, barrier.mnemonic):
            self._arrivals[wave] = self._arrivals.get(wave, 0) + 1
        if matches(instructions().barrier_waits, barrier.mnemonic):
            self._held.add(wave)

    def _has_opened(self, wave: Wave) -> bool:
        """A wave that has ended no longer counts."""
        opened = min(self._arrivals.get(other, 0) for other in self.waves if not other.ended or other is wave)
        if opened > self._passed:
            self._passed = opened
            self.backlog.pass_barrier()
        return opened >= self._arrivals.get(wave, 0)


def run_kernel(
    hardware: Hardware,
    image: Image,
    kernel: str,
    memory: Memory,
    arguments: Sequence[bytes],
    threads: int,
    schedule: Schedule,
    watcher: Watcher | None = None,
) -> None:
    """Runs a workgroup of `threads` for each of `arguments`. Raises Unknown, Trapped or Endless."""
    for address, constant in image.constants.items():
        memory.poke("global", address, len(constant), int.from_bytes(constant, "little"))
    groups, size = [], hardware.wave_size
    for place, own_arguments in enumerate(arguments):
        group = _Group(Backlog(memory.for_another_group(), schedule, shared_cache=hardware.shared_cache))
        for number in range(-(-threads // size)):
            lanes = range(min(size, threads - number * size))
            wave = Wave(hardware, image.routine(kernel), lanes, group.backlog, number, image)
            start_kernel(wave, image.descriptors[kernel], own_arguments, place)
            if watcher:
                wave.on_issue = partial(watcher, place, number)
            group.waves.append(wave)
        groups.append(group)
    _run_in_rounds(groups, schedule)


def _run_in_rounds(groups: Sequence[_Group], schedule: Schedule) -> None:
    turns = [(group, wave) for group in groups for wave in group.waves][:: -1 if schedule.backwards else 1]
    shuffler = None if schedule.seed is None else random.Random(schedule.seed)
    left, rounds = MOST_STEPS, 0
    while turns := [(group, wave) for group, wave in turns if not wave.ended]:
        if shuffler:
            shuffler.shuffle(turns)
        before = left
        for group, wave in turns:
            left -= group.take_turn(wave, left)
        if left == before:
            raise Endless("it never ends" if not left else "its waves wait for each other at barriers")
        rounds += 1
        for group in groups:
            if rounds % _ROUNDS_TO_DRAIN == 0:
                group.backlog.drain()
            elif rounds % 2 == 0:
                group.backlog.perform_youngest_write()
    for group in groups:
        group.backlog.drain()
