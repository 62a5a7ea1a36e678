// A buffer load and a buffer store with each value of the cache operand, to see how the compiler spells it.
#include "probe.hpp"

__attribute__((device)) unsigned raw_load(line, unsigned, unsigned, unsigned) __asm("llvm.amdgcn.raw.buffer.load.i32");
__attribute__((device)) void raw_store(unsigned, line, unsigned, unsigned, unsigned) __asm("llvm.amdgcn.raw.buffer.store.i32");

template <int Value> INLINE void operands(line descriptor) {
    MARK("load", Value, 0, 0); use(raw_load(descriptor, any<unsigned>(), 0, Value));
    MARK("store", Value, 0, 0); raw_store(1, descriptor, any<unsigned>(), 0, Value);
    if constexpr (Value < 255) operands<Value + 1>(descriptor);
}

KERNEL(OwnOperands)(line descriptor) { operands<0>(descriptor); AT("end"); }
