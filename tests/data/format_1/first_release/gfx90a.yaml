format: 1
family: gfx90a
inherits: gfx908
description: CDNA 2 (MI200)
aliases: [cdna2]
processors: [gfx90a]

cache: {line_size: 128}

policy:
  fields:
    scc: {bits: 4, meaning: system cache coherence}
  group_in_mode:
    tgsplit: {load: glc, store: ""}

access: {registers: 96}

atomics:
  buffer: [add_i32, max_i32, max_u32, add_f32, add_f16x2, add_f64, max_f64]
  pointer: {add_f64: global_atomic_add_f64, max_f64: global_atomic_max_f64}

hazards:
  matrix:
    v_accvgpr_read*: null
    v_mfma_?32_4x4*: 5
    v_mfma_?32_16x16*: 11
    v_mfma_?32_32x32*: 19
    v_mfma_f64_4x4*: 9
    v_mfma_f64_16x16*: 18
