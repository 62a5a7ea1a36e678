"""Prints the assembly of one Triton kernel for one AMD GPU. It needs `pip install triton`, and no GPU."""

import sys

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def matmul(a, b, c, n):
    rows, columns, depth = tl.arange(0, 64)[:, None], tl.arange(0, 64)[None, :], tl.arange(0, 32)
    total = tl.zeros((64, 64), tl.float32)
    for k in range(0, n, 32):
        total += tl.dot(tl.load(a + rows * n + k + depth[None, :]), tl.load(b + (k + depth[:, None]) * n + columns))
    tl.store(c + rows * n + columns, total.to(tl.float16))


@triton.jit
def softmax(a, b, c, n):
    places = tl.program_id(0) * n + tl.arange(0, 1024)
    row = tl.load(a + places, tl.arange(0, 1024) < n, -65504).to(tl.float32)
    powers = tl.exp(row - tl.max(row))
    tl.store(c + places, powers / tl.sum(powers) * tl.load(b), tl.arange(0, 1024) < n)


@triton.jit
def transpose(a, b, c, n):
    rows, columns = tl.arange(0, 64)[:, None], tl.arange(0, 64)[None, :]
    tl.store(c + rows * n + columns, tl.trans(tl.load(a + rows * n + columns)) + tl.load(b))


@triton.jit
def scan(a, b, c, n):
    places = tl.program_id(0) * n + tl.arange(0, 1024)
    tl.store(c + places, tl.cumsum(tl.load(a + places).to(tl.float32)) + tl.load(b))


@triton.jit
def attention(a, b, c, n):
    rows, columns = tl.arange(0, 64)[:, None], tl.arange(0, 64)[None, :]
    query, total = tl.load(a + rows * 64 + columns), tl.zeros((64, 64), tl.float32)
    for k in range(0, n, 64):
        keys = tl.load(b + (k + rows) * 64 + columns)
        scores = tl.dot(query, tl.trans(keys))
        total += tl.dot(tl.exp(scores - tl.max(scores, 1)[:, None]).to(tl.float16), keys)
    tl.store(c + rows * 64 + columns, total.to(tl.float16))


if __name__ == "__main__":
    name, target = sys.argv[1:]
    source = triton.compiler.ASTSource(globals()[name], {"a": "*fp16", "b": "*fp16", "c": "*fp16", "n": "i32"})
    gpu = GPUTarget("hip", target, 64 if target.startswith("gfx9") else 32)
    print(triton.compile(source, gpu).asm["amdgcn"])
