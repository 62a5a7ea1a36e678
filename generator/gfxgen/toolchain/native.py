"""Asks the vendors' tools which GPUs this machine has."""

import re
from collections.abc import Sequence

from gfxgen.errors import UserError
from gfxgen.spec.model import Assembly
from gfxgen.toolchain.processes import find_all, run


def native_targets(assemblies: Sequence[Assembly]) -> list[str]:
    """As the tools spell them."""
    found: list[str] = []
    for assembly in assemblies:
        for name, flags in assembly.detectors.items():
            answers = (run([path, *flags.split()]) for path in find_all(name)[:1])
            lines = [line.strip() for answer in answers if answer.ok for line in answer.output.splitlines()]
            # One tool lists the CPU too, as a processor whose number is zero.
            targets = [line.replace(".", "") for line in lines if re.fullmatch(r"[a-z]*[1-9][\w.:+-]*", line)]
            found += targets
            if targets:
                break
    if not found:
        tools = ", ".join(name for assembly in assemblies for name in assembly.detectors)
        raise UserError(f"--arch native found no GPU: of {tools}, none is installed and reports one. Name the targets")
    return found
