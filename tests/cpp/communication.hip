// Instantiates atomic.hpp, sync.hpp and the rest of what a communication library uses, for every back end.
#ifndef __CUDACC__
#define GFXGEN_CPU_BARRIER() ((void)0)
#define GFXGEN_CPU_LANE() 0
#endif
#include "kernel.hpp"

template <scope Scope, order Order, class T> INLINE T arithmetic(T* p, T x) {
    x = fetch_add<Scope, Order>(p, x);
    x = fetch_min<Scope, Order>(p + 1, x);
    return fetch_max<Scope, Order>(p + 2, x);
}

template <scope Scope, order Order, class T> INLINE T bitwise(T* p, T x) {
    x = fetch_sub<Scope, Order>(p, arithmetic<Scope, Order>(p, x));
    x = fetch_or<Scope, Order>(p + 1, fetch_and<Scope, Order>(p + 2, x));
    x = exchange<Scope, Order>(p + 3, fetch_xor<Scope, Order>(p + 4, x));
    while (!compare_exchange<Scope, Order>(p + 5, x, x + 1)) backoff<2>();
    return x;
}

template <scope Scope, order Order> INLINE double atomics(void* p) {
    double sum = bitwise<Scope, Order>(static_cast<int*>(p) + THREAD, 1);
    sum += static_cast<double>(bitwise<Scope, Order>(static_cast<unsigned long long*>(p) + THREAD, 1ull));
    sum += arithmetic<Scope, Order>(static_cast<float*>(p), 1.0f);
    return sum + arithmetic<Scope, Order>(static_cast<double*>(p), 1.0);
}

KERNEL global_atomics(void* p, double* out) {
    out[THREAD] = atomics<scope::device, order::relaxed>(p) + atomics<scope::system, order::seq_cst>(p);
}

KERNEL shared_atomics(double* out) {
    alignas(16) SHARED int tile[1024];
    const double sum = atomics<scope::group, order::acq_rel>(tile);
    lds_barrier();
    out[THREAD] = sum + tile[THREAD];
}

template <auto Policy, class T> INLINE void hand_over(void* memory) {
    T* const p = reinterpret_cast<T*>(static_cast<line*>(memory) + 2 * THREAD);
    store_release<Policy>(p + 1, load_acquire<Policy>(p));
}

KERNEL ordered(void* p) {
    alignas(16) SHARED int tile[1024];
    hand_over<scope::wave, char>(p), hand_over<scope::group, short>(tile), hand_over<scope::device, float>(p);
    hand_over<system_nt, void*>(p), hand_over<scope::system, line>(p), hand_over<scope::group, line>(tile);
    fence<scope::wave>(), fence<scope::group, order::acquire>(), fence<scope::system, order::seq_cst>();
    group_barrier();
}

KERNEL gathers(line* first, line* second, int n) {
    alignas(16) SHARED line tile[64];
    line* const far[] = {wave_uniform(first), second, second + n};
    line* const near[] = {first, tile, n > 3 ? tile : second};
    line got[3];
    load_gather<system_nt>(got, far, THREAD), store_scatter<scope::device>(far, got);
    load_gather<scope::group>(got, near, THREAD), store_scatter<scope::group | temporal::non_temporal>(near, got, n);
    first->at[0] = static_cast<unsigned>(wall_clock()) + wave_uniform(got[0]).at[3];
}

template <range_check Check> INLINE void checked(float* p, int n) {
    alignas(16) SHARED float tile[1024];
    const auto lds = make_dynamic_buffer<AddressSpaceEnum::Lds>(tile, 1024);
    const auto buffer = make_dynamic_buffer<Global, scope::device, Check>(p, n);
    buffer.template CopyToLds<decltype(lds), 1>(lds, THREAD, 0, THREAD < n);
    buffer.template CopyToLds<decltype(lds), 3>(lds, 3 * THREAD, 256, true);
    buffer.template CopyToLds<decltype(lds), 4>(lds, 4 * THREAD, 512, true);
    wait_lds_copies<1>(), group_barrier();
    buffer.Set(4 * THREAD, true, lds.template Get<vec<float, 4>>(4 * THREAD, true));
    buffer.AtomicAdd(THREAD, true, buffer.template Get<float>(THREAD + 1, n > 2));
}

KERNEL checks(float* p, int n) {
    checked<range_check::exact>(p, n), checked<range_check::hardware>(p, n), checked<range_check::none>(p, n);
    make_dynamic_buffer<Global>(reinterpret_cast<long long*>(p), n).AtomicAdd(THREAD, true, 1ll);
}
