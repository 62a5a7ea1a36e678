// A GEMM's tile loop over three stages of LDS, with a second LDS array for its epilogue. OURS is 0 or 1.
#include "gfxgen.hpp"

#define EACH(k, n) _Pragma("unroll") for (int k = 0; k < n; ++k)
#define IN_SPACE(n, T, p) ((__attribute__((address_space(n))) T*)(p))
typedef int quad __attribute__((vector_size(16)));

constexpr int bytes = gfxgen::lds_copy_bytes(), each = bytes / 4, copies = 4, tile = 256 * each * copies;

extern "C" __attribute__((global, amdgpu_flat_work_group_size(256, 256)))
void pipeline(const int* p, int size, int row, int steps, quad* out) {
    using namespace gfxgen;
    __attribute__((shared, aligned(16))) int ring[3 * tile], scratch[256];
    const int t = __builtin_amdgcn_workitem_id_x(), wave = wave_uniform(t / wave_size() * wave_size());
    const auto fill = [&](int stage, int k) {
        EACH(c, copies) {
            const int from = (t / 16 + 16 * c) * row + t % 16 * each, to = stage + (256 * c + wave) * each;
#if OURS
            const auto lds = make_dynamic_buffer<AddressSpaceEnum::Lds>(ring, 3 * tile);
            const auto in = make_dynamic_buffer<AddressSpaceEnum::Global, scope::wave, range_check::CHECK>(p, size);
            in.subspan(k).AsyncCopyToLds<decltype(lds), each>(lds, from, to, true);
#elif __has_builtin(__builtin_amdgcn_global_load_async_to_lds_b128)
            const char* const at = reinterpret_cast<const char*>(p + k) + static_cast<unsigned>(4 * from);
            int* const own = ring + to + (t - wave) * each;
            __builtin_amdgcn_global_load_async_to_lds_b128(IN_SPACE(1, quad, at), IN_SPACE(3, quad, own), 0, 0);
#else
            const auto in = __builtin_amdgcn_make_buffer_rsrc(const_cast<int*>(p), 0, 4 * size, 0x20000);
            __builtin_amdgcn_raw_ptr_buffer_load_async_lds(in, IN_SPACE(3, void, ring + to), bytes, 4 * from, 4 * k, 0, 0);
#endif
        }
#if !OURS
        __builtin_amdgcn_asyncmark();
#endif
    };
    fill(0, 0), fill(tile, 16 * each);
    quad sum{};
    _Pragma("nounroll") for (int n = 2, now = 0, ahead = 2 * tile; n < steps; ++n) {
#if OURS
        wait_lds_copies<copies>(), lds_barrier();
#else
        __builtin_amdgcn_wait_asyncmark(1);
        asm volatile("" : : : "memory");
        __builtin_amdgcn_s_barrier();
        asm volatile("" : : : "memory");
#endif
        fill(ahead, 16 * each * n);
        EACH(k, 4) sum += reinterpret_cast<quad*>(ring + now)[(t ^ 65) % 64 + 64 * k];
        ahead = now, now = now == 2 * tile ? 0 : now + tile;
    }
    scratch[t] = sum[0], group_barrier();
    out[t] = sum + scratch[t ^ 1];
}
