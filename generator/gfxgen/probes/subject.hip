// What the calls need, and the probes that are read without being run.
// subject.hpp includes those that there are, and names them.
// A policy is two numbers: the scope, from 0 (wave) to 3 (system), and the hint.
#include "probe.hpp"
#include "subject.hpp"

#ifdef HAS_CACHE_POLICY
template <int Scope, int Hint> constexpr auto policy = static_cast<api::scope>(Scope) | static_cast<api::temporal>(Hint);
#endif

#ifdef HAS_DYNAMIC_BUFFER
// The enum's name and namespace depend on the style that was generated.
template <api::AddressSpaceEnum Space, auto Coherence>
__attribute__((host, device)) decltype(Coherence) coherence_of(api::DynamicBuffer<Space, int, int, true, Coherence>*);
using coherence = decltype(coherence_of(static_cast<api::DynamicBuffer<api::AddressSpaceEnum::Global, int, int, true>*>(nullptr)));
#define enumerator(value) static_cast<coherence>(value)
#endif

#ifdef HAS_DYNAMIC_BUFFER
struct nibbles { unsigned char both; };
template <> struct api::element_traits<nibbles> { static constexpr int packed = 2; };
#endif

#ifndef CALLS_ONLY
KERNEL(Wave)() {
#ifdef HAS_WAVE
    MARK("wave_size", api::wave_size(), 0, 0);
#endif
#ifdef HAS_DEVICE_INFO
    constexpr int listed = api::find_device(TEXT(TARGET)) ? api::find_device(TEXT(TARGET))->wave_size : 0;
    MARK("listed_wave_size", listed, 0, 0);
#endif
}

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
    AT("wait_all"); api::wait_all();
#ifdef __HIP__
    immediate<0, 0, 0>(0), immediate<1, 2, 3>(0), immediate<21, 5, 42>(0), immediate<64, 8, 0>(0), immediate<0, 99, 99>(0);
#endif
    AT("end");
}
#endif

#define POLL(name, scope, value) KERNEL(Poll##name##scope)(unsigned* p) { while ((value) != 7) {} }
#define LOAD(T, scope, hint) api::load<policy<scope, hint>>(reinterpret_cast<T*>(p))
#define GET(T, scope) api::make_dynamic_buffer<api::AddressSpaceEnum::Global, policy<scope, 1>>(p, 64).Get<T>(0, true)
#ifdef HAS_NON_CACHING
#define POLL_LOADS(scope) POLL(Word, scope, LOAD(unsigned, scope, 0)) POLL(Line, scope, first(LOAD(line, scope, 1)))
POLL_LOADS(1) POLL_LOADS(2) POLL_LOADS(3)
POLL(UnhintedLine, 2, first(LOAD(line, 2, 0))) POLL(Volatile, 0, LOAD(volatile unsigned, 0, 0))
#endif
#ifdef HAS_ATOMIC
POLL(Acquire, 0, first(api::load_acquire<api::scope::wave>(reinterpret_cast<line*>(p))))
#endif
#ifdef HAS_DYNAMIC_BUFFER
POLL(Get, 1, GET(unsigned, 1)) POLL(Get, 2, GET(unsigned, 2)) POLL(Get, 3, GET(unsigned, 3))
#endif

#ifdef PRODUCT
// The compiler pads before its own store of a matrix result, and never before one in asm.
#define MATRIX(name, scope, hint, ...) \
    KERNEL(Matrix##name##scope##hint)(line* p, float x) { constexpr auto how = policy<scope, hint>; __VA_ARGS__; }
#define MATRICES(name, ...) MATRIX(name, 1, 0, __VA_ARGS__) MATRIX(name, 3, 0, __VA_ARGS__) MATRIX(name, 3, 1, __VA_ARGS__)
#ifdef HAS_NON_CACHING
MATRICES(Store, api::store<how>(p + any<unsigned>(), PRODUCT(x)))
MATRICES(Span, api::make_global_span<how>(p, 64).store(any<unsigned>(), PRODUCT(x)))
#endif
#ifdef HAS_DYNAMIC_BUFFER
MATRICES(Set, api::make_dynamic_buffer<api::AddressSpaceEnum::Global, how>(p, 64).Set(any<unsigned>(), true, PRODUCT(x)))
#endif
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
