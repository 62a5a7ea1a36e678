// What the compiler does by itself. Nothing here depends on a generated header or a spec's facts.
#include "probe.hpp"

using pointer = GLOBAL unsigned*;
using shared = __attribute__((address_space(3))) volatile unsigned*;
using constant = __attribute__((address_space(4))) const volatile unsigned*;

INLINE shared any_shared() { return (shared)(u64)any<unsigned>(); }

template <int Size, int> INLINE void ordinary() {
    using T = word<Size>;
    MARK("own_load", Size, 0, 0); use(*any<GLOBAL T*>());
    MARK("own_store", Size, 0, 0); *any<GLOBAL T*>() = any<T>();
}

template <int Scope> INLINE void scoped() {
    MARK("own_atomic_load", Scope, 0, 0); use(own_load<Scope>(any<pointer>()));
    MARK("own_atomic_store", Scope, 0, 0); own_store<Scope>(any<pointer>(), any<unsigned>());
    MARK("own_atomic_add", Scope, 0, 0); __hip_atomic_fetch_add(any<pointer>(), any<unsigned>(), __ATOMIC_RELAXED, 2 + Scope);
}

KERNEL(OwnAccesses)() {
    FOR_SIZES(ordinary, 0);
    scoped<0>(), scoped<1>(), scoped<2>(), scoped<3>();
    AT("own_nontemporal_load"); use(__builtin_nontemporal_load(any<pointer>()));
    AT("own_volatile_load"); use(*any<GLOBAL volatile unsigned*>());
    AT("own_volatile_store"); *any<GLOBAL volatile unsigned*>() = 1;
    AT("own_nontemporal_store"); __builtin_nontemporal_store(1u, any<pointer>());
    AT("end");
}

// Which counter it waits on for each kind of access.
KERNEL(OwnLoads)() { AT("own_loads"); use(own_load<3>(any<pointer>())); AT("end"); }
KERNEL(OwnStores)() { AT("own_stores"); *any<GLOBAL volatile unsigned*>() = 1; AT("end"); }
KERNEL(OwnLds)() { AT("own_lds"); use(*any_shared()); AT("end"); }
KERNEL(OwnScalar)(constant p) { asm volatile("" : "+s"(p)); AT("own_scalar"); use(*p); AT("end"); }

// Whether a release waits for a store at workgroup scope. It need not where the waves all use one cache.
extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void probeOwnGroupRelease() {
    const pointer data = any<pointer>(), flag = any<pointer>();
    AT("own_group_release");
    *data = 1;
    OWN_FENCE(__ATOMIC_RELEASE, 1);
    own_store<1>(flag, 1u);
    AT("end");
}

#ifndef MODE
#ifdef PRODUCT
KERNEL(OwnMatrixStore)() {
    const auto p = any<GLOBAL line*>();
    const float x = any<float>();
    AT("own_matrix_store"); *p = PRODUCT(x); AT("end");
}
#endif

// With more in flight than a counter holds, it waits for one less than the largest count.
template <bool Lds> INLINE void overflow() {
    unsigned values[72];
    const pointer p = any<pointer>();
    const shared q = any_shared();
#pragma unroll
    for (unsigned& value : values) value = Lds ? *q : own_load<3>((GLOBAL volatile unsigned*)p);
    MARK("own_deepest", Lds, 0, 0); asm volatile("" : : "v"(values[0])); AT("end");
#pragma unroll
    for (unsigned value : values) asm volatile("" : : "v"(value));
}
KERNEL(OwnManyLoads)() { overflow<false>(); }
KERNEL(OwnManyReads)() { overflow<true>(); }

// The situations in which it pads or waits around its own accesses.
KERNEL(OwnStoreData)() {
    line data = any<line>();
    AT("own_store_data"); *any<GLOBAL line*>() = data; asm volatile("" : "+v"(data) : : "memory"); AT("end");
}

KERNEL(OwnClause)() {
    const pointer p = any<pointer>(), q = any<pointer>();
    const unsigned data = any<unsigned>();
    AT("own_clause");
    const unsigned loaded = own_load<2>(p);
    own_store<2>(q, data);
    AT("end");
    asm volatile("" : : "v"(loaded), "v"(p));
}

__attribute__((device)) unsigned raw_load(line, unsigned, unsigned, unsigned) __asm("llvm.amdgcn.raw.buffer.load.i32");

KERNEL(OwnScalarBase)() {
    line descriptor;
    asm volatile("" : "=s"(descriptor));
    const unsigned offset = any<unsigned>(), base = any<unsigned>();
    use(raw_load(descriptor, offset, __builtin_amdgcn_readfirstlane(base), 0));
}

// With one access of each kind in flight, so that it has no reason to leave a wait out.
template <bool System> INLINE void busy_store(constant c) {
    const pointer p = any<pointer>(), q = any<pointer>();
    const unsigned data = any<unsigned>();
    asm volatile("" : "+s"(c));
    own_store<2>(q, data);
    const unsigned loaded = own_load<2>(q), scalar = *c;
    MARK("own_before_store", System, 0, 0);
    if constexpr (System) *(GLOBAL volatile unsigned*)p = data;
    else own_store<2>(p, data);
    AT("end");
    asm volatile("" : : "v"(loaded), "s"(scalar), "v"(p), "v"(q), "v"(data), "s"(c));
}
KERNEL(OwnBeforeStore)(constant c) { busy_store<false>(c); }
KERNEL(OwnBeforeSystemStore)(constant c) { busy_store<true>(c); }
#endif
