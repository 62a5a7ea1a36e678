// Lets a test's kernel build with no vendor headers, and for the CPU.
#pragma once
#include "gfxgen.hpp"

#if defined(__HIP__)
#define KERNEL extern "C" __attribute__((global)) void
#define INLINE __attribute__((device, always_inline)) inline
#define SHARED __attribute__((shared))
#define THREAD static_cast<int>(__builtin_amdgcn_workitem_id_x())
#elif defined(__CUDACC__)
#define KERNEL extern "C" __global__ void
#define INLINE __device__ inline
#define SHARED __shared__
#define THREAD static_cast<int>(threadIdx.x)
#else
#define KERNEL extern "C" void
#define INLINE inline
#define SHARED static
#define THREAD 0
#endif

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

using namespace gfxgen;

template <class T, int N> struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) vec { T at[N]; };
using line = vec<unsigned, 4>;

constexpr auto Global = AddressSpaceEnum::Global;
constexpr auto system_nt = scope::system | temporal::non_temporal;
