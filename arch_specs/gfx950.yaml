format: 2
family: gfx950
inherits: gfx94x
description: CDNA 4 (MI350)
aliases: [gfx9, gfx94, cdna4]
processors: [gfx950]
products: {mi350: gfx950, mi350x: gfx950, mi355x: gfx950}
generations: {dcgpu-all: [gfx950]}

descriptor:
  copy_to_lds: [4, 12, 16]

lds:
  source: the builtins of clang 22
  global_copies: [4, 12, 16]
  copies_in_asm: {12: global_load_lds_dwordx3, 16: global_load_lds_dwordx4}
  transposed:
    __builtin_amdgcn_ds_read_tr8_b64_v2i32: {space: lds, element: 1, size: 8}
    __builtin_amdgcn_ds_read_tr16_b64_v4i16: {space: lds, element: 2, size: 8}

atomics:
  buffer: [add_i32, max_i32, max_u32, add_i64, max_i64, max_u64, add_f32, add_f16x2, add_bf16x2, add_f64, max_f64]

pipeline:
  groups:
    narrow_factors: {match: v_mfma_*_f8f6f4, having: ["cbsz:[234]", "blgp:[234]"]}
  passes:
    v_mfma_f64_16x16*: 16
    v_mfma*_16x16x128_f8f6f4: 8
    v_mfma*_32x32x64_f8f6f4: 16
  half_the_passes: narrow_factors
  hazards:
    matrix_factor: {by_passes: {4: 8, 8: 12, 16: 20}}
    matrix_read: {by_passes: {4: 8, 8: 12, 16: 20}}
    matrix_overwrite: {by_passes: {4: 8, 8: 12, 16: 20}}
    matrix_addend: {by_passes: {4: 6, 8: 10, 16: 18}}
    permute_source:
      {rule: permlane, name: PermlaneHazard, first: vector, first_uses: result, second: permute_lanes,
       second_uses: sources, registers: vector, states: 2, says: is read across lanes too soon after it was written}
    permute_mask:
      {rule: permlane, name: PermlaneHazard, first: writes_exec, second: permute_lanes, states: 4,
       says: lanes are exchanged too soon after a vector instruction wrote exec}
