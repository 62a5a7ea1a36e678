// A pipelined tile loop, as a GEMM has it: copy two tiles ahead into LDS, wait for the oldest, meet, and use it.
#include "portable/portable.hpp"

using gfxgen::AddressSpaceEnum;
using namespace portable;

constexpr int threads = 128, stages = 3;

// Each thread adds up its neighbour's part of every tile, which another wave copied.
KERNEL sum_tiles(const int* values, int count, int* sums) {
    // As many elements for each lane as the hardware copies at once.
    constexpr int each = gfxgen::lds_copy_bytes() > 4 ? gfxgen::lds_copy_bytes() / 4 : 1, tile = each * threads;
    struct alignas(16) ring { int at[stages * tile]; };
    const auto lds = gfxgen::make_dynamic_buffer<AddressSpaceEnum::Lds>(shared<ring>().at, stages * tile);
    const auto in = gfxgen::make_dynamic_buffer<AddressSpaceEnum::Global>(values, count);
    const int thread = thread_index(), wave = gfxgen::wave_uniform(thread - lane_index());

    // Past the end, a copy writes zeros.
    const auto fetch = [&](int n) {
        const int to = n % stages * tile + each * wave;
        in.subspan(n * tile).AsyncCopyToLds<decltype(lds), each>(lds, each * thread, to, true);
    };
    fetch(0), fetch(1);
    int sum = 0;
    for (int n = 0; n * tile < count; ++n) {
        gfxgen::wait_lds_copies<1>();
        gfxgen::lds_barrier(); // Tile n has arrived, and every wave has finished with the one before it.
        fetch(n + 2);
        for (int k = 0; k < each; ++k) sum += lds[n % stages * tile + k * threads + (thread ^ 64)];
    }
    gfxgen::wait_lds_copies();
    sums[thread] = sum;
}

int main() {
    const int count = 10'003;
    std::vector<int> values(count), expected(threads);
    for (int at = 0; at < count; ++at) expected[at % threads ^ 64] += values[at] = at * 7 % 1000;
    const array<int> in(values), sums(zeros<int>(threads));
    launch(sum_tiles, 1, threads, in.data(), count, sums.data());
    finish();
    return verdict("pipelined tiles", sums.read() == expected);
}
