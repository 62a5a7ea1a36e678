// A sender and a receiver that pass data and its flag together in 16-byte lines. A line arrives whole or not at all,
// so there is no fence: seeing the flag is seeing the data.
#include "portable/portable.hpp"

using gfxgen::scope;
using namespace portable;

struct alignas(16) line { unsigned data[3], flag; };

constexpr unsigned slots = 8;

// Each thread of block 0 sends to its twin in block 1, through a ring. `taken` tells it which slots are free again.
KERNEL pass_lines(line* ring, unsigned* taken, unsigned count, unsigned* sums) {
    const unsigned lane = thread_index(), lanes = block_size();
    unsigned sum = 0;
    for (unsigned n = 0; n < count; ++n) {
        line* const slot = ring + n % slots * lanes + lane;
        if (block_index() == 0) {
            if (!keep_trying([&] { return n - gfxgen::load<scope::device>(taken + lane) < slots; })) return;
            gfxgen::non_caching_store(slot, {{n, lane, n * lane}, n + 1});
        } else {
            const auto is_new = [=](line seen) { return seen.flag == n + 1; };
            const line got = gfxgen::spin_until<scope::system, gfxgen::order::relaxed>(slot, or_give_up(is_new));
            if (!is_new(got)) return;
            sum = sum * 31 + got.data[0] + got.data[1] + got.data[2];
            gfxgen::store<scope::device>(taken + lane, got.flag);
        }
    }
    if (block_index() == 1) sums[lane] = sum;
}

int main() {
    const unsigned lanes = on_gpu ? 64 : 2, count = 2000;
    const array<line> ring(zeros<line>(slots * lanes));
    const array<unsigned> taken(zeros<unsigned>(lanes)), sums(zeros<unsigned>(lanes));
    launch(pass_lines, 2, lanes, ring.data(), taken.data(), count, sums.data());
    finish();

    std::vector<unsigned> expected(lanes);
    for (unsigned lane = 0; lane < lanes; ++lane)
        for (unsigned n = 0; n < count; ++n) expected[lane] = expected[lane] * 31 + n + lane + n * lane;
    return verdict("16-byte lines", sums.read() == expected);
}
