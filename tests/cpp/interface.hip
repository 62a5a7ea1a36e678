// Instantiates the whole interface, for every back end.
#include "kernel.hpp"

struct alignas(8) no_default { INLINE no_default(int x) : a(x), b(1) {} int a; char b; };
enum class small : char { one = 1 };
template <int N> struct number { ANYWHERE constexpr operator int() const { return N; } };

template <auto Policy, class T> INLINE void move(void* memory, int stride) {
    T* p = static_cast<T*>(memory) + THREAD;
    store<Policy>(p + 1, load<Policy>(const_cast<const T*>(p)));
    store<Policy>(const_cast<volatile T*>(p) + 2, load<Policy>(const_cast<volatile T*>(p)));
    T few[3] = {p[3], p[4], p[5]};
    store_batch<Policy>(p, few, -7);
    load_batch<Policy>(few, p, stride);
    store_batch<Policy>(p + 9, few, stride);
}

template <class T> INLINE void policies(void* p, int stride) {
    move<scope::wave, T>(p, stride);
    move<scope::wave | temporal::non_temporal, T>(p, stride);
    move<temporal::high_temporal | scope::group, T>(p, stride);
    move<scope::device, T>(p, stride);
    move<system_nt, T>(p, stride);
}

KERNEL pointers(void* p, int stride) {
    policies<bool>(p, stride);
    policies<short>(p, stride);
    policies<no_default>(p, stride);
    policies<line>(p, stride);
    move<system_nt, small>(p, stride);
    move<system_nt, float>(p, stride);
    move<system_nt, void*>(p, stride);
    line many[18];
    load_batch<system_nt>(many, static_cast<line*>(p), 1000);
    store_batch<scope::device>(static_cast<line*>(p), many, 1);
    const double* d = static_cast<double*>(p);
    const line* l = static_cast<line*>(p);
    release_fence<scope::system>();
    __non_caching_store(1, d);
    __non_caching_store_vec4(__non_caching_load(l), l);
    non_caching_store(static_cast<long long*>(p), non_caching_load(static_cast<int*>(p)));
}

template <class T, class Buffer> INLINE void use(Buffer buffer, int i) {
    const auto wide = buffer.template Get<vec<T, 64 / sizeof(T)>>(i, i != 3);
    buffer.Set(static_cast<unsigned long long>(i), true, wide);
    const auto pair = buffer.template Get<vec<T, 2>>(number<2>{}, true);
    buffer.template AtomicAdd<vec<T, 2>>(i, i > 1, pair);
    buffer.template AtomicMax<vec<T, 2>>(i, true, pair);
    buffer.template Update<InMemoryDataOperationEnum::AtomicAdd, T>(i, true, buffer[0]);
    buffer.template Update<InMemoryDataOperationEnum::Add, T>(i, true, buffer(1));
}

template <class T> INLINE void buffers(void* memory, int n) {
    T* p = static_cast<T*>(memory);
    use<T>(make_dynamic_buffer<Global>(p, n), THREAD);
    use<T>(make_dynamic_buffer<Global, system_nt>(p, number<64>{}, T(7)), THREAD);
    use<T>(make_long_dynamic_buffer<Global, AmdBufferCoherenceEnum::GLC>(p, n), THREAD);
}

KERNEL ints(void* p, int n) { buffers<int>(p, n), buffers<unsigned>(p, n); }
KERNEL floats(void* p, int n) { buffers<float>(p, n), buffers<double>(p, n); }
KERNEL halves(void* p, int n) { buffers<gfxgen::half>(p, n), buffers<bfloat16>(p, n); }

KERNEL spaces(float* p, int n) {
    if (THREAD >= 32) return; // These accesses overlap, so a second wave would race.
    alignas(16) SHARED float tile[1024];
    alignas(16) float own[32] = {};
    auto lds = make_dynamic_buffer<AddressSpaceEnum::Lds, scope::group>(tile, 1024);
    const auto source = make_dynamic_buffer<Global>(const_cast<const float*>(p), n);
    source.DirectCopyToLds<decltype(lds), 1>(lds, THREAD, THREAD, THREAD < 9);
    source.DirectCopyToLds<decltype(lds), 4>(lds, 4 * THREAD, 4 * THREAD, true);
    wait_lds_copies();
    use<float>(lds, THREAD);
    use<float>(make_dynamic_buffer<AddressSpaceEnum::Generic, scope::device>(p, n), THREAD);
    use<float>(make_dynamic_buffer<AddressSpaceEnum::Vgpr>(own, 32), 0);
    using Lds = decltype(lds);
    static_assert(Lds::GetAddressSpace() == AddressSpaceEnum::Lds && Lds::IsDynamicBuffer() && !Lds::IsStaticBuffer());
}

KERNEL rest(int* p, const char* name) {
    wait_loads<3>(), wait_stores(), wait_lds<1000>(), wait_all();
    acquire_fence<scope::wave>(), release_fence<scope::group>(), acquire_fence<scope::device>();
    release_fence<scope::system>();
    static_assert(find_device("gfx942:sramecc+:xnack-")->wave_size == 64);
    static_assert(cache_type(backend::hip) == global_mem_cache_type::read_write);
    p[0] = find_device(name)->cache_line_size + load_bits<system_nt>() + store_bits<scope::group>();
#if defined(__HIP__) || defined(__CUDACC__)
    int lanes[wave_size()] = {};
    p[1] = static_cast<int>(sizeof lanes) + lanes[p[2]];
#endif
}
