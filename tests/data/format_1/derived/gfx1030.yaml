# Written by 'gfxgen derive' from compiled probes. Nothing ran on a GPU.
format: 1
family: gfx1030
inherits: amdgcn
description: "gfx1030, derived from Debian clang version 22.1.8"
processors: [gfx1030]

# The default first. Left out: cache.line_size, which no compiler knows.
wave:
  source: "Debian clang version 22.1.8"
  sizes: [32, 64]

# The bits of the compiler's relaxed atomics and nontemporal accesses, and its intrinsics' fields.
# Left out: high_temporal, for which there is no builtin (so that hint is dropped), and what each field means.
policy:
  source: "Debian clang version 22.1.8"
  load: {wave: "", group: glc, device: dlc glc, system: dlc glc, non_temporal: slc}
  store: {wave: "", group: "", device: "", system: "", non_temporal: glc slc}
  atomic: {device: "", system: ""}
  fields:
    glc: {bits: 0}
    slc: {bits: 1}
    dlc: {bits: 2}
  group_in_mode:
    cumode: {load: "", store: ""}

# Each name has the bits that it claims. Composable Kernel's own values for this GPU may differ.
coherence:
  source: "Debian clang version 22.1.8"
  enumerators:
    DEVICE_NT0: 5
    DEVICE_NT1: 7
    SYSTEM_NT0: 5
    SYSTEM_NT1: 7
    GLC: 7
    SLC: 7
    GLC_SLC: 7

# The compiler's loads and stores by size, and the signed offset that the assembler accepts.
# Left out: registers, so a batch keeps to what every AMD GPU has.
access:
  source: "Debian clang version 22.1.8"
  load:
    1: global_load_ubyte
    2: global_load_ushort
    4: global_load_dword
    8: global_load_dwordx2
    16: global_load_dwordx4
  store:
    1: global_store_byte
    2: global_store_short
    4: global_store_dword
    8: global_store_dwordx2
    16: global_store_dwordx4
  no_base: off
  offset_bits: 12

# The counters that the assembler knows, and the one that the compiler waits on for each kind of access.
# Left out: the width of a counter that the compiler never fills (so a wait on it is for zero); and samples, rays
# and writes_in_order, which only audit uses.
waits:
  source: "Debian clang version 22.1.8"
  counters:
    vmcnt: {bits: [3:0, 15:14]}
    expcnt: {bits: [6:4]}
    lgkmcnt: {bits: [13:8]}
    vscnt: {instruction: "s_waitcnt_vscnt null,"}
  loads: vmcnt
  stores: vscnt
  lds: lgkmcnt
  scalar: lgkmcnt
  immediate: [vmcnt, expcnt, lgkmcnt]

# Left out: floating-point atomics, so those compare and swap.
# Left out: descriptor, whose word 3 no compiler knows. DynamicBuffer then uses pointers and checks the range.
atomics:
  source: "Debian clang version 22.1.8"
  system: [add_i32]

# What the compiler puts around its own accesses. Of the matrix instructions, only the slowest is tried.
hazards:
  source: "Debian clang version 22.1.8"
