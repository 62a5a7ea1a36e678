// The order of two accesses to one location, from two blocks; and whether a 16-byte line ever tears.
#pragma once

#include "harness.hpp"

// Rounds alternate between two policies, which on AMD GPUs are the compiler's atomics and buffer instructions.
template <class T> ON_DEVICE T get(T* p, unsigned round) { return round % 2 ? gfxgen::non_caching_load(p) : gfxgen::load<scope::device>(p); }
template <class T> ON_DEVICE void put(T* p, unsigned n, unsigned round) {
    if (round / 2 % 2) gfxgen::non_caching_store(p, pattern<T>(n));
    else gfxgen::store<scope::device>(p, pattern<T>(n));
}

// Stores cost the writer nothing, so it would be done before the reader's second load. Reading back keeps it in step.
template <class Self, class T> ON_DEVICE void keep_pace(Self& self, T* x, unsigned n) {
    self.seen.violations += static_cast<unsigned char>(number(gfxgen::load<scope::device>(x)) - n) != 0;
    pause();
}

struct read_after_write {
    static constexpr unsigned per_round = 1;
    template <class Self, class T> static ON_DEVICE bool round(Self& self, T* x, unsigned n) {
        if (self.first) return put(x, n, n), self.hand_over(), self.take_over();
        if (!self.take_over()) return false;
        return self.expect(holds(get(x, n), n)), self.hand_over(), true;
    }
};

// The second block's write must be the one that lasts.
struct write_after_write {
    static constexpr unsigned per_round = 1;
    template <class Self, class T> static ON_DEVICE bool round(Self& self, T* x, unsigned n) {
        if (self.first) put(x, 2 * n, n), self.hand_over();
        if (!self.take_over()) return false;
        if (self.first) self.expect(holds(get(x, n), 2 * n + 1));
        else put(x, 2 * n + 1, n + 1), self.hand_over();
        return true;
    }
};

// A read must not see the write that it allows.
struct write_after_read {
    static constexpr unsigned per_round = 1;
    template <class Self, class T> static ON_DEVICE bool round(Self& self, T* x, unsigned n) {
        if (!self.first) return self.take_over() && (put(x, n, n), self.hand_over(), true);
        const T old = get(x, n);
        return self.hand_over(), self.expect(holds(old, n - 1)), self.take_over();
    }
};

// While one block counts, the other must never see it go backwards. No fence stands between these accesses.
struct read_after_read {
    static constexpr unsigned per_round = 32;
    template <class Self, class T> static ON_DEVICE bool round(Self& self, T* x, unsigned n) {
        const unsigned base = (n - 1) * per_round;
        unsigned last = 0;
        for (unsigned k = 1; k <= per_round; ++k) {
            if (self.first) {
                put(x, base + k, n), keep_pace(self, x, base + k);
            } else {
                const unsigned now = (number(get(x, n + k)) - base) & 0xff;
                self.expect(last <= now && now <= per_round), last = now;
            }
        }
        if (self.first) return self.hand_over(), self.take_over();
        return self.take_over() && (self.hand_over(), true);
    }
};

// The control writes the line a word at a time. It is whole between rounds, so it tears only if the two overlap.
template <bool Whole> struct tearing {
    static constexpr unsigned per_round = 32;
    template <class Self> static ON_DEVICE bool round(Self& self, line* x, unsigned n) {
        for (unsigned k = 0; k < per_round; ++k) {
            const unsigned value = n * per_round + k;
            if (!self.first) {
                const line got = get(x, k);
                self.expect(holds(got, number(got))), pause();
            } else if (Whole) {
                put(x, value, k), keep_pace(self, x, value);
            } else {
                gfxgen::non_caching_store(x->words + k % 4, value - k % 4), keep_pace(self, x->words + k % 4, value - k % 4);
            }
        }
        if (self.first) return self.hand_over(), self.take_over();
        return self.take_over() && (self.hand_over(), true);
    }
};

template <class T> void coherence_tests(session& s) {
    const std::string size = ", " + std::to_string(sizeof(T)) + " B";
    pairs_test<read_after_write, T>(s, "read after write" + size);
    pairs_test<write_after_write, T>(s, "write after write" + size);
    pairs_test<read_after_read, T>(s, "read after read" + size);
    pairs_test<write_after_read, T>(s, "write after read" + size);
}

inline void coherence_tests(session& s) {
    coherence_tests<unsigned char>(s), coherence_tests<unsigned short>(s), coherence_tests<unsigned>(s);
    coherence_tests<u64>(s), coherence_tests<line>(s);
    pairs_test<tearing<true>, line>(s, "tearing of a 16-byte line");
    pairs_test<tearing<false>, line>(s, "tearing of a line written by words", role::control);
}
