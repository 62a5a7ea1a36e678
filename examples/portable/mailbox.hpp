// The host's side of a conversation with a running kernel.
#pragma once

#include "portable.hpp"

namespace portable {

// Where the host cannot use the pointer it copies, which no platform promises that a running kernel will see.
struct host_side {
    bool mapped;

    template <class T> T get(const T* p) const {
        if (mapped) return gfxgen::load<gfxgen::scope::system>(p);
        T value;
        copy(&value, p, sizeof value);
        return value;
    }

    template <class T> void put(T* p, T value) const {
        if (mapped) gfxgen::store<gfxgen::scope::system>(p, value);
        else copy(p, &value, sizeof value);
        // Write-combining holds a store back, and lets stores pass each other, until a full fence.
#ifdef __x86_64__
        asm volatile("sfence" : : : "memory");
#endif
    }

    // By the clock, since one poll may take a nanosecond or ten microseconds.
    template <class Ready> bool wait_until(Ready ready) const {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
        while (!ready()) {
            if (std::chrono::steady_clock::now() > deadline) return false;
            pause();
        }
        return true;
    }
};

} // namespace portable
