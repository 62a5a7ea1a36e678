"""The evaluator behind verify and audit, on seeded kernels that use none of the headers, beside the CPU."""

import random

import pytest

from gfxgen.backends.load import load_catalog
from gfxgen.files import write_files
from gfxgen.isa.decoding.instructions import Reader
from gfxgen.isa.executor.wave import Hardware
from gfxgen.isa.in_flight import Counters
from gfxgen.operations import Operation
from gfxgen.probes import probe_files
from gfxgen.probes.listing import compile_probes, read_listing
from gfxgen.toolchain.compilers import open_compiler
from gfxgen.verify.calls.base import Call, given, pointer, uniform
from gfxgen.verify.calls.kernels import kernels_of
from gfxgen.verify.observe import observe
from support import need, write
from support.toolchain import run

FUNCTIONS, LANES = 40, 4
STATEMENTS = [
    "{x} = {y} + {z} * {k};",
    "{x} = ({y} ^ {z}) - ({x} & {k});",
    "{x} = {y} << ({z} & 31) | {x} >> ({k} & 31);",
    "{x} = unsigned(int({y}) >> ({k} & 31));",
    "{x} = {y} < {z} ? {y} : {z} + {k};",
    "{x} += int({y}) > int({z});",
    "{x} = unsigned(int({y}) < int({z}) ? int({y}) : int({z}));",
    "{x} = (unsigned char)({y} >> 8) + (unsigned short){z};",
    "{x} = unsigned(short({y})) * {k};",
    "wide += u64({y}) * {z};",
    "wide = wide * {k} - (long long)int({x});",
    "wide = wide << ({x} & 63) ^ wide >> ({k} & 63);",
    "{x} = wide > u64({y}) << 20 ? unsigned(wide >> 32) : {z};",
    "p[{x} & 3] = {y};",
    "{x} += p[{y} & 3];",
    "reinterpret_cast<unsigned char*>(p)[{x} & 15] = {y};",
]
HEADS = ["if ({x} & 4)", "if (n > {k})", "if (int({x}) < int({y}))", "for (unsigned r = {x} & 3; r; --r)"]


def _block(rng, depth):
    lines = []
    for _ in range(rng.randint(2, 6 - 2 * depth)):
        names = dict(zip("xyz", rng.sample("abcn", 3), strict=True)) | {"k": rng.choice([3, 12, 33, 1000, 1 << 30])}
        if depth < 2 and rng.random() < 0.3:
            lines.append(f"{rng.choice(HEADS).format(**names)} {{ {_block(rng, depth + 1)} }}")
        else:
            lines.append(rng.choice(STATEMENTS).format(**names))
    return " ".join(lines)


def _functions(rng):
    return "".join(
        f"INLINE u64 f{number}(unsigned a, unsigned b, unsigned n, unsigned* p) {{ unsigned c = a - b; u64 wide = a; "
        f"p[0] = p[1] = p[2] = p[3] = b; {_block(rng, 0)} {_block(rng, 0)} "
        "return wide + (a ^ c) + (u64(b + n) << 32) + p[0] + p[3]; }\n"
        for number in range(FUNCTIONS)
    )


@pytest.mark.parametrize("target", ["gfx803", "gfx942", "gfx1100", "gfx1250"])
def test_it_gives_what_the_cpu_gives(tmp_path, target):
    rng = random.Random(target)
    functions, n = _functions(rng), 20
    a, b = ([rng.getrandbits(32) for _ in range(LANES)] for _ in range(2))
    printing = "".join(
        f'__builtin_printf("%llu ", f{number}({a[lane]}u, {b[lane]}u, {n}, memory));'
        for number in range(FUNCTIONS)
        for lane in range(LANES)
    )
    host = f"#define INLINE\nusing u64 = unsigned long long;\n{functions}unsigned memory[4]; int main() {{{printing}}}"
    run(need("g++"), write("host.cpp", host), "-o", "host")
    on_cpu = list(map(int, run("./host").stdout.split()))

    arguments = {
        "a": given("unsigned", *a),
        "b": given("unsigned", *b),
        "n": uniform("unsigned", n),
        "p": pointer("unsigned", "global", *range(0xE0, 0xE0 + 16 * LANES, 16)),
    }
    calls = [Call(Operation("f"), f"result(f{k}(a, b, n, p));", arguments, alone=True) for k in range(FUNCTIONS)]
    program, assembly = kernels_of(calls, ""), load_catalog().amd().assembly
    source = f'#include "values.hpp"\n{functions}{program.source()}'
    write_files(probe_files(tmp_path) | {tmp_path / "k.hip": source})
    compiled = compile_probes(open_compiler(need("clang-22"), assembly), tmp_path, "k.hip", target)
    reader = Reader(assembly, load_catalog().family_of(target))
    hardware = Hardware(reader, compiled.wave_size, None, Counters({}, True), "lgkmcnt")
    observed = list(observe(program, read_listing(compiled.others, reader, compiled.own.descriptors), hardware))

    assert [seen.unknown for seen in observed if seen.unknown] == []
    assert [value for seen in observed for value in seen.results[0]] == on_cpu
