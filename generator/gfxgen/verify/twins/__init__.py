"""Twins: seeded kernels, each written once on the headers and once on the compiler's own atomics, fences and barriers.

A call that is right alone can still be moved, merged or deleted among its neighbours. So each pair is compiled and
evaluated whole, and ours must keep every access, order, cache operation and wait that its twin needs.
"""
