// portable.hpp on HIP and CUDA.
#pragma once

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define RUNTIME(name) hip##name
#else
#include <cuda_runtime.h>
#define RUNTIME(name) cuda##name
#endif

#include <chrono>

#define KERNEL __global__ void
#define ON_DEVICE __device__ inline
#define ANYWHERE __host__ __device__ inline

namespace portable {

inline constexpr bool on_gpu = true;

inline void check(RUNTIME(Error_t) status) {
    if (status == RUNTIME(Success)) return;
    std::fprintf(stderr, "the GPU runtime failed: %s\n", RUNTIME(GetErrorString)(status));
    std::exit(2);
}

#ifdef __HIP__
// The builtins need none of ROCm's device libraries, which an older ROCm lacks for a newer GPU.
ON_DEVICE int block_index() { return static_cast<int>(__builtin_amdgcn_workgroup_id_x()); }
ON_DEVICE int thread_index() { return static_cast<int>(__builtin_amdgcn_workitem_id_x()); }
ON_DEVICE int block_size() { return static_cast<int>(__builtin_amdgcn_workgroup_size_x()); }
#else
ON_DEVICE int block_index() { return static_cast<int>(blockIdx.x); }
ON_DEVICE int thread_index() { return static_cast<int>(threadIdx.x); }
ON_DEVICE int block_size() { return static_cast<int>(blockDim.x); }
#endif
ON_DEVICE int lane_index() { return thread_index() % gfxgen::wave_size(); }
ON_DEVICE long long ticks() { return clock64(); }
ANYWHERE void pause() {}

template <class T> ON_DEVICE T& shared() {
    __shared__ T value;
    return value;
}

template <class Kernel, class... Arguments> void launch(Kernel kernel, int blocks, int threads, Arguments... arguments) {
    kernel<<<blocks, threads>>>(arguments...);
    check(RUNTIME(GetLastError)());
    // Some drivers hold a launch back until they are asked about it.
    static_cast<void>(RUNTIME(StreamQuery)(nullptr));
}

inline void finish() { check(RUNTIME(DeviceSynchronize)()); }
inline void use_device(int index) { check(RUNTIME(SetDevice)(index)); }

// On a stream of its own, so that it can be done while a kernel runs.
inline void copy(void* to, const void* from, std::size_t bytes) {
    static const RUNTIME(Stream_t) stream = [] {
        RUNTIME(Stream_t) made;
        check(RUNTIME(StreamCreateWithFlags)(&made, RUNTIME(StreamNonBlocking)));
        return made;
    }();
    check(RUNTIME(MemcpyAsync)(to, from, bytes, RUNTIME(MemcpyDefault), stream));
    check(RUNTIME(StreamSynchronize)(stream));
}

#ifdef __HIP__
using properties = hipDeviceProp_t;
inline std::string target_of(const properties& device) { return device.gcnArchName; }

inline const char* allocator(memory kind, bool for_host) {
    return kind == memory::coarse ? "hipMalloc" : kind == memory::fine && for_host ? "hipHostMalloc" : "hipExtMallocWithFlags";
}

inline hipError_t try_allocate(allocation& block, std::size_t bytes, memory kind, bool for_host) {
    block.mapped = kind == memory::fine && for_host;
    if (kind == memory::coarse) return hipMalloc(&block.data, bytes);
    if (block.mapped) return hipHostMalloc(&block.data, bytes, hipHostMallocCoherent);
    if (kind == memory::fine) return hipExtMallocWithFlags(&block.data, bytes, hipDeviceMallocFinegrained);
#ifdef hipDeviceMallocUncached
    return hipExtMallocWithFlags(&block.data, bytes, hipDeviceMallocUncached);
#else
    return hipErrorNotSupported;
#endif
}

inline void release(allocation block) { check(block.mapped ? hipHostFree(block.data) : hipFree(block.data)); }
#else
using properties = cudaDeviceProp;
inline std::string target_of(const properties& device) { return "sm_" + std::to_string(device.major * 10 + device.minor); }

// CUDA's nearest kinds are in host memory.
inline const char* allocator(memory kind, bool) {
    return kind == memory::coarse ? "cudaMalloc" : kind == memory::fine ? "cudaHostAlloc" : "cudaHostAlloc, write-combined";
}

inline cudaError_t try_allocate(allocation& block, std::size_t bytes, memory kind, bool) {
    block.mapped = kind != memory::coarse;
    const unsigned flags = cudaHostAllocMapped | cudaHostAllocPortable | (kind == memory::uncached ? cudaHostAllocWriteCombined : 0);
    return block.mapped ? cudaHostAlloc(&block.data, bytes, flags) : cudaMalloc(&block.data, bytes);
}

inline void release(allocation block) { check(block.mapped ? cudaFreeHost(block.data) : cudaFree(block.data)); }
#endif

inline properties device() {
    properties found;
    check(RUNTIME(GetDeviceProperties)(&found, 0));
    return found;
}

inline allocation allocate(std::size_t bytes, memory kind, bool for_host) {
    static const bool there_is_a_gpu = (device(), true);
    allocation block{};
    if (there_is_a_gpu && try_allocate(block, bytes, kind, for_host) == RUNTIME(Success)) return block;
    static_cast<void>(RUNTIME(GetLastError)());
    return {};
}

inline std::string device_target() { return target_of(device()); }
inline std::string device_name() { return std::string(device().name) + " (" + device_target() + ")"; }
inline int compute_units() { return device().multiProcessorCount; }

inline bool connect_second_device() {
    int count = 0, reaches = 0;
    check(RUNTIME(GetDeviceCount)(&count));
    if (count > 1) check(RUNTIME(DeviceCanAccessPeer)(&reaches, 0, 1));
    for (int index = 1; reaches && index >= 0; --index) use_device(index), check(RUNTIME(DeviceEnablePeerAccess)(1 - index, 0));
    return reaches != 0;
}

} // namespace portable
