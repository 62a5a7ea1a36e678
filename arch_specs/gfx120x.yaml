format: 2
family: gfx120x
inherits: gfx11
description: RDNA 4
aliases: [gfx12, rdna4]
processors: [gfx1200, gfx1201, gfx12-generic]
products: {rx9060xt: gfx1200, rx9070: gfx1201, rx9070xt: gfx1201, r9700: gfx1201}
generations: {dgpu-all: [gfx1200, gfx1201]}

cache:
  source: published rocminfo output of gfx1201 cards
  line_size: 256

policy:
  source: the relaxed atomics, nontemporal accesses and buffer intrinsics of clang 19, 22 and 23
  fields:
    glc: null
    slc: null
    dlc: null
    th:
      bits: 2:0
      meaning: temporal hint
      words:
        th:TH_LOAD_NT: {value: 1, only: load, meaning: not expected to be used again}
        th:TH_LOAD_HT: {value: 2, only: load, meaning: kept in preference to other data}
        th:TH_LOAD_LU: {value: 3, only: load, meaning: loads are the last use (at system scope they bypass)}
        th:TH_LOAD_NT_RT: {value: 4, only: load, meaning: non-temporal in near caches and regular in far ones}
        th:TH_LOAD_RT_NT: {value: 5, only: load, meaning: regular in near caches and non-temporal in far ones}
        th:TH_LOAD_NT_HT: {value: 6, only: load, meaning: non-temporal in near caches and kept in far ones}
        th:TH_STORE_NT: {value: 1, only: store, meaning: not expected to be used again}
        th:TH_STORE_HT: {value: 2, only: store, meaning: kept in preference to other data}
        # Clang 19 knows it only as TH_STORE_RT_WB, and clang 22 only by this name.
        th:TH_STORE_WB: {value: 3, only: store, meaning: stores stay dirty (at system scope they bypass)}
        th:TH_STORE_NT_RT: {value: 4, only: store, meaning: non-temporal in near caches and regular in far ones}
        th:TH_STORE_RT_NT: {value: 5, only: store, meaning: regular in near caches and non-temporal in far ones}
        th:TH_STORE_NT_HT: {value: 6, only: store, meaning: non-temporal in near caches and kept in far ones}
        th:TH_STORE_NT_WB: {value: 7, only: store, meaning: stores are non-temporal in near caches and stay dirty in far ones}
    scope:
      bits: 4:3
      meaning: who sees the access
      words:
        scope:SCOPE_SE: {value: 1, meaning: coherent in the shader engine}
        scope:SCOPE_DEV: {value: 2, meaning: coherent in the GPU}
        scope:SCOPE_SYS: {value: 3, meaning: coherent with the host and other GPUs}
  respell:
    th:TH_LOAD_LU scope:SCOPE_SYS: th:TH_LOAD_BYPASS scope:SCOPE_SYS
    th:TH_STORE_WB scope:SCOPE_SYS: th:TH_STORE_BYPASS scope:SCOPE_SYS
  load:
    group: scope:SCOPE_SE
    device: scope:SCOPE_DEV
    system: scope:SCOPE_SYS
    non_temporal: th:TH_LOAD_NT
    high_temporal: th:TH_LOAD_HT
  store:
    group: scope:SCOPE_SE
    device: scope:SCOPE_DEV
    system: scope:SCOPE_SYS
    non_temporal: th:TH_STORE_NT
    high_temporal: th:TH_STORE_HT
  atomic:
    device: scope:SCOPE_DEV
    system: scope:SCOPE_SYS

coherence:
  ck_tile: {glc_dlc: 17, dlc: null}
  enumerators:
    DefaultCoherence: 0
    RT: 0
    NT: 1
    HT: 2
    LU: 3
    WB: 3
    NT_RT: 4
    RT_NT: 5
    NT_HT: 6
    NT_WB: 7
    CU: 0
    SE: 8
    DEVICE: 16
    SYSTEM: 24
    CU_RT: 0
    CU_NT: 1
    CU_HT: 2
    CU_LU: 3
    CU_WB: 3
    CU_NT_RT: 4
    CU_RT_NT: 5
    CU_NT_HT: 6
    CU_NT_WB: 7
    SE_RT: 8
    SE_NT: 9
    SE_HT: 10
    SE_LU: 11
    SE_WB: 11
    SE_NT_RT: 12
    SE_RT_NT: 13
    SE_NT_HT: 14
    SE_NT_WB: 15
    DEVICE_RT: 16
    DEVICE_NT: 17
    DEVICE_HT: 18
    DEVICE_LU: 19
    DEVICE_WB: 19
    DEVICE_NT_RT: 20
    DEVICE_RT_NT: 21
    DEVICE_NT_HT: 22
    DEVICE_NT_WB: 23
    SYSTEM_RT: 24
    SYSTEM_NT: 25
    SYSTEM_HT: 26
    SYSTEM_LU: 27
    SYSTEM_WB: 27
    SYSTEM_NT_RT: 28
    SYSTEM_RT_NT: 29
    SYSTEM_NT_HT: 30
    SYSTEM_NT_WB: 31
    GROUP_NT0: 0
    GROUP_NT1: 1
    DEVICE_NT0: 16
    DEVICE_NT1: 17
    SYSTEM_NT0: 24
    SYSTEM_NT1: 25
    GLC: 17
    SLC: 25
    GLC_SLC: 25

