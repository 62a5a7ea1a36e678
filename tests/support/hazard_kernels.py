"""Seeded HIP kernels that chain the instructions for which a compiler pads. They hold no asm."""

import random

PRELUDE = """
#define VECTOR(name, type, n) typedef type name __attribute__((ext_vector_type(n)));
VECTOR(f2, float, 2) VECTOR(f4, float, 4) VECTOR(f8, float, 8) VECTOR(f16, float, 16) VECTOR(f32, float, 32)
VECTOR(h2, _Float16, 2) VECTOR(h4, _Float16, 4) VECTOR(h8, _Float16, 8) VECTOR(h16, _Float16, 16)
VECTOR(h32, _Float16, 32) VECTOR(d4, double, 4) VECTOR(i4, int, 4) VECTOR(i8, int, 8) VECTOR(u4, unsigned, 4)
#define DEVICE __attribute__((device))
#define B(name) __builtin_amdgcn_##name
#define I(x) __builtin_bit_cast(int, x)
#define F(x) __builtin_bit_cast(float, x)
#define AT(type, index) reinterpret_cast<type*>(out)[index]
#define GLOBAL __attribute__((address_space(1)))
#define LOCAL __attribute__((address_space(3)))
DEVICE float buffer_load(u4, int, int, int) __asm("llvm.amdgcn.raw.buffer.load.f32");
DEVICE void buffer_store(f4, u4, int, int, int) __asm("llvm.amdgcn.raw.buffer.store.v4f32");
"""

# By the builtin that a target must have for it. {x}, {y} and {z} are floats, and {k} is a small constant.
_STATEMENTS = {
    "": [
        "{x} = {x} * {y} + {z};",
        "{x} = {y} > {z} ? {x} : {k};",
        "{x} = B(exp2f)({y}) + {z};",
        "{x} = B(rcpf)({y}) * B(sqrtf)({z});",
        "{x} = {y} / {z};",
        "{x} += float(double({y}) / {z});",
        "{x} += F(B(update_dpp)(0, I({y}), 0x111, 15, 15, true));",
        "{x} += F(B(readlane)(I({y}), B(readfirstlane)(I({z}))));",
        "{x} += out[B(readfirstlane)(I({y})) + t];",
        "{x} += buffer_load(AT(u4, {k}), t, B(readfirstlane)(I({y})), 0);",
        "buffer_store(f4{{{x}, {y}, {z}, 1}}, AT(u4, {k}), t, 0, 0);",
        "AT(f4, t + {k}) = m; m += {x};",
        "out[t * {k}] = {x};",
        "{x} += out[t + {k}] * out[I({y})];",
        "lds[t] = {x}; {y} += lds[(t + {k}) & 255];",
        "{{ h2 v = {{_Float16({x}), _Float16({y})}}; {z} = F(I(v) + {k}); }}",
        "{x} = F(int((long(I({y})) * t + I({z})) >> 7));",
        "{x} += m[1]; m[2] = {y};",
    ],
    "fdot2": ["{x} = B(fdot2)(__builtin_bit_cast(h2, {y}), __builtin_bit_cast(h2, {z}), {x}, false);"],
    "udot4": ["{x} = F(B(udot4)(I({y}), I({z}), I({x}), false));"],
    "permlane16": ["{x} += F(B(permlane16)(0, I({y}), 0x76543210, {k}, false, false));"],
    "permlane32_swap": ["{{ auto v = B(permlane32_swap)(I({x}), I({y}), false, false); {x} = F(v[0] + v[1]); }}"],
    "global_load_lds": ["B(global_load_lds)((GLOBAL void*)(out + t), (LOCAL void*)(lds + 64 * ({k} & 3)), 4, 0, 0);"],
    "mfma_f32_4x4x1f32": [
        "m = B(mfma_f32_4x4x1f32)({x}, {y}, m, 0, 0, 0); {z} += m[0];",
        "m = B(mfma_f32_16x16x4f32)({x}, m[3], m, 0, 0, 0);",
        "m = B(mfma_f32_16x16x16f16)(h4{{}} + _Float16({x}), AT(h4, t), m, 0, 0, 0); {y} *= m[2];",
        "big = B(mfma_f32_32x32x8f16)(AT(h4, t), h4{{}} + _Float16({x}), big, 0, 0, 0); {y} += big[{k} & 15];",
        "big = B(mfma_f32_32x32x2f32)({x}, {y}, big, 0, 0, 0); m += big.s4567;",
        "AT(f16, t) = B(mfma_f32_16x16x4f16)(AT(h4, t), AT(h4, {k}), big, 0, 0, 0);",
        "m = B(mfma_f32_4x4x4f16)(AT(h4, t), AT(h4, {k}), big.s0123, 0, 0, 0);",
    ],
    "mfma_f64_16x16x4f64": [
        "{{ d4 v = B(mfma_f64_16x16x4f64)({x}, {y}, AT(d4, t), 0, 0, 0); AT(d4, t) = v; {z} += v[1]; }}",
        "{x} = B(mfma_f64_4x4x4f64)({y}, {z}, B(mfma_f64_4x4x4f64)({x}, {y}, 0, 0, 0, 0), 0, 0, 0);",
    ],
    "smfmac_f32_16x16x32_f16": ["m = B(smfmac_f32_16x16x32_f16)(AT(h4, t), AT(h8, t), m, I({x}), 0, 0); {y} += m[0];"],
    "cvt_pk_fp8_f32": ["{x} = F(B(cvt_pk_fp8_f32)({y}, {z}, I({x}), true) + t);"],
    "mfma_scale_f32_16x16x128_f8f6f4": [
        "m = B(mfma_scale_f32_16x16x128_f8f6f4)(AT(i8, t), AT(i8, {k}), m, {k} % 5, 4, 0, t, 0, n); {x} += m[0];",
        "m = B(mfma_f32_16x16x32_f16)(AT(h8, t), AT(h8, {k}), m, 0, 0, 0); {x} += m[3];",
    ],
    "wmma_f32_16x16x16_f16_w32": [
        "w = B(wmma_f32_16x16x16_f16_w32)(AT(h16, t), AT(h16, {k}), w); {x} += w[0];",
        "w = B(wmma_f32_16x16x16_f16_w32)(__builtin_bit_cast(h16, w), AT(h16, t), f8{{}});",
    ],
    "wmma_f32_16x16x16_f16_w32_gfx12": [
        "w = B(wmma_f32_16x16x16_f16_w32_gfx12)(AT(h8, t), AT(h8, {k}), w); {x} += w[0];",
        "w = B(wmma_f32_16x16x16_f16_w32_gfx12)(__builtin_bit_cast(h8, w.lo), AT(h8, t), f8{{}});",
    ],
    "wmma_f32_16x16x32_f16": [
        "w = B(wmma_f32_16x16x32_f16)(0, AT(h16, t), 0, AT(h16, {k}), 0, w, false, false); {x} += w[0];",
        "w = B(wmma_f32_16x16x32_f16)(0, __builtin_bit_cast(h16, w), 0, AT(h16, t), 0, f8{{}}, false, false);",
    ],
}
# Clang offers these builtins on targets that it then cannot compile them for.
_ONLY_ON = {
    "mfma_f64_16x16x4f64": "__gfx90a__ || __gfx942__ || __gfx950__",
    "wmma_f32_16x16x32_f16": "__gfx1250__",
    "global_load_lds": "__clang_major__ > 19 && __has_builtin(__builtin_amdgcn_global_load_lds)",
    "smfmac_f32_16x16x32_f16": "__gfx942__ || __gfx950__",
    "wmma_f32_16x16x16_f16_w32": "__GFX11__",
    "wmma_f32_16x16x16_f16_w32_gfx12": "__gfx1200__ || __gfx1201__",
}


