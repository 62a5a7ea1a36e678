format: 2
family: gfx90a
inherits: gfx908
description: CDNA 2 (MI200)
aliases: [gfx9, cdna2]
processors: [gfx90a]
products: {mi200: gfx90a, mi210: gfx90a, mi250: gfx90a, mi250x: gfx90a}
generations: {dcgpu-all: [gfx90a]}

cache: {line_size: 128}

policy:
  fields:
    scc: {bits: 4, meaning: system cache coherence}
  group_in_mode:
    tgsplit: {load: glc, store: ""}

atomics:
  buffer: [add_i32, max_i32, max_u32, add_i64, max_i64, max_u64, add_f32, add_f16x2, add_f64, max_f64]

sync: {write_back: buffer_wbl2, drains_before_barrier: false}

syntax: {packs_thread_ids: true}

pipeline:
  groups:
    to_accumulator: null
    from_accumulator: null
    dot: {match: v_dot*}
    plain_arithmetic: {kinds: vector, but: [matrix, dot]}
    double_matrix: {match: v_mfma_f64_*}
    small_double_matrix: {match: v_mfma_f64_4x4*}
    fast_matrix: {match: [v_mfma_*, v_smfmac_*], but: double_matrix}
    double_fma: {match: [v_fma_f64, v_fmac_f64*]}
  passes: {v_mfma_f64_4x4*: 4, v_mfma_f64_16x16*: 8}
  hazards:
    accumulator_store: null
    accumulator_addend: null
    accumulator_read: null
    matrix_mask: {second: matrix}
    matrix_source: {first: plain_arithmetic, second: matrix, registers: vector}
    matrix_factor: {first: fast_matrix, states: 0, by_passes: {2: 5, 8: 11, 16: 19}}
    matrix_addend: {first: fast_matrix, states: 0, by_passes: {2: 2, 8: 8, 16: 16}}
    matrix_read: {name: MAIVALUHazard, first: fast_matrix, second: [arithmetic, memory, lds], by_passes: {2: 5, 8: 11, 16: 19}}
    matrix_overwrite:
      {name: MAIVALUHazard, first: fast_matrix, second: [arithmetic, memory, lds], by_passes: {2: 5, 8: 11, 16: 19}}
    addend_overwrite:
      {name: MAIVALUHazard, first: fast_matrix, second: [arithmetic, memory, lds], by_passes: {2: 1, 4: 3, 8: 7, 16: 15}}
    fast_to_double:
      {rule: matrix-result, name: MAIHazard, first: fast_matrix, first_uses: result, second: double_matrix,
       second_uses: addend, by_passes: {2: 3, 8: 9, 16: 17}, only: [gfx90a],
       says: is added to before the matrix result is there}
    double_factor:
      {rule: matrix-result, name: MAIHazard, first: double_matrix, first_uses: result, second: matrix,
       second_uses: factors, by_passes: {4: 6, 8: 11, 16: 19}, says: is multiplied before the matrix result is there}
    double_addend:
      {rule: matrix-result, name: MAIHazard, first: double_matrix, first_uses: result, second: double_matrix,
       second_uses: addend, overlap: partial, by_passes: {4: 4, 8: 9, 16: 17},
       says: is added to before the matrix result is there}
    double_chain:
      {rule: matrix-result, name: MAIHazard, first: small_double_matrix, first_uses: result,
       second: small_double_matrix, second_uses: addend, states: 4,
       says: is added to before the matrix result is there}
    double_read:
      {rule: matrix-result, name: MAIVALUHazard, first: double_matrix, first_uses: result, second: arithmetic,
       second_uses: sources, by_passes: {4: 6, 8: 11, 16: 19}, says: is read before the matrix result is there}
    double_store:
      {rule: matrix-result, name: MAIVALUHazard, first: double_matrix, first_uses: result, second: [memory, lds],
       second_uses: sources, by_passes: {4: 9, 8: 18, 16: 18}, says: is read before the matrix result is there}
    double_overwrite:
      {rule: matrix-result, name: MAIVALUHazard, first: double_matrix, first_uses: result,
       second: [arithmetic, memory, lds], second_uses: result, by_passes: {4: 6, 8: 11, 16: 11},
       says: is overwritten before the matrix result is there}
    double_unit:
      {rule: matrix-result, name: MAIVALUHazard, first: double_matrix, second: double_fma, states: 2,
       says: a multiply-add of doubles starts too soon after a matrix one}
    dot_read:
      {rule: dot-result, name: MAIVALUHazard, first: dot, first_uses: result, second: [arithmetic, memory, lds],
       second_uses: either, other_mnemonic: true, states: 3, says: is used before the dot product is there}
    dot_factor:
      {rule: dot-result, name: MAIVALUHazard, first: dot, first_uses: result, second: dot, second_uses: factors,
       states: 3, says: is used before the dot product is there}
