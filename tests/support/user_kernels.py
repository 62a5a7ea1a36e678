"""Seeded kernels that use the headers as people do: many features at once, in loops, branches and functions."""

import random

PRELUDE = """#include "gfxgen.hpp"
#ifdef __CUDACC__
#define KERNEL(bounds) __global__ bounds void
#define BOUNDS(threads, waves) __launch_bounds__(threads)
#define CALLED __device__ __noinline__
#define UNOPTIMISED
#define SHARED __shared__
#define THREAD static_cast<int>(threadIdx.x)
#define BLOCK static_cast<int>(blockIdx.x)
#else
#define KERNEL(bounds) extern "C" __attribute__((global)) bounds void
#define BOUNDS(threads, waves) __attribute__((amdgpu_flat_work_group_size(1, threads), amdgpu_waves_per_eu(waves)))
#define CALLED __attribute__((device, noinline, used))
#define UNOPTIMISED __attribute__((optnone))
#define SHARED __attribute__((shared))
#define THREAD static_cast<int>(__builtin_amdgcn_workitem_id_x())
#define BLOCK static_cast<int>(__builtin_amdgcn_workgroup_id_x())
#if __has_builtin(__builtin_amdgcn_mfma_f32_16x16x4f32)
typedef float matrix __attribute__((ext_vector_type(4)));
#define PRODUCT(x, y) __builtin_amdgcn_mfma_f32_16x16x4f32(x, y, matrix{}, 0, 0, 0)[1]
#endif
#endif
#ifndef PRODUCT
#define PRODUCT(x, y) (x * y)
#endif
#ifdef __CUDACC__
#define INLINE __device__ inline
#else
#define INLINE __attribute__((device)) inline
#endif
namespace g = gfxgen;
using g::order, g::range_check, g::scope, g::temporal;
using u8 = unsigned char;
using u64 = unsigned long long;
template <class T, int N> struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) vec { T at[N]; };
using line = vec<float, 4>;
[[maybe_unused]] constexpr auto Global = g::AddressSpaceEnum::Global, Lds = g::AddressSpaceEnum::Lds;
template <class T> INLINE T make(float x) { return static_cast<T>(x); }
template <> INLINE line make<line>(float x) { return {{x, x + 1, x * x, 2}}; }
template <class T> INLINE float value(T x) { return static_cast<float>(x); }
INLINE float value(line x) { return x.at[0] + x.at[3]; }
template <class T> INLINE T* as(float* p) { return reinterpret_cast<T*>(p); }
"""

