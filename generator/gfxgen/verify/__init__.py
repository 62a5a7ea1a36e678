"""Judges headers by what the same compiler does with its own atomics and fences.

The specs lend only the vocabulary for reading assembly. No expected value comes from them.
"""
