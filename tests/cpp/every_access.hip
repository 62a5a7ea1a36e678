// One load and one store of each size, scope and hint. The values are kept in registers, so that nothing else
// touches global memory even at -O0.
#include "kernel.hpp"

#define GLOBAL __attribute__((address_space(1)))

typedef unsigned u128 __attribute__((ext_vector_type(4)));

template <auto Policy, class T, class Register> INLINE void move(GLOBAL void* p) {
    Register x = load<Policy>(static_cast<GLOBAL T*>(p));
    asm volatile("" : "+v"(x) : : "memory");
    store<Policy>(static_cast<GLOBAL T*>(p), static_cast<T>(x));
    asm volatile("" : : : "memory");
}

#define POLICY(s, t) KERNEL s##_##t(GLOBAL void* p) { \
    constexpr auto P = scope::s | temporal::t; \
    asm volatile("" : "+v"(p)); \
    move<P, unsigned char, unsigned>(p), move<P, unsigned short, unsigned>(p), move<P, unsigned, unsigned>(p); \
    move<P, unsigned long long, unsigned long long>(p), move<P, u128, u128>(p); }
#define SCOPE(s) POLICY(s, regular) POLICY(s, non_temporal) POLICY(s, high_temporal)
// The test says which scopes, as in SCOPE(wave) SCOPE(system).
SCOPES
