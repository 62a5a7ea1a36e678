// What the examples use, on raw builtins and with no guarantees: the baseline for their occupancy. It is only compiled.
#pragma once

#include <hip/hip_runtime.h>

namespace gfxgen {

enum class scope { wave, group, device, system };
enum class order { relaxed, acquire, release };
enum struct AddressSpaceEnum { Global, Lds };
enum struct InMemoryDataOperationEnum { Add };

typedef unsigned pair __attribute__((vector_size(8)));
typedef unsigned quad __attribute__((vector_size(16)));

__device__ constexpr int wave_size() { return __AMDGCN_WAVEFRONT_SIZE; }

__device__ inline void group_barrier() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
__device__ inline void lds_barrier() { group_barrier(); }

template <scope, order> __device__ void fetch_add(unsigned* p, unsigned x) { __hip_atomic_fetch_add(p, x, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT); }
template <scope> __device__ unsigned load_acquire(unsigned* p) { return __hip_atomic_load(p, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT); }
template <scope> __device__ unsigned load(unsigned* p) { return __hip_atomic_load(p, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }
template <scope> __device__ void store(unsigned* p, unsigned x) { __hip_atomic_store(p, x, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }

template <class T> __device__ T non_caching_load(T* p) {
    const quad x = *reinterpret_cast<volatile quad*>(p);
    return __builtin_bit_cast(T, x);
}
template <class T> __device__ void non_caching_store(T* p, T x) { *reinterpret_cast<volatile quad*>(p) = __builtin_bit_cast(quad, x); }

template <scope Scope, order Order = order::acquire, class T, class Done> __device__ T spin_until(T* p, Done done) {
    while (true) {
        T seen;
        if constexpr (sizeof(T) == 4) seen = load<Scope>(p);
        else seen = non_caching_load(p);
        if (!done(seen)) continue;
        if constexpr (Order == order::acquire) __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
        return seen;
    }
}

template <AddressSpaceEnum Space, scope Scope, class T> struct buffer {
    T* p;
    int size;

    static constexpr int bits = Scope != scope::wave;

    __device__ auto resource() const { return __builtin_amdgcn_make_buffer_rsrc((void*)p, 0, size * 4, 0x20000); }
    __device__ const T& operator[](int i) const { return p[i]; }

    template <class X> __device__ X Get(int i, bool valid) const {
        if constexpr (bits) asm volatile("" : : : "memory");
        if constexpr (Space == AddressSpaceEnum::Lds) return valid ? p[i] : 0;
        else if constexpr (sizeof(X) == 4) return __builtin_bit_cast(X, __builtin_amdgcn_raw_buffer_load_b32(resource(), i * 4, 0, bits));
        else return __builtin_bit_cast(X, __builtin_amdgcn_raw_buffer_load_b64(resource(), i * 4, 0, bits));
    }

    template <class X> __device__ void Set(int i, bool valid, X x) const {
        if (!valid) return;
        if constexpr (Space == AddressSpaceEnum::Lds) p[i] = x;
        else if constexpr (sizeof(X) == 4) __builtin_amdgcn_raw_buffer_store_b32(__builtin_bit_cast(unsigned, x), resource(), i * 4, 0, bits);
        else __builtin_amdgcn_raw_buffer_store_b64(__builtin_bit_cast(pair, x), resource(), i * 4, 0, bits);
    }

    template <class X> __device__ void AtomicAdd(int i, bool, X x) const { atomicAdd(p + i, x); }
    template <InMemoryDataOperationEnum, class X> __device__ void Update(int i, bool valid, X x) const { Set(i, valid, Get<X>(i, valid) + x); }
};

template <AddressSpaceEnum Space, scope Scope = scope::wave, class T> __device__ auto make_dynamic_buffer(T* p, int size) {
    return buffer<Space, Scope, T>{p, size};
}

} // namespace gfxgen
