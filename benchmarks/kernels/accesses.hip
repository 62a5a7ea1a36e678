// The kernels whose instructions are counted.
#include "gfxgen.hpp"

using namespace gfxgen;

typedef float float4 __attribute__((ext_vector_type(4)));

#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void
#define EACH(n) _Pragma("unroll") for (int k = 0; k < n; ++k)
#define THREAD (__builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x())

// A wave of 64 lanes covers this many lines, so the accesses coalesce.
constexpr int stride = 64;

#define LOADS(way, n, code) \
    KERNEL load_##way##_##n(const float4* in, float4* out) { \
        const float4* const p = in + THREAD; \
        float4 v[n]; \
        code; \
        float4 sum = v[0]; \
        EACH(n - 1) sum += v[k + 1]; \
        out[THREAD] = sum; \
    }
#define STORES(way, n, code) \
    KERNEL store_##way##_##n(float4* out, float4 x) { \
        float4* const p = out + THREAD; \
        float4 v[n]; \
        EACH(n) v[k] = x * static_cast<float>(k + 2); \
        code; \
    }
#define BATCHES(n) \
    LOADS(batch, n, load_batch<scope::system>(v, p, stride)) \
    LOADS(cached, n, EACH(n) v[k] = p[k * stride]) \
    LOADS(single, n, EACH(n) v[k] = load<scope::system>(p + k * stride)) \
    STORES(batch, n, store_batch<scope::system>(p, v, stride)) \
    STORES(cached, n, EACH(n) p[k * stride] = v[k]) \
    STORES(single, n, EACH(n) store<scope::system>(p + k * stride, v[k]))
BATCHES(4) BATCHES(16)

__attribute__((device, always_inline)) inline void guarded(const float* from, float* to, int n, int m, int thread) {
    constexpr auto policy = scope::system | temporal::non_temporal;
    const auto in = make_dynamic_buffer<AddressSpaceEnum::Global, policy>(from, n);
    const auto out = make_dynamic_buffer<AddressSpaceEnum::Global, policy>(to, n);
    const int i = 4 * thread;
    float4 v[4];
    EACH(4) v[k] = in.Get<float4>(i + 1024 * k, i < m);
    EACH(4) out.Set<float4>(i + 1024 * k, i < m, v[k]);
}

// Within a block the compiler knows that the index is small, and drops the clamp that keeps an offset from wrapping.
KERNEL guarded_copy_block(const float* from, float* to, int n, int m) {
    guarded(from, to, n, m, __builtin_amdgcn_workitem_id_x());
}
KERNEL guarded_copy_grid(const float* from, float* to, int n, int m) { guarded(from, to, n, m, THREAD); }

// Four 8-byte words, with and without a hint.
KERNEL words_scoped(const long* from, long* to) {
    long v[4];
    EACH(4) v[k] = load<scope::system>(from + THREAD + 256 * k);
    EACH(4) store<scope::system>(to + THREAD + 256 * k, v[k]);
}
KERNEL words_hinted(const long* from, long* to) {
    long v[4];
    EACH(4) v[k] = non_caching_load(from + THREAD + 256 * k);
    EACH(4) non_caching_store(to + THREAD + 256 * k, v[k]);
}

// Halves, whose last dword the end may split; and the same where the size is known to be even.
typedef _Float16 half8 __attribute__((ext_vector_type(8)));
KERNEL halves_any(_Float16* p, int n, half8* out) {
    out[THREAD] = make_dynamic_buffer<AddressSpaceEnum::Global>(p, n).Get<half8>(8 * THREAD, true);
}
KERNEL halves_even(_Float16* p, int n, half8* out) {
    out[THREAD] = make_dynamic_buffer<AddressSpaceEnum::Global>(p, 2 * n).Get<half8>(8 * THREAD, true);
}

// A tile loop as a GEMM has it: eight reads at constant distances from an index that moves.
template <class Get> __attribute__((device, always_inline)) inline void tiles(Get get, int step, int count, float4* out) {
    float4 sum{};
    _Pragma("nounroll") for (int n = 0, at = 32 * __builtin_amdgcn_workitem_id_x(); n < count; ++n, at += step)
        EACH(8) sum += get(at + 4 * k);
    out[__builtin_amdgcn_workitem_id_x()] = sum;
}
#define TILES(check) \
    KERNEL tiles_##check(float* p, int size, int step, int count, float4* out) { \
        const auto buffer = make_dynamic_buffer<AddressSpaceEnum::Global, scope::wave, range_check::check>(p, size); \
        tiles([&](int i) { return buffer.Get<float4>(i, true); }, step, count, out); \
    }
TILES(exact) TILES(hardware)
KERNEL tiles_builtin(float* p, int size, int step, int count, float4* out) {
    const auto buffer = __builtin_amdgcn_make_buffer_rsrc(p, 0, size * 4, 0x20000);
    tiles([&](int i) { return __builtin_bit_cast(float4, __builtin_amdgcn_raw_buffer_load_b128(buffer, i * 4, 0, 0)); }, step, count, out);
}
