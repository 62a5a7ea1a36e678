"""Deletes or weakens single waits and paddings in a compiler's assembly text, and sees whether audit notices."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from support.toolchain import GFXGEN, device_command, find, run

_KERNEL = re.compile(r"^(kernel\d+):.*?\n(.*?)^(?:\.Lfunc_end|\s*\.section)", re.MULTILINE | re.DOTALL)
_KINDS = {
    "padding": re.compile(r"s_nop|v_nop|s_waitcnt_depctr|s_wait_alu|s_mov_b32 null, 0"),
    "wait": re.compile(r"s_waitcnt |s_waitcnt_vscnt|s_wait_\w+cnt "),
}


class Mutant(NamedTuple):
    lines: list[str]
    place: int
    change: str

    def changed(self):
        line = self.lines[self.place]
        if self.change == "deleted":
            line = ""
        elif "s_nop" in line:
            count = int(line.split()[1])
            line = f"s_nop {count - 1}" if count else ""
        else:
            line = re.sub(r"(0x[0-9a-f]+|\d+)(?=\)?$)", lambda count: str(int(count[0], 0) + 1), line)
        return [*self.lines[: self.place], line, *self.lines[self.place + 1 :]]


class Compiled(NamedTuple):
    """`heading` names the target and the compiler."""

    heading: str
    kernels: list[list[str]]

    def mutants(self, kind, change):
        return [
            Mutant(lines, place, change)
            for lines in self.kernels
            for place, line in enumerate(lines)
            if _KINDS[kind].match(line) and not (change == "weakened" and re.search(r"depctr|_alu|v_nop|mov", line))
        ]

    def audit(self, kernels, folder):
        """Each kernel's findings."""
        text = self.heading
        for number, lines in enumerate(kernels):
            text += f".globl k{number}\nk{number}:\n" + "\n".join(lines).replace(".L", f".L{number}_") + "\n"
        path = Path(folder) / "mutants.s"
        path.write_text(text)
        report = json.loads(run(*GFXGEN, "audit", path, "--json", check=False).stdout)
        if report["functions"] != len(kernels):
            raise RuntimeError(f"not all were analysed: {report['errors']} {report['unanalysed'][:3]}")
        found = [[] for _ in kernels]
        for finding in report["findings"]:
            found[int(finding["kernel"][1:])].append(finding)
        return found

    def caught(self, mutants, folder):
        """Whether each has a finding more than the kernel that it was made from."""

        def places(findings):
            return sum(1 + len(finding["repeats"]) for finding in findings)

        found = list(map(places, self.audit([*self.kernels, *(mutant.changed() for mutant in mutants)], folder)))
        return [
            count > found[self.kernels.index(mutant.lines)]
            for mutant, count in zip(mutants, found[len(self.kernels) :], strict=True)
        ]


def compile_text(source, compiler, target, level, folder):
    path = Path(folder) / "kernels.hip"
    path.write_text(source)
    text = run(*device_command(find(compiler), target, level, "-w", "-S", path, "-o", "-")).stdout
    heading = "".join(re.findall(r"^\s*\.(?:amdgcn_target|ident)\s.*\n", text, re.MULTILINE))
    kernels = [
        [line for raw in body.split("\n") if (line := raw.partition(";")[0].strip()) and not line.startswith(".cfi")]
        for _, body in _KERNEL.findall(text)
    ]
    return Compiled(heading + ".text\n", kernels)
