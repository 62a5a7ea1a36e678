// portable.hpp on CPU threads: one for each GPU thread, all running at once.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstring>
#include <memory>
#include <mutex>
#include <thread>

#define KERNEL void
#define ON_DEVICE inline
#define ANYWHERE inline

namespace portable {

inline constexpr bool on_gpu = false;

struct block {
    int threads = 0, arrived = 0, generation = 0;
    std::mutex mutex;
    std::condition_variable released;
    alignas(16) unsigned char shared[4096];
};

struct place {
    std::shared_ptr<block> own;
    int block_index, thread_index;
};

inline thread_local place here;
inline std::vector<std::thread> running;

inline int block_index() { return here.block_index; }
inline int thread_index() { return here.thread_index; }
inline int lane_index() { return 0; }
inline int block_size() { return here.own->threads; }
inline void pause() { std::this_thread::yield(); }
inline long long ticks() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

template <class T> T& shared() {
    static_assert(sizeof(T) <= sizeof(block::shared));
    return *reinterpret_cast<T*>(here.own->shared);
}

inline void block_barrier() {
    block& b = *here.own;
    std::unique_lock<std::mutex> lock(b.mutex);
    const int generation = b.generation;
    if (++b.arrived == b.threads) {
        b.arrived = 0, ++b.generation;
        b.released.notify_all();
    }
    b.released.wait(lock, [&] { return b.generation != generation; });
}

template <class Kernel, class... Arguments> void launch(Kernel kernel, int blocks, int threads, Arguments... arguments) {
    for (int b = 0; b < blocks; ++b) {
        const auto own = std::make_shared<block>();
        own->threads = threads;
        for (int t = 0; t < threads; ++t) running.emplace_back([=] { here = {own, b, t}, kernel(arguments...); });
    }
}

inline void finish() {
    for (std::thread& thread : running) thread.join();
    running.clear();
}

// A CPU has one kind of memory, and it is coherent.
inline allocation allocate(std::size_t bytes, memory kind, bool) {
    return {kind == memory::fine || kind == memory::coarse ? std::aligned_alloc(128, (bytes + 127) / 128 * 128) : nullptr, true};
}
inline const char* allocator(memory kind, bool) { return kind == memory::uncached ? "none" : "aligned_alloc"; }
inline void release(allocation block) { std::free(block.data); }
inline void copy(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }

inline std::string device_name() { return "CPU threads"; }
inline std::string device_target() { return ""; }
inline int compute_units() { return 2; }
inline bool connect_second_device() { return false; }
inline void use_device(int) {}

} // namespace portable
