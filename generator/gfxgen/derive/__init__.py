"""Writes a spec from what a compiler does. The built-in specs lend only the vocabulary for reading assembly."""
