"""Kernels that an optimiser once made wrong. They run on the executor, and each right result is written out here."""

import re
import struct

import pytest

from gfxgen.isa.executor.memory import Memory
from gfxgen.isa.executor.timing import EXTREMES
from gfxgen.verify.programs.choice import alone, scenarios_for
from support import CPP, accesses, gfxgen, need, shape
from support.running import bench
from support.sass import machine_code
from support.toolchain import run

DATA, OUT = 0x1234_0000_0000, 0x1234_0010_0000
FIRST_VALUE = 100


def numbered(index):
    return FIRST_VALUE + index


def stencil(thread, _):
    return sum(numbered(at) for at in range(thread - 1, thread + 2) if 0 <= at < 20)


# The kernel's other arguments, and what it leaves in out[thread] for a wave of that size.
RESULTS = {
    "copy_then_wave_barrier": ((), lambda thread, _: numbered(thread ^ 1)),
    "read_then_refill": ((), lambda *_: numbered(5)),
    "refill_after_wave_barrier": ((768,), lambda t, _: sum(numbered(at + (4 * t ^ 4)) ** 2 for at in (0, 256))),
    "store_then_copy": ((), lambda thread, _: 3 * numbered(thread)),
    "stencil_of_bytes": ((20, 1), stencil),
    "stencil_of_ints": ((20, 1), stencil),
}
# The values that the kernel stores to its flag, in order.
FLAGS = {"overwritten_store": [1, 2], "store_in_loop": [1, 2, 3], "volatile_buffer": [7, 8]}


def fresh_memory():
    return Memory(struct.pack("<1024I", *map(numbered, range(1024))))


def dwords(memory, address, count):
    return [memory.peek("global", address + 4 * index, 4) for index in range(count)]


def flags_stored(found, image, kernel, schedule):
    """The other side is slow: it answers only once the kernel has polled twice."""
    memory, stored, polls = fresh_memory(), [], []

    def other_side(_group, _wave, transfer):
        addresses = {address for _, address, size in transfer.spans if size}
        if addresses == {DATA} and transfer.operation == "store":
            stored.append(transfer.data[0][0] & 0xFFFFFFFF)
        elif addresses == {OUT}:
            polls.append(len(stored))
            if stored and polls.count(len(stored)) > 1:
                memory.poke("global", OUT, 4, stored[-1])

    found.run(image, kernel, DATA, OUT, schedule=schedule, memory=memory, watcher=other_side)
    return stored


@pytest.mark.parametrize(
    ("compiler", "target"),
    [("clang-18", "gfx90a"), ("clang-20", "gfx942"), ("clang-20", "gfx1030"), ("clang-22", "gfx950"),
     ("clang-22", "gfx1201"), ("clang-23", "gfx90a"), ("clang-23", "gfx950"), ("clang-23", "gfx1100"),
     ("clang-23", "gfx1250")],
)  # fmt: skip
def test_each_computes_what_it_means(compiler, target):
    need(compiler), need("llvm-objdump-22")
    with bench(compiler, target) as found:
        image, wave = found.image((CPP / "tempted.hip").read_text()), found.hardware.wave_size
        for schedule in EXTREMES:
            for kernel, (arguments, result) in RESULTS.items():
                memory = found.run(image, kernel, DATA, OUT, *arguments, schedule=schedule, memory=fresh_memory())
                assert dwords(memory, OUT, wave) == [result(thread, wave) for thread in range(wave)], kernel
            for kernel, values in FLAGS.items():
                assert flags_stored(found, image, kernel, schedule) == values, kernel
            memory = found.run(
                image, "read_past_barrier", DATA, OUT, 999, 1, waves=2, schedule=schedule, memory=fresh_memory()
            )
            assert dwords(memory, DATA, 2 * wave) == [numbered(thread + 1) for thread in range(2 * wave)]

        made = []
        found.run(image, "read_back", DATA, OUT, watcher=lambda _group, _wave, transfer: made.append(transfer))
        operations = [(t.operation, t.spans[0][1]) for t in made if t.spans[0][1] in (DATA, OUT)]
        assert operations == [("store", DATA), ("load", DATA), ("store", OUT)]


def test_a_gather_from_lds_touches_no_global_memory_where_addresses_have_57_bits():
    need("clang-23"), need("llvm-objdump-22")
    with bench("clang-23", "gfx1250") as target:
        wanted = ("load_gather", "non_temporal", "generic lds")
        gathers = [s for s in scenarios_for(target.kinds) if all(word in s.subject for word in wanted)][:6]
        assert gathers
        assert not target.faults([alone(s, restricted=False, frame="in a called function") for s in gathers])


