format: 1
family: gfx8
inherits: amdgcn
description: GCN 3 and 4
processors: [gfx801, gfx802, gfx803, gfx805, gfx810]

wave:
  source: the kernel descriptors of clang 15, 19, 22 and 23
  sizes: [64]

cache:
  source: the cache tables of the Linux amdkfd driver
  line_size: 64

policy:
  source: the relaxed atomics, nontemporal accesses and buffer intrinsics of clang 15, 19, 22 and 23
  fields:
    glc: {bits: 0, meaning: loads miss the CU's cache}
    slc: {bits: 1, meaning: streams through L2}
  load: {wave: "", group: "", device: glc, system: glc, non_temporal: glc slc}
  store: {wave: "", group: "", device: "", system: "", non_temporal: glc slc}
  atomic: {device: "", system: ""}

access:
  source: the loads and stores of clang 15, 19, 22 and 23
  load: {1: flat_load_ubyte, 2: flat_load_ushort, 4: flat_load_dword, 8: flat_load_dwordx2, 16: flat_load_dwordx4}
  store: {1: flat_store_byte, 2: flat_store_short, 4: flat_store_dword, 8: flat_store_dwordx2, 16: flat_store_dwordx4}

waits:
  source: LLVM's assembler, and the waits that clang places
  counters:
    vmcnt: {bits: 3:0}
    expcnt: {bits: 6:4}
    lgkmcnt: {bits: 11:8}
  immediate: [vmcnt, expcnt, lgkmcnt]
  loads: vmcnt
  stores: vmcnt
  lds: lgkmcnt
  scalar: lgkmcnt
  writes_in_order: true

descriptor:
  source: Composable Kernel's source for word 3, clang 22's make_buffer_rsrc for the layout
  base: 47:0
  size: 95:64
  word3: 0x00020000

atomics:
  source: LLVM's assembler; PCIe carries only integer add, swap and compare-and-swap
  buffer: [add_i32, max_i32, max_u32]
  system: [add_i32]

hazards:
  source: the padding that clang 22 puts around its own accesses
  store_data: 1
  scalar_base: 5
  clause: 1

assembly:
  longest_nop: 8
