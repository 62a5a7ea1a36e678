"""What the assembler accepts, and how it reads numbers."""

from collections.abc import Sequence
from itertools import groupby

from gfxgen.probes.reference import Counting
from gfxgen.spec.model import Counter
from gfxgen.spec.values import Bits
from gfxgen.toolchain.clang import Clang
from gfxgen.toolchain.processes import checked


def counters(compiler: Clang, processor: str, counting: Counting) -> dict[str, Counter]:
    found = _combined(compiler, processor, counting.combined) if counting.combined else {}
    alone = {
        text: names[0] for text, names in compiler.assembly.waits.items() if len(names) == 1 and names[0] not in found
    }
    for text, accepted in zip(alone, compiler.accepted(processor, [f"{text} 0" for text in alone]), strict=True):
        if accepted:
            found[alone[text]] = Counter(instruction=text, width=counting.largest.get(alone[text], 0).bit_length())
    return found


def _combined(compiler: Clang, processor: str, names: Sequence[str]) -> dict[str, Counter]:
    """With one bit of the immediate set, the assembler tells whose it is and what it is worth."""
    wait = str(compiler.assembly.combined_wait)
    printed = checked(compiler.assemble("\n".join(f"{wait} {1 << bit}" for bit in range(16)), processor))
    counts = [compiler.reader.read(line).waits or {} for line in printed.splitlines() if wait in line]
    found = {}
    for name in names:
        lowest_first = sorted((count[name], bit) for bit, count in enumerate(counts) if count.get(name))
        runs = [
            [bit for _, (_, bit) in run]
            for _, run in groupby(enumerate(lowest_first), lambda item: item[1][1] - item[0])
        ]
        found[name] = Counter(tuple(Bits(run[-1], run[0]) for run in runs))
    return found
