format: 2
family: gfx125x
inherits: gfx120x
description: CDNA 5 (MI450)
aliases: [gfx12, cdna5]
processors: [gfx1250, gfx1250-strict, gfx1251, gfx12-5-generic]
products: {mi450: gfx1250, mi450x: gfx1250, mi455x: gfx1250}
generations: {dcgpu-all: [gfx1250]}

wave: {sizes: [32]}

cache:
  source: the compiler writes these caches back; their line size is not established
  line_size: null

policy:
  source: the relaxed atomics, nontemporal accesses and buffer intrinsics of clang 22 and 23
  load: {group: ""}
  store: {group: ""}
  group_in_mode: null

access: {serial_system_stores: false, store: null, prefetches: true}

syntax:
  source: CDNA 5's guide, whose buffer descriptor has a base of 57 bits
  address_bits: 57

# Clang 21 knows these GPUs only in part: it has the older descriptor, and leaves waits out.
assembly: {oldest_clang: 22}

waits:
  counters:
    samplecnt: null
    bvhcnt: null
    expcnt: null
    xcnt: {instruction: s_wait_xcnt, width: 6}
    asynccnt: {instruction: s_wait_asynccnt, width: 6, intrinsic: llvm.amdgcn.s.wait.asynccnt}
    tensorcnt: {instruction: s_wait_tensorcnt, width: 6}
  samples: null
  rays: null