@pytest.mark.parametrize("compiler", ["clang-18", "clang-22", "clang-23"])
def test_data_after_any_poll_and_the_compilers_own_fence_avoids_the_scalar_cache(build, compiler):
    polls = {
        "by_load": "while (load<scope::device>(flag) != 1) {}",
        "by_volatile": "while (load<scope::device>((volatile unsigned*)flag) != 1) {}",
        "by_lds": "SHARED unsigned f; store<scope::group>(&f, 0); while (load<scope::group>(&f) != 1) {}",
        "by_exchange": "while (exchange<scope::device>(flag, 1)) {}",
        "by_compare": "for (unsigned e = 0; !compare_exchange<scope::device>(flag, e, 1);) e = 0;",
        "by_ticket": "if (fetch_add<scope::device>(flag, 1) != 7) return;",
        "by_emulated": "if (fetch_max<scope::system>(flag, 1) != 7) return;",
    }
    source = "\n".join(
        f"""KERNEL {name}(unsigned* __restrict__ flag, unsigned* data, unsigned* __restrict__ out) {{
            {poll} __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent"); out[THREAD] = data[100]; }}"""
        for name, poll in polls.items()
    )
    kernels = build.kernels(source, "gfx942", compiler=compiler)
    for name in polls:
        assert any(re.match("global_load.* offset:400", line) for line in kernels[name]), name


def test_a_volatile_buffer_is_polled_on_the_cpu(build):
    program = """#include <thread>
    volatile int flag;
    int main() { std::thread other([] { std::this_thread::sleep_for(std::chrono::milliseconds(50)), flag = 1; });
        other.detach();
        const auto buffer = make_dynamic_buffer<Global>(&flag, 1);
        while (buffer.Get<int>(0, true) != 1) {}
        __builtin_printf("%d", flag); }"""
    assert run(build.host(program, "-O3", compiler="clang++-22"), timeout=20).stdout == "1"


@pytest.mark.parametrize("compiler", ["clang-18", "clang-22"])
@pytest.mark.parametrize("flags", [[], ["-munsafe-fp-atomics"]])
def test_a_buffers_float_add_is_an_instruction_only_where_the_compilers_is(build, compiler, flags):
    source = """KERNEL ours(float* sums) { make_dynamic_buffer<Global>(sums, 64).AtomicAdd<float>(THREAD, true, 1.f); }
    KERNEL own(float* sums) { __hip_atomic_fetch_add(sums + THREAD, 1.f, __ATOMIC_RELAXED, 4); }"""
    kernels = build.kernels(source, "gfx90a", *flags, compiler=compiler)
    ours, own = (any("atomic_add_f32" in line for line in kernels[name]) for name in ("ours", "own"))
    assert ours == own
    assert ours or not flags


@pytest.mark.parametrize(("compiler", "target"), [("clang-21", "gfx1250"), ("clang-18", "gfx1201")])
def test_a_compiler_that_cannot_serve_a_target_is_named_with_it(build, compiler, target):
    errors = build.refused("", target, compiler=compiler)
    assert re.search(rf"gfxgen: clang {compiler[-2:]}\.\S+ .*makes wrong code for {target}\.", errors)


@pytest.mark.parametrize("style", [[], ["--coherence-style", "ck"]])
def test_a_load_never_gets_the_bits_that_discard_dirty_data(build, tmp_path, style):
    build.headers = tmp_path / "styled"
    gfxgen("generate", "--arch", "gfx1201", *style, "-o", build.headers)
    body = """const auto buffer = make_dynamic_buffer<Global, AmdBufferCoherenceEnum::DEVICE_WB>(q, n);
        buffer.Set(THREAD, true, 42u), group_barrier(), p->at[0] = buffer.Get<unsigned>(n / 2, true);"""
    store, load, _ = shape(accesses(build.kernel(body, "gfx1201")))
    assert (store, load) == ("buffer_store_b32 th:TH_STORE_WB scope:SCOPE_DEV", "buffer_load_b32 scope:SCOPE_DEV")


@pytest.mark.parametrize("target", ["sm_80", "sm_90"])
@pytest.mark.parametrize(
    "wait",
    [
        "while (load<scope::device>(flag) != 1) backoff(); acquire_fence<scope::device>();",
        "spin_until<scope::device>(flag, [](int value) { return value == 1; });",
    ],
)
def test_a_read_only_load_stays_below_the_spin_on_nvidia(build, target, wait):
    parameters = "int* flag, const int* __restrict__ data, int* __restrict__ out"
    code = machine_code(build, f"KERNEL k({parameters}) {{ {wait} out[THREAD] = data[THREAD]; }}", target)
    assert ["STRONG" in line for line in code if line.startswith(("LDG", "LD."))][-2:] == [True, False]
