format: 2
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
  splits_generic: true # There are no global instructions, and private memory moves a dword at a time.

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
  group_spans_caches: false

descriptor:
  source: Composable Kernel's source for word 3, clang 22's make_buffer_rsrc for the layout
  base: 47:0
  size: 95:64
  word3: 0x00020000
  no_merge: 3 # LLVM's swizzle bit.

atomics:
  source: LLVM's assembler; PCIe carries only integer add, swap and compare-and-swap
  buffer: [add_i32, max_i32, max_u32, add_i64, max_i64, max_u64]
  system: [add_i32, add_i64]

hazards:
  source: the padding that clang 22 puts around its own accesses
  clause: 1

sync:
  source: the barriers, fences and steady counter of clang 22
  barrier: [s_barrier]
  # LLVM does so on the GPUs that cannot back a wave out of a barrier when an access in flight raises an exception.
  drains_before_barrier: true
  invalidate: [buffer_wbinvl1_vol]
  clock: ["s_memrealtime {result}"]

assembly:
  longest_nop: 8

pipeline:
  groups:
    dpp: {match: v_*_dpp}
    lane_select: {match: [v_readlane_b32, v_writelane_b32]}
    set_register: {match: s_setreg_*}
    hardware_register: {match: [s_setreg_*, s_getreg_*]}
    divide: {match: v_div_fmas_*}
    uses_m0_early: {match: [s_sendmsg*, s_ttracedata, ds_gws_*]}
  hazards:
    store_data:
      {rule: store-data, name: VALUHazard, first: memory, first_uses: data, second: vector, second_uses: result,
       states: 1, says: is overwritten while a wide store may still be reading it}
    scalar_base:
      {rule: scalar-base, name: VMEMHazard, first: vector, first_uses: result, second: memory, second_uses: sources,
       registers: scalar, states: 5, says: is read by a memory instruction too soon after a vector instruction wrote it}
    dpp_source:
      {rule: dpp, name: DPPHazard, first: vector, first_uses: result, second: dpp, second_uses: first_source,
       registers: plain_vector, states: 2, says: is read across lanes too soon after it was written}
    # Only the first source crosses lanes. LLVM pads for the others too; Mesa and AMD's own kernels do not.
    dpp_other_source:
      {rule: dpp, name: DPPHazard, level: warning, first: vector, first_uses: result, second: dpp,
       second_uses: sources, registers: plain_vector, states: 2,
       says: is read by a DPP instruction soon after it was written}
    dpp_mask:
      {rule: dpp, name: DPPHazard, first: writes_exec, second: dpp, states: 5,
       says: lanes are exchanged too soon after a vector instruction wrote exec}
    lane_select:
      {rule: lane-select, name: RWLaneHazard, first: writes_scalar, first_uses: result, second: lane_select,
       second_uses: selector, registers: scalar, states: 4,
       says: selects a lane too soon after a vector instruction wrote it}
    divide:
      {rule: scalar-result, name: DivFMasHazard, first: writes_scalar, first_uses: result, second: divide,
       second_uses: sources, registers: vcc, states: 4,
       says: scales a quotient too soon after a vector instruction wrote it}
    m0:
      {rule: m0, name: ReadM0Hazard, first: scalar, first_uses: result, second: uses_m0_early, second_uses: sources,
       registers: m0, states: 1, says: is used too soon after it was written}
    hardware_register:
      {rule: hardware-register, name: GetRegHazard, first: set_register, second: hardware_register,
       same_register: true, states: 2, says: a hardware register is used too soon after it was set}
