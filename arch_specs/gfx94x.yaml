format: 2
family: gfx94x
inherits: gfx90a
description: CDNA 3 (MI300)
aliases: [gfx9, gfx94, cdna3]
processors: [gfx942, gfx9-4-generic]
products: {mi300: gfx942, mi300a: gfx942, mi300x: gfx942, mi308x: gfx942, mi325x: gfx942}
generations: {dcgpu-all: [gfx942]}

cache:
  source: AMD's CDNA 3 architecture, as rocminfo reports it

policy:
  fields:
    glc: null
    slc: null
    scc: null
    sc0: {bits: 0, meaning: low bit of the scope}
    sc1: {bits: 4, meaning: high bit of the scope}
    nt: {bits: 1, meaning: not expected to be used again}
  load: {group: sc0, device: sc1, system: sc0 sc1, non_temporal: nt}
  store: {group: sc0, device: sc1, system: sc0 sc1, non_temporal: nt}
  atomic: {system: sc1}
  group_in_mode: null

coherence:
  ck_tile: {glc_dlc: 18}
  enumerators:
    DefaultCoherence: 0
    WAVE: 0
    GROUP: 1
    DEVICE: 16
    SYSTEM: 17
    NT0: 0
    NT1: 2
    WAVE_NT0: 0
    WAVE_NT1: 2
    GROUP_NT0: 1
    GROUP_NT1: 3
    DEVICE_NT0: 16
    DEVICE_NT1: 18
    SYSTEM_NT0: 17
    SYSTEM_NT1: 19
    GLC: 18
    SLC: 19
    GLC_SLC: 19

lds:
  copies_in_asm: {4: global_load_lds_dword}

atomics:
  source: LLVM's assembler, and the float atomics that clang 22 makes for fine-grained memory
  floats_in_any_memory: true

sync: {write_back: buffer_wbl2 sc0 sc1, device_write_back: buffer_wbl2 sc1, invalidate: [buffer_inv sc1]}

pipeline:
  groups:
    single_matrix: {match: v_mfma_f32_*_f32}
    fast_matrix: {but: [double_matrix, single_matrix]}
    part_result: {match: v_*_sdwa, having: ["dst_sel:[BW]*"]}
    upper_result: {match: ["v_*_?16", v_cvt_*8_f32], having: ["op_sel:*,1]"], but: packed}
    packed: {match: [v_pk_*, v_dot*, v_fma_mix*]}
    carries: {match: [v_cndmask_*, v_addc_*, v_subb_*, v_subbrev_*]}
    no_carry: {kinds: vector, but: carries}
    reads_lane: {match: [v_readlane_b32, v_readfirstlane_b32]}
  passes:
    "v_mfma_?32_16x16*": 4
    "v_mfma_?32_32x32*": 8
    "v_mfma_?32_16x16x?_4b_*": 8
    "v_mfma_?32_32x32x?_2b_*": 16
    v_mfma_f32_16x16x4_f32: 8
    v_mfma_f32_32x32x2_f32: 16
    "v_smfmac_?32_16x16*": 4
    "v_smfmac_?32_32x32*": 8
  hazards:
    store_data: {states: 2}
    matrix_factor: {by_passes: {4: 7}}
    matrix_read: {by_passes: {4: 7}}
    matrix_overwrite: {by_passes: {4: 7}}
    matrix_addend: {by_passes: {2: 3, 4: 5, 8: 9, 16: 17}}
    double_addend: {second: [double_matrix, single_matrix]}
    short_chain:
      {rule: matrix-result, name: MAIHazard, first: [fast_matrix, single_matrix], first_uses: result, second: matrix,
       second_uses: addend, overlap: exact, by_passes: {2: 2}, says: is added to before the matrix result is there}
    single_factor:
      {rule: matrix-result, name: MAIHazard, first: single_matrix, first_uses: result, second: matrix,
       second_uses: factors, by_passes: {2: 4, 8: 10, 16: 18}, says: is multiplied before the matrix result is there}
    single_addend:
      {rule: matrix-result, name: MAIHazard, first: single_matrix, first_uses: result,
       second: [single_matrix, double_matrix], second_uses: addend, overlap: partial, by_passes: {2: 2, 8: 8, 16: 16},
       says: is added to before the matrix result is there}
    single_use:
      {rule: matrix-result, name: MAIVALUHazard, first: single_matrix, first_uses: result,
       second: [arithmetic, memory, lds], second_uses: either, by_passes: {2: 4, 8: 10, 16: 18},
       says: is used before the matrix result is there}
    transcendental:
      {rule: transcendental-result, name: TransForwardingHazard, first: transcendental, first_uses: result,
       second: not_transcendental, second_uses: sources, states: 1,
       says: is read before the transcendental result is there}
    part_result:
      {rule: partial-result, name: DstSelForwardingHazard, first: [part_result, upper_result], first_uses: result,
       second: vector, second_uses: sources, registers: vector, states: 1,
       says: is read too soon after a part of it was written}
    scalar_result:
      {rule: scalar-result, name: VDecCoExecHazard, first: writes_scalar, first_uses: result, second: no_carry,
       second_uses: sources, registers: scalar, states: 2, says: is read too soon after a vector instruction wrote it}
    scalar_beside_carry:
      {rule: scalar-result, name: VDecCoExecHazard, first: writes_scalar, first_uses: result, second: carries,
       second_uses: constants, registers: scalar, states: 2,
       says: is read too soon after a vector instruction wrote it}
    # AMD's guides ask for no wait state before a carry-in. LLVM pads all the same.
    carry:
      {rule: scalar-result, name: VDecCoExecHazard, level: warning, first: writes_scalar, first_uses: result,
       second: carries, second_uses: carry, states: 2,
       says: is read as a mask soon after a vector instruction wrote it}
    lane_source:
      {rule: lane-select, name: VDecCoExecHazard, first: vector, first_uses: result, second: reads_lane,
       second_uses: first_source, registers: vector, states: 1, says: has a lane read too soon after it was written}
    lane_mask:
      {rule: lane-select, name: VDecCoExecHazard, first: writes_exec, second: [reads_lane, lane_select], states: 4,
       says: a lane is chosen too soon after a vector instruction wrote exec}
    offset_store_data:
      {rule: store-data, name: VALUHazard, first: memory, first_uses: offset_data, second: vector, second_uses: result,
       states: 1, since: 23, says: is overwritten while a wide store may still be reading it}
