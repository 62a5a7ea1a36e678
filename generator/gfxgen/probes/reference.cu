// What CUDA does by itself. Nothing here depends on a generated header or a spec's facts.
#include <cuda/atomic>

#include "probe.hpp"

template <int Size, int> INLINE void ordinary() {
    using T = word<Size>;
    MARK("own_load", Size, 0, 0); use(*any<T*>());
    MARK("own_store", Size, 0, 0); *any<T*>() = any<T>();
}

template <int Scope, cuda::thread_scope Own> INLINE void scoped() {
    using atomic = cuda::atomic_ref<unsigned, Own>;
    MARK("own_atomic_load", Scope, 0, 0); use(atomic(*any<unsigned*>()).load(cuda::memory_order_relaxed));
    MARK("own_atomic_store", Scope, 0, 0); atomic(*any<unsigned*>()).store(1, cuda::memory_order_relaxed);
    MARK("own_fence", Scope, 0, 0); cuda::atomic_thread_fence(cuda::memory_order_acq_rel, Own);
}

KERNEL(OwnAccesses)() {
    FOR_SIZES(ordinary, 0);
    scoped<1, cuda::thread_scope_block>(), scoped<2, cuda::thread_scope_device>(), scoped<3, cuda::thread_scope_system>();
    AT("end");
}
