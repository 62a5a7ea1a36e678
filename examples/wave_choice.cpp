// A kernel whose shape depends on the wave size. One program may hold code for GPUs of both sizes, so no constant can
// be right for the host: it builds both kernels, asks which GPU it has, and launches the one that fits.
#include "portable/portable.hpp"

using namespace portable;

template <int Wave> struct shape { static constexpr int threads = 2 * Wave; };

template <int Wave> KERNEL count_lanes(int* lanes) {
    // In each GPU's code, the other kernel is empty.
    if (Wave == gfxgen::wave_size()) gfxgen::fetch_add<gfxgen::scope::device>(lanes + thread_index() / Wave, 1);
}

int host_wave_size() {
#ifdef GFXGEN_WAVE_SIZE
    return GFXGEN_WAVE_SIZE;
#else
    // This is the target's default. A build with -mwavefrontsize64 defines GFXGEN_WAVE_SIZE instead.
    const gfxgen::device_info* const found = gfxgen::find_device(device_target().c_str());
    return found ? found->wave_size : 0;
#endif
}

int main() {
    const int wave = host_wave_size();
    const array<int> lanes(zeros<int>(2));
    if (wave == 32) launch(count_lanes<32>, 1, shape<32>::threads, lanes.data());
    if (wave == 64) launch(count_lanes<64>, 1, shape<64>::threads, lanes.data());
    finish();
    return verdict("wave choice", wave != 0 && lanes.read() == std::vector<int>(2, wave));
}
