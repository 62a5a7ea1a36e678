// For what CUDA does by itself. Nothing here depends on a generated header or a spec's facts.
#include <cuda/atomic>
#include <cuda_pipeline_primitives.h>

// It has no scope for a wave.
template <int Scope> constexpr cuda::thread_scope own_scope =
    Scope == 3 ? cuda::thread_scope_system : Scope == 2 ? cuda::thread_scope_device : cuda::thread_scope_block;
