// Runs the headers on this machine's GPU, or on CPU threads, and counts what a memory model forbids.
//   validate [ITERATIONS] [--no-controls]
// The controls race on purpose, so ThreadSanitizer rightly reports them.
#include <cstring>

#if !defined(__HIP__) && !defined(__CUDACC__) && !defined(GFXGEN_WAVE_SIZE)
#define GFXGEN_WAVE_SIZE 32 // For named barriers on CPU threads.
#endif

#include "buffers.hpp"
#include "coherence.hpp"
#include "communication.hpp"
#include "orders.hpp"

int main(int count, char** arguments) {
    u64 iterations = on_gpu ? 10'000'000 : 10'000;
    bool controls = true;
    for (int n = 1; n < count; ++n) {
        char* end;
        if (std::strcmp(arguments[n], "--no-controls") == 0) controls = false;
        else if (iterations = std::strtoull(arguments[n], &end, 10); *end || iterations == 0 || iterations > 1ull << 32)
            return std::fprintf(stderr, "usage: validate [ITERATIONS, from 1 to 2^32] [--no-controls]\n"), 2;
    }

    std::printf("device: %s\n", device_name().c_str());
    int failures = 0;
    for (const memory kind : {memory::coarse, memory::fine, memory::uncached}) {
        const std::string title = std::string(name(kind)) + " (" + allocator(kind, false) + ")";
        std::printf("\n%-52s %10s %10s\n", title.c_str(), "iterations", "violations");
        session s{kind, iterations, controls};
        if (!array<char>(1, kind)) {
            s.unavailable("every test");
            continue;
        }
        coherence_tests(s), message_tests(s), order_tests(s), communication_tests(s), buffer_tests(s);
        failures += s.failures;
    }
    std::printf("\n%d tests failed\n", failures);
    return failures != 0;
}
