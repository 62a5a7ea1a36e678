// Litmus tests of the orders in atomic.hpp and of group_barrier. Each control leaves out just what its test relies on.
#pragma once

#include "messages.hpp"

// Ways for two partners to pass a flag. See `fenced` in harness.hpp.
template <scope Scope> struct by_accesses : unfenced<Scope> {
    static ON_DEVICE void send(unsigned* flag, unsigned n) { gfxgen::store_release<Scope>(flag, n); }
    static ON_DEVICE bool has_come(unsigned* flag, unsigned n) { return gfxgen::load_acquire<Scope>(flag) == n; }
};

template <scope Scope, order Send, order Take> struct by_updates : unfenced<Scope> {
    static ON_DEVICE void send(unsigned* flag, unsigned n) {
        if (n % 2) gfxgen::fetch_add<Scope, Send>(flag, 1);
        else gfxgen::exchange<Scope, Send>(flag, n);
    }
    static ON_DEVICE bool has_come(unsigned* flag, unsigned n) {
        if (n % 2) return gfxgen::fetch_add<Scope, Take>(flag, 0) == n;
        return gfxgen::compare_exchange<Scope, Take>(flag, n, n);
    }
};

template <scope Scope, order Order> struct by_fence : unfenced<Scope> {
    static ON_DEVICE void send(unsigned* flag, unsigned n) { gfxgen::fence<Scope, Order>(), gfxgen::store<Scope>(flag, n); }
    static ON_DEVICE void then() { gfxgen::fence<Scope, Order>(); }
};

enum class between { nothing, fence, updates };

// Each side's words are on cache lines of their own.
struct two_sides { struct alignas(128) { unsigned written, saw; } side[2]; };

// Each side stores and then loads the other's word. At least one of them must see the other's store.
template <between How> struct store_buffering {
    static constexpr unsigned per_round = 1;
    template <class Self> static ON_DEVICE bool round(Self& self, two_sides* x, unsigned n) {
        auto &mine = x->side[self.first], &theirs = x->side[!self.first];
        if (self.hand_over(), !self.take_over()) return false;
        unsigned seen;
        if constexpr (How == between::updates) {
            gfxgen::exchange<scope::device, order::seq_cst>(&mine.written, n);
            seen = gfxgen::fetch_add<scope::device, order::seq_cst>(&theirs.written, 0);
        } else {
            gfxgen::store<scope::device>(&mine.written, n);
            if (How == between::fence) gfxgen::fence<scope::device, order::seq_cst>();
            seen = gfxgen::load<scope::device>(&theirs.written);
        }
        mine.saw = seen;
        if (self.hand_over(), !self.take_over()) return false;
        if (self.first) self.expect(seen == n || theirs.saw == n);
        return true;
    }
};

// Both sides run ahead by up to one hand-over in that test, so a flag may be past the number that is waited for.
struct overtaking : fenced<scope::device> {
    static ON_DEVICE bool has_come(unsigned* flag, unsigned n) { return gfxgen::load<scope::device>(flag) >= n; }
};

struct guarded { alignas(128) unsigned lock; alignas(128) unsigned count; };

// The work is inside the spin: where a wave's lanes move together, one that held its lock would wait for the others.
template <order Lock, order Unlock> struct locked_counter {
    static constexpr unsigned per_round = 16;
    template <class Self> static ON_DEVICE bool round(Self& self, guarded* x, unsigned n) {
        for (unsigned k = 0; k < per_round / 2; ++k) {
            const bool done = keep_trying([&] {
                unsigned unlocked = 0;
                if (!gfxgen::compare_exchange<scope::device, Lock>(&x->lock, unlocked, 1)) return false;
                ++x->count, ++self.seen.iterations;
                gfxgen::exchange<scope::device, Unlock>(&x->lock, 0);
                return true;
            });
            if (!done) return self.seen.gave_up = 1, false;
        }
        if (!self.first) return self.hand_over(), self.take_over();
        if (!self.take_over()) return false;
        self.seen.violations += n * per_round - x->count, x->count = n * per_round;
        return self.hand_over(), true;
    }
};

