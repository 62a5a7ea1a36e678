"""Other programs: running them, the compilers, and the object files that they make."""
