// Just enough of a runtime for one source to build with hipcc, with nvcc, and for CPU threads.
#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#if !defined(__HIP__) && !defined(__CUDACC__)
namespace portable { inline void block_barrier(); }
#define GFXGEN_CPU_BARRIER() portable::block_barrier()
#define GFXGEN_CPU_LANE() 0 // Each thread is a wave of its own.
#endif

#include "gfxgen.hpp"

namespace portable {

enum class memory { coarse, fine, uncached };

inline const char* name(memory kind) {
    return kind == memory::coarse ? "coarse-grained" : kind == memory::fine ? "fine-grained" : "uncached";
}

// `mapped` says that the host can use the pointer itself. `data` is null where the platform has no such memory.
struct allocation {
    void* data;
    bool mapped;
};

} // namespace portable

#if defined(__HIP__) || defined(__CUDACC__)
#include "gpu.hpp"
#else
#include "cpu.hpp"
#endif

namespace portable {

template <class T> class array {
public:
    explicit array(std::size_t count, memory kind = memory::coarse, bool for_host = false)
        : count_(count), block_(allocate(count * sizeof(T), kind, for_host)) {}
    explicit array(const std::vector<T>& values, memory kind = memory::coarse, bool for_host = false)
        : array(values.size(), kind, for_host) {
        if (block_.data) copy(block_.data, values.data(), count_ * sizeof(T));
    }
    array(const array&) = delete;
    array& operator=(const array&) = delete;
    ~array() { release(block_); }

    explicit operator bool() const { return block_.data != nullptr; }
    T* data() const { return static_cast<T*>(block_.data); }
    bool mapped() const { return block_.mapped; }

    std::vector<T> read() const {
        std::vector<T> values(count_);
        copy(values.data(), block_.data, count_ * sizeof(T));
        return values;
    }

private:
    std::size_t count_;
    allocation block_;
};

template <class T> std::vector<T> zeros(std::size_t count) { return std::vector<T>(count, T{}); }

// Polls until `ready` holds, but not for ever: a kernel that hangs can take the machine with it.
template <class Ready> ANYWHERE bool keep_trying(Ready ready, unsigned most_tries = 1u << 22) {
    for (unsigned tries = 0; tries < most_tries; ++tries) {
        if (ready()) return true;
        pause();
    }
    return false;
}

// The same limit, for the test that gfxgen::spin_until takes.
template <class Done> ANYWHERE auto or_give_up(Done done, unsigned tries = 1u << 22) {
    return [=](const auto& value) mutable {
        if (done(value)) return true;
        pause();
        return --tries == 0;
    };
}

inline int verdict(const char* what, bool right) {
    std::printf("%s on %s: %s\n", what, device_name().c_str(), right ? "ok" : "WRONG");
    return right ? 0 : 1;
}

} // namespace portable
