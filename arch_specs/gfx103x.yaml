format: 2
family: gfx103x
inherits: gfx9
description: RDNA 2
aliases: [gfx10, rdna2]
processors: [gfx1030, gfx1031, gfx1032, gfx1033, gfx1034, gfx1035, gfx1036, gfx10-3-generic]
products: {rx6800: gfx1030, rx6800xt: gfx1030, rx6900xt: gfx1030, w6800: gfx1030, v620: gfx1030, rx6700xt: gfx1031}
generations: {dgpu-all: [gfx1030, gfx1031, gfx1032, gfx1034], igpu-all: [gfx1033, gfx1035, gfx1036]}

wave: {sizes: [32, 64]}

cache: {line_size: 128}

policy:
  fields:
    dlc: {bits: 2, meaning: loads miss the shader array's cache}
  load: {group: glc, device: glc dlc, system: glc dlc, non_temporal: slc}
  group_in_mode:
    cumode: {load: "", store: ""}

waits:
  counters:
    lgkmcnt: {bits: 13:8}
    vscnt: {instruction: "s_waitcnt_vscnt null,", width: 6}
  stores: vscnt
  group_spans_caches: true # A workgroup may use both CUs of a workgroup processor.

lds:
  copies_in_asm: null # Here a write to m0 has hazards that only the compiler can pad.

descriptor:
  word3: 0x31014000
  fields:
    format: {bits: 18:12}
    reserved: null
    resource_level: {bits: 24, must_be: 1, otherwise: AMD's guides say that it must be 1}
    oob_select: {bits: 29:28, must_not_be: 0, otherwise: "offsets are checked against a stride, so loads return zeros"}

atomics:
  buffer: [add_i32, max_i32, max_u32, add_i64, max_i64, max_u64, max_f32, max_f64]

hazards: {clause: 0}

assembly:
  # From here on the two counters of a flat access fall in order.
  classes:
    flat_load_low_half: {queue: vector}
    flat_load_high_half: {queue: vector}
    flat_load: {queue: vector}
    flat_atomic: {queue: vector}
    flat_store: {queue: vector}

sync: {invalidate: [buffer_gl1_inv, buffer_gl0_inv], drains_before_barrier: false}

pipeline:
  groups:
    real_vector: {kinds: vector, but: vector_nop}
    vector_nop: {match: v_nop*}
  hazards: {store_data: null, scalar_base: null, dpp_source: null, dpp_other_source: null, dpp_mask: null,
            lane_select: null, divide: null, m0: null, m0_buffer: null, hardware_register: null}
