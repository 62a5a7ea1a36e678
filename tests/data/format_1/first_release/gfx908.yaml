format: 1
family: gfx908
inherits: gfx9
description: CDNA 1 (MI100)
aliases: [cdna1]
processors: [gfx908]

atomics:
  buffer: [add_i32, max_i32, max_u32, add_f32, add_f16x2]
  pointer: {add_f32: global_atomic_add_f32, add_f16x2: global_atomic_pk_add_f16}

hazards:
  # Matrix results reach memory only through this copy.
  matrix: {v_accvgpr_read*: 2}
