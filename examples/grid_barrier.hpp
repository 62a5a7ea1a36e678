// A barrier across the grid, on one counter that only grows. Every block must be resident at once.
#pragma once

#include "portable/portable.hpp"

struct grid_barrier {
    unsigned* arrived; // Zero at the launch.
    unsigned blocks;
    unsigned expected = 0;

    // The first barrier gathers the block's stores, so that one thread's release publishes them all. That thread does
    // not wait for its addition to come back: it is already polling. Each acquire empties a cache, so the polls are
    // relaxed and one acquire follows them.
    ON_DEVICE void sync() {
        using gfxgen::scope;
        expected += blocks;
        gfxgen::group_barrier();
        if (portable::thread_index() == 0) {
            gfxgen::fetch_add<scope::device, gfxgen::order::release>(arrived, 1);
            portable::spin_until([&] { return static_cast<int>(gfxgen::load<scope::device>(arrived) - expected) >= 0; });
            gfxgen::load_acquire<scope::device>(arrived);
        }
        gfxgen::group_barrier();
    }
};
