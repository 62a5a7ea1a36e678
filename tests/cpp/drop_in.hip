// Calls the drop-in header as Composable Kernel's own kernels do.
#include "ck/utility/dynamic_buffer.hpp"

using namespace ck;

#define KERNEL extern "C" __attribute__((global)) void
#define THREAD static_cast<index_t>(__builtin_amdgcn_workitem_id_x())

typedef float float4_t __attribute__((ext_vector_type(4)));
typedef bhalf_t bhalf2_t __attribute__((ext_vector_type(2)));

KERNEL copy(const float* from, float* to, index_t n) {
    const auto in = make_dynamic_buffer<AddressSpaceEnum::Global>(from, n);
    auto out = make_dynamic_buffer<AddressSpaceEnum::Global, AmdBufferCoherenceEnum::GLC>(to, Number<4096>{});
    static_assert(out.GetAddressSpace() == AddressSpaceEnum::Global && out.IsDynamicBuffer());
    out.Update<InMemoryDataOperationEnum::Set, float4_t>(4 * THREAD, true, in.Get<float4_t, false>(4 * THREAD + 64, true));
}

KERNEL sum(bhalf_t* p, bhalf2_t x) {
    make_dynamic_buffer<AddressSpaceEnum::Global>(p, 512).Update<InMemoryDataOperationEnum::AtomicAdd>(2 * THREAD, true, x);
}

KERNEL packed(pk_i4_t* p) {
    *p = make_dynamic_buffer<AddressSpaceEnum::Global>(p, 0x2468).Get<pk_i4_t>(THREAD, true);
}

KERNEL direct(float* p, index_t n) {
    __attribute__((shared)) float tile[256];
    auto lds = make_dynamic_buffer<AddressSpaceEnum::Lds>(static_cast<const float*>(tile), 256);
    make_dynamic_buffer<AddressSpaceEnum::Global>(p, n).DirectCopyToLds<decltype(lds), 1>(lds, THREAD, 64, true);
    __builtin_amdgcn_s_barrier();
    *p = lds.Get<float>(n, true) + make_long_dynamic_buffer<AddressSpaceEnum::Global>(p, 1ll << 40).Get<float>(n, true);
}
