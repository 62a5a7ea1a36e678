// Blocks pass ordinary data round a ring, with only a barrier across the grid between one step and the next.
#include "grid_barrier.hpp"

using namespace portable;

KERNEL rotate(unsigned* even, unsigned* odd, unsigned* arrived, unsigned blocks, unsigned steps) {
    grid_barrier grid{arrived, blocks};
    const unsigned threads = blocks * block_size(), self = block_index() * block_size() + thread_index();
    for (unsigned step = 0; step < steps; ++step) {
        (step % 2 ? even : odd)[self] = (step % 2 ? odd : even)[(self + block_size() + 1) % threads] + 1;
        grid.sync();
    }
}

int main() {
    const unsigned blocks = compute_units(), size = on_gpu ? 256 : 4, threads = blocks * size, steps = 500;
    std::vector<unsigned> values(threads), expected(threads);
    for (unsigned at = 0; at < threads; ++at) values[at] = at * 7919;
    for (unsigned at = 0; at < threads; ++at) expected[at] = values[(at + steps * (size + 1)) % threads] + steps;
    const array<unsigned> even(values), odd(threads), arrived(zeros<unsigned>(1));
    launch(rotate, blocks, size, even.data(), odd.data(), arrived.data(), blocks, steps);
    finish();
    return verdict("grid barrier", even.read() == expected);
}
