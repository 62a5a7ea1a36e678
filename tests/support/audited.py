"""What the tests of audit share."""

import json
from pathlib import Path

from support import gfxgen, need
from support.toolchain import run

LOAD = "global_load_dword v0, v[8:9], off"
USE = "v_mov_b32 v5, v0"
FAULT = f"{LOAD}; {USE}"


def assembly(functions):
    """Each function's instructions have semicolons between them."""
    return "".join(
        f".globl {name}\n{name}:\n" + code.replace("; ", "\n") + "\ns_endpgm\n" for name, code in functions.items()
    )


def assembled(name, target, functions):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    flags = ["--triple=amdgcn-amd-amdhsa", f"--mcpu={target}", "--filetype=obj"]
    run(need("llvm-mc-22"), *flags, "-o", name, input=assembly(functions))
    return name


def audit(*arguments, status):
    need("llvm-objdump-22"), need("llvm-mc-22")
    return json.loads(gfxgen("audit", *arguments, "--json", status=status).stdout)
