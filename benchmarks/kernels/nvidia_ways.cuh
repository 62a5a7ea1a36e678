// What the NVIDIA rows compare: the same work through the headers, through CUDA's own library, and in PTX by hand.
#pragma once

#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda_pipeline.h>

#include "../../examples/grid_barrier.hpp"
#include "loops.hpp"

using gfxgen::scope;

template <scope Scope> struct relaxed_flag {
    static INLINE unsigned get(unsigned* p) { return gfxgen::load<Scope>(p); }
    static INLINE void put(unsigned* p, unsigned n) { gfxgen::store<Scope>(p, n); }
};

template <scope Scope> struct ordered_flag {
    static INLINE unsigned get(unsigned* p) { return gfxgen::load_acquire<Scope>(p); }
    static INLINE void put(unsigned* p, unsigned n) { gfxgen::store_release<Scope>(p, n); }
};

template <cuda::thread_scope Scope, bool Ordered> struct cuda_flag {
    using flag = cuda::atomic_ref<unsigned, Scope>;
    static INLINE unsigned get(unsigned* p) {
        return flag(*p).load(Ordered ? cuda::memory_order_acquire : cuda::memory_order_relaxed);
    }
    static INLINE void put(unsigned* p, unsigned n) {
        flag(*p).store(n, Ordered ? cuda::memory_order_release : cuda::memory_order_relaxed);
    }
};

struct by_hand {
    template <int N> static INLINE void get(line (&got)[N], line* const (&from)[N], unsigned at) {
        EACH(k, N) asm volatile("ld.volatile.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                                : "=r"(got[k].x), "=r"(got[k].y), "=r"(got[k].z), "=r"(got[k].w)
                                : "l"(from[k] + at) : "memory");
    }
    template <int N> static INLINE void put(line* const (&to)[N], const line (&lines)[N], unsigned at) {
        EACH(k, N) asm volatile("st.volatile.global.v4.u32 [%4], {%0, %1, %2, %3};"
                                : : "r"(lines[k].x), "r"(lines[k].y), "r"(lines[k].z), "r"(lines[k].w), "l"(to[k] + at)
                                : "memory");
    }
};

// The buffers never reach their end, which with no check they do not look at.
struct unchecked_buffers {
    static INLINE auto buffer(line* p) {
        return gfxgen::make_dynamic_buffer<gfxgen::AddressSpaceEnum::Global, scope::system, gfxgen::range_check::none>(p, 0);
    }
    template <int N> static INLINE void get(line (&got)[N], line* const (&from)[N], unsigned at) {
        EACH(k, N) got[k] = buffer(from[k]).template Get<line>(at, true);
    }
    template <int N> static INLINE void put(line* const (&to)[N], const line (&lines)[N], unsigned at) {
        EACH(k, N) buffer(to[k]).Set(at, true, lines[k]);
    }
};

constexpr unsigned rounds = 5000;

// With Data, an ordinary word goes with each flag.
template <class Flag, bool Data> __global__ void round_trips(unsigned* memory) {
    unsigned *const mine = memory + 128 * blockIdx.x, *const theirs = memory + 128 * (1 - blockIdx.x);
    const auto send = [&](unsigned n) {
        if (Data) mine[64] = n;
        Flag::put(mine, n);
    };
    for (unsigned n = 1; n <= rounds; ++n) {
        if (blockIdx.x == 0) send(n);
        if (!portable::keep_trying([&] { return Flag::get(theirs) == n; }) || (Data && theirs[64] != n)) __trap();
        if (blockIdx.x == 1) send(n);
    }
}

enum class acquire_by { ptx_fence, acquire_fence, seq_cst_fence, spin_until };

// The same with a relaxed spin, and one acquire after it.
template <acquire_by How> __global__ void fenced_round_trips(unsigned* memory) {
    unsigned *const mine = memory + 128 * blockIdx.x, *const theirs = memory + 128 * (1 - blockIdx.x);
    const auto send = [&](unsigned n) { mine[64] = n, gfxgen::store_release<scope::device>(mine, n); };
    constexpr auto how = How == acquire_by::spin_until ? gfxgen::order::acquire : gfxgen::order::relaxed;
    for (unsigned n = 1; n <= rounds; ++n) {
        if (blockIdx.x == 0) send(n);
        gfxgen::spin_until<scope::device, how>(theirs, portable::or_give_up([=](unsigned seen) { return seen == n; }));
        if (How == acquire_by::ptx_fence) asm volatile("fence.acq_rel.gpu;" : : : "memory");
        if (How == acquire_by::acquire_fence) gfxgen::acquire_fence<scope::device>();
        if (How == acquire_by::seq_cst_fence) gfxgen::fence<scope::device, gfxgen::order::seq_cst>();
        if (theirs[64] != n) __trap();
        if (blockIdx.x == 1) send(n);
    }
}

