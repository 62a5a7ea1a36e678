// A sum through an array with one slot for each lane of a wave. The same source serves wave32 and wave64.
// A CPU has no waves, so its build says which to imitate: -DGFXGEN_WAVE_SIZE=32.
#include "portable/portable.hpp"

using namespace portable;

// The host cannot ask for wave_size(), so the kernel reports it.
struct outcome { int sum, wave; };

KERNEL reduce(const int* values, int count, outcome* result) {
    constexpr int wave = gfxgen::wave_size();
    struct slots { int lanes[wave]; };
    const auto sums = gfxgen::make_dynamic_buffer<gfxgen::AddressSpaceEnum::Lds>(shared<slots>().lanes, wave);
    const auto in = gfxgen::make_dynamic_buffer<gfxgen::AddressSpaceEnum::Global>(values, count);
    const int thread = thread_index();

    sums.Set<int>(thread, thread < wave, 0);
    gfxgen::lds_barrier();
    // Reads past the end give zero.
    int own = 0;
    for (int start = 0; start < count; start += block_size()) own += in.Get<int>(start + thread, true);
    sums.AtomicAdd<int>(thread % wave, true, own);
    for (int step = wave / 2; step > 0; step /= 2) {
        gfxgen::lds_barrier();
        sums.Update<gfxgen::InMemoryDataOperationEnum::Add, int>(thread, thread < step, sums.Get<int>(thread + step, thread < step));
    }
    if (thread == 0) *result = {sums[0], wave};
}

int main() {
    const int count = 1000;
    std::vector<int> values(count);
    for (int at = 0; at < count; ++at) values[at] = at + 1;
    const array<int> in(values);
    const array<outcome> result(zeros<outcome>(1));
    launch(reduce, 1, 128, in.data(), count, result.data());
    finish();

    const outcome got = result.read()[0];
    std::printf("wave%d, sum %d\n", got.wave, got.sum);
    return verdict("wave reduction", got.sum == count * (count + 1) / 2);
}
