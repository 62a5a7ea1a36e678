format: 1
family: sm_9x
inherits: sm_7x
description: NVIDIA Hopper and later
aliases: [nvidia, cuda]
processors: [sm_90, sm_100, sm_101, sm_103, sm_110, sm_120, sm_121]
generations: {hopper: [sm_90], blackwell: [sm_100, sm_101, sm_103, sm_110, sm_120, sm_121]}
products: {h100: sm_90, h200: sm_90, gh200: sm_90, b200: sm_100, gb200: sm_100, b300: sm_103, gb300: sm_103,
           rtx5090: sm_120}

atomics:
  pointer:
    add_bf16: red{scope}{space}.add.noftz.bf16
    add_bf16x2: red{scope}{space}.add.noftz.bf16x2
    add_f32x2: red{scope}{space}.add.v2.f32
    add_f32x4: red{scope}{space}.add.v4.f32
    add_f16x4: red{scope}{space}.add.noftz.v2.f16x2
    add_f16x8: red{scope}{space}.add.noftz.v4.f16x2
    add_bf16x4: red{scope}{space}.add.noftz.v2.bf16x2
    add_bf16x8: red{scope}{space}.add.noftz.v4.bf16x2