// Blocks are paired. Every thread of one stores, and its first thread alone releases the flag.
template <bool Covered> KERNEL publish_block(line* data, unsigned* flags, unsigned rounds, tally* tallies) {
    const int pair = block_index() / 2, side = block_index() % 2;
    line* const slot = data + pair * block_size() + thread_index();
    partner<by_accesses<scope::device>> self{side == 0, flags + 64 * block_index(), flags + 64 * (block_index() ^ 1)};
    const auto take_over = [&] {
        if (thread_index() == 0 && !self.seen.gave_up) self.take_over();
        gfxgen::group_barrier();
    };
    for (unsigned n = 1; n <= rounds; ++n) {
        if (self.first) {
            // One thread is late, as any may be.
            if (thread_index() == block_size() - 1 && n % 4 == 0) gfxgen::backoff<127>(), pause();
            gfxgen::store<scope::device | temporal::non_temporal>(slot, pattern<line>(n));
        } else {
            take_over(), self.expect(holds(*slot, n));
        }
        if (Covered || !self.first) gfxgen::group_barrier();
        if (thread_index() == 0) self.hand_over();
        if (self.first) take_over();
    }
    tallies[block_index() * block_size() + thread_index()] = self.seen;
}

template <bool Covered> void barrier_test(session& s, const std::string& what, role meant) {
    if (meant == role::control && !s.controls) return;
    const int threads = on_gpu ? 256 : 2, pairs = std::clamp(compute_units() / 2, 1, 32);
    const auto rounds = static_cast<unsigned>(s.iterations / (threads * pairs) + 1);
    const array<line> data(zeros<line>(threads * pairs), s.kind);
    const array<unsigned> flags(zeros<unsigned>(128 * pairs), s.kind);
    const array<tally> tallies(zeros<tally>(2 * threads * pairs));
    launch(publish_block<Covered>, 2 * pairs, threads, data.data(), flags.data(), rounds, tallies.data());
    finish();
    s.report(what, meant, total(tallies));
}

inline void order_tests(session& s) {
    constexpr scope device = scope::device, system = scope::system;
    using passing = message<device>;
    // NVIDIA promises a read-modify-write of host memory only on some machines, and PCIe carries only some kinds.
    const role updates = on_gpu && s.kind != memory::coarse ? role::observation : role::test;
    pairs_test<message<scope::group>, line, by_accesses<scope::group>>(s, "message, release and acquire, in a block");
    pairs_test<passing, line, by_accesses<device>>(s, "message, release and acquire");
    pairs_test<message<system>, line, by_accesses<system>>(s, "message, release and acquire, system scope");
    pairs_test<passing, line, by_updates<device, order::release, order::acquire>>(s, "message, updates that release and acquire", updates);
    pairs_test<passing, line, by_updates<device, order::acq_rel, order::acq_rel>>(s, "message, acq_rel updates", updates);
    pairs_test<passing, line, by_updates<device, order::seq_cst, order::seq_cst>>(s, "message, seq_cst updates", updates);
    pairs_test<passing, line, by_fence<device, order::acq_rel>>(s, "message, acq_rel fences");
    pairs_test<passing, line, by_updates<device, order::relaxed, order::relaxed>>(s, "message, relaxed updates", role::control);
    pairs_test<store_buffering<between::fence>, two_sides, overtaking>(s, "store buffering, seq_cst fences");
    pairs_test<store_buffering<between::updates>, two_sides, overtaking>(s, "store buffering, seq_cst updates", updates);
    pairs_test<store_buffering<between::nothing>, two_sides, overtaking>(s, "store buffering, relaxed", role::control);
    pairs_test<locked_counter<order::acquire, order::release>, guarded>(s, "lock, acquire and release", updates);
    pairs_test<locked_counter<order::seq_cst, order::seq_cst>, guarded>(s, "lock, seq_cst", updates);
    pairs_test<locked_counter<order::relaxed, order::relaxed>, guarded>(s, "lock, relaxed", role::control);
    barrier_test<true>(s, "a barrier publishes others' store", role::test);
    barrier_test<false>(s, "the same without the barrier", role::control);
}
