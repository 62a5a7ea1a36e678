// The generated headers at work, under clang or nvcc. subject.hpp includes those that there are, and names them.
// A policy is two numbers: the scope, from 0 (wave) to 3 (system), and the hint.
#include "probe.hpp"
#include "subject.hpp"

#ifdef HAS_CACHE_POLICY
template <int Scope, int Hint> constexpr auto policy = static_cast<api::scope>(Scope) | static_cast<api::temporal>(Hint);
#endif

#ifdef HAS_NON_CACHING
template <int Size, int Scope, int Hint> INLINE void pointers() {
    using T = word<Size>;
    constexpr auto P = policy<Scope, Hint>;
    MARK("load", Size, Scope, Hint); use(api::load<P>(any<T*>()));
    MARK("store", Size, Scope, Hint); api::store<P>(any<T*>(), any<T>());
    if constexpr (Size == 16 || (Scope == 3 && Hint == 1)) {
        MARK("store_no_wait", Size, Scope, Hint); api::store_no_wait<P>(any<T*>(), any<T>());
    }
    T two[2];
    MARK("load_batch", Size, Scope, Hint); api::load_batch<P>(two, any<T*>(), any<int>()), use(two[0]), use(two[1]);
    MARK("store_batch", Size, Scope, Hint); two[0] = any<T>(), two[1] = any<T>(), api::store_batch<P>(any<T*>(), two, 64);
    if constexpr (Size >= 8 && Scope > 0 && Hint < 2) {
        MARK("load_part", Size, Scope, Hint); use(first(api::load<P>(any<T*>())));
    }
}
#else
template <int Size, int Scope, int Hint> INLINE void pointers() {}
#endif

template <int Size, int Scope, int Hint> INLINE void buffers(void* p) {
#ifdef HAS_DYNAMIC_BUFFER
    using T = word<Size>;
    constexpr auto Global = api::AddressSpaceEnum::Global;
    const auto buffer = api::make_dynamic_buffer<Global, policy<Scope, Hint>>(static_cast<T*>(p), 256);
    // The index is known to be in range, so a range check in software leaves no branch.
    MARK("get", Size, Scope, Hint); use(buffer.template Get<T>(any<unsigned>() % 256, true));
    MARK("set", Size, Scope, Hint); buffer.template Set<T>(any<unsigned>() % 256, true, any<T>());
    if constexpr (Size == 4 && (Hint == 0 || Scope == 3)) {
        const auto wide = api::make_long_dynamic_buffer<Global, policy<Scope, Hint>>(static_cast<T*>(p), 256);
        MARK("get_long", Size, Scope, Hint); use(wide.template Get<T>(any<unsigned>() % 256, true));
        MARK("set_long", Size, Scope, Hint); wide.template Set<T>(any<unsigned>() % 256, true, any<T>());
        if constexpr (Hint == 0) {
            MARK("atomic_add", Size, Scope, Hint); buffer.template AtomicAdd<T>(any<unsigned>() % 256, true, any<T>());
        }
    }
#endif
}

template <int Size, int Scope, int Hint> INLINE void accesses(void* p) {
    pointers<Size, Scope, Hint>(), buffers<Size, Scope, Hint>(p);
    AT("end");
}

#define SIZE(size, scope, hint) KERNEL(Access##size##_##scope##hint)(void* p) { accesses<size, scope, hint>(p); }
#define SIZES(scope, hint) KERNEL(Access##scope##hint)(void* p) { \
    accesses<1, scope, hint>(p), accesses<2, scope, hint>(p), accesses<4, scope, hint>(p); \
    accesses<8, scope, hint>(p), accesses<16, scope, hint>(p); }

#if defined(MODE)
SIZE(8, 1, 0) SIZE(16, 1, 0)
#elif defined(UNOPTIMISED)
// Each way in which an access is made: asm with narrow and wide operands, an atomic, a builtin.
SIZE(1, 3, 1) SIZE(16, 3, 1) SIZE(8, 2, 0) SIZE(2, 0, 1)
#else
SIZES(0, 0) SIZES(0, 1) SIZES(0, 2) SIZES(1, 0) SIZES(1, 1) SIZES(1, 2)
SIZES(2, 0) SIZES(2, 1) SIZES(2, 2) SIZES(3, 0) SIZES(3, 1) SIZES(3, 2)
#endif

KERNEL(Wave)() {
#ifdef HAS_WAVE
    MARK("wave_size", api::wave_size(), 0, 0);
#endif
#ifdef HAS_DEVICE_INFO
    constexpr int listed = api::find_device(TEXT(TARGET)) ? api::find_device(TEXT(TARGET))->wave_size : 0;
    MARK("listed_wave_size", listed, 0, 0);
#endif
}