// Two teams of four warps, each with a barrier of its own.
template <bool Ours> __global__ void meet_in_teams(unsigned* out) {
    __shared__ gfxgen::named_barriers barriers;
    __shared__ unsigned slots[256];
    const int t = threadIdx.x, id = 1 + t / 128;
    if (t == 0) barriers.reset();
    __syncthreads();
    unsigned sum = t;
    for (unsigned n = 0; n < 2 * rounds; ++n) {
        if (n % 2) sum += slots[t ^ 32];
        else slots[t] = sum;
        if (Ours) barriers.sync(id, 4);
        else asm volatile("bar.sync %0, 128;" : : "r"(id) : "memory");
    }
    out[t] = sum;
}

enum class row_way { by_hand, pointers, batches, spans };

// Each warp copies a row between two pointers from a table, so the compiler cannot tell that they are global.
template <row_way Way, bool Hinted> __global__ void copy_rows(line** rows, int count) {
    constexpr auto policy = scope::system | (Hinted ? gfxgen::temporal::non_temporal : gfxgen::temporal::regular);
    const int row = blockIdx.x * 8 + threadIdx.x / 32;
    line *const from = rows[2 * row], *const to = rows[2 * row + 1];
    _Pragma("unroll 1") for (int at = threadIdx.x % 32; at < count; at += 128) {
        line v[4];
        if constexpr (Way == row_way::spans) {
            const auto source = gfxgen::make_global_span<policy>(from, count), target = gfxgen::make_global_span<policy>(to, count);
            EACH(k, 4) v[k] = source.load(at + 32 * k);
            EACH(k, 4) target.store(at + 32 * k, v[k]);
        } else if constexpr (Way == row_way::batches) {
            gfxgen::load_batch<policy>(v, from + at, 32), gfxgen::store_batch<policy>(to + at, v, 32);
        } else if constexpr (Way == row_way::pointers) {
            EACH(k, 4) v[k] = gfxgen::load<policy>(from + at + 32 * k);
            EACH(k, 4) gfxgen::store<policy>(to + at + 32 * k, v[k]);
        } else if constexpr (Hinted) {
            EACH(k, 4) asm volatile("ld.relaxed.sys.global.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
                                    : "=r"(v[k].x), "=r"(v[k].y), "=r"(v[k].z), "=r"(v[k].w) : "l"(from + at + 32 * k) : "memory");
            EACH(k, 4) asm volatile("st.relaxed.sys.global.L1::evict_first.v4.u32 [%4], {%0, %1, %2, %3};"
                                    : : "r"(v[k].x), "r"(v[k].y), "r"(v[k].z), "r"(v[k].w), "l"(to + at + 32 * k) : "memory");
        } else {
            line* const sources[] = {from + at, from + at + 32, from + at + 64, from + at + 96};
            line* const targets[] = {to + at, to + at + 32, to + at + 64, to + at + 96};
            by_hand::get(v, sources, 0), by_hand::put(targets, v, 0);
        }
    }
}

enum class adder { cuda, fetch_add, buffer };

template <class T, adder How> __global__ void contend(T* counter) {
    const T amount = threadIdx.x % 3 + 1;
    for (unsigned n = 0; n < rounds / 10; ++n) {
        if constexpr (How == adder::cuda) atomicAdd(counter, amount);
        else if constexpr (How == adder::fetch_add) gfxgen::fetch_add<scope::device>(counter, amount);
        else gfxgen::make_dynamic_buffer<gfxgen::AddressSpaceEnum::Global>(counter, 1).AtomicAdd(0, true, amount);
    }
}

template <bool Cuda> __global__ void meet(unsigned* arrived) {
    grid_barrier grid{arrived, gridDim.x};
    for (unsigned n = 0; n < rounds; ++n) {
        if (Cuda) cooperative_groups::this_grid().sync();
        else grid.sync();
    }
}

