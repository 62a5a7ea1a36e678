// The frame of a twin. Its steps come in the order written, and what they read is used late, and under a condition.
#pragma once

#include "probe.hpp"

#define PLACE 1024 // Dwords for each step.
#define PARAMETERS \
    unsigned n, unsigned keep, unsigned *__restrict__ p0, unsigned *__restrict__ p1, unsigned *__restrict__ p2, \
    unsigned *__restrict__ p3, unsigned *__restrict__ p4, unsigned *__restrict__ p5, unsigned *plain, \
    unsigned *__restrict__ out
#define STEPS(...) \
    const unsigned lane = __builtin_amdgcn_workitem_id_x(); \
    unsigned sum = 0; \
    __VA_ARGS__ \
    if (keep) out[lane] = sum;

#define TWIN(name, ...) \
    extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void probe##name(PARAMETERS) { \
        STEPS(__VA_ARGS__) \
    }
#define TWIN_IN_HELPER(name, ...) \
    INLINE void helper##name(PARAMETERS) { STEPS(__VA_ARGS__) } \
    extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void probe##name(PARAMETERS) { \
        helper##name(n, keep, p0, p1, p2, p3, p4, p5, plain, out); \
    }

// It is the only LDS, so it is at address 0. Its size is not known, so no store to it is dead.
extern __attribute__((shared, aligned(16))) unsigned pool[];
INLINE unsigned* lds_place(int step) { return pool + step * PLACE; }

INLINE unsigned low(u64 x) { return static_cast<unsigned>(x); }
INLINE unsigned low(line x) { return x.x; }
INLINE unsigned low(unsigned x) { return x; }