access:
  serial_system_stores: true
  store: {1: global_store_b8, 2: global_store_b16, 4: global_store_b32, 8: global_store_b64, 16: global_store_b128}

descriptor: {no_merge: 6}

# Clang 18 gives these GPUs' atomics the cache bits of older ones, and lets two loads write one register out of order.
assembly: {oldest_clang: 19}

waits:
  counters:
    vmcnt: null
    lgkmcnt: null
    vscnt: null
    loadcnt: {instruction: s_wait_loadcnt, width: 6, intrinsic: llvm.amdgcn.s.wait.loadcnt}
    storecnt: {instruction: s_wait_storecnt, width: 6}
    dscnt: {instruction: s_wait_dscnt, width: 6, intrinsic: llvm.amdgcn.s.wait.dscnt}
    kmcnt: {instruction: s_wait_kmcnt, width: 5}
    samplecnt: {instruction: s_wait_samplecnt, width: 6}
    bvhcnt: {instruction: s_wait_bvhcnt, width: 3}
    expcnt: {bits: null, instruction: s_wait_expcnt, width: 3}
  immediate: []
  loads: loadcnt
  stores: storecnt
  lds: dscnt
  scalar: kmcnt
  samples: samplecnt
  rays: bvhcnt
  writes_in_order: false

atomics:
  source: LLVM's assembler, and the float atomics that clang 22 makes for fine-grained memory
  floats_in_any_memory: true
  buffer: [add_i32, max_i32, max_u32, add_i64, max_i64, max_u64, add_f32, max_f32, add_f16x2, add_bf16x2]

sync:
  barrier: [s_barrier_signal -1, s_barrier_wait -1]
  trap: []
  write_back: global_wb scope:SCOPE_SYS
  invalidate: ["global_inv scope:SCOPE_DEV"]

lds:
  source: the builtins of clang 19, 22 and 23
  transposed:
    __builtin_amdgcn_global_load_tr_b64_v2i32: {space: global, element: 1, size: 8}
    __builtin_amdgcn_global_load_tr_b128_v8i16: {space: global, element: 2, size: 16}
    # In wave64.
    __builtin_amdgcn_global_load_tr_b64_i32: {space: global, element: 1, size: 4}
    __builtin_amdgcn_global_load_tr_b128_v4i16: {space: global, element: 2, size: 8}

pipeline:
  groups:
    any_access: {kinds: [load, store, atomic, lds]}
    buffer: {match: [buffer_*, tbuffer_*, image_*]}
    # Mode 2 leaves it to the code to keep memory instructions behind arithmetic.
    expert_mode: {match: s_setreg_imm32_b32, having: ["hwreg(*SCHED_MODE, 0, 2), 2"]}
    sets_scheduling: {match: s_setreg_*, having: ["hwreg(*SCHED_MODE"]}
  hazards:
    transcendental: null
    mask_by_scalar: null
    mask_by_vector: null
    condition_by_vector: null
    # LLVM waits for these three. AMD's guide does not ask for that, and hipBLASLt 7.1 does not do it.
    scalar_forwarding:
      {rule: scalar-result, name: VALUReadSGPRHazard, level: warning,
       first: scalar, first_uses: result,
       second: [scalar, vector, branch], second_uses: sources, registers: scalar, once_read_by: vector,
       until: [buffer, scalar_load], wait: sa_sdst, fix: s_wait_alu 0xfffe, since: 21,
       says: "is read too soon after it was written, and a vector instruction has read it before"}
    vector_forwarding:
      {rule: scalar-result, name: VALUReadSGPRHazard, level: warning,
       first: writes_scalar, first_uses: result, second: vector,
       second_uses: sources, registers: numbered_scalar, once_read_by: vector, until: [buffer, scalar_load, scalar],
       wait: va_sdst, fix: s_wait_alu 0xf1ff, since: 21,
       says: "is read too soon after it was written, and a vector instruction has read it before"}
    condition_forwarding:
      {rule: scalar-result, name: VALUReadSGPRHazard, level: warning,
       first: writes_scalar, first_uses: result, second: vector,
       second_uses: sources, registers: vcc, once_read_by: vector, until: [buffer, scalar_load], wait: va_vcc,
       fix: s_wait_alu 0xfffd, since: 21,
       says: "is read too soon after it was written, and a vector instruction has read it before"}
    expert_source:
      {rule: expert-mode, first: vector, first_uses: result, second: [memory, lds], second_uses: sources,
       registers: vector, once_set_by: expert_mode, cleared_by: sets_scheduling,
       states: 15, counting: vector, wait: va_vdst,
       fix: s_wait_alu depctr_va_vdst(0), says: "is read by a memory instruction, in scheduling mode 2, with no wait"}
    expert_overwrite:
      {rule: expert-mode, first: any_access, first_uses: sources, second: vector, second_uses: result,
       registers: vector, once_set_by: expert_mode, cleared_by: sets_scheduling,
       states: 7, counting: any_access, wait: [vm_vsrc, xcnt],
       fix: s_wait_alu depctr_vm_vsrc(0), says: "is overwritten, in scheduling mode 2, while an access may still read it"}
