// A counting semaphore with a time-out. Blocks take turns at a few slots, each of which holds a plain counter.
#include "portable/portable.hpp"

using gfxgen::order;
using gfxgen::scope;
using namespace portable;

struct semaphore {
    int permits;

    ON_DEVICE bool try_acquire_for(unsigned long long ticks) {
        const unsigned long long start = gfxgen::wall_clock();
        do {
            int seen = gfxgen::load<scope::device>(&permits);
            while (seen > 0)
                if (gfxgen::compare_exchange<scope::device, order::acquire>(&permits, seen, seen - 1)) return true;
            gfxgen::backoff<8>(), pause();
        } while (gfxgen::wall_clock() - start < ticks);
        return false;
    }

    ON_DEVICE void release() { gfxgen::fetch_add<scope::device, order::release>(&permits, 1); }
};

struct state {
    semaphore few, one, none;
    int inside, most_inside, turns, timed_out;
};

// Five seconds where a tick is a nanosecond, and fifty on an AMD GPU's clock of 100 MHz.
constexpr unsigned long long timeout_ns = 5'000'000'000;

KERNEL take_turns(state* s, int rounds) {
    for (int round = 0; round < rounds && s->few.try_acquire_for(timeout_ns); ++round) {
        gfxgen::fetch_max<scope::device>(&s->most_inside, gfxgen::fetch_add<scope::device>(&s->inside, 1) + 1);
        if (s->one.try_acquire_for(timeout_ns)) ++s->turns, s->one.release();
        gfxgen::fetch_sub<scope::device>(&s->inside, 1);
        s->few.release();
    }
    if (!s->none.try_acquire_for(100'000)) gfxgen::fetch_add<scope::device>(&s->timed_out, 1);
}

int main() {
    const int blocks = on_gpu ? 32 : 6, rounds = 100, permits = 3;
    const array<state> shared(std::vector<state>{{{permits}, {1}, {0}, 0, 0, 0, 0}});
    launch(take_turns, blocks, 1, shared.data(), rounds);
    finish();
    const state end = shared.read()[0];
    return verdict("semaphore", end.turns == blocks * rounds && end.most_inside <= permits && end.timed_out == blocks);
}
