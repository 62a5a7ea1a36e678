// Spans, spin_until, load_read_only and named barriers. Each control leaves out just what its test relies on.
#pragma once

#include "messages.hpp"

// Ways for two partners to pass a flag. See `fenced` in harness.hpp.
template <order Send, order Take> struct by_span : unfenced<scope::device> {
    static ON_DEVICE auto span(unsigned* flag) { return gfxgen::make_global_span<scope::device>(flag, 1); }
    static ON_DEVICE void send(unsigned* flag, unsigned n) { span(flag).template store<Send>(0, n); }
    static ON_DEVICE bool has_come(unsigned* flag, unsigned n) { return span(flag).template load<Take>(0) == n; }
};

template <order Take> struct by_spin : unfenced<scope::device> {
    static ON_DEVICE void send(unsigned* flag, unsigned n) { gfxgen::store_release<scope::device>(flag, n); }
    static ON_DEVICE bool has_come(unsigned* flag, unsigned n) {
        const auto is_next = [=](unsigned seen) { return seen == n; };
        return is_next(gfxgen::spin_until<scope::device, Take>(flag, or_give_up(is_next, 64)));
    }
};

// With a scope of its own, a message needs the writer's release and no acquire. At wave scope it goes stale.
template <scope Scope> struct span_message {
    static constexpr unsigned per_round = 1;
    template <class Self> static ON_DEVICE bool round(Self& self, line* x, unsigned n) {
        const auto span = gfxgen::make_global_span<Scope | temporal::high_temporal>(x, 1);
        if (self.first) return span.store(0, pattern<line>(n)), self.hand_over(), self.take_over();
        return self.take_over() && (self.expect(holds(span.load(0), n)), self.hand_over(), true);
    }
};

enum class reader { fence, spin, no_acquire };

// The compiler is told that nothing writes `data`, so it would read it before the spin if it could.
template <reader How> ON_DEVICE unsigned read_when_told(unsigned* flag, const unsigned* __restrict__ data, unsigned n) {
    if constexpr (How == reader::spin) {
        gfxgen::spin_until<scope::device>(flag, [=](unsigned seen) { return pause(), seen == n; });
    } else {
        while (gfxgen::load<scope::device>(flag) != n) gfxgen::backoff(), pause();
        if constexpr (How == reader::fence) gfxgen::acquire_fence<scope::device>();
    }
    return data[thread_index()];
}

// One kernel has both sides, so that they are sure to run at once. `same_data` is `data`.
template <reader How>
KERNEL pass_restricted(unsigned* flag, const unsigned* __restrict__ data, unsigned* same_data, unsigned n,
                       unsigned* __restrict__ seen) {
    if (block_index() == 0) {
        seen[thread_index()] = read_when_told<How>(flag, data, n);
    } else {
        gfxgen::backoff<1000>(), pause();
        same_data[thread_index()] = n;
        gfxgen::group_barrier();
        if (thread_index() == 0) gfxgen::store_release<scope::device>(flag, n);
    }
}

template <reader How> void restricted_test(session& s, const std::string& what, role meant) {
    if (meant == role::control && !s.controls) return;
    const int threads = on_gpu ? 32 : 1;
    const array<unsigned> flag(zeros<unsigned>(1), s.kind), data(zeros<unsigned>(threads), s.kind), seen(threads);
    tally result{};
    for (unsigned n = 1; n <= 100; ++n) {
        launch(pass_restricted<How>, 2, threads, flag.data(), data.data(), data.data(), n, seen.data());
        finish();
        ++result.iterations, result.violations += seen.read()[0] != n;
    }
    s.report(what, meant, result);
}

// It reads what the launch before wrote. With Rewritten it also changes that data, which is forbidden.
template <bool Rewritten> KERNEL read_constant(const line* data, line* same_data, line* next, unsigned n, tally* tallies) {
    const int t = thread_index();
    bool right = holds(gfxgen::load_read_only(data + t), n);
    if constexpr (Rewritten) {
        same_data[t] = pattern<line>(0);
        right &= holds(gfxgen::load_read_only(data + t), 0);
    } else {
        right &= holds(gfxgen::load_read_only<temporal::non_temporal>(data + t), n);
    }
    next[t] = pattern<line>(n + 1);
    ++tallies[t].iterations, tallies[t].violations += !right;
}

