// How a call gets its arguments and gives its results. Each leaves a note in the text, which names the registers.
#pragma once

#include "probe.hpp"

template <class T, int N> struct alignas(sizeof(T) * (N & -N) < 16 ? sizeof(T) * (N & -N) : 16) several { T at[N]; };

#ifdef __HIP__
// The compiler leaves out a barrier in a group of one wave.
#define CALLS(name) extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void probe##name()
#define CALL(number) asm volatile(".ident \"call " #number "\"")

// Clang 15 would move an array of narrow elements through memory of its own.
template <class T, int N> using vector_of = T __attribute__((ext_vector_type(N)));

template <> struct word_of<32> { typedef unsigned type __attribute__((ext_vector_type(8))); };
template <class T> using registers_for = word<(sizeof(T) < 4 ? 4 : sizeof(T))>;

template <class T> INLINE T given() {
    registers_for<T> bits;
    asm volatile(".ident \"given %0\"" : "=v"(bits));
    return __builtin_bit_cast(T, static_cast<word<sizeof(T)>>(bits));
}

template <class T> INLINE T uniform() {
    T value;
    asm volatile(".ident \"given %0\"" : "=s"(value));
    return value;
}

template <class T> INLINE void result(T value) {
    asm volatile(".ident \"result %0\"" : : "v"(static_cast<registers_for<T>>(__builtin_bit_cast(word<sizeof(T)>, value))));
}

// It is a kernel's only LDS, so it is at address 0. Showing that address keeps the compiler from deleting stores.
__attribute__((shared)) line tile[1024];
template <class T> INLINE T* in_lds(unsigned address) {
    asm volatile("" : : "s"((__attribute__((address_space(3))) line*)tile));
    return reinterpret_cast<T*>(reinterpret_cast<char*>(tile) + address);
}
template <class T> INLINE T* in_global(u64 address) { return (T*)(GLOBAL T*)address; }

__attribute__((device)) unsigned own_raw_load(line, unsigned, unsigned, unsigned) __asm("llvm.amdgcn.raw.buffer.load.i32");
__attribute__((device)) void own_raw_store(unsigned, line, unsigned, unsigned, unsigned) __asm("llvm.amdgcn.raw.buffer.store.i32");
#else
#define CALLS(name) KERNEL(name)()
#define CALL(number) MARK("call", number, 0, 0)

template <class T, int N> using vector_of = several<T, N>;
template <class To, class From> INLINE To bits_as(From from) { To to; memcpy(&to, &from, sizeof to); return to; }
template <class T> INLINE T given() { return bits_as<T>(any<word<sizeof(T)>>()); }
template <class T> INLINE T uniform() { return given<T>(); }
template <class T> INLINE void result(T value) { use(bits_as<word<sizeof(T)>>(value)); }
template <class T> INLINE T* in_global(u64 address) { return static_cast<T*>(__cvta_global_to_generic(address)); }
#endif

template <class T> INLINE T* anywhere(u64 address) { return reinterpret_cast<T*>(address); }
