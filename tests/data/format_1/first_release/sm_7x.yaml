format: 1
family: sm_7x
inherits: common
description: NVIDIA Volta to Ada
aliases: [nvidia, cuda]
isa: ptx
processors: [sm_70, sm_72, sm_75, sm_80, sm_86, sm_87, sm_88, sm_89]

wave:
  source: the PTX ISA manual (WARP_SZ)
  sizes: [32]

cache:
  source: the CUDA programming guide (global memory)
  type: read_write
  line_size: 128

policy:
  source: the PTX ISA manual (ld, st, atom), and the scoped atomics of CUDA 13.0
  load: &qualifiers
    wave: ""
    group: .relaxed.cta
    device: .relaxed.gpu
    system: .relaxed.sys
    non_temporal: .L1::evict_first
    high_temporal: .L1::evict_last
  store: *qualifiers
  atomic: {group: .relaxed.cta, device: .relaxed.gpu, system: .relaxed.sys}

access:
  source: the PTX ISA manual (.b128 needs sm_70 and PTX 8.4), and the machine code of ptxas 13.0
  load:
    1: ld{scope}.global{hint}.u8
    2: ld{scope}.global{hint}.u16
    4: ld{scope}.global{hint}.b32
    8: ld{scope}.global{hint}.b64
    # ptxas narrows a relaxed load of which a part is unused, and one with a hint then loses its scope too.
    # It leaves a volatile one whole, and volatile means relaxed at system scope.
    16: ld.volatile.global.b128
  store:
    1: st{scope}.global{hint}.u8
    2: st{scope}.global{hint}.u16
    4: st{scope}.global{hint}.b32
    8: st{scope}.global{hint}.b64
    16: st{scope}.global{hint}.b128
  pair: {type: .b128, move: mov.b128}

# The hardware tracks registers itself. What a wait adds is order, and for that PTX has fences.
waits:
  source: the PTX ISA manual (fence)
  counters:
    system: {instruction: fence.acq_rel.sys}
    block: {instruction: fence.acq_rel.cta}
  loads: system
  stores: system
  lds: block
  scalar: system

fences:
  source: the PTX ISA manual (fence), and CUDA 13.0's atomic_thread_fence
  # PTX has no scope below the block.
  instructions: {wave: fence.acq_rel.cta, group: fence.acq_rel.cta, device: fence.acq_rel.gpu, system: fence.acq_rel.sys}

atomics:
  source: the PTX ISA manual (red, atom)
  space: .global
  pointer:
    add_i32: red{scope}{space}.add.u32
    max_i32: red{scope}{space}.max.s32
    max_u32: red{scope}{space}.max.u32
    add_f32: red{scope}{space}.add.f32
    add_f64: red{scope}{space}.add.f64
    add_f16: red{scope}{space}.add.noftz.f16
    add_f16x2: red{scope}{space}.add.noftz.f16x2
  swap:
    2: atom{scope}{space}.cas.b16
    4: atom{scope}{space}.cas.b32
    8: atom{scope}{space}.cas.b64
  system: [add_i32, max_i32, max_u32, add_f32, add_f64, add_f16, add_f16x2, add_bf16, add_bf16x2]

# A vocabulary for verify: lower case is PTX, upper case is the machine code that ptxas makes of it.
assembly:
  source: the PTX ISA manual, and the output of nvdisasm
  processors: sm_*
  addressing: [global, E]
  synonyms: {volatile: relaxed sys, u8: b8, s8: b8, u16: b16, s16: b16, u32: b32, s32: b32, u64: b64, s64: b64,
             acquire: acq_rel, release: acq_rel}
  classes:
    load: {match: [ld.*, LDG*, LD.*], kind: load}
    store: {match: [st.*, STG*, ST.*], kind: store}
    parameter: {match: [ld.param*, st.param*, ld.local*, st.local*], kind: other}
    atomic: {match: [atom.*, red.*], kind: atomic}
    fence: {match: [fence.*, membar.*], kind: cache}
    branch: {match: [bra, bra.*, BRA*], kind: branch}
