"""The CPU back end, run."""

import random
import signal
import struct

import pytest

from support import CPP
from support.toolchain import run


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [("g++", ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]), ("clang++-22", ["-O2"])],
)
def test_dynamic_buffer_agrees_with_a_simple_model(build, compiler, flags):
    assert run(build.host(CPP / "buffer_model.cpp", *flags, compiler=compiler)).stdout == "500 trials agree\n"


@pytest.mark.parametrize(
    "statement",
    ["make_dynamic_buffer<Global>(memory, (1ll << 31) + 1);", "make_long_dynamic_buffer<Global>(memory, -1);"],
)
def test_a_size_that_a_gpu_could_not_take_stops_the_program(build, statement):
    result = run(build.host(f"alignas(16) char memory[16]; int main() {{ {statement} }}"), check=False)
    # On Arm the trap instruction is a breakpoint.
    assert -result.returncode in (signal.SIGILL, signal.SIGTRAP)


def test_batches_vectors_of_three_and_lds_copies(build):
    program = """
    typedef int int3 __attribute__((ext_vector_type(3)));
    int main() {
        alignas(16) int m[12] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, tile[4] = {9, 9, 9, 9};
        int few[3];
        load_batch<system_nt>(few, m + 10, -2), store_batch<scope::group>(m, few, 1);
        const auto buffer = make_dynamic_buffer<Global>(m, 12);
        buffer.Set<int3>(4, true, buffer.Get<int3>(0, true) + 10);
        auto lds = make_dynamic_buffer<AddressSpaceEnum::Lds>(tile, 4);
        buffer.DirectCopyToLds<decltype(lds), 2>(lds, 8, 0, true);
        buffer.DirectCopyToLds<decltype(lds), 2>(lds, 8, 2, false);
        for (int x : m) __builtin_printf("%d ", x);
        for (int x : tile) __builtin_printf("%d ", x);
    }"""
    assert run(build.host(program, compiler="clang++-22")).stdout == "10 8 6 3 20 18 16 7 8 9 10 11 8 9 0 0 "


def test_half_conversions_are_pythons(build):
    program = """#include <cstdio>
    int main() {
        for (unsigned bits; std::scanf("%u", &bits) == 1;) {
            const gfxgen::half h = __builtin_bit_cast(float, bits);
            std::printf("%u %a\\n", __builtin_bit_cast(unsigned short, h), double(h));
        }
    }"""
    rng = random.Random(1)
    # Ties are made likely by clearing the low bits.
    patterns = [
        rng.getrandbits(1) << 31 | rng.randrange(98, 146) << 23 | rng.getrandbits(23) & -(1 << rng.randrange(23))
        for _ in range(20000)
    ]
    patterns += [0, 1, 0x7F800000, 0x477FEFFF, 0x477FF000, 0x33000000, 0x33000001]
    lines = run(build.host(program), input=" ".join(map(str, patterns))).stdout.splitlines()
    for bits, line in zip(patterns, lines, strict=True):
        (value,) = struct.unpack("f", struct.pack("I", bits))
        packed = struct.pack("e", value if abs(value) < 65520 else value * float("inf"))
        assert (int(line.split()[0]), float.fromhex(line.split()[1])) == (
            *struct.unpack("H", packed),
            *struct.unpack("e", packed),
        )
