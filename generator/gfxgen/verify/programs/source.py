"""A program as C++."""

import re
from collections.abc import Sequence

from gfxgen.verify.programs.model import (
    PASSES,
    REGION_BYTES,
    WAVES,
    Copy,
    If,
    Load,
    Order,
    Patch,
    Program,
    Region,
    Repeat,
    Spin,
    Statement,
    Store,
    Use,
)
from gfxgen.verify.programs.routes import PLAIN, copy_source, load_source, spin_source, store_source

# The kernel takes these, then `out`, and then a pointer to global memory for each region.
NUMBERS = ("g", "wave", "one", "zero")
VARIABLES = "xyz"
# Each use multiplies the sum so far by this, so that the order of uses shows.
MIXER = 3

_THREAD = f"""const int t = __builtin_amdgcn_workitem_id_x(), me = {WAVES} * wave * g + t;
    const int lead = __builtin_amdgcn_readfirstlane(me), mate = me ^ wave, peer = me ^ {WAVES} * wave;"""


def kernel_name(number: int) -> str:
    return f"probeProgram{number}"


def _block(statements: Sequence[Statement], scenario: int) -> str:
    return " ".join(_statement(statement, scenario) for statement in statements)


def _statement(statement: Statement, scenario: int) -> str:
    def base(region: Region) -> str:
        return f"{region.name}{scenario}"

    def value(region: Region, text: str) -> str:
        own = re.sub(rf"\b[{VARIABLES}]\b", rf"\g<0>{scenario}", text)
        return f"spread<{region.size}>({own})"

    match statement:
        case Load(variable, route, region, at, use):
            loaded = load_source(route, region, base(region), at, "first" if use == "none" else use)
            return f"(void){loaded};" if use == "none" else f"{variable}{scenario} = {loaded};"
        case Store(route, region, at, text):
            return store_source(route, region, base(region), at, value(region, text))
        case Patch(route, region, text):
            whole = "old" if text is None else f"with_first(old, {text})"
            old = load_source(PLAIN, region, base(region), "me", "")
            return f"{{ const auto old = {old}; {store_source(route, region, base(region), 'me', whole)} }}"
        case Spin(route, region, at, text):
            return spin_source(route, region, base(region), at, text)
        case Copy(route, source, at, tile, stage):
            return copy_source(route, source, base(source), at, base(tile), stage)
        case Order(text, _, _, state):
            return text.replace("STATE", base(state)) if state else text
        case Use(variable):
            return f"sum = {MIXER} * sum + {variable}{scenario};"
        case If(condition, then, otherwise):
            return f"if ({condition}) {{ {_block(then, scenario)} }} else {{ {_block(otherwise, scenario)} }}"
        case Repeat(body):
            loop = f'_Pragma("nounroll") for (int turn = 1; turn <= {PASSES} * one; ++turn)'
            return f"{loop} {{ {_block(body, scenario)} }}"


def _place(region: Region, name: str) -> str:
    """The kernel's pointer to a region."""
    if region.space == "global":
        return f"unsigned* const {name} = given_{name};"
    pointer = {"lds": f"lds_{name}", "generic lds": f"one ? lds_{name} : given_{name}"}
    lines = [
        f"IN_LDS unsigned lds_{name}[{REGION_BYTES // 4}];",
        f"unsigned* const {name} = {pointer.get(region.space, f'one ? given_{name} : lds_{name}')};",
    ]
    # The executor fills and inspects LDS itself. The compiler would delete an array that nothing writes or reads.
    return "\n    ".join(
        [*lines, f"if (zero) {{ given_{name}[0] = lds_{name}[g]; lds_{name}[one] = given_{name}[1]; }}"]
    )


def _source(program: Program, number: int) -> str:
    regions = [(f"{region.name}{scenario}", region) for scenario, region in program.regions()]
    qualifier = "__restrict__ " if program.restricted else ""

    def parameters(prefix: str) -> str:
        pointers = (f"unsigned* {qualifier * region.exclusive}{prefix}{name}" for name, region in regions)
        return ", ".join([*(f"int {name}" for name in NUMBERS), f"unsigned* {qualifier}out", *pointers])

    variables = ", ".join(f"{name}{n} = 0" for n, _ in enumerate(program.scenarios) for name in VARIABLES)
    statements = [_statement(statement, scenario) for scenario, statement in program.statements()]
    body = "\n    ".join([_THREAD, f"unsigned sum = 0, {variables};", *statements, "out[me] = sum;"])
    helper = ""
    if program.frame != "in the kernel":
        head = "CALLED" if program.frame == "in a called function" else "INLINE void"
        helper = f"{head} probeHelper{number}({parameters('')}) {{\n    {body}\n}}\n"
        body = f"probeHelper{number}({', '.join([*NUMBERS, 'out', *(name for name, _ in regions)])});"
    places = "\n    ".join(_place(region, name) for name, region in regions)
    kernel = f"PROGRAM {kernel_name(number)}({parameters('given_')})"
    return f"// {program}\n{helper}{kernel} {{\n    {places}\n    {body}\n}}\n"


def source_of(programs: Sequence[Program]) -> str:
    """It needs the folder in which a Subject is laid out."""
    head = '#define CALLS_ONLY\n#include "values.hpp"\n#include "programs.hpp"\n#include "subject.hip"\n'
    return head + "".join(_source(program, number) for number, program in enumerate(programs))
