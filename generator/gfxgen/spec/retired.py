"""Keys that released specs have and that mean nothing now. The decoder reads past them."""

# By the name of their section's type. Most served asm that the headers no longer have.
RETIRED = {
    "Access": ("offset_bits", "registers", "registers_in_mode"),
    "Assembly": ("dot_builtin", "matrix_builtin"),
    "Atomics": ("returning",),
    "FieldWord": ("in_asm",),
    "Hazards": ("before_access", "before_system_store", "after_store", "after_load", "dot"),
    "InstructionClass": ("carry",),
    "Sync": ("group_release_waits_only_in",),
    "Syntax": ("offset", "generic"),
}
