format: 1
family: sm_9x
inherits: sm_7x
description: NVIDIA Hopper and later
aliases: [nvidia, cuda]
processors: [sm_90, sm_100, sm_101, sm_103, sm_110, sm_120, sm_121]

atomics:
  pointer:
    add_bf16: red{scope}{space}.add.noftz.bf16
    add_bf16x2: red{scope}{space}.add.noftz.bf16x2
