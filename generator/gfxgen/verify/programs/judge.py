"""Runs a compiled program under several schedules, and compares what it did with what it means."""

import struct
from collections import Counter
from collections.abc import Iterator, Sequence

from gfxgen.isa.decoding.operands import Unknown
from gfxgen.isa.executor.image import Image
from gfxgen.isa.executor.launch import run_kernel
from gfxgen.isa.executor.memory import Event, Memory
from gfxgen.isa.executor.timing import EXTREMES, Schedule
from gfxgen.isa.executor.transfers import Transfer
from gfxgen.isa.executor.wave import Endless, Hardware, Trapped
from gfxgen.verify.programs.meaning import Array, Meaning, initial
from gfxgen.verify.programs.model import GROUPS, REGION_BYTES, WAVES, Program
from gfxgen.verify.programs.source import kernel_name
from gfxgen.verify.results import Outcome

# The regions follow `out`, this far apart.
_OUT, _APART = 0x1234_2000_0000, 1 << 20
_DWORDS = REGION_BYTES // 4
_INITIAL = struct.pack(f"<{_DWORDS}I", *map(initial, range(_DWORDS)))
# The compiler chooses where each array is in LDS, so the accesses to all of them are counted together.
_ANY_IN_LDS = -1, "LDS"


class _Fault(Exception):
    """Has what was expected, and what was found."""


class _Run:
    def __init__(self, program: Program, meaning: Meaning) -> None:
        self.meaning = meaning
        self.regions = program.regions()
        self.memory = Memory(_INITIAL)
        self.transfers: list[tuple[int, Transfer]] = []

    def arguments(self, wave_size: int) -> list[bytes]:
        pointers = [_OUT + place * _APART for place in range(len(self.regions) + 1)]
        return [struct.pack(f"<4i{len(pointers)}Q", group, wave_size, 1, 0, *pointers) for group in range(GROUPS)]

    def watch(self, group: int, _: int, transfer: Transfer) -> None:
        self.transfers.append((group, transfer))

    def check_memory(self) -> None:
        for me, result in enumerate(self.meaning.results):
            if (computed := self.memory.peek("global", _OUT + 4 * me, 4)) != result:
                raise _Fault(f"thread {me} computes {result:#x}", f"{computed:#x}")
        addresses = {
            (scenario, region.name, 0): _OUT + place * _APART
            for place, (scenario, region) in enumerate(self.regions, 1)
            if not region.in_lds
        }
        for array, address in addresses.items():
            found = self.memory.peek("global", address, REGION_BYTES).to_bytes(REGION_BYTES, "little")
            expected = list(_dwords(_INITIAL))
            for dword, value in self.meaning.written_in(array).items():
                expected[dword] = value
            if list(_dwords(found)) != expected:
                dword = next(n for n, value in enumerate(_dwords(found)) if value != expected[n])
                raise _Fault(f"dword {dword} of {array[1]} ends as {expected[dword]:#x}", f"{_dwords(found)[dword]:#x}")

    def check_accesses(self) -> None:
        """Each scoped access is made whole and once."""
        in_lds = {(scenario, region.name) for scenario, region in self.regions if region.in_lds}

        def counted_as(array: Array) -> Array:
            return (*_ANY_IN_LDS, array[2]) if array[:2] in in_lds else array

        expected: Counter[tuple[Array, str, int, int]] = Counter()
        for touch, count in self.meaning.scoped.items():
            expected[(counted_as(touch[0]), *touch[1:])] += count
        loose = {(counted_as(array), direction) for array, direction in self.meaning.loose}
        made = Counter(self._touches())
        for touch in (*(expected - made), *(touch for touch in made - expected if touch[:2] not in loose)):
            (_, name, _), direction, offset, size = touch
            others = sorted({other[3] for other in made if other[:2] == touch[:2]})
            found = f"{made[touch]}; its {direction}s there are of {others} bytes" if others else "none at all"
            raise _Fault(f"{direction}s of {size} bytes at byte {offset} of {name}: {expected[touch]}", found)

    def _touches(self) -> Iterator[tuple[Array, str, int, int]]:
        for group, transfer in self.transfers:
            direction = "load" if transfer.operation == "load" else "store"
            for place, address, size in transfer.spans:
                number, offset = divmod(address - _OUT, _APART)
                if place == "lds":
                    yield (*_ANY_IN_LDS, group), direction, address % REGION_BYTES, size
                elif not size or (number == 0 and offset < REGION_BYTES):
                    continue
                elif 0 < number <= len(self.regions) and offset < REGION_BYTES:
                    scenario, region = self.regions[number - 1]
                    if region.acquired and transfer.path == "scalar":
                        raise _Fault(f"a vector load of {region.name}", "a scalar one, whose cache no acquire empties")
                    yield (scenario, region.name, 0), direction, offset, size
                elif not (event := Event(direction, place, address, size)).is_loaders():
                    raise _Fault("no access outside the program's arrays", str(event))


def _dwords(data: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{_DWORDS}I", data)


def judge(
    programs: Sequence[Program], image: Image, hardware: Hardware, schedules: Sequence[Schedule] = EXTREMES
) -> Iterator[tuple[Program, Outcome]]:
    """`image` is compiled from source_of(programs)."""
    for number, program in enumerate(programs):
        yield program, _outcome(program, kernel_name(number), image, hardware, schedules)


def _outcome(program: Program, kernel: str, image: Image, hardware: Hardware, schedules: Sequence[Schedule]) -> Outcome:
    size, meaning = hardware.wave_size, Meaning(program, hardware.wave_size)
    for schedule in schedules:
        run, what = _Run(program, meaning), f"{program}, with {schedule}"
        try:
            run_kernel(hardware, image, kernel, run.memory, run.arguments(size), WAVES * size, schedule, run.watch)
            run.check_memory()
            # Which accesses are made does not depend on the schedule.
            if schedule is schedules[0]:
                run.check_accesses()
        except Unknown as unknown:
            return Outcome("ordering", "not_checked", str(program), "code that gfxgen can run", str(unknown))
        except (Endless, Trapped) as stop:
            return Outcome("ordering", "failed", what, "the kernel ends", str(stop) or "it traps")
        except _Fault as fault:
            return Outcome("ordering", "failed", what, *fault.args)
    return Outcome("ordering", "passed")
