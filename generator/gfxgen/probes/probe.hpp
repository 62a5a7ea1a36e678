// What all probes share. A mark starts a segment of the compiler's output, which is found again by its name and numbers.
#pragma once

#ifdef __HIP__
#define KERNEL(name) extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 64))) void probe##name
#define INLINE __attribute__((device, always_inline)) inline
// Being volatile keeps it in place. A "memory" clobber would cost the AMD back end a millisecond each.
#define MARK(name, a, b, c) asm volatile(".set probe_" name "_%c0_%c1_%c2, 1" : : "n"(a), "n"(b), "n"(c))
#define NARROW "v"
#define WIDE "v"
typedef unsigned line __attribute__((ext_vector_type(4)));
#else
#define KERNEL(name) extern "C" __global__ void probe##name
#define INLINE __device__ __forceinline__
#define MARK(name, a, b, c) asm volatile("// probe_" name "_%0_%1_%2" : : "n"(a), "n"(b), "n"(c) : "memory")
#define NARROW "r"
#define WIDE "l"
using line = uint4;
#endif
#define AT(name) MARK(name, 0, 0, 0)
#define QUOTED(x) #x
#define TEXT(x) QUOTED(x)

using u64 = unsigned long long;

template <int Size> struct word_of { using type = line; };
template <> struct word_of<1> { using type = unsigned char; };
template <> struct word_of<2> { using type = unsigned short; };
template <> struct word_of<4> { using type = unsigned; };
template <> struct word_of<8> { using type = u64; };
template <int Size> using word = typename word_of<Size>::type;

// A value that the compiler knows nothing about.
template <class T> INLINE T any() {
    if constexpr (sizeof(T) <= 4) {
        unsigned x;
        asm volatile("" : "=" NARROW(x));
        return static_cast<T>(x);
    } else {
        T x;
#ifndef __HIP__
        if constexpr (sizeof(T) == 16) x = {any<unsigned>(), any<unsigned>(), any<unsigned>(), any<unsigned>()};
        else
#endif
        asm volatile("" : "=" WIDE(x));
        return x;
    }
}

// The sums put real instructions after a load, which read its registers.
INLINE void use(unsigned x) { asm volatile("" : : NARROW(x + 1)); }
INLINE void use(unsigned char x) { use(unsigned{x}); }
INLINE void use(unsigned short x) { use(unsigned{x}); }
INLINE void use(u64 x) { asm volatile("" : : WIDE(x + 1)); }
INLINE void use(line x) { use(x.x ^ x.y ^ x.z ^ x.w); }

INLINE unsigned first(u64 x) { return static_cast<unsigned>(x); }
INLINE unsigned first(line x) { return x.x; }

#define FOR_SIZES(f, ...) f<1, __VA_ARGS__>(), f<2, __VA_ARGS__>(), f<4, __VA_ARGS__>(), f<8, __VA_ARGS__>(), f<16, __VA_ARGS__>()

#ifdef __HIP__
#if __has_builtin(__builtin_amdgcn_mfma_f32_16x16x4f32)
// Sixteen bytes straight from a matrix instruction.
typedef float four_floats __attribute__((ext_vector_type(4)));
#define PRODUCT(x) __builtin_bit_cast(line, __builtin_amdgcn_mfma_f32_16x16x4f32(x, x, four_floats{}, 0, 0, 0))
#endif

#define GLOBAL __attribute__((address_space(1)))

// The compiler's own atomics and fences. A scope is a number from 0 (wave) to 3 (system).
template <int Scope, class T> INLINE T own_load(GLOBAL T* p) { return __hip_atomic_load(p, __ATOMIC_RELAXED, 2 + Scope); }
template <int Scope, class T> INLINE void own_store(GLOBAL T* p, T x) { __hip_atomic_store(p, x, __ATOMIC_RELAXED, 2 + Scope); }
#define OWN_FENCE(order, scope) \
    (scope == 0 ? __builtin_amdgcn_fence(order, "wavefront") : scope == 1 ? __builtin_amdgcn_fence(order, "workgroup") : \
     scope == 2 ? __builtin_amdgcn_fence(order, "agent") : __builtin_amdgcn_fence(order, ""))
#endif