descriptor:
  base: 56:0
  size: 101:57
  word3: 0
  fields:
    format: null
    add_tid: null
    oob_select: null
    reserved: {bits: 11:6, must_be: 0, otherwise: AMD's guide says that it must be zero}
    stride: {bits: 25:12, must_be: 0, otherwise: the buffer is made of records}
    swizzle: {bits: 28, must_be: 0, otherwise: addresses are swizzled}

atomics:
  buffer: [add_i32, max_i32, max_u32, add_i64, max_i64, max_u64, add_f32, max_f32, add_f16x2, add_bf16x2, add_f64, max_f64]

sync: {device_write_back: "global_wb scope:SCOPE_DEV"}

lds:
  copies:
    1: __builtin_amdgcn_global_load_async_to_lds_b8
    4: __builtin_amdgcn_global_load_async_to_lds_b32
    8: __builtin_amdgcn_global_load_async_to_lds_b64
    16: __builtin_amdgcn_global_load_async_to_lds_b128
  copy_counter: asynccnt
  transposed:
    __builtin_amdgcn_ds_load_tr8_b64_v2i32: {space: lds, element: 1, size: 8}
    __builtin_amdgcn_ds_load_tr16_b128_v8i16: {space: lds, element: 2, size: 16}

coherence:
  ck_tile: {RT_NON_SPECULATIVE: 1, HT_NON_SPECULATIVE: 3}

hazards:
  # A failed address translation replays the accesses since this wait: it would store twice, or with changed registers.
  before_store: [xcnt]

pipeline:
  groups:
    dense_matrix: {match: ["v_wmma_?32_*", "v_wmma_?16_*", v_wmma_bf16*, v_wmma_scale*], but: single_matrix}
    plain_arithmetic: {kinds: vector, but: [matrix, transcendental]}
    asynchronous: {match: [global_*_async_*, cluster_load_async_*, tensor_*]}
    replayed: {kinds: [load, store, atomic], but: asynchronous}
    translated: {match: [s_sendmsg*, s_barrier*, s_getreg*, s_setreg*], kinds: [branch, jump]}
    plain_access: {kinds: [load, store], but: asynchronous}
    pointer_atomic: {match: [global_atomic_*, flat_atomic_*]}
    arrival: {match: ds_atomic_async_barrier_arrive_*}
    sets_scalar: {kinds: [scalar, vector], writing: scalar}
    sets_scratch_low: {kinds: [scalar, vector], writing: scratch_low}
    sets_scratch_high: {kinds: [scalar, vector], writing: scratch_high}
    reads_scratch_low: {kinds: [scalar, vector], having: src_flat_scratch_base_lo}
    reads_scratch_high: {kinds: [scalar, vector], having: src_flat_scratch_base_hi}
    sets_mode: {match: s_setreg_*, having: ["hwreg(HW_REG*_WAVE_MODE"]}
    selects_bank: {match: s_set_vgpr_msb}
    sparse_matrix: {match: v_swmmac_*}
    single_matrix: {match: v_wmma_*_f32}
    narrow_factors: {match: v_wmma_*_f8f6f4, having: ["matrix_a_fmt:*FP4", "matrix_b_fmt:*FP4"]}
  passes: {v_wmma_*: 8, v_swmmac_*: 8, "v_wmma_*16x16x64_??8_??8": 4, "v_wmma_*_iu?": 16, "v_swmmac_*_iu?": 16}
  half_the_passes: narrow_factors
  hazards:
    release: null
    scalar_forwarding: null
    vector_forwarding: null
    condition_forwarding: null
    matrix_factor: {name: WMMACoexecutionHazard, first: dense_matrix, states: 0, by_passes: {4: 2, 8: 5, 16: 9}}
    matrix_use:
      {rule: matrix-result, name: WMMACoexecutionHazard, first: dense_matrix, first_uses: result,
       second: plain_arithmetic, second_uses: either, by_passes: {4: 1, 8: 4, 16: 8}, counting: vector, fix: v_nop,
       says: is used before the matrix result is there}
    factor_overwrite:
      {rule: matrix-source, name: WMMACoexecutionHazard, first: dense_matrix, first_uses: factors,
       second: plain_arithmetic, second_uses: result, by_passes: {4: 1, 8: 4, 16: 8}, counting: vector, fix: v_nop,
       says: is overwritten while a matrix instruction may still be reading it}
    sparse_factor:
      {rule: matrix-result, name: WMMACoexecutionHazard, first: sparse_matrix, first_uses: result, second: matrix,
       second_uses: factors, by_passes: {8: 3, 16: 5}, counting: vector, fix: v_nop,
       says: is multiplied before the matrix result is there}
    sparse_use:
      {rule: matrix-result, name: WMMACoexecutionHazard, first: sparse_matrix, first_uses: result,
       second: plain_arithmetic, second_uses: either, by_passes: {8: 2, 16: 4}, counting: vector, fix: v_nop,
       says: is used before the matrix result is there}
    sparse_overwrite:
      {rule: matrix-source, name: WMMACoexecutionHazard, first: sparse_matrix, first_uses: factors,
       second: plain_arithmetic, second_uses: result, by_passes: {8: 2, 16: 4}, counting: vector, fix: v_nop,
       says: is overwritten while a matrix instruction may still be reading it}
    transcendental:
      {rule: transcendental-result, name: VALUTransCoexecutionHazard, first: transcendental, first_uses: result,
       second: not_transcendental, second_uses: sources, states: 1, fix: v_nop,
       says: is read before the transcendental result is there}
    # LLVM takes only a vector instruction for that state. AMD's own kernels have s_nop there.
    transcendental_beside_scalar:
      {rule: transcendental-result, name: VALUTransCoexecutionHazard, level: warning, first: transcendental,
       first_uses: result, second: not_transcendental, second_uses: sources, states: 1, counting: vector,
       wait: va_vdst, fix: v_nop, says: is read with no vector instruction since the transcendental one that wrote it}
    transcendental_source:
      {rule: transcendental-result, name: VALUTransCoexecutionHazard, first: transcendental, first_uses: sources,
       second: not_transcendental, second_uses: result, registers: vector, states: 1, counting: vector, wait: va_vdst,
       fix: v_nop, says: is overwritten while a transcendental instruction may still be reading it}
    replayed_source:
      {rule: replayed-source, first: replayed, first_uses: sources, second: [vector, scalar, lds], second_uses: result,
       states: 63, counting: memory, until: [scalar_load, translated], wait: [xcnt, loadcnt], fix: s_wait_xcnt 0x0,
       since: 22, says: is overwritten while a page fault may still run the access again}
    replayed_scalar_source:
      {rule: replayed-source, first: scalar_load, first_uses: sources, second: [vector, scalar, scalar_load],
       second_uses: result, until: [memory, translated], wait: xcnt, fix: s_wait_xcnt 0x0, since: 22,
       says: is overwritten while a page fault may still run the access again}
    # Clang 22 and 23 leave this wait out where the atomic's result goes to a source of the access.
    replayed_atomic:
      {rule: replayed-atomic, level: warning, first: plain_access, second: pointer_atomic,
       until: [memory, scalar_load, translated], wait: [xcnt, loadcnt, storecnt], fix: s_wait_xcnt 0x0, since: 22,
       says: a page fault in an earlier access may run this atomic twice}
    before_arrival:
      {rule: barrier-arrival, name: DsAtomicAsyncBarrierArriveB64, first: any_access, second: arrival,
       until: any_access, wait: vm_vsrc, fix: s_wait_alu depctr_vm_vsrc(0),
       says: an asynchronous arrival follows an access that may still read its sources}
    after_arrival:
      {rule: barrier-arrival, name: DsAtomicAsyncBarrierArriveB64, first: arrival, second: [any_access, vector],
       wait: vm_vsrc, fix: s_wait_alu depctr_vm_vsrc(0),
       says: this follows an asynchronous arrival that may still read its source}
    bank_after_mode: # CDNA 5's guide has this under its software-managed dependencies.
      {rule: hardware-register, first: sets_mode, second: selects_bank, states: 1,
       says: "a register bank is selected straight after a write of MODE, which may undo it"}
    scratch_low:
      {rule: scratch-base, name: ScratchBaseForwardingHazard, first: sets_scratch_low, second: reads_scratch_low,
       states: 10, counting: sets_scalar, wait: [sa_sdst, va_sdst], fix: s_wait_alu 0xf1fe,
       says: the scratch base is read too soon after s102 was written}
    scratch_high:
      {rule: scratch-base, name: ScratchBaseForwardingHazard, first: sets_scratch_high, second: reads_scratch_high,
       states: 10, counting: sets_scalar, wait: [sa_sdst, va_sdst], fix: s_wait_alu 0xf1fe,
       says: the scratch base is read too soon after s103 was written}