template <class Way> __global__ void all_reduce(peers in, line* out, unsigned count) {
    sum_peers<Way>(in, out, blockIdx.x * 256 + threadIdx.x, count, gridDim.x * 256);
}

template <class Way> __global__ void flagged_step(peers links, unsigned count, unsigned flag) {
    pass_up<Way>(links, flag, blockIdx.x * 1024 + threadIdx.x, count, gridDim.x * 1024);
}

constexpr auto non_caching = scope::system | gfxgen::temporal::non_temporal;
constexpr int batch = 2;

__global__ void copy_pointers(line* to, const line* from) {
    const std::size_t at = std::size_t{blockIdx.x} * 256 * batch + threadIdx.x;
    line lines[batch];
    gfxgen::load_batch<non_caching>(lines, from + at, 256);
    gfxgen::store_batch<non_caching>(to + at, lines, 256);
}

__global__ void copy_buffers(unsigned* to, const unsigned* from, int size) {
    const auto in = gfxgen::make_dynamic_buffer<gfxgen::AddressSpaceEnum::Global, non_caching>(from, size);
    const auto out = gfxgen::make_dynamic_buffer<gfxgen::AddressSpaceEnum::Global, non_caching>(to, size);
    const int at = 4 * (blockIdx.x * 256 * batch + threadIdx.x);
    line lines[batch];
    EACH(k, batch) lines[k] = in.Get<line>(at + 1024 * k, true);
    EACH(k, batch) out.Set<line>(at + 1024 * k, true, lines[k]);
}

// The table should stay in the cache while the stream goes past it.
template <bool Ours> __global__ void look_up(const line* in, const unsigned* table, unsigned size, line* out, unsigned count) {
    STRIDING(at, blockIdx.x * 256 + threadIdx.x, count, gridDim.x * 256) {
        line x = Ours ? gfxgen::non_caching_load(in + at) : __ldcs(in + at);
        x.w = table[x.x >> 4 & (size - 1)];
        if constexpr (Ours) gfxgen::non_caching_store(out + at, x);
        else __stcs(out + at, x);
    }
}

constexpr int staged = 2 * 4 * 256;

template <bool Ours> __global__ void through_tiles(const unsigned* in, unsigned* out, int steps) {
    __shared__ alignas(16) unsigned ring[4 * staged];
    in += std::size_t{blockIdx.x} * steps * staged;
    const auto source = gfxgen::make_dynamic_buffer<gfxgen::AddressSpaceEnum::Global>(in, steps * staged);
    const auto lds = gfxgen::make_dynamic_buffer<gfxgen::AddressSpaceEnum::Lds>(ring, 4 * staged);
    const int t = threadIdx.x;
    unsigned sum = 0;
    for (int n = -3; n < steps; ++n) {
        if constexpr (Ours) gfxgen::wait_lds_copies<4>(), gfxgen::lds_barrier();
        else __pipeline_wait_prior(2), __syncthreads();
        EACH(k, 2) {
            const int from = (n + 3) * staged + 1024 * k + 4 * t, to = (n + 3) % 4 * staged + 1024 * k;
            if constexpr (Ours) source.AsyncCopyToLds<decltype(lds), 4>(lds, from, to + t / 32 * 128, true);
            else if (n + 3 < steps) __pipeline_memcpy_async(ring + to + 4 * t, in + from, 16);
        }
        if constexpr (!Ours) __pipeline_commit();
        if (n >= 0) EACH(k, 8) sum += ring[n % 4 * staged + 256 * k + (255 - t)];
    }
    out[blockIdx.x * 256 + t] = sum;
}

template <bool Ours> __global__ void add_parts(float* sums, int count) {
    const int at = 4 * (blockIdx.x * 256 + threadIdx.x);
    const float4 x{1, 2, static_cast<float>(blockIdx.y), 4};
    if constexpr (Ours) gfxgen::make_dynamic_buffer<gfxgen::AddressSpaceEnum::Global>(sums, count).AtomicAdd(at, true, x);
#if __CUDA_ARCH__ >= 900
    else if (at < count) atomicAdd(reinterpret_cast<float4*>(sums + at), x);
#else
    else if (at < count) EACH(k, 4) atomicAdd(sums + at + k, (&x.x)[k]);
#endif
}
