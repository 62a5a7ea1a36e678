format: 1
family: gfx103x
inherits: gfx9
description: RDNA 2
aliases: [gfx10, rdna2]
processors: [gfx1030, gfx1031, gfx1032, gfx1033, gfx1034, gfx1035, gfx1036, gfx10-3-generic]

wave: {sizes: [32, 64]}

cache: {line_size: 128}

policy:
  fields:
    dlc: {bits: 2, meaning: loads miss the shader array's cache}
  load: {group: glc, device: glc dlc, system: glc dlc, non_temporal: slc}
  group_in_mode:
    cumode: {load: "", store: ""}

access:
  offset_bits: 12
  registers: 96
  registers_in_mode: {cumode: 56}

waits:
  counters:
    lgkmcnt: {bits: 13:8}
    vscnt: {instruction: "s_waitcnt_vscnt null,", width: 6}
  stores: vscnt

descriptor:
  word3: 0x31014000
  copy_to_lds: []

atomics:
  buffer: [add_i32, max_i32, max_u32, max_f32, max_f64]
  pointer: {max_f32: global_atomic_fmax, max_f64: global_atomic_fmax_x2}

hazards: {store_data: 0, scalar_base: 0, clause: 0}
