// DynamicBuffer at its edges, past 4 GiB, and under contention.
#pragma once

#include <type_traits>

#include "harness.hpp"

constexpr auto Global = gfxgen::AddressSpaceEnum::Global;

struct alignas(16) quad { int at[4]; };

constexpr int guard = 64, largest_size = 13, written = -1;

// For each size and index: what a vector read gives, and which elements a vector write changes.
template <auto Coherence, bool Long> KERNEL try_edges(int* memory, tally* result) {
    const long long indices[] = {0, 4, 8, 12, 16, -4, -8, 1 << 29, 1 << 30, 0x7ffffffc, -0x7fffffff - 1, 1ll << 32, 1ll << 62};
    constexpr int all = largest_size + 2 * guard;
    tally seen{};
    for (int size = 0; size <= largest_size; ++size) {
        for (const long long i : indices) {
            for (int valid = 0; valid < 2; ++valid) {
                const gfxgen::DynamicBuffer<Global, int, int, true, Coherence, std::conditional_t<Long, long long, int>> buffer(memory + guard, size);
                const auto inside = [&](long long at) { return valid && i >= 0 && at >= i && at < i + 4 && at < size; };
                for (int at = 0; at < all; ++at) memory[at] = at;
                gfxgen::release_fence<scope::device>(), gfxgen::acquire_fence<scope::device>();
                const quad got = buffer.template Get<quad>(i, valid);
                buffer.template Set<quad>(i, valid, {{written, written, written, written}});
                gfxgen::release_fence<scope::device>(), gfxgen::acquire_fence<scope::device>();
                bool right = true;
                for (int k = 0; k < 4; ++k) right &= got.at[k] == (inside(i + k) ? guard + i + k : 0);
                for (int at = 0; at < all; ++at) right &= memory[at] == (inside(at - guard) ? written : at);
                ++seen.iterations, seen.violations += !right;
            }
        }
    }
    *result = seen;
}

constexpr long long past_4_gib = (1ll << 32) + 256;

// An offset that wrapped would land near the start.
KERNEL try_long(unsigned char* memory, tally* result) {
    const auto buffer = gfxgen::make_long_dynamic_buffer<Global, scope::device>(memory, past_4_gib - 16);
    tally seen{};
    for (long long k = 0; k < 256; k += 16) {
        const long long far = (1ll << 32) + k;
        line* const whole = reinterpret_cast<line*>(memory + far);
        gfxgen::store<scope::device>(whole, pattern<line>(9));
        buffer.Set<line>(k, true, pattern<line>(1)), buffer.Set<line>(far, true, pattern<line>(2));
        const bool inside = far < buffer.element_space_size_;
        const bool right = holds(buffer.Get<line>(k, true), 1) && holds(buffer.Get<line>(far, true), inside ? 2 : 0) &&
                           holds(gfxgen::load<scope::device>(whole), inside ? 2 : 9);
        ++seen.iterations, seen.violations += !right;
    }
    *result = seen;
}

// Each run of 4096 operations shares 16 cells, so a cell gets 256: as many as bfloat16 can count.
constexpr int per_cell = 256, cells_at_once = 16, run = per_cell * cells_at_once;

template <gfxgen::InMemoryDataOperationEnum Op, scope Scope, class T> KERNEL contend(T* cells, int operations, int threads) {
    const auto buffer = gfxgen::make_dynamic_buffer<Global, Scope>(cells, operations / per_cell);
    for (int k = block_index() * block_size() + thread_index(); k < operations; k += threads) {
        const int value = Op == gfxgen::InMemoryDataOperationEnum::AtomicMax ? k % run / cells_at_once * 77 % per_cell + 1 : 1;
        buffer.template Update<Op, T>(k / run * cells_at_once + k % cells_at_once, true, static_cast<T>(static_cast<float>(value)));
    }
}

template <gfxgen::InMemoryDataOperationEnum Op, class T> void contention_test(session& s, const std::string& what, role meant = role::test) {
    if (meant == role::control && !s.controls) return;
    // Elsewhere each operation may cross the bus, and only system scope is promised.
    const bool local = s.kind == memory::coarse;
    const int operations = static_cast<int>(std::min<u64>(s.iterations / (local ? 1 : 100), 1 << 30) + run - 1) / run * run + run;
    const int blocks = on_gpu ? 64 : 4, threads = on_gpu ? 64 : 1;
    const array<T> cells(zeros<T>(operations / per_cell), s.kind);
    launch(local ? contend<Op, scope::device, T> : contend<Op, scope::system, T>, blocks, threads, cells.data(), operations, blocks * threads);
    finish();
    tally seen{static_cast<u64>(operations), 0, 0};
    for (const T& cell : cells.read()) seen.violations += static_cast<float>(cell) != per_cell;
    s.report(what, meant, seen);
}

template <class T> void atomic_tests(session& s, const std::string& type) {
    contention_test<gfxgen::InMemoryDataOperationEnum::AtomicAdd, T>(s, "contended AtomicAdd, " + type);
    contention_test<gfxgen::InMemoryDataOperationEnum::AtomicMax, T>(s, "contended AtomicMax, " + type);
}

template <class T, class Kernel> void single_test(session& s, const std::string& what, Kernel kernel, std::size_t count) {
    const array<T> memory(count, s.kind);
    if (!memory) return s.unavailable(what);
    const array<tally> result(zeros<tally>(1));
    launch(kernel, 1, 1, memory.data(), result.data());
    finish();
    s.report(what, role::test, total(result));
}

inline void buffer_tests(session& s) {
    constexpr int all = largest_size + 2 * guard;
    single_test<int>(s, "DynamicBuffer edges, ordinary", try_edges<scope::wave, false>, all);
    single_test<int>(s, "DynamicBuffer edges, system scope", try_edges<scope::system, false>, all);
    single_test<int>(s, "DynamicBuffer edges, long", try_edges<scope::system, true>, all);
    single_test<unsigned char>(s, "DynamicBuffer over 4 GiB", try_long, past_4_gib);
    atomic_tests<int>(s, "int"), atomic_tests<unsigned>(s, "unsigned"), atomic_tests<float>(s, "float");
    atomic_tests<double>(s, "double"), atomic_tests<gfxgen::half>(s, "half"), atomic_tests<gfxgen::bfloat16>(s, "bfloat16");
    contention_test<gfxgen::InMemoryDataOperationEnum::Add, int>(s, "contended Add, which is not atomic", role::control);
}
