// The hot loops of a collective library, over a Way to move several 16-byte lines at system scope.
#pragma once

#include "gfxgen.hpp"

#ifndef POLICY
#define POLICY gfxgen::scope::system
#endif

#ifdef __HIP__
#define INLINE __attribute__((device, always_inline)) inline
typedef unsigned line __attribute__((ext_vector_type(4)));
#if __has_builtin(__builtin_amdgcn_ballot_w64)
INLINE bool in_any_lane(bool holds) { return __builtin_amdgcn_ballot_w64(holds) != 0; }
#else
INLINE bool in_any_lane(bool holds) { return __builtin_amdgcn_ballot_w32(holds) != 0; }
#endif
#else
#define INLINE __device__ __forceinline__
using line = uint4;
INLINE bool in_any_lane(bool holds) { return __any_sync(~0u, holds); }
INLINE void operator+=(line& a, line b) { a = {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
#endif
#define EACH(k, n) _Pragma("unroll") for (int k = 0; k < n; ++k)
#define STRIDING(at, first, count, step) _Pragma("unroll 1") for (unsigned at = first; at < count; at += step)

struct obvious {
    template <int N> static INLINE void get(line (&got)[N], line* const (&from)[N], unsigned at) {
        EACH(k, N) got[k] = gfxgen::load<POLICY>(from[k] + at);
    }
    template <int N> static INLINE void put(line* const (&to)[N], const line (&lines)[N], unsigned at) {
        EACH(k, N) gfxgen::store<POLICY>(to[k] + at, lines[k]);
    }
};

struct gathered {
    template <int N> static INLINE void get(line (&got)[N], line* const (&from)[N], unsigned at) {
        gfxgen::load_gather<POLICY>(got, from, at);
    }
    template <int N> static INLINE void put(line* const (&to)[N], const line (&lines)[N], unsigned at) {
        gfxgen::store_scatter<POLICY>(to, lines, at);
    }
};

// The loops never reach the end of these.
INLINE auto span_of(line* p) { return gfxgen::make_global_span<POLICY>(p, 1 << 27); }

struct spans {
    template <int N> static INLINE void get(line (&got)[N], line* const (&from)[N], unsigned at) {
        EACH(k, N) got[k] = span_of(from[k]).load(at);
    }
    template <int N> static INLINE void put(line* const (&to)[N], const line (&lines)[N], unsigned at) {
        EACH(k, N) span_of(to[k]).store(at, lines[k]);
    }
};

struct peers { line* of[8]; };

template <class Way> INLINE void sum_peers(const peers& in, line* out, unsigned first, unsigned count, unsigned step) {
    STRIDING(at, first, count, step) {
        line got[8];
        Way::get(got, in.of, at);
        EACH(k, 7) got[0] += got[k + 1];
        out[at] = got[0];
    }
}

template <class Way> INLINE void tell_peers(const peers& out, const line* in, unsigned first, unsigned count, unsigned step) {
    STRIDING(at, first, count, step) {
        line same[8];
        EACH(k, 8) same[k] = in[at];
        Way::put(out.of, same, at);
    }
}

// Peers 0 and 1 are the children, and 2 and 3 the parents. A thread takes four lines, 256 apart.
template <class Way> INLINE void pass_up(const peers& links, unsigned flag, unsigned first, unsigned count, unsigned step) {
    STRIDING(at, first, count, step) {
        line sum[8] = {}, *to[8];
        EACH(child, 2) {
            line got[4], *from[4];
            EACH(k, 4) from[k] = links.of[child] + 256 * k;
            bool waiting;
            do {
                Way::get(got, from, at);
                waiting = false;
                EACH(k, 4) waiting |= got[k].w != flag;
            } while (in_any_lane(waiting));
            EACH(k, 4) sum[k] += got[k];
        }
        EACH(k, 4) sum[k].w = flag, sum[k + 4] = sum[k];
        EACH(k, 8) to[k] = links.of[2 + k / 4] + 256 * (k % 4);
        Way::put(to, sum, at);
    }
}
