// Loops over the tiles of a buffer that is the same in every lane. No access may become a loop over the lanes.
#include "gfxgen.hpp"

using namespace gfxgen;

template <class T, range_check Check, class Offset>
__attribute__((device, always_inline)) inline void add_tiles(T* data, int size) {
    typedef T vector __attribute__((ext_vector_type(16 / sizeof(T))));
    const auto buffer = make_dynamic_buffer<AddressSpaceEnum::Global, scope::wave, Check>(data, size);
    const int own = 16 / sizeof(T) * __builtin_amdgcn_workitem_id_x();
    vector sum = {};
    for (Offset tile = 0; tile * 1024 < size; ++tile)
        sum += buffer.subspan(tile * 1024 + 2048).template Get<vector>(own, true);
    buffer.subspan(size / 2).subspan(Offset{16}).Set(own, true, sum);
}

#define KERNEL(T, check, Offset) \
    extern "C" __attribute__((global)) void check##_##Offset##_##T(T* data, int size) { \
        add_tiles<T, range_check::check, Offset>(data, size); \
    }
#define KERNELS(T) KERNEL(T, exact, int) KERNEL(T, exact, long) KERNEL(T, hardware, int) KERNEL(T, none, int)
KERNELS(char)
KERNELS(_Float16)
KERNELS(float)
