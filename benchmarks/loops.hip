// Those loops for AMD GPUs, whose instructions are counted. WAY is obvious, gathered or builtins.
#include "loops.hpp"

#if __has_builtin(__builtin_amdgcn_av_load_b128)
struct builtins {
    using pointer = __attribute__((address_space(1))) line*;
    template <int N> static INLINE void get(line (&got)[N], line* const (&from)[N], unsigned at) {
        asm volatile("" : : : "memory");
        EACH(k, N) got[k] = __builtin_amdgcn_av_load_b128((pointer)(from[k] + at), __MEMORY_SCOPE_SYSTEM);
    }
    template <int N> static INLINE void put(line* const (&to)[N], const line (&lines)[N], unsigned at) {
        EACH(k, N) __builtin_amdgcn_av_store_b128((pointer)(to[k] + at), lines[k], __MEMORY_SCOPE_SYSTEM);
    }
};
#endif

#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void
#define THREAD __builtin_amdgcn_workitem_id_x()

KERNEL all_reduce(peers in, line* out, unsigned count) { sum_peers<WAY>(in, out, THREAD, count, 256); }
KERNEL broadcast(peers out, const line* in, unsigned count) { tell_peers<WAY>(out, in, THREAD, count, 256); }
KERNEL flagged_step(peers links, unsigned count, unsigned flag) { pass_up<WAY>(links, flag, THREAD, count, 1024); }
