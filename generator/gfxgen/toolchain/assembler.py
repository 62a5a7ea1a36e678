"""Assembles text, so that macros, includes and symbols mean what they do in the user's build."""

import re
from pathlib import Path
from typing import NamedTuple

from gfxgen.errors import UserError
from gfxgen.spec.model import Assembly
from gfxgen.toolchain.llvm import tool_for
from gfxgen.toolchain.processes import run


class Refused(UserError):
    pass


class Assembler(NamedTuple):
    assembly: Assembly
    include_folders: tuple[Path, ...] = ()
    symbols: tuple[str, ...] = ()

    def assemble(self, text: str, name: str, folder: Path, target: str, output: Path) -> bool:
        """Gives whether it is only for wave64. `name` is for messages, and includes are first sought in `folder`."""
        processor, *features = target.split(":")
        attributes = [feature[-1] + feature[:-1] for feature in features if feature]
        command = [tool_for("llvm-mc", self.assembly.triple, processor), f"--triple={self.assembly.triple}"]
        command += [f"--mcpu={processor}", "--filetype=obj", "-o", str(output)]
        command += [f"-I={included}" for included in (folder, *self.include_folders)]
        command += [f"--defsym={symbol}" for symbol in self.symbols]
        # With -g each instruction gets its own line number, unless the text brings lines of its own.
        if not re.search(r"^\s*\.loc\s", text, re.MULTILINE):
            command += ["-g", f"--main-file-name={name}", "--fdebug-compilation-dir=."]
        complaints = []
        # Text without a kernel descriptor does not say its wave size.
        for wave in ([], [f"+{self.assembly.wave_feature}64"]):
            result = run(
                [*command, f"--mattr={','.join(attributes + wave)}"], text=text, timeout_factor=1 + len(text) / 1e7
            )
            if result.ok:
                return bool(wave)
            complaints.append(result.complaint().replace("<stdin>", name))
        raise Refused(f"it is not assembly for {processor}: {complaints[0]}")
