// Those loops and a ring's, for AMD GPUs. WAY is builtins, obvious, gathered or spans. HINTED adds the hint.
#if HINTED
#define POLICY (gfxgen::scope::system | gfxgen::temporal::non_temporal)
#endif
#include "loops.hpp"

// The baseline has the scope where the compiler has a builtin with one, and otherwise only the hint.
struct builtins {
    using pointer = __attribute__((address_space(1))) line*;
    template <int N> static INLINE void get(line (&got)[N], line* const (&from)[N], unsigned at) {
        asm volatile("" : : : "memory");
#if __has_builtin(__builtin_amdgcn_av_load_b128) && !HINTED
        EACH(k, N) got[k] = __builtin_amdgcn_av_load_b128((pointer)(from[k] + at), __MEMORY_SCOPE_SYSTEM);
#else
        EACH(k, N) got[k] = __builtin_nontemporal_load((pointer)(from[k] + at));
#endif
    }
    template <int N> static INLINE void put(line* const (&to)[N], const line (&lines)[N], unsigned at) {
#if __has_builtin(__builtin_amdgcn_av_load_b128) && !HINTED
        EACH(k, N) __builtin_amdgcn_av_store_b128((pointer)(to[k] + at), lines[k], __MEMORY_SCOPE_SYSTEM);
#else
        EACH(k, N) __builtin_nontemporal_store(lines[k], (pointer)(to[k] + at));
#endif
    }
};

// Lines that are 256 apart: one batch or one span for those ways, and single accesses for the others.
template <int N> INLINE void get_spaced(line (&got)[N], line* p, unsigned at) {
    line* from[N];
    EACH(k, N) from[k] = p + 256 * k;
    if constexpr (__is_same(WAY, gathered)) gfxgen::load_batch<POLICY>(got, p + at, 256);
    else if constexpr (__is_same(WAY, spans)) EACH(k, N) got[k] = span_of(p).load(at + 256 * k);
    else WAY::get(got, from, at);
}

template <int N> INLINE void put_spaced(line* p, const line (&lines)[N], unsigned at) {
    line* to[N];
    EACH(k, N) to[k] = p + 256 * k;
    if constexpr (__is_same(WAY, gathered)) gfxgen::store_batch<POLICY>(p + at, lines, 256);
    else if constexpr (__is_same(WAY, spans)) EACH(k, N) span_of(p).store(at + 256 * k, lines[k]);
    else WAY::put(to, lines, at);
}

#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void
#define THREAD __builtin_amdgcn_workitem_id_x()

KERNEL all_reduce(peers in, line* out, unsigned count) { sum_peers<WAY>(in, out, THREAD, count, 256); }
KERNEL broadcast(peers out, const line* in, unsigned count) { tell_peers<WAY>(out, in, THREAD, count, 256); }
KERNEL flagged_step(peers links, unsigned count, unsigned flag) { pass_up<WAY>(links, flag, THREAD, count, 1024); }

KERNEL ring_step(line* own, line* received, line* next, unsigned count) {
    STRIDING(at, THREAD, count, 1024) {
        line a[4], b[4];
        get_spaced(a, own, at), get_spaced(b, received, at);
        EACH(k, 4) a[k] += b[k];
        put_spaced(next, a, at);
    }
}

// Each peer's address should stay a scalar load. A vector load's wait would drain the stores to the peer before.
KERNEL fan_out(line* const* __restrict__ table, unsigned count, line value) {
    const line same[4] = {value, value, value, value};
    STRIDING(peer, 0, count, 1) put_spaced(table[peer], same, THREAD);
}

// Each wave copies a row between two pointers from a table, as peers' buffers are.
KERNEL copy_row(line** rows, int count) {
    const int wave = __builtin_amdgcn_readfirstlane(THREAD / 64);
    line *const from = rows[wave], *const to = rows[8 + wave];
    _Pragma("nounroll") for (int at = THREAD % 64; at < count; at += 256) {
        line lines[4];
        if constexpr (__is_same(WAY, spans)) {
            EACH(k, 4) lines[k] = span_of(from).load(at + 64 * k);
            EACH(k, 4) span_of(to).store(at + 64 * k, lines[k]);
        } else if constexpr (__is_same(WAY, gathered)) {
            gfxgen::load_batch<POLICY>(lines, from + at, 64);
            gfxgen::store_batch<POLICY>(to + at, lines, 64);
        } else {
            line* const sources[] = {from + at, from + at + 64, from + at + 128, from + at + 192};
            line* const targets[] = {to + at, to + at + 64, to + at + 128, to + at + 192};
            WAY::get(lines, sources, 0), WAY::put(targets, lines, 0);
        }
    }
}

// Each thread waits for a packet that carries its own flags. By hand that is two atomic halves.
KERNEL receive_packet(line** rows, unsigned flag, unsigned* out) {
    const line* const slot = rows[THREAD / 64] + THREAD % 64;
    const auto has_come = [=](line packet) { return packet.y == flag && packet.w == flag; };
    line got;
    if constexpr (__is_same(WAY, builtins)) {
        const auto halves = reinterpret_cast<const unsigned long*>(slot);
        do {
            const unsigned long low = __atomic_load_n(halves, __ATOMIC_RELAXED);
            const unsigned long high = __atomic_load_n(halves + 1, __ATOMIC_RELAXED);
            got = line{unsigned(low), unsigned(low >> 32), unsigned(high), unsigned(high >> 32)};
        } while (!has_come(got));
    } else if constexpr (__is_same(WAY, obvious)) {
        do got = gfxgen::load<POLICY>(slot);
        while (!has_come(got));
    } else {
        got = gfxgen::spin_until<POLICY, gfxgen::order::relaxed>(slot, has_come);
    }
    out[THREAD] = got.x + got.z;
}
