// Right kernels, as people write them. Every barrier in them is needed, and so is every part of a release or an acquire.
#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(256, 256))) void
#define SHARED __attribute__((shared))
#define THREAD static_cast<int>(__builtin_amdgcn_workitem_id_x())
#define ROW static_cast<int>(__builtin_amdgcn_workitem_id_y())
#define GROUP static_cast<int>(__builtin_amdgcn_workgroup_id_x())
#define DEVICE 4
#define SYSTEM 5

// What HIP's __syncthreads is.
__attribute__((device, always_inline)) inline void sync() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

KERNEL reverse(const int* in, int* out) {
    SHARED int tile[256];
    tile[THREAD] = in[256 * GROUP + THREAD];
    sync();
    out[256 * GROUP + THREAD] = tile[255 - THREAD];
}

KERNEL reduce(const float* in, float* out, int n) {
    SHARED float sums[256];
    float sum = 0;
    for (int i = 256 * GROUP + THREAD; i < n; i += 4096)
        sum += in[i];
    sums[THREAD] = sum;
    sync();
    if (THREAD < 128)
        sums[THREAD] += sums[THREAD + 128];
    sync();
    if (THREAD < 32)
        out[32 * GROUP + THREAD] = sums[THREAD] + sums[THREAD + 32] + sums[THREAD + 64] + sums[THREAD + 96];
}

KERNEL scan(int* data) {
    SHARED int sums[256];
    int sum = data[THREAD];
    _Pragma("nounroll") for (int step = 1; step < 256; step *= 2) {
        sums[THREAD] = sum;
        sync();
        if (THREAD >= step)
            sum += sums[THREAD - step];
        sync();
    }
    data[THREAD] = sum;
}

KERNEL stencil(const float* in, float* out, int n) {
    SHARED float row[258];
    const int i = 256 * GROUP + THREAD;
    row[THREAD + 1] = i < n ? in[i] : 0;
    if (THREAD < 2)
        row[257 * THREAD] = in[256 * GROUP + 257 * THREAD - 1];
    sync();
    if (i < n)
        out[i] = row[THREAD] + row[THREAD + 1] + row[THREAD + 2];
}

KERNEL transpose(const float* in, float* out, int width) {
    SHARED float tile[16][17];
    tile[ROW][THREAD] = in[ROW * width + 16 * GROUP + THREAD];
    sync();
    out[(16 * GROUP + ROW) * 16 + THREAD] = tile[THREAD][ROW];
}

KERNEL multiply(const float* a, const float* b, float* c, int n) {
    SHARED float left[16][16], right[16][16];
    float sum = 0;
    for (int k = 0; k < n; k += 16) {
        left[ROW][THREAD] = a[ROW * n + k + THREAD];
        right[ROW][THREAD] = b[(k + ROW) * n + 16 * GROUP + THREAD];
        sync();
        for (int j = 0; j < 16; ++j)
            sum += left[ROW][j] * right[j][THREAD];
        sync();
    }
    c[ROW * n + 16 * GROUP + THREAD] = sum;
}

KERNEL double_buffer(const float* in, float* out, int tiles) {
    SHARED float stage[2][256];
    float sum = 0;
    _Pragma("nounroll") for (int k = 0; k < tiles; ++k) {
        stage[k & 1][THREAD] = in[256 * k + THREAD];
        sync();
        sum += stage[k & 1][THREAD ^ 128];
    }
    out[THREAD] = sum;
}

KERNEL broadcast(const float* in, float* out) {
    SHARED float scale;
    if (THREAD == 0)
        scale = 1 / in[GROUP];
    sync();
    out[256 * GROUP + THREAD] *= scale;
}

// The addresses of its atomics come from memory, so audit cannot see a race with them.
KERNEL histogram(const unsigned char* in, int* out) {
    SHARED int bins[256];
    bins[THREAD] = 0;
    sync();
    __hip_atomic_fetch_add(bins + in[256 * GROUP + THREAD], 1, __ATOMIC_RELAXED, 3);
    sync();
    out[256 * GROUP + THREAD] = bins[THREAD];
}

template <int Scope> __attribute__((device, always_inline)) inline void send(int* data, int* flag) {
    data[THREAD] = THREAD;
    sync();
    if (THREAD == 0)
        __hip_atomic_store(flag, 1, __ATOMIC_RELEASE, Scope);
}
KERNEL send_to_device(int* data, int* flag) { send<DEVICE>(data, flag); }
KERNEL send_to_host(int* data, int* flag) { send<SYSTEM>(data, flag); }

KERNEL send_in_one_allocation(int* ring) { send<DEVICE>(ring + 64, ring); }

KERNEL send_by_swap(int* data, int* flag) {
    data[THREAD] = THREAD;
    sync();
    if (THREAD == 0)
        __hip_atomic_exchange(flag, 1, __ATOMIC_RELEASE, DEVICE);
}

KERNEL receive(int* data, int* flag, int* out) {
    if (THREAD == 0)
        while (__hip_atomic_load(flag, __ATOMIC_ACQUIRE, DEVICE) != 1) {}
    sync();
    out[THREAD] = data[THREAD];
}

KERNEL receive_through_flat_pointers(int** table, int* out) {
    int *flag = table[0], *data = table[1];
    while (__hip_atomic_load(flag, __ATOMIC_RELAXED, DEVICE) != 1) {}
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
    out[THREAD] = data[THREAD];
}

KERNEL last_group(int* parts, unsigned* count, int* out, unsigned groups) {
    if (THREAD != 0)
        return;
    parts[GROUP] = GROUP;
    if (__hip_atomic_fetch_add(count, 1u, __ATOMIC_ACQ_REL, DEVICE) == groups - 1)
        *out = parts[GROUP ^ 1] + parts[GROUP ^ 2];
}
