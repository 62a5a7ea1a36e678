// Our calls among __restrict__, inlined helpers, conditions, and the compiler's own fences and barriers.
#include "kernel.hpp"

#define THREADFENCE() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")
#define SYNCTHREADS() \
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup")

KERNEL credit_after_load(line* __restrict__ slots, unsigned* __restrict__ credit, line* __restrict__ out, int wanted) {
    const line taken = load<scope::system>(slots + THREAD);
    wait_loads();
    store<scope::system>(credit, 1);
    if (wanted) out[THREAD] = taken;
}

KERNEL data_after_acquire(int* flag, int* data, int* out) {
    while (!make_dynamic_buffer<Global, scope::device>(flag, 1).Get<int>(0, true)) {}
    acquire_fence<scope::device>();
    out[THREAD] = *data;
}

#define USED_LATE(name, ...) \
    KERNEL used_late_##name(line* __restrict__ p, line* __restrict__ out, int wanted) { \
        line x[2] = {}; \
        __VA_ARGS__; \
        acquire_fence<scope::device>(); \
        if (wanted) out[THREAD] = x[0], out[THREAD + 64] = x[1]; \
    }
USED_LATE(load, x[0] = load<scope::device>(p + THREAD))
USED_LATE(hinted, x[0] = load<system_nt>(p))
USED_LATE(batch, load_batch<system_nt>(x, p + THREAD, 64))
USED_LATE(gather, line* const rows[] = {p, p + 64}; load_gather<system_nt>(x, rows, THREAD))
USED_LATE(get, x[0] = make_dynamic_buffer<Global, scope::device>(p, 99).Get<line>(THREAD, true))

KERNEL read_after_set(int* __restrict__ p, int* out, int n) {
    const auto buffer = make_dynamic_buffer<Global>(p, n);
    buffer.Set(THREAD, true, 2 * buffer[THREAD]);
    out[THREAD] = buffer[THREAD];
}

extern SHARED int pool[];
#define IN_HELPER(name, meet) \
    __attribute__((device)) inline int name##_twice(int* __restrict__ slots, int x) { \
        slots[THREAD] = x, meet(); \
        x += slots[THREAD ^ 1], meet(); \
        slots[THREAD] = x, meet(); \
        return x + slots[THREAD ^ 2]; \
    } \
    KERNEL name##_in_helper(int* p, int at) { p[THREAD] = name##_twice(pool + at, p[THREAD]); }
IN_HELPER(barriers, lds_barrier)
IN_HELPER(syncthreads, SYNCTHREADS)

KERNEL batch_in_lds(line* p) {
    SHARED line tile[256];
    tile[THREAD] = p[THREAD], group_barrier();
    line two[2];
    load_batch<scope::device>(two, tile + 5, 7);
    p[0] = two[1], p[1] = two[0];
}

KERNEL either_space(int* p, int* out, int shared) {
    pool[THREAD] = out[THREAD];
    SYNCTHREADS();
    out[THREAD] = load<scope::device>((shared ? pool : p) + (THREAD ^ 1));
}

KERNEL poll_on_buffer(int* flags) {
    while (make_dynamic_buffer<Global, scope::system>(flags, 8).Get<int>(0, true) != 3) {}
    flags[1] = 0;
}

KERNEL threadfence_after_store(line* data, int* flag) {
    store<scope::group>(data + THREAD, line{});
    THREADFENCE();
    store<scope::device>(flag, 1);
}

KERNEL syncthreads_after_store(line* data, int* flag) {
    store<system_nt>(data + THREAD, line{});
    SYNCTHREADS();
    if (THREAD == 0) store_release<scope::device>(flag, 1);
}

KERNEL in_group(line* from, line* to, int* flag) {
    store<scope::group>(to + THREAD, load<scope::group>(from + THREAD));
    store_release<scope::group>(flag, 1);
}

KERNEL odd_tail(short* p, vec<short, 8>* out) {
    out[THREAD] = make_dynamic_buffer<Global>(p, 43).Get<vec<short, 8>>(8 * THREAD, true);
}
KERNEL even_tail(short* p, vec<short, 8>* out, int n) {
    out[THREAD] = make_dynamic_buffer<Global>(p, 2 * n).Get<vec<short, 8>>(8 * THREAD, true);
}