def _block(rng, depth):
    lines = []
    for _ in range(rng.randint(4, 12 - 5 * depth)):
        x, y, z = rng.sample("abcd", 3)
        k = rng.randint(1, 99)
        if not depth and rng.random() < 0.15:
            head = rng.choice([f"if ({x} > {k})", f"if (n > {k})", "for (int r = 0; r < n; ++r)"])
            lines.append(f"{head} {{\n{_block(rng, 1)}\n}}")
        else:
            builtin, statement = rng.choice([(name, one) for name, many in _STATEMENTS.items() for one in many])
            text = statement.format(x=x, y=y, z=z, k=k)
            test = _ONLY_ON.get(builtin, f"__has_builtin(__builtin_amdgcn_{builtin})")
            lines.append(f"#if {test}\n{text}\n#endif" if builtin else text)
    return "\n".join(lines)


def source(seed, count):
    rng = random.Random(seed)
    return PRELUDE + "".join(
        f'extern "C" __attribute__((global)) void kernel{number}(float* out, int n) {{\n'
        "  __attribute__((shared)) float lds[256]; int t = B(workitem_id_x)();\n"
        "  float a = out[t], b = t, c = n, d = a * b; f4 m = AT(f4, t); f8 w = {}; f16 big = {};\n"
        f"{_block(rng, 0)}\n{_block(rng, 0)}\n"
        "  out[t] = a + b * c + d + m[0] + m[3] + w[1] + big[5];\n}\n"
        for number in range(count)
    )
