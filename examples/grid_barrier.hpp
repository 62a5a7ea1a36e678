// A barrier across the grid, on one counter that only grows. Every block must be resident at once.
#pragma once

#include "portable/portable.hpp"

struct grid_barrier {
    unsigned* arrived; // Zero at the launch.
    unsigned blocks;
    unsigned expected = 0;

    // The first barrier gathers the block's stores, so that one thread's release publishes them all. That thread does
    // not wait for its addition to come back: it is already polling.
    ON_DEVICE void sync() {
        using gfxgen::scope;
        expected += blocks;
        gfxgen::group_barrier();
        if (portable::thread_index() == 0) {
            gfxgen::fetch_add<scope::device, gfxgen::order::release>(arrived, 1);
            const auto all_have_come = [&](unsigned count) { return static_cast<int>(count - expected) >= 0; };
            gfxgen::spin_until<scope::device>(arrived, portable::or_give_up(all_have_come));
        }
        gfxgen::group_barrier();
    }
};
