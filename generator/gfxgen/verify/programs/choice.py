"""Which programs there are: each scenario in each of its frames, a selection of those, and seeded mixtures."""

import random
from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import product
from typing import get_args

from gfxgen.operations.base import Kind
from gfxgen.verify.programs import accesses, barriers
from gfxgen.verify.programs.model import Frame, Program, Scenario

_FRAMES: tuple[Frame, ...] = get_args(Frame)
_MIXED = 3


def scenarios_for(offered: Collection[Kind]) -> list[Scenario]:
    """Those that use only functions which the headers have."""
    every = (*accesses.scenarios(), *barriers.scenarios())
    return [scenario for scenario in every if (kinds := scenario.kinds()) and kinds.issubset(offered)]


def alone(scenario: Scenario, *, restricted: bool, frame: Frame) -> Program:
    return Program((scenario,), (0,) * len(scenario.body), restricted, frame)


def every_program(scenarios: Sequence[Scenario]) -> Iterator[Program]:
    for scenario, frame in product(scenarios, _FRAMES):
        yield alone(scenario, restricted=False, frame=frame)
        if any(region.exclusive for region in scenario.regions()):
            yield alone(scenario, restricted=True, frame=frame)


def selection(scenarios: Sequence[Scenario]) -> list[Program]:
    """Each story once and each function once, where the optimiser knows most. It is the same in every run."""
    shuffled = random.Random(0).sample(scenarios, len(scenarios))
    # The compiler's own atomics serve narrow accesses, and a volatile one serves those that may be in LDS.
    shuffled.sort(key=lambda s: (s.regions()[0].space.startswith("generic"), "16 bytes" not in s.subject))
    seen: set[Hashable] = set()
    chosen = []
    for scenario in shuffled:
        if new := {scenario.story, *scenario.kinds()} - seen:
            seen |= new
            chosen.append(scenario)
    frames = (*_FRAMES[:2] * 4, _FRAMES[2])
    return [alone(scenario, restricted=True, frame=frames[n % len(frames)]) for n, scenario in enumerate(chosen)]


def mixture(scenarios: Sequence[Scenario], seed: int) -> Program:
    """Scenarios with their statements shuffled together. Each has memory of its own, so no result changes."""
    choice = random.Random(seed)
    chosen = choice.sample(scenarios, _MIXED)
    turns = [number for number, scenario in enumerate(chosen) for _ in scenario.body]
    choice.shuffle(turns)
    return Program(tuple(chosen), tuple(turns), choice.random() < 0.5, choice.choice(_FRAMES))
