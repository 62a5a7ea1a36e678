format: 1
family: amdgcn
inherits: common
description: What all AMD GPUs share, chiefly how to read their assembly
isa: amdgcn

cache:
  source: LLVM's AMDGPU memory model, in which every GPU caches global writes in L2
  type: read_write

syntax:
  source: LLVM's AMDGPU assembler and builtins (15, 19, 22 and 23)
  narrow_store: 8 # The store_data hazard is that of stores of more bytes than this.
  address_bits: 48 # Of a global address. The Linux amdkfd driver puts LDS and private memory above those.
  longest_sleep: 127
  read_group: 0x20 # The mask of sched_group_barrier for reads of vector memory.

# A vocabulary: it tells verify, audit and derive what an instruction is, never which one to expect.
assembly:
  source: LLVM's AMDGPU assembler (15, 19, 22 and 23), and its compiler's placing of waits
  processors: gfx*
  oldest: gfx803 # Of those that every compiler and wrapper knows.
  portable: [amdgcnspirv] # Targets that need no spec, because the portable back end serves them.
  detectors: {amdgpu-arch: "", rocm_agent_enumerator: ""} # What lists this machine's GPUs, with its flags.
  triple: amdgcn-amd-amdhsa
  nop: s_nop
  longest_nop: 16
  addressing: [off, offen, idxen, offset, scale_offset, nv]
  returning: [glc, sc0, "th:TH_ATOMIC*RETURN", "th:TH_ATOMIC_RT_RETURN"]
  copying: [lds]
  generic_flag: -mcode-object-version=6
  wave_flag: -mwavefrontsize64
  wave_feature: wavefrontsize # The assembler's; the size follows it.
  wave_key: .wavefront_size
  features: [sramecc, xnack]
  replay_feature: xnack # In a target ID: a page fault runs a run of loads again.
  clause_window: 5 # How many instructions of such a run LLVM looks back over.
  modes:
    cumode: {flag: -mcumode, macro: __AMDGCN_CUMODE__}
    tgsplit: {flag: -mtgsplit}
  combined_wait: s_waitcnt
  # Each other wait instruction, as it is written before its count, and the counters that it waits on.
  # Two counters take a byte of the count each, the first one the upper.
  waits:
    s_waitcnt_vmcnt null,: [vmcnt]
    s_waitcnt_lgkmcnt null,: [lgkmcnt]
    s_waitcnt_vscnt null,: [vscnt]
    s_wait_loadcnt: [loadcnt]
    s_wait_storecnt: [storecnt]
    s_wait_dscnt: [dscnt]
    s_wait_kmcnt: [kmcnt]
    s_wait_samplecnt: [samplecnt]
    s_wait_bvhcnt: [bvhcnt]
    s_wait_expcnt: [expcnt]
    s_wait_xcnt: [xcnt]
    s_wait_asynccnt: [asynccnt]
    s_wait_tensorcnt: [tensorcnt]
    s_wait_loadcnt_dscnt: [loadcnt, dscnt]
    s_wait_storecnt_dscnt: [storecnt, dscnt]
  # The longest pattern that matches a mnemonic gives its class.
  classes:
    load:
      match: [global_load_*, buffer_load_*, tbuffer_load_*, scratch_load_*, cluster_load_*, image_load*]
      kind: load
      counters: [loads]
      queue: vector
      result: whole
    load_low_half:
      match: [global_load_*d16*, buffer_load_*d16, "buffer_load_d16_?8", buffer_load_d16_b16, scratch_load_*d16*]
      kind: load
      counters: [loads]
      queue: vector
      result: low16
    load_high_half:
      match: [global_load_*d16_hi*, buffer_load_*d16_hi, buffer_load_d16_hi_*, scratch_load_*d16_hi*]
      kind: load
      counters: [loads]
      queue: vector
      result: high16
    copy_to_lds:
      match: [global_load_lds_*, scratch_load_lds_*, buffer_load_lds_*]
      kind: load
      counters: [loads]
      queue: vector
      copies: true
    asynchronous_copy:
      match: [global_load_async_*, cluster_load_async_*]
      kind: load
      counter: asynccnt
      queue: vector
      copies: true
    asynchronous_store: {match: global_store_async_*, kind: store, counter: asynccnt, queue: stores}
    asynchronous_arrival: {match: ds_atomic_async_barrier_*, kind: lds, counter: asynccnt, queue: stores}
    tensor_copy: {match: tensor_load_*, kind: load, counter: tensorcnt, queue: vector, copies: true}
    tensor_store: {match: tensor_store_*, kind: store, counter: tensorcnt, queue: vector}
    sample:
      match: [image_sample*, image_gather*, image_get_*, image_msaa_load*]
      kind: load
      counters: [samples]
      queue: vector
      result: whole
    ray: {match: image_bvh*, kind: load, counters: [rays], queue: vector, result: whole}
    store: {match: [global_store_*, scratch_store_*], kind: store, counters: [stores], queue: vector, data_hazard: always}
    buffer_store:
      match: [buffer_store_*, tbuffer_store_*]
      kind: store
      counters: [stores]
      queue: vector
      data_hazard: without_scalar_offset
    image_store: {match: image_store*, kind: store, counters: [stores], queue: vector}
    # An atomic counts as a load if it returns a value, and otherwise as a store.
    atomic: {match: global_atomic_*, kind: atomic, counters: [loads], queue: vector, result: whole, data_hazard: always}
    buffer_atomic:
      match: [buffer_atomic_*, image_atomic_*]
      kind: atomic
      counters: [loads]
      queue: vector
      result: whole
      tied: true
    buffer_swap:
      match: [buffer_atomic_*cmpswap*, image_atomic_*cmpswap*]
      kind: atomic
      counters: [loads]
      queue: vector
      result: first_half
      tied: true
      data_hazard: without_scalar_offset
    # Where global accesses are flat too, the compiler rightly waits on one counter only.
    flat_load: {match: flat_load_*, kind: load, counters: [loads], queue: vector, result: whole}
    flat_load_low_half: {match: flat_load_*d16*, kind: load, counters: [loads], queue: vector, result: low16}
    flat_load_high_half: {match: flat_load_*d16_hi*, kind: load, counters: [loads], queue: vector, result: high16}
    flat_store: {match: flat_store_*, kind: store, counters: [stores], queue: vector, data_hazard: always}
    flat_atomic:
      match: flat_atomic_*
      kind: atomic
      counters: [loads]
      queue: vector
      result: whole
      data_hazard: always
    invalidate: {match: [buffer_inv*, buffer_wbinvl1*, "buffer_gl?_inv"], kind: cache}
    counted_invalidate: {match: global_inv, kind: cache, counters: [loads], queue: vector}
    write_back: {match: [buffer_wbl2, global_wb*], kind: cache, counters: [stores], queue: vector}
    lds_read:
      match: [ds_read*, ds_load*, ds_*_rtn*, ds_swizzle*, ds_permute*, ds_bpermute*, ds_append, ds_consume]
      kind: lds
      counters: [lds]
      queue: vector
      result: whole
    lds_read_low_half: {match: [ds_read*_d16, ds_load*_d16], kind: lds, counters: [lds], queue: vector, result: low16}
    lds_read_high_half: {match: [ds_read*_d16_hi, ds_load*_d16_hi], kind: lds, counters: [lds], queue: vector, result: high16}
    lds_write: {match: ds_*, kind: lds, counters: [lds], queue: vector}
    # With no queue, these return in any order: only a count of zero says that one is done.
    scalar_load:
      match: [s_load_*, s_buffer_load_*, s_scratch_load_*, s_memtime, s_memrealtime]
      kind: scalar_load
      counters: [scalar]
      result: whole
    message: {match: s_sendmsg_rtn_*, kind: scalar_load, counters: [scalar], queue: messages, result: whole}
    matrix: {match: [v_mfma_*, v_smfmac_*], kind: vector}
    vector: {match: v_*, kind: vector}
    scalar: {match: s_*, kind: scalar}
    wait: {match: [s_waitcnt*, s_wait_*], kind: wait}
    padding: {match: s_nop, kind: padding}
    hint: {match: [s_delay_alu, s_clause, s_wait_alu, s_waitcnt_depctr, s_code_end], kind: hint}
    barrier: {match: s_barrier*, kind: barrier}
    branch: {match: s_cbranch_*, kind: branch}
    jump: {match: s_branch, kind: jump}
    call: {match: [s_swappc_b64, s_swap_pc_i64, s_call_*], kind: call}
    get_address: {match: [s_getpc_b64, s_get_pc_i64], kind: get_address}
    set_address: {match: [s_setpc_b64, s_set_pc_i64], kind: set_address}
    add_address: {match: s_add_pc_i64, kind: add_address}
    end: {match: s_endpgm*, kind: end}
    # audit names a function that has one of these, and does not pass it.
    opaque: {match: ["s_cbranch_?_fork", s_cbranch_join, s_rfe_*], kind: opaque}
    other: {match: [exp, export, lds_*, global_prefetch*, flat_prefetch*], kind: other}

# The families' hazards name these groups.
pipeline:
  source: LLVM's hazard recogniser, and the padding that clang 22 and 23 put in their own code
  groups:
    vector: {kinds: vector}
    scalar: {kinds: [scalar, get_address]}
    scalar_load: {kinds: scalar_load}
    memory: {kinds: [load, store, atomic]}
    lds: {kinds: lds}
    branch: {kinds: [branch, jump]}
    matrix: {match: [v_mfma_*, v_smfmac_*, "v_wmma_?32_*", "v_wmma_?16_*", v_wmma_bf16*, v_wmma_scale*, v_swmmac_*]}
    arithmetic: {kinds: vector, but: matrix}
    transcendental: {match: [v_exp_*, v_log_*, v_rcp_*, v_rsq_*, v_sqrt_*, v_sin_*, v_cos_*, v_tanh_*, v_s_*]}
    not_transcendental: {kinds: vector, but: transcendental}
    writes_scalar: {kinds: vector, writing: scalar}
    writes_exec: {match: v_cmpx_*}
    permute_lanes: {match: v_permlane*}
