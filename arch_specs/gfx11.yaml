format: 2
family: gfx11
inherits: gfx103x
description: RDNA 3 and 3.5
aliases: [rdna3]
processors: [gfx1100, gfx1101, gfx1102, gfx1103, gfx1150, gfx1151, gfx1152, gfx1153, gfx1154, gfx1170, gfx1171, gfx1172,
             gfx11-generic, gfx11-7-generic]
products: {rx7900xtx: gfx1100, rx7900xt: gfx1100, w7900: gfx1100, w7800: gfx1100, rx7800xt: gfx1101,
           rx7700xt: gfx1101, w7700: gfx1101, rx7600: gfx1102}
generations:
  rdna3.5: [gfx1150, gfx1151, gfx1152, gfx1153]
  dgpu-all: [gfx1100, gfx1101, gfx1102]
  igpu-all: [gfx1103, gfx1150, gfx1151, gfx1152, gfx1153]

wave: {dual_issue: true}

cache:
  source: AMD's RDNA 3 architecture, as rocminfo reports it

policy:
  fields:
    glc: {meaning: loads miss the CU's and the shader array's caches}
    dlc: {meaning: does not allocate in the last-level cache}
  load: {device: glc, system: glc, non_temporal: slc dlc}
  store: {non_temporal: glc slc dlc}

waits:
  counters:
    expcnt: {bits: 2:0}
    lgkmcnt: {bits: 9:4}
    vmcnt: {bits: 15:10}

descriptor:
  word3: 0x31004000
  copy_to_lds: []
  fields: {format: {bits: 17:12}, resource_level: null}

lds: {global_copies: []}

atomics:
  buffer: [add_i32, max_i32, max_u32, add_i64, max_i64, max_u64, add_f32, max_f32]

coherence:
  ck_tile: {dlc: 4, glc_dlc: 5}

sync:
  clock: ["s_sendmsg_rtn_b64 {result}, sendmsg(MSG_RTN_GET_REALTIME)"]
  # On gfx1100 to gfx1103 the trap instruction may do nothing, so the compiler follows it with a message that aborts
  # the queue. Clang 22 crashes as it does that, or drops the instructions around it (llvm-project pull request 174774).
  trap:
    - s_trap 2
    - s_waitcnt lgkmcnt(0) # A load into s0 may be in flight.
    - s_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_DOORBELL)
    - s_mov_b32 ttmp2, m0
    - s_waitcnt lgkmcnt(0)
    - s_and_b32 s0, s0, 0x3ff
    - s_or_b32 m0, s0, 0x400
    - s_sendmsg sendmsg(MSG_INTERRUPT)
    - s_mov_b32 m0, ttmp2
    - s_sethalt 5
    - s_branch -2

assembly: {half_registers: true}

syntax: {packs_thread_ids: true}

pipeline:
  groups:
    release_registers: {match: s_sendmsg, having: MSG_DEALLOC_VGPRS}
    invalidation: {match: "buffer_gl?_inv"}
    takes_mask: {match: [v_cndmask_*, v_*_co_ci_u32]}
  hazards:
    # These three are wave64's. Before 22, clang pads for fewer of them.
    mask_by_scalar:
      {rule: mask-write, name: VALUMaskWriteHazard, first: scalar, first_uses: result, second: [scalar, vector],
       second_uses: sources, registers: scalar, wide_mask_of: takes_mask, wait: sa_sdst, fix: s_waitcnt_depctr 0xfffe,
       since: 22, says: "is read too soon after it was written, and was a vector instruction's mask before"}
    mask_by_vector:
      {rule: mask-write, name: VALUMaskWriteHazard, first: writes_scalar, first_uses: result, second: vector,
       second_uses: sources, registers: numbered_scalar, wide_mask_of: takes_mask, until: scalar, wait: va_sdst,
       fix: s_waitcnt_depctr 0xf1ff, since: 22,
       says: "is read too soon after it was written, and was a vector instruction's mask before"}
    condition_by_vector:
      {rule: mask-write, name: VALUMaskWriteHazard, first: writes_scalar, first_uses: result, second: vector,
       second_uses: sources, registers: vcc, wide_mask_of: takes_mask, until: scalar, wait: va_vcc,
       fix: s_waitcnt_depctr 0xfffd, since: 22,
       says: "is read too soon after it was written, and was a vector instruction's mask before"}
    release:
      {rule: register-release, first: [memory, lds, vector, scalar], second: release_registers, states: 1, since: 18,
       says: the registers are given back with no wait state before the message}
    permute_mask:
      {rule: permlane, name: VcmpxPermlaneHazard, first: writes_exec, second: permute_lanes, until: real_vector,
       fix: "v_mov_b32 v0, v0", since: 16, says: lanes are exchanged too soon after a vector instruction wrote exec}
    matrix_factor:
      {rule: matrix-result, name: WMMAHazard, first: matrix, first_uses: result, second: matrix, second_uses: factors,
       states: 1, counting: vector, fix: v_nop, says: is multiplied before the matrix result is there}
    transcendental:
      {rule: transcendental-result, name: VALUTransUseHazard, first: transcendental, first_uses: result,
       second: vector, second_uses: sources, registers: vector, states: 6, counting: vector,
       until: [transcendental, memory, lds, invalidation], wait: va_vdst, fix: s_waitcnt_depctr 0xfff,
       only: [gfx1100, gfx1101, gfx1102, gfx1103, gfx11-generic], since: 16,
       says: is read before the transcendental result is there}
