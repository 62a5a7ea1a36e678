// The timed rows of the benchmark, on an NVIDIA GPU. Prints "name value" lines: GB/s for copies, ns for round trips.
#include <algorithm>
#include <cuda/atomic>
#include <functional>
#include <map>

#include "../examples/portable/portable.hpp"

using namespace gfxgen;
using namespace portable;

constexpr auto non_caching = scope::system | temporal::non_temporal;
constexpr int threads = 256, batch = 2;
constexpr unsigned rounds = 20000;

__global__ void copy_pointers(uint4* to, const uint4* from) {
    const std::size_t at = std::size_t{blockIdx.x} * threads * batch + threadIdx.x;
    uint4 lines[batch];
    load_batch<non_caching>(lines, from + at, threads);
    store_batch<non_caching>(to + at, lines, threads);
}

__global__ void copy_buffers(unsigned* to, const unsigned* from, int size) {
    const auto in = make_dynamic_buffer<AddressSpaceEnum::Global, non_caching>(from, size);
    const auto out = make_dynamic_buffer<AddressSpaceEnum::Global, non_caching>(to, size);
    const int at = 4 * (blockIdx.x * threads * batch + threadIdx.x);
    uint4 lines[batch];
    for (int k = 0; k < batch; ++k) lines[k] = in.Get<uint4>(at + 4 * threads * k, true);
    for (int k = 0; k < batch; ++k) out.Set<uint4>(at + 4 * threads * k, true, lines[k]);
}

struct generated {
    static __device__ unsigned get(unsigned* p) { return load<scope::system>(p); }
    static __device__ void put(unsigned* p, unsigned n) { store<scope::system>(p, n); }
};

struct by_hand {
    static __device__ unsigned get(unsigned* p) {
        unsigned n;
        asm volatile("ld.relaxed.sys.global.u32 %0, [%1];" : "=r"(n) : "l"(p) : "memory");
        return n;
    }
    static __device__ void put(unsigned* p, unsigned n) {
        asm volatile("st.relaxed.sys.global.u32 [%0], %1;" : : "l"(p), "r"(n) : "memory");
    }
};

struct by_atomic_ref {
    using flag = cuda::atomic_ref<unsigned, cuda::thread_scope_system>;
    static __device__ unsigned get(unsigned* p) { return flag(*p).load(cuda::memory_order_relaxed); }
    static __device__ void put(unsigned* p, unsigned n) { flag(*p).store(n, cuda::memory_order_relaxed); }
};

template <class Access> __global__ void round_trips(unsigned* flags) {
    unsigned *const own = flags + 64 * blockIdx.x, *const other = flags + 64 * (1 - blockIdx.x);
    for (unsigned n = 1; n <= rounds; ++n) {
        if (blockIdx.x == 0) Access::put(own, n);
        if (!spin_until([&] { return Access::get(other) == n; })) __trap();
        if (blockIdx.x == 1) Access::put(own, n);
    }
}

int main() {
    constexpr int size = 1 << 28, blocks = size / (4 * threads * batch);
    constexpr std::size_t bytes = std::size_t{size} * sizeof(unsigned);
    std::vector<unsigned> values(size);
    for (int at = 0; at < size; ++at) values[at] = at * 2654435761u;
    const array<unsigned> from(values), to(size), flags(128);
    if (!from || !to) return std::fprintf(stderr, "the copies need 2 GiB of GPU memory\n"), 2;

    const std::map<std::string, std::function<void()>> work = {
        {"copy_memcpy", [&] { check(cudaMemcpyAsync(to.data(), from.data(), bytes, cudaMemcpyDeviceToDevice)); }},
        {"copy_pointers", [&] { copy_pointers<<<blocks, threads>>>(reinterpret_cast<uint4*>(to.data()), reinterpret_cast<uint4*>(from.data())); }},
        {"copy_buffers", [&] { copy_buffers<<<blocks, threads>>>(to.data(), from.data(), size); }},
        {"trip_generated", [&] { round_trips<generated><<<2, 1>>>(flags.data()); }},
        {"trip_ptx", [&] { round_trips<by_hand><<<2, 1>>>(flags.data()); }},
        {"trip_atomic_ref", [&] { round_trips<by_atomic_ref><<<2, 1>>>(flags.data()); }},
    };
    cudaEvent_t start, stop;
    check(cudaEventCreate(&start)), check(cudaEventCreate(&stop));
    // Interleaved, so that a change of clock speed touches all alike. The first pass checks the copies.
    std::map<std::string, std::vector<float>> times;
    for (int pass = 0; pass <= 31; ++pass) {
        for (const auto& [what, run] : work) {
            check(cudaMemset(flags.data(), 0, 512)), check(cudaMemset(to.data(), 0, bytes));
            check(cudaEventRecord(start)), run(), check(cudaEventRecord(stop)), finish();
            if (pass > 0) check(cudaEventElapsedTime(&times[what].emplace_back(), start, stop));
            else if (what[0] == 'c' && to.read() != values) return std::fprintf(stderr, "%s is wrong\n", what.c_str()), 1;
        }
    }
    std::printf("device %s\n", device_name().c_str());
    for (auto& [what, all] : times) {
        std::sort(all.begin(), all.end());
        const double ms = all[all.size() / 2];
        std::printf("%s %.1f\n", what.c_str(), what[0] == 'c' ? 2.0 * bytes / ms / 1e6 : ms * 1e6 / rounds);
    }
}
