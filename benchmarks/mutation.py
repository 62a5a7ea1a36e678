"""Scores verify on every mutant, or on those whose names match one of the arguments."""

import re
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from support import spec_mutation, template_mutation
from support.mutants import verdict


def _score(tally):
    caught, missed = tally["failed"] + tally["unchecked"], tally["survived"] + tally["noted"] + tally["same"]
    rest = f"{tally['noted']} got a note and {tally['same']} changed no instruction"
    how = f"{tally['unchecked']} as unchecked; of the rest, {rest}"
    return f"caught {caught} of {caught + missed} ({how})"


def main():
    every = [*template_mutation.mutants(), *spec_mutation.mutants()]
    chosen = [mutant for mutant in every if re.search("|".join(sys.argv[1:]), mutant.name)]
    tallies = {}
    with ProcessPoolExecutor() as pool:
        for mutant, result in zip(chosen, pool.map(verdict, chosen), strict=True):
            tallies.setdefault(mutant.kind, Counter())[result] += 1
            print(f"{result:9} {mutant}", flush=True)
    for kind, tally in sorted(tallies.items()):
        print(f"{kind}: {_score(tally)}")
    whole = sum(tallies.values(), Counter())
    print(f"{_score(whole)}; left out: {whole['invalid']} that do not compile, {whole['unseen']} in no GPU's code")


if __name__ == "__main__":
    main()