template <bool Rewritten> void read_only_test(session& s, const std::string& what, role meant) {
    if (meant == role::control && !s.controls) return;
    const int threads = on_gpu ? 256 : 1;
    const array<line> data(zeros<line>(2 * threads), s.kind);
    const array<tally> tallies(zeros<tally>(threads));
    for (unsigned n = 0; n < 100; ++n) {
        line *const now = data.data() + n % 2 * threads, *const next = data.data() + (n + 1) % 2 * threads;
        launch(read_constant<Rewritten>, 1, threads, now, now, next, n, tallies.data());
        finish();
    }
    s.report(what, meant, total(tallies));
}

struct teams {
    gfxgen::named_barriers barriers;
    unsigned slots[256];
};

// The two halves of a block take different numbers of turns, so a barrier that joined them would hang.
template <bool Meet> KERNEL exchange_in_teams(unsigned rounds, tally* tallies) {
    teams& memory = shared<teams>();
    const int t = thread_index(), size = block_size() / 2, team = t / size, other = t ^ size / 2;
    const auto meet = [&] {
        if constexpr (Meet) memory.barriers.sync(team ? 15 : 1, size / gfxgen::wave_size());
        else asm volatile("" : : : "memory");
    };
    if (t == 0) memory.barriers.reset();
    gfxgen::group_barrier();
    tally seen{};
    for (unsigned n = 1; n <= rounds + 3 * team; ++n) {
        if (t % size == 0 && n % 4 == 0) gfxgen::backoff<8>();
        memory.slots[t] = n;
        meet();
        ++seen.iterations, seen.violations += memory.slots[other] != n;
        meet();
    }
    tallies[t] = seen;
}

template <bool Meet> void teams_test(session& s, const std::string& what, role meant) {
    if (meant == role::control && !s.controls) return;
    const int threads = on_gpu ? 256 : 64;
    const array<tally> tallies(zeros<tally>(threads));
    launch(exchange_in_teams<Meet>, 1, threads, static_cast<unsigned>(s.iterations / threads + 1), tallies.data());
    finish();
    s.report(what, meant, total(tallies));
}

inline void communication_tests(session& s) {
    using passing = message<scope::device>;
    using no_acquire = by_spin<order::relaxed>;
    pairs_test<passing, line, by_span<order::release, order::acquire>>(s, "message, flag in a span");
    pairs_test<passing, line, by_span<order::relaxed, order::relaxed>>(s, "message, relaxed flag in a span", role::control);
    pairs_test<passing, line, by_spin<order::acquire>>(s, "message, spin_until");
    pairs_test<passing, line, no_acquire>(s, "message, relaxed spin_until", role::control);
    pairs_test<span_message<scope::device>, line, no_acquire>(s, "message in a span, with no acquire");
    pairs_test<span_message<scope::wave>, line, no_acquire>(s, "the same at wave scope", role::control);
    // Only on NVIDIA GPUs do the headers promise to hold a load that breaks the promise of __restrict__.
#ifdef __CUDACC__
    constexpr role restricted = role::test;
#else
    constexpr role restricted = role::observation;
#endif
    restricted_test<reader::fence>(s, "a __restrict__ reader, after acquire_fence", restricted);
    restricted_test<reader::spin>(s, "a __restrict__ reader, after spin_until", restricted);
    restricted_test<reader::no_acquire>(s, "a __restrict__ reader, with no acquire", role::control);
    read_only_test<false>(s, "load_read_only", role::test);
    read_only_test<true>(s, "load_read_only of data that changes", role::control);
    teams_test<true>(s, "named barriers", role::test);
    teams_test<false>(s, "the same without the barriers", role::control);
}
