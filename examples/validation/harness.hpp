// What the validation tests share: pairs of threads that take turns, and the table of results.
#pragma once

#include <algorithm>

#include "../portable/portable.hpp"

using gfxgen::order;
using gfxgen::scope;
using gfxgen::temporal;
using namespace portable;

using u64 = unsigned long long;

struct alignas(16) line { unsigned words[4]; };

struct tally { u64 iterations, violations, gave_up; };

// A test must show nothing. A control should go wrong, or the test beside it has shown little. An observation is of
// something that the platform does not promise.
enum class role { test, control, observation };

struct session {
    memory kind;
    u64 iterations;
    bool controls;
    int failures = 0;

    void unavailable(const std::string& what) const { std::printf("  %-50s %10s %10s  not available\n", what.c_str(), "-", "-"); }

    void report(const std::string& what, role meant, tally seen) {
        const bool clean = seen.violations == 0 && seen.gave_up == 0 && seen.iterations > 0;
        const char* const words[][2] = {{"FAILED", "ok"}, {"control went wrong, as it should", "control did not go wrong"},
                                        {"observation: went wrong", "observation: held"}};
        std::printf("  %-50s %10llu %10llu  %s%s\n", what.c_str(), seen.iterations, seen.violations,
                    words[static_cast<int>(meant)][clean], seen.gave_up ? " (a spin gave up)" : "");
        std::fflush(stdout);
        failures += meant == role::test && !clean;
    }
};

inline tally total(const array<tally>& tallies) {
    tally sum{};
    for (const tally& own : tallies.read())
        sum = {sum.iterations + own.iterations, sum.violations + own.violations, sum.gave_up + own.gave_up};
    return sum;
}

// Every word of a pattern depends on n, so that a stale or torn one differs.
template <class T> ANYWHERE T pattern(unsigned n) { return static_cast<T>(n * 0x0000000100000001ull); }
template <> ANYWHERE line pattern<line>(unsigned n) { return {{n, n, n, n}}; }
template <class T> ANYWHERE unsigned number(T value) { return static_cast<unsigned>(value); }
ANYWHERE unsigned number(line value) { return value.words[0]; }
template <class T> ANYWHERE bool holds(T value, unsigned n) { return value == pattern<T>(n); }
ANYWHERE bool holds(line v, unsigned n) { return v.words[0] == n && v.words[1] == n && v.words[2] == n && v.words[3] == n; }

// A way to pass a flag. `then` is what follows its arrival.
template <scope Scope> struct unfenced {
    static constexpr scope reach = Scope;
    static ON_DEVICE void send(unsigned* flag, unsigned n) { gfxgen::store<Scope>(flag, n); }
    static ON_DEVICE bool has_come(unsigned* flag, unsigned n) { return gfxgen::load<Scope>(flag) == n; }
    static ON_DEVICE void then() { asm volatile("" : : : "memory"); }
};

template <scope Scope> struct fenced : unfenced<Scope> {
    static ON_DEVICE void send(unsigned* flag, unsigned n) { gfxgen::release_fence<Scope>(), gfxgen::store<Scope>(flag, n); }
    static ON_DEVICE void then() { gfxgen::acquire_fence<Scope>(); }
};

// One of two threads that share a datum and take turns.
template <class Signal> struct partner {
    bool first;
    unsigned *own_flag, *other_flag;
    tally seen{};
    unsigned sent = 0, received = 0;

    ON_DEVICE void hand_over() { Signal::send(own_flag, ++sent); }

    ON_DEVICE bool take_over() {
        ++received;
        if (!keep_trying([&] { return Signal::has_come(other_flag, received); })) return seen.gave_up = 1, false;
        return Signal::then(), true;
    }

    ON_DEVICE void expect(bool right) { ++seen.iterations, seen.violations += !right; }
};

// At group scope the partners are in two waves of one block, and otherwise in two blocks.
template <class Test, class T, class Signal>
KERNEL run_pairs(T* data, unsigned* flags, int pairs, int lanes, unsigned rounds, tally* tallies) {
    const int thread = block_index() * block_size() + thread_index(), side = thread / lanes % 2;
    const int pair = thread / lanes / 2 * lanes + thread % lanes;
    partner<Signal> self{side == 0, flags + side * pairs + pair, flags + (1 - side) * pairs + pair};
    for (unsigned round = 1; round <= rounds && Test::round(self, data + pair, round); ++round) {}
    tallies[thread] = self.seen;
}

template <class Test, class T, class Signal = fenced<scope::device>>
void pairs_test(session& s, const std::string& what, role meant = role::test, u64 iterations = 0) {
    if (meant == role::control && !s.controls) return;
    // Few enough blocks that all are resident at once.
    const int lanes = on_gpu ? 64 : 1, groups = std::clamp(compute_units() / 2, 1, 32), pairs = groups * lanes;
    const u64 per_round = u64{Test::per_round} * pairs;
    const auto rounds = static_cast<unsigned>(((iterations ? iterations : s.iterations) + per_round - 1) / per_round);
    const array<T> data(zeros<T>(pairs), s.kind);
    const array<unsigned> flags(zeros<unsigned>(2 * pairs), s.kind);
    const array<tally> tallies(zeros<tally>(2 * pairs));
    const int together = Signal::reach == scope::group ? 2 : 1;
    launch(run_pairs<Test, T, Signal>, 2 * groups / together, together * lanes, data.data(), flags.data(), pairs, lanes,
           rounds, tallies.data());
    finish();
    s.report(what, meant, total(tallies));
}