# {x} and {y} are floats, {i} is an index and {k} a small constant. The capitals are drawn in _fill.
_STATEMENTS = [
    "{x} += value(g::load<{P}>(as<{T}>(in) + {i}));",
    "g::store<{P}>(as<{T}>(out) + {i}, make<{T}>({x}));",
    "g::store<{P}>(as<{T}>(out) + {i}, make<{T}>({x})); g::release_fence<{S}>();",
    "g::store<{P}>(out + {i}, PRODUCT({x}, {y}));",
    "{x} += value(g::load<{P}>(as<{T}>({either}) + t % 64));",
    "g::store<{P}>(as<{T}>({either}) + t % 64, make<{T}>({x}));",
    "while (value(g::load<scope::{FAR}>(as<{T}>(in) + {i})) < {x}) g::backoff<{k}>();",
    "{{ {T} v[{N}]; g::load_batch<{P}>(v, as<{T}>(in) + {i}, {stride}); for ({T} w : v) {x} += value(w); }}",
    "{{ {T} v[{N}]; for ({T}& w : v) w = make<{T}>({x}++); g::store_batch<{P}>(as<{T}>(out) + {i}, v, {stride}); }}",
    "{{ {T} v[{N}], *p[{N}]; for ({T}*& q : p) q = as<{T}>(in) + j++ * n; g::load_gather<{P}>(v, p, t); "
    "g::store_scatter<{P}>(p, v, {i}); }}",
    "{{ {T} v[2], *const p[] = {{as<{T}>(lds), as<{T}>({either})}}; g::load_gather<{P}>(v, p, t % 64); "
    "{x} += value(v[1]) * value(v[0]); }}",
    "{x} += value(g::load_acquire<{P}>(as<{T}>({either}) + t % 64));",
    "g::store_release<{P}>(as<{T}>({either}) + t % 64, make<{T}>({x}));",
    "{x} += value(g::fetch_{arithmetic}<{S}, {O}>(as<{A}>({either}) + t % 64, make<{A}>({y})));",
    "g::fetch_{arithmetic}<{S}, {O}>(as<{A}>(out) + {i}, make<{A}>({y}));",
    "j = g::{bitwise}<{S}, {O}>(as<int>({either}) + {k}, j);",
    "{{ u64 seen = 0; while (!g::compare_exchange<{S}, {O}>(as<u64>({either}) + {k}, seen, seen + 1)) {{}} }}",
    "g::fence<{S}>();",
    "{{ const auto span = g::make_global_span<{P}>(as<{T}>(out), n); "
    "span.store({i}, span.subspan(n / 2).load<order::acquire>(t)); {x} += value(span.load(j)); }}",
    "{x} += value(g::spin_until<{P}>(as<{T}>({either}) + t % 64, [=]({T} v) {{ return value(v) > {k}; }}));",
    "{x} += value(g::load_read_only<temporal::non_temporal>(as<{T}>(in) + {i}));",
    "{{ auto& named = *as<g::named_barriers>(lds + 1000); if (t == 0) named.reset(); g::group_barrier(); "
    "lds[t] = {x}; named.sync(1 + t / 128, 128 / g::wave_size()); {y} += lds[t ^ 64]; }}",
    "lds[t] = {x}; g::{barrier}_barrier(); {y} += lds[255 - t]; g::lds_barrier();",
    "{x} += value(g::wall_clock() % 8) + g::wave_uniform(out + j)[t];",
    "g::wait_loads<{k}>(); g::wait_stores();",
    "out[{i}] = {buffer}(in, n).Get<float>({i}, true);",
    "{x} += {buffer}(in, n).Get<vec<float, {V}>>(16 * ({i}), j < n).at[{V} - 1];",
    "{buffer}(out, n * {k}).Set(4 * ({i}), {x} > 0, make<line>({y}));",
    "{buffer}(as<{A}>(out), n).Atomic{Update}({i}, t < n, make<{A}>({x}));",
    "{buffer}(as<g::{half}>(out), n).Atomic{Update}(2 * ({i}), true, vec<g::{half}, 2>{{{{{x}, {y}}}}});",
    "{{ const auto tile = g::make_dynamic_buffer<Lds>(lds, 1024); g::lds_barrier(); "
    "{buffer}(in, n).CopyToLds<decltype(tile), {copied}>(tile, 4 * ({i}), 0, t < n); g::group_barrier(); "
    "{x} += tile.Get<float>(t, true); tile.AtomicAdd(t, true, {y}); }}",
    "{{ const auto tile = g::make_dynamic_buffer<Lds>(lds, 1024); g::group_arrive(); g::prefetch(in + j); "
    "g::group_wait(); {buffer}(in, n).subspan(n / 8 * 4).AsyncCopyToLds<decltype(tile), {copied}>(tile, 4 * ({i}), 0, "
    "t < n); g::wait_lds_copies(); g::wave_barrier(); {x} += tile[t]; }}",
    "g::store<{P}, order::seq_cst>(as<{T}>(out) + t, g::load<{P}, order::seq_cst>(as<{T}>(in) + {i}));",
    "{x} += {buffer}(as<short>(in), n).Get<vec<short, {V}>>(16 * ({i}), j < n).at[{V} - 1];",
    "{x} *= in[{i}];",
    "j = as<int>(in)[{i}];",
]

