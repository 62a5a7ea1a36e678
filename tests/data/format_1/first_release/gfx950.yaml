format: 1
family: gfx950
inherits: gfx94x
description: CDNA 4 (MI350)
aliases: [gfx94, cdna4]
processors: [gfx950]

descriptor:
  copy_to_lds: [4, 16]

atomics:
  buffer: [add_i32, max_i32, max_u32, add_f32, add_f16x2, add_bf16x2, add_f64, max_f64]

hazards:
  matrix:
    v_mfma_?32_16x16*: 8
    v_mfma_?32_32x32*: 12
    v_mfma_?32_16x16x4_4b_*: 12
    v_mfma_?32_32x32x4_2b_*: 20
    v_mfma_scale_f32_16x16*: 8
    v_mfma_scale_f32_32x32*: 12
    v_smfmac_?32_16x16*: 8
    v_smfmac_?32_32x32*: 12
