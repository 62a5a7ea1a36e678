format: 1
family: gfx11
inherits: gfx103x
description: RDNA 3 and 3.5
aliases: [rdna3]
processors: [gfx1100, gfx1101, gfx1102, gfx1103, gfx1150, gfx1151, gfx1152, gfx1153, gfx1154, gfx1170, gfx1171, gfx1172,
             gfx11-generic, gfx11-7-generic]

wave: {dual_issue: true}

cache:
  source: AMD's RDNA 3 architecture, as rocminfo reports it

policy:
  fields:
    glc: {meaning: loads miss the CU's and the shader array's caches}
    dlc: {meaning: does not allocate in the last-level cache}
  load: {device: glc, system: glc, non_temporal: slc dlc}
  store: {non_temporal: glc slc dlc}

access:
  load: {1: global_load_u8, 2: global_load_u16, 4: global_load_b32, 8: global_load_b64, 16: global_load_b128}
  store: {1: global_store_b8, 2: global_store_b16, 4: global_store_b32, 8: global_store_b64, 16: global_store_b128}
  offset_bits: 13

waits:
  counters:
    expcnt: {bits: 2:0}
    lgkmcnt: {bits: 9:4}
    vmcnt: {bits: 15:10}

descriptor: {word3: 0x31004000}

atomics:
  buffer: [add_i32, max_i32, max_u32, add_f32, max_f32]
  pointer: {add_f32: global_atomic_add_f32, max_f32: global_atomic_max_f32, max_f64: null}
