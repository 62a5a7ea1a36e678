"""Compiles seeded kernels that use the headers. None may crash, hang or warn, and none may be weaker than its twin."""

import argparse
import os
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from support import trials
from support.toolchain import GFXGEN, run

TWINS_IN_A_FILE = 100


def crashes(pool, seeds, folder):
    drawn, faults = list(map(trials.draw, seeds)), 0
    run(*GFXGEN, "generate", "-o", headers := Path(folder) / "headers")
    for trial, fault in zip(
        drawn, pool.map(partial(trials.fault_of, headers=headers, folder=folder), drawn), strict=True
    ):
        if fault:
            faults += 1
            print(f"{trial}\n{fault[:1500]}\n", flush=True)
    print(f"{len(drawn) * trials.KERNELS_IN_A_FILE} kernels: {faults} of {len(drawn)} files had a fault")
    return faults


def _twins(seed):
    trial = trials.draw(seed, nvidia=False)
    return trial, trials.twins(
        trial.compiler, trial.target, range(seed * TWINS_IN_A_FILE, (seed + 1) * TWINS_IN_A_FILE)
    )


def twins(pool, seeds):
    tally = Counter()
    for trial, outcomes in pool.map(_twins, seeds):
        tally.update(outcome.status for outcome in outcomes)
        for status, what, expected, actual in (outcome[1:] for outcome in outcomes if outcome.status != "passed"):
            print(f"{status}: {trial.compiler} {trial.target}: {what}\n    {expected}; but {actual}", flush=True)
    print(f"{tally.total()} twins: {dict(tally)}")
    return tally["failed"] + tally["not_checked"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kernels", type=int, default=10_000)
    parser.add_argument("--twins", type=int, default=5_000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()

    def seeds(count, in_a_file):
        return range(arguments.first_seed, arguments.first_seed - (-count // in_a_file))

    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(arguments.jobs) as pool:
        faults = twins(pool, seeds(arguments.twins, TWINS_IN_A_FILE))
        faults += crashes(pool, seeds(arguments.kernels, trials.KERNELS_IN_A_FILE), folder)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
