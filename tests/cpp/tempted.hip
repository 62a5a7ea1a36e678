// Small kernels in which an optimiser has deleted, moved or merged an access. tests/test_optimisers.py runs them.
#include "kernel.hpp"

constexpr auto Lds = AddressSpaceEnum::Lds;
typedef unsigned vector4 __attribute__((ext_vector_type(4)));

#define TILE(size) \
    alignas(16) SHARED int tile[size]; \
    const auto lds = make_dynamic_buffer<Lds>(tile, size); \
    const auto in = make_dynamic_buffer<Global>(data, 4096)

KERNEL copy_then_wave_barrier(int* data, int* out) {
    TILE(64);
    in.CopyToLds<decltype(lds), 1>(lds, THREAD, 0, true);
    wave_barrier();
    out[THREAD] = tile[THREAD ^ 1];
}

KERNEL read_then_refill(int* data, int* __restrict__ out) {
    TILE(64);
    in.AsyncCopyToLds<decltype(lds), 1>(lds, THREAD, 0, true);
    wait_lds_copies();
    lds_barrier();
    const int old = tile[5];
    in.AsyncCopyToLds<decltype(lds), 1>(lds, THREAD + 64, 0, true);
    out[THREAD] = old;
    wait_lds_copies();
    lds_barrier();
    out[THREAD + 64] = tile[THREAD];
}

KERNEL refill_after_wave_barrier(int* data, int* out, int n) {
    TILE(256);
    int sum = 0;
    in.AsyncCopyToLds<decltype(lds), 4>(lds, 4 * THREAD, 0, true);
    for (int at = 256; at < n; at += 256) {
        wait_lds_copies();
        wave_barrier();
        const int x = tile[4 * THREAD ^ 4];
        wave_barrier();
        in.AsyncCopyToLds<decltype(lds), 4>(lds, at + 4 * THREAD, 0, true);
        sum += x * x;
    }
    wait_lds_copies();
    out[THREAD] = sum;
}

KERNEL store_then_copy(int* data, int* __restrict__ out) {
    TILE(64);
    data[THREAD] = 3 * out[THREAD];
    in.AsyncCopyToLds<decltype(lds), 1>(lds, THREAD, 0, true);
    wait_lds_copies();
    lds_barrier();
    out[THREAD] = tile[THREAD];
}

KERNEL read_past_barrier(int* data, int*, int n, int go) {
    const auto buffer = make_dynamic_buffer<Global>(data, n);
    const int next = buffer.Get<int>(THREAD + 1, true);
    group_barrier();
    if (go) buffer.Set<int>(THREAD, true, next);
}

template <class T, class Word, range_check Check> INLINE void stencil(int* data, int* out, int words, int halo) {
    constexpr int each = 4 / sizeof(T);
    const auto row = make_dynamic_buffer<Global, scope::wave, Check>(reinterpret_cast<const T*>(data), each * words);
    const int start = each * (THREAD - halo);
    int sum = 0;
    _Pragma("unroll") for (int k = 0; k < 3; ++k)
        sum += __builtin_bit_cast(int, row.template Get<Word>(start + each * k, true));
    out[THREAD] = sum;
}
KERNEL stencil_of_bytes(int* data, int* out, int words, int halo) {
    typedef unsigned char four __attribute__((ext_vector_type(4)));
    stencil<unsigned char, four, range_check::exact>(data, out, words, halo);
}
KERNEL stencil_of_ints(int* data, int* out, int words, int halo) {
    stencil<int, int, range_check::hardware>(data, out, words, halo);
}

// In these, the other side answers each store to `flag` by copying its value to `answer`.
KERNEL overwritten_store(int* __restrict__ flag, int* __restrict__ answer) {
    non_caching_store(flag, 1);
    while (non_caching_load(answer) != 1) backoff();
    non_caching_store(flag, 2);
}

KERNEL store_in_loop(vector4* __restrict__ flag, unsigned* __restrict__ answer) {
    _Pragma("nounroll") for (unsigned pass = 1; pass <= 3; ++pass) {
        store<scope::system>(flag, vector4{pass, pass, pass, pass});
        while (load<scope::system>(answer) != pass) backoff();
    }
}

KERNEL volatile_buffer(int* flag, volatile int* answer) {
    store<scope::system>(flag, 7);
    const auto buffer = make_dynamic_buffer<Global>(answer, 1);
    while (buffer.Get<int>(0, true) != 7) {}
    store<scope::system>(flag, 8);
}

KERNEL read_back(int* doorbell, int* flag) {
    store<scope::system>(doorbell, 1);
    (void)non_caching_load(doorbell);
    wait_loads();
    store<scope::system>(flag, 1);
}
