"""Seeded, varied HIP kernels with no asm in them. What the compiler makes of them is right by construction."""

import random

PRELUDE = """
#define DEVICE __attribute__((device))
typedef float f2 __attribute__((ext_vector_type(2)));
typedef float f4 __attribute__((ext_vector_type(4)));
typedef float f16 __attribute__((ext_vector_type(16)));
typedef unsigned u4 __attribute__((ext_vector_type(4)));
typedef _Float16 h2 __attribute__((ext_vector_type(2)));
typedef _Float16 h4 __attribute__((ext_vector_type(4)));
DEVICE float buffer_load(u4, int, int, int) __asm("llvm.amdgcn.raw.buffer.load.f32");
DEVICE void buffer_store(f4, u4, int, int, int) __asm("llvm.amdgcn.raw.buffer.store.v4f32");
DEVICE __attribute__((noinline)) float helper(const float* p, int i) { return p[i] * p[i + 77]; }
#define PUT(type, index) reinterpret_cast<type*>(out)[index]
#define GET(type, index) reinterpret_cast<const type*>(in)[index]
#if __has_builtin(__builtin_amdgcn_mfma_f32_32x32x8f16)
#define MATRIX(i, x) { f16 m = __builtin_amdgcn_mfma_f32_32x32x8f16(GET(h4, i), GET(h4, t), f16{}, 0, 0, 0); \\
    PUT(f16, t) = m; PUT(f4, i) = __builtin_amdgcn_mfma_f32_16x16x4f32(x, x, GET(f4, t), 0, 0, 0); }
#else
#define MATRIX(i, x)
#endif
"""

# {x}, {y} and {z} are floats, {i} is an index, and {k} a small constant.
_STATEMENTS = [
    "{x} += in[{i}];",
    "{x} = in[{i}];",
    "{x} *= in[n + {k}];",
    "{x} += GET(unsigned char, {i}) + GET(short, {i} + {k});",
    "{{ f2 v = GET(f2, {i}); {x} += v.x; {y} -= v.y; }}",
    "{{ f4 v = GET(f4, {i}); {x} += v.x * v.w; {y} = v.z + v.y; }}",
    "{{ h2 v = {{GET(_Float16, {i}), GET(_Float16, t)}}; PUT(h2, t) = v * v; }}",
    "{x} += GET(double, {i}) / {y};",
    "out[{i}] = {x};",
    "PUT(f4, {i}) = f4{{{x}, {y}, {z}, {k}}};",
    # Each 32 threads have their own part of LDS, so that no two waves race.
    "lds[t & 992 | ({i}) & 31] = {x};",
    "{x} += lds[t & 992 | ({i}) & 31] * lds[t & 992 | (t + {k}) & 31];",
    "own[({i}) & 63] = {x}, {y} += own[(n + {k}) & 63];",
    "{x} += (n > {k} ? lds : out)[t];",
    "{x} += __hip_atomic_fetch_add(&PUT(int, {i}), {k}, __ATOMIC_RELAXED, 4);",
    "__hip_atomic_fetch_add(out + {i}, {x}, __ATOMIC_RELAXED, 4);",
    "{x} += __hip_atomic_load(out + {i}, __ATOMIC_ACQUIRE, 5);",
    '__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier();',
    "{x} += __builtin_amdgcn_ds_bpermute({i}, int({y}));",
    "{x} += in[__builtin_amdgcn_readfirstlane({i}) + t];",
    "{x} += buffer_load(GET(u4, {k}), {i}, __builtin_amdgcn_readfirstlane(j), 0);",
    "buffer_store(f4{{{x}, {y}, {z}, 1}}, GET(u4, {k}), {i}, 0, 0);",
    "{x} += helper(in, {i});",
    "j = GET(int, {i});",
    "MATRIX({i}, {x})",
]


def _block(rng, depth):
    lines = []
    for _ in range(rng.randint(2, 6 - depth)):
        x, y, z = rng.sample("abcde", 3)
        k = rng.randint(1, 99)
        if depth < 2 and rng.random() < 0.25:
            heads = [f"if ({x} > {k})", f"if (n > {k})", "for (int r = 0; r < n; ++r, j += 64)", f"while (j++ < {x})"]
            lines.append(f"{rng.choice(heads)} {{ {_block(rng, depth + 1)} }}")
        else:
            lines.append(
                rng.choice(_STATEMENTS).format(x=x, y=y, z=z, k=k, i=rng.choice([f"t + {k}", "j", f"j * {k} + t"]))
            )
    return " ".join(lines)


def source(seed, count):
    rng = random.Random(seed)
    return PRELUDE + "".join(
        f'extern "C" __attribute__((global)) void kernel{number}(const float* __restrict in, float* out, int n) {{\n'
        "  __attribute__((shared)) float lds[1024]; float own[64];\n"
        "  int t = __builtin_amdgcn_workitem_id_x(), j = t;\n"
        f"  float a = 1, b = t, c = n, d = 4, e = 5; {_block(rng, 0)} {_block(rng, 0)}\n"
        "  out[t] = a + b * c + d * e;\n}\n"
        for number in range(count)
    )