_SCOPES = ["wave", "group", "device", "system"]
_HINTS = ["regular", "regular", "non_temporal", "high_temporal"]
_ORDERS = ["relaxed", "relaxed", "acquire", "release", "acq_rel", "seq_cst"]
_TIGHTEST = "BOUNDS(256, 8)"
_BOUNDS = ["", "", "BOUNDS(256, 1)", _TIGHTEST, "BOUNDS(1024, 4)"]
_LOCALS = (
    "[[maybe_unused]] int t = THREAD, j = BLOCK * 256 + t; float a = 1, b = static_cast<float>(n), c = in[t];\n"
    "  {body}\n  out[t] = a + b * c + lds[j % 4];"
)


def _policy(rng, scopes):
    return f"(scope::{rng.choice(scopes)} | temporal::{rng.choice(_HINTS)})"


def _fill(rng, statement):
    x, y = rng.sample("abc", 2)
    k = rng.randint(1, 99)
    maker, check = rng.choice(
        [("", "exact"), ("", "exact"), ("", "hardware"), ("", "none"), ("long_", "exact"), ("long_", "none")]
    )
    coherence = rng.choice([_policy(rng, _SCOPES), "scope::wave", "g::AmdBufferCoherenceEnum::SYSTEM_NT1"])
    return statement.format(
        x=x,
        y=y,
        k=k,
        i=rng.choice([f"t + {k}", "j", f"j * {k} + t", "BLOCK * 256 + t"]),
        stride=rng.choice(["1", "256", "-3", "n", "1 << 20"]),
        either=rng.choice(["lds", "out", "(n > 5 ? lds : out)"]),
        buffer=f"g::make_{maker}dynamic_buffer<Global, {coherence}, range_check::{check}>",
        arithmetic=rng.choice(["add", "min", "max"]),
        bitwise=rng.choice(["fetch_sub", "fetch_and", "fetch_or", "fetch_xor", "exchange"]),
        barrier=rng.choice(["lds", "group"]),
        half=rng.choice(["half", "bfloat16"]),
        copied=rng.choice([1, 2, 3, 4]),
        Update=rng.choice(["Add", "Max"]),
        P=_policy(rng, _SCOPES),
        FAR=rng.choice(_SCOPES[1:]),
        S=f"scope::{rng.choice(_SCOPES)}",
        O=f"order::{rng.choice(_ORDERS)}",
        T=rng.choice(["u8", "short", "float", "u64", "line", "line"]),
        A=rng.choice(["int", "unsigned", "u64", "float", "double"]),
        N=rng.choice([2, 3, 4, 8, 16]),
        V=rng.choice([1, 2, 4, 8, 16]),
    )


def _block(rng, depth=0):
    lines = []
    for _ in range(rng.randint(2, 4 - depth)):
        if depth < 2 and rng.random() < 0.25:
            head = rng.choice(["if (a > 9)", "if (n > 7)", "if (t % 2)", "for (int r = 0; r < n; ++r, j += 64)"])
            lines.append(f"{head} {{ {_block(rng, depth + 1)} }}")
        else:
            lines.append(_fill(rng, rng.choice(_STATEMENTS)))
    return "\n  ".join(lines)


def _kernel(rng, name):
    text = ""
    body, bounds = _block(rng), rng.choice(_BOUNDS)
    if rng.random() < 0.25:
        unoptimised = rng.choice(["", "", "UNOPTIMISED "])
        inner = _LOCALS.format(body=_block(rng))
        text = f"CALLED {unoptimised}void {name}_part(float* in, float* out, float* lds, int n) {{\n  {inner}\n}}\n"
        body += f" {name}_part(in, out, lds, n);"
    return (
        f"{text}KERNEL({bounds}) {name}(float* in, float* out, int n) {{\n"
        f"  alignas(16) SHARED float lds[1024];\n  {_LOCALS.format(body=body)}\n}}\n"
        f"#ifdef __CUDACC__\nvoid launch_{name}(float* p, int n) {{ {name}<<<n, 256>>>(p, p + n, n); }}\n#endif\n"
    )


def source(seed, count):
    rng = random.Random(seed)
    return PRELUDE + "".join(_kernel(rng, f"kernel{number}") for number in range(count))
