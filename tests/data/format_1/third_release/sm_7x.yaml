format: 1
family: sm_7x
inherits: common
description: NVIDIA Volta to Ada
aliases: [nvidia, cuda]
isa: ptx
processors: [sm_70, sm_72, sm_75, sm_80, sm_86, sm_87, sm_88, sm_89]
generations: {volta: [sm_70, sm_72], turing: [sm_75], ampere: [sm_80, sm_86, sm_87], ada: [sm_89]}
products: {v100: sm_70, t4: sm_75, a100: sm_80, a30: sm_80, a10: sm_86, a40: sm_86, rtx3090: sm_86, l4: sm_89,
           l40: sm_89, l40s: sm_89, rtx4090: sm_89}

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
    non_temporal: .L1::no_allocate
    high_temporal: .L1::evict_last
  store:
    <<: *qualifiers
    non_temporal: .L1::evict_first
  atomic: {group: .relaxed.cta, device: .relaxed.gpu, system: .relaxed.sys}

access:
  source: the PTX ISA manual (.b128 needs sm_70 and PTX 8.4), and the machine code of ptxas 13.0
  load:
    1: ld{scope}.global{hint}.u8
    2: ld{scope}.global{hint}.u16
    4: ld{scope}.global{hint}.b32
    8: ld{scope}.global{hint}.b64
    # ptxas narrows a relaxed load of which a part is unused. It leaves a volatile one whole, and volatile means
    # relaxed at system scope.
    16: ld.volatile.global.b128
  store:
    1: st{scope}.global{hint}.u8
    2: st{scope}.global{hint}.u16
    4: st{scope}.global{hint}.b32
    8: st{scope}.global{hint}.b64
    16: st{scope}.global{hint}.b128
  pair: {type: .b128, move: mov.b128}

# The hardware tracks registers itself. What a wait adds is order, so each names the scope of a fence.
waits:
  source: the PTX ISA manual (fence)
  loads: system
  stores: system
  lds: group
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
    add_i64: red{scope}{space}.add.u64
    max_i64: red{scope}{space}.max.s64
    max_u64: red{scope}{space}.max.u64
    add_f32: red{scope}{space}.add.f32
    add_f64: red{scope}{space}.add.f64
    add_f16: red{scope}{space}.add.noftz.f16
    add_f16x2: red{scope}{space}.add.noftz.f16x2
  swap:
    2: atom{scope}{space}.cas.b16
    4: atom{scope}{space}.cas.b32
    8: atom{scope}{space}.cas.b64
  system: [add_i32, max_i32, max_u32, add_f32, add_f64, add_f16, add_f16x2, add_bf16, add_bf16x2, add_i64, max_i64,
           max_u64, min_i32, min_u32, min_i64, min_u64, and_i32, and_i64, or_i32, or_i64, xor_i32, xor_i64,
           add_f32x2, add_f32x4, add_f16x4, add_f16x8, add_bf16x4, add_bf16x8]

ordered:
  source: the PTX ISA manual (ld, st, atom, fence), and CUDA 13.0's atomic_ref
  scopes: {wave: .cta, group: .cta, device: .gpu, system: .sys}
  orders: {relaxed: .relaxed, acquire: .acquire, release: .release, acq_rel: .acq_rel}
  any_memory: .volatile # In place of .relaxed, for an address outside global memory.
  load:
    1: ld{scope}{space}{hint}.u8
    2: ld{scope}{space}{hint}.u16
    4: ld{scope}{space}{hint}.b32
    8: ld{scope}{space}{hint}.b64
    16: ld{scope}{space}{hint}.b128
  store:
    1: st{scope}{space}{hint}.u8
    2: st{scope}{space}{hint}.u16
    4: st{scope}{space}{hint}.b32
    8: st{scope}{space}{hint}.b64
    16: st{scope}{space}{hint}.b128
  fetch:
    add_i32: atom{scope}{space}.add.u32
    add_i64: atom{scope}{space}.add.u64
    add_f32: atom{scope}{space}.add.f32
    add_f64: atom{scope}{space}.add.f64
    min_i32: atom{scope}{space}.min.s32
    min_u32: atom{scope}{space}.min.u32
    min_i64: atom{scope}{space}.min.s64
    min_u64: atom{scope}{space}.min.u64
    max_i32: atom{scope}{space}.max.s32
    max_u32: atom{scope}{space}.max.u32
    max_i64: atom{scope}{space}.max.s64
    max_u64: atom{scope}{space}.max.u64
    and_i32: atom{scope}{space}.and.b32
    and_i64: atom{scope}{space}.and.b64
    or_i32: atom{scope}{space}.or.b32
    or_i64: atom{scope}{space}.or.b64
    xor_i32: atom{scope}{space}.xor.b32
    xor_i64: atom{scope}{space}.xor.b64
    exchange_i32: atom{scope}{space}.exch.b32
    exchange_i64: atom{scope}{space}.exch.b64
  total_fence: fence.sc{scope}
  loses_scope: [.L1::evict_first] # In the machine code of ptxas 12.4 and 13.0.

copies:
  source: the PTX ISA manual (cp.async, prefetch)
  since: 80
  start: {4: cp.async.ca.shared.global, 8: cp.async.ca.shared.global, 16: cp.async.cg.shared.global}
  commit: cp.async.commit_group
  wait: cp.async.wait_group
  prefetch: prefetch.L2

sync:
  source: the PTX ISA manual (%globaltimer, %laneid, nanosleep)
  clock: ["mov.u64 {result}, %globaltimer"]
  lane: ["mov.u32 {result}, %laneid"]
  sleep: ["nanosleep.u32 {count}"]
  sleep_unit: 32 # Nanoseconds; about as long as a unit of AMD's sleep.

# A vocabulary for verify: lower case is PTX, upper case is the machine code that ptxas makes of it.
assembly:
  source: the PTX ISA manual, and the output of nvdisasm
  processors: sm_*
  numbered: sm_ # What goes before a bare number, as CMake and nvidia-smi give one.
  detectors: {nvidia-smi: "--query-gpu=compute_cap --format=csv,noheader"}
  addressing: [global, E]
  scopes: [cta, gpu, sys] # From the narrowest.
  orders: [relaxed, acquire, release, acq_rel, sc]
  synonyms: {volatile: relaxed sys, u8: b8, s8: b8, u16: b16, s16: b16, u32: b32, s32: b32, u64: b64, s64: b64,
             acquire: acq_rel, release: acq_rel}
  classes:
    load: {match: [ld.*, LDG*, LD.*], kind: load}
    store: {match: [st.*, STG*, ST.*], kind: store}
    parameter: {match: [ld.param*, st.param*, ld.local*, st.local*], kind: other}
    atomic: {match: [atom.*, red.*], kind: atomic}
    swap: {match: atom*.cas.*, kind: atomic}
    fence: {match: [fence.*, membar.*], kind: cache}
    branch: {match: [bra, bra.*, BRA*], kind: branch}
    meeting: {match: [bar.*, barrier.*, nanosleep.*, shfl.*, cp.async.*, prefetch.*], kind: barrier}