#if defined(HAS_FENCE) && defined(HAS_NON_CACHING)
// The data goes through asm where any store does.
template <int Scope> INLINE void ordering() {
    constexpr auto P = policy<(Scope ? Scope : 1), 1>;
    constexpr auto S = static_cast<api::scope>(Scope);
    MARK("release", Scope, 0, 0);
    api::store_no_wait<P>(any<line*>(), any<line>()), api::release_fence<S>(), api::store<policy<3, 0>>(any<unsigned*>(), 1);
    MARK("acquire", Scope, 0, 0);
    use(api::load<P>(any<line*>())), api::acquire_fence<S>(), use(api::load<api::scope::wave>(any<unsigned*>()));
#ifdef __HIP__
    MARK("fenced_by_compiler", Scope, 0, 0);
    api::store<P>(any<line*>(), any<line>()), OWN_FENCE(__ATOMIC_RELEASE, Scope), own_store<3>(any<GLOBAL unsigned*>(), 1u);
#endif
    AT("end");
}
#define ORDERING(scope) KERNEL(Ordering##scope)() { ordering<scope>(); }
ORDERING(1)
#if !defined(MODE) && !defined(UNOPTIMISED)
ORDERING(0) ORDERING(2) ORDERING(3)
#endif
#endif

#ifndef MODE
#ifdef HAS_WAITCNT
template <int N> INLINE void wait() {
    MARK("wait_loads", N, 0, 0); api::wait_loads<N>();
    MARK("wait_stores", N, 0, 0); api::wait_stores<N>();
    MARK("wait_lds", N, 0, 0); api::wait_lds<N>();
}
template <int... N> INLINE void waits() { (wait<N>(), ...); }

#ifdef __HIP__
template <int A, int B, int C, class Int> INLINE auto immediate(Int) -> decltype(void(api::waitcnt_immediate(Int{}, 0, 0))) {
    MARK("immediate", A, B, C); asm volatile(TEXT(COMBINED_WAIT) " %0" : : "n"(api::waitcnt_immediate(Int{A}, B, C)));
}
template <int A, int B, int C> INLINE void immediate(...) {}
#endif

KERNEL(Waits)() {
    waits<0, 1, 2, 4, 8, 14, 16, 31, 32, 62, 64, 1000, 65536>();
    AT("wait_lds_copies"); api::wait_lds_copies();
    AT("wait_all"); api::wait_all();
#ifdef __HIP__
    immediate<0, 0, 0>(0), immediate<1, 2, 3>(0), immediate<21, 5, 42>(0), immediate<64, 8, 0>(0), immediate<0, 99, 99>(0);
#endif
    AT("end");
}
#endif

#ifndef UNOPTIMISED
#define POLL(name, scope, value) KERNEL(Poll##name##scope)(unsigned* p) { while ((value) != 7) {} }
#define LOAD(T, scope, hint) api::load<policy<scope, hint>>(reinterpret_cast<T*>(p))
#define GET(T, scope) api::make_dynamic_buffer<api::AddressSpaceEnum::Global, policy<scope, 1>>(p, 64).Get<T>(0, true)
#ifdef HAS_NON_CACHING
#define POLL_LOADS(scope) POLL(Word, scope, LOAD(unsigned, scope, 0)) POLL(Line, scope, first(LOAD(line, scope, 1)))
POLL_LOADS(1) POLL_LOADS(2) POLL_LOADS(3)
#endif
#if defined(HAS_NON_CACHING) && defined(__HIP__)
// A constant offset that is folded into a field too narrow for it does not assemble.
KERNEL(Offsets)(unsigned* p) {
    unsigned two[2] = {};
#pragma unroll
    for (int shift = 9; shift < 24; ++shift) api::store_batch<policy<3, 1>>(p, two, 1 << shift);
}
#endif
#ifdef HAS_DYNAMIC_BUFFER
POLL(Get, 1, GET(unsigned, 1)) POLL(Get, 2, GET(unsigned, 2)) POLL(Get, 3, GET(unsigned, 3))

// Whichever floating-point atomics the hardware has must be ones that this compiler can build.
template <class T, int N> struct alignas(sizeof(T) * N) several { T at[N]; };
template <class T, int N> INLINE void atomics(void* p) {
    const auto x = *static_cast<several<T, N>*>(p);
    const auto buffer = api::make_dynamic_buffer<api::AddressSpaceEnum::Global>(static_cast<T*>(p), 256);
    const auto wide = api::make_long_dynamic_buffer<api::AddressSpaceEnum::Global>(static_cast<T*>(p), 256);
    buffer.AtomicAdd(0, true, x), wide.AtomicAdd(0, true, x);
    if constexpr (N == 1) buffer.AtomicMax(0, true, x), wide.AtomicMax(0, true, x);
}
KERNEL(Atomics)(void* p) { atomics<float, 1>(p), atomics<double, 1>(p), atomics<api::half, 2>(p), atomics<api::bfloat16, 2>(p); }
#endif

#ifndef __HIP__
// For the final machine code, where ptxas narrows what it can and folds what is constant.
#ifdef HAS_NON_CACHING
#define WHOLE(scope, hint) KERNEL(Whole##scope##hint)(unsigned* p) { p[99] = first(LOAD(line, scope, hint)); }
WHOLE(1, 0) WHOLE(1, 1) WHOLE(2, 0) WHOLE(2, 2) WHOLE(3, 0) WHOLE(3, 1)
#endif
#ifdef HAS_WAVE
KERNEL(WrongWave)(int* p) { if (api::wave_size() != warpSize) *p = 1; }
#endif
#endif
#endif
#endif
