// A one-shot all-reduce: the ranks meet, each sums every peer's buffer, and they meet again before the buffers are
// reused. Here a rank is a block. With a rank on each GPU the kernel is the same, in fine-grained or uncached memory.
#include "portable/portable.hpp"

using gfxgen::scope;
using namespace portable;

constexpr int ranks = 8;

struct alignas(16) line { unsigned words[4]; };

struct peers {
    line* buffer[ranks];
    unsigned* flags[ranks]; // Each rank polls its own memory, which has a flag for every peer.
};

// One thread for each peer tells it that this rank has come, and waits to be told the same.
ON_DEVICE void meet(const peers& all, int rank, unsigned epoch) {
    gfxgen::group_barrier();
    if (const int peer = thread_index(); peer < ranks) {
        gfxgen::store_release<scope::system>(all.flags[peer] + rank, epoch);
        gfxgen::spin_until<scope::system>(all.flags[rank] + peer, or_give_up([=](unsigned seen) { return seen >= epoch; }));
    }
    gfxgen::group_barrier();
}

KERNEL all_reduce(peers all, line* results, unsigned count, unsigned rounds) {
    const int rank = block_index();
    line* const result = results + rank * count;
    for (unsigned round = 0; round < rounds; ++round) {
        for (unsigned at = thread_index(); at < count; at += block_size())
            all.buffer[rank][at] = {{at, round, static_cast<unsigned>(rank), result[at].words[1]}};
        meet(all, rank, 2 * round + 1);
        for (unsigned at = thread_index(); at < count; at += block_size()) {
            line sum{};
            for (line* const buffer : all.buffer) {
                const line got = gfxgen::make_global_span<scope::system>(buffer, count).load(at);
                for (int k = 0; k < 4; ++k) sum.words[k] += got.words[k];
            }
            for (int k = 0; k < 4; ++k) result[at].words[k] += sum.words[k];
        }
        meet(all, rank, 2 * round + 2);
    }
}

int main() {
    const unsigned count = on_gpu ? 4096 : 20, rounds = on_gpu ? 200 : 10;
    const array<line> buffers(ranks * count), results(zeros<line>(ranks * count));
    const array<unsigned> flags(zeros<unsigned>(ranks * ranks));
    peers all;
    for (int rank = 0; rank < ranks; ++rank)
        all.buffer[rank] = buffers.data() + rank * count, all.flags[rank] = flags.data() + rank * ranks;
    launch(all_reduce, ranks, on_gpu ? 256 : ranks, all, results.data(), count, rounds);
    finish();

    unsigned second = 0, last = 0;
    for (unsigned round = 0; round < rounds; ++round) last += ranks * second, second += ranks * round;
    bool right = true;
    unsigned at = 0;
    for (const line& got : results.read()) {
        right &= got.words[0] == at++ % count * ranks * rounds && got.words[1] == second;
        right &= got.words[2] == ranks * (ranks - 1) / 2 * rounds && got.words[3] == last;
    }
    return verdict("all-reduce", right);
}
