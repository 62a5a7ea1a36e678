format: 1
family: gfx908
inherits: gfx9
description: CDNA 1 (MI100)
aliases: [gfx9, cdna1]
processors: [gfx908]
products: {mi100: gfx908}

atomics:
  buffer: [add_i32, max_i32, max_u32, add_i64, max_i64, max_u64, add_f32, add_f16x2]

pipeline:
  groups:
    to_accumulator: {match: v_accvgpr_write*}
    from_accumulator: {match: v_accvgpr_read*}
  passes: {"v_mfma_?32_4x4*": 2, "v_mfma_?32_16x16*": 8, "v_mfma_?32_32x32*": 16}
  hazards:
    matrix_mask:
      {rule: matrix-source, first: writes_exec, second: [matrix, to_accumulator], states: 4,
       says: a matrix instruction starts too soon after a vector instruction wrote exec}
    matrix_source:
      {rule: matrix-source, first: arithmetic, first_uses: result, second: [matrix, to_accumulator],
       second_uses: sources, registers: plain_vector, states: 2,
       says: is read by the matrix unit too soon after it was written}
    matrix_factor:
      {rule: matrix-result, first: matrix, first_uses: result, second: matrix, second_uses: factors, states: 4,
       says: is multiplied before the matrix result is there}
    matrix_addend:
      {rule: matrix-result, first: matrix, first_uses: result, second: matrix, second_uses: addend, overlap: partial,
       states: 2, says: is added to before the matrix result is there}
    matrix_read:
      {rule: matrix-result, first: matrix, first_uses: result, second: from_accumulator, second_uses: sources,
       registers: vector, by_passes: {2: 4, 8: 10, 16: 18}, says: is read before the matrix result is there}
    matrix_overwrite:
      {rule: matrix-result, first: matrix, first_uses: result, second: to_accumulator, second_uses: result,
       by_passes: {2: 1, 8: 7, 16: 15}, says: is overwritten before the matrix result is there}
    addend_overwrite:
      {rule: matrix-source, first: matrix, first_uses: addend, second: to_accumulator, second_uses: result,
       by_passes: {8: 5, 16: 13}, says: is overwritten while a matrix instruction may still be reading it}
    accumulator_store:
      {rule: matrix-result, first: from_accumulator, first_uses: result, second: [memory, lds], second_uses: sources,
       states: 2, says: is read by a memory instruction before the matrix result is there}
    accumulator_addend:
      {rule: matrix-source, first: to_accumulator, first_uses: result, second: matrix, second_uses: addend, states: 1,
       says: is read by the matrix unit too soon after it was written}
    accumulator_read:
      {rule: matrix-source, first: to_accumulator, first_uses: result, second: [matrix, from_accumulator],
       second_uses: factors, states: 3, says: is read by the matrix unit too soon after it was written}
