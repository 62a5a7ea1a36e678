// What the programs of verify/programs are written with.
#pragma once
#include "probe.hpp"

#define PROGRAM extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void
#define CALLED extern "C" __attribute__((device, noinline)) void
#define IN_LDS __attribute__((shared, aligned(16)))
#define OWN_BARRIER() (OWN_FENCE(__ATOMIC_RELEASE, 1), __builtin_amdgcn_s_barrier(), OWN_FENCE(__ATOMIC_ACQUIRE, 1))

// An element of 8 or 16 bytes is a vector of dwords, so that the compiler can see which of them are used.
typedef unsigned dword_pair __attribute__((ext_vector_type(2)));
template <int Size> struct element_of { using type = word<Size>; };
template <> struct element_of<8> { using type = dword_pair; };
template <int Size> using element = typename element_of<Size>::type;

INLINE unsigned first(unsigned x) { return x; }
INLINE unsigned first(dword_pair x) { return x.x; }
INLINE unsigned digest(unsigned x) { return x; }
INLINE unsigned digest(dword_pair x) { return x.x ^ x.y; }
INLINE unsigned digest(line x) { return (x.x ^ x.y) + (x.z ^ x.w); }

// Its dwords are x, 2x, 3x and 4x.
template <int Size> INLINE element<Size> spread(unsigned x) {
    if constexpr (Size == 4) return x;
    else if constexpr (Size == 8) return dword_pair{x, 2 * x};
    else return line{x, 2 * x, 3 * x, 4 * x};
}

INLINE unsigned with_first(unsigned, unsigned x) { return x; }
template <class Vector> INLINE Vector with_first(Vector whole, unsigned x) {
    whole.x = x;
    return whole;
}
