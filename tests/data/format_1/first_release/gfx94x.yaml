format: 1
family: gfx94x
inherits: gfx90a
description: CDNA 3 (MI300)
aliases: [gfx94, cdna3]
processors: [gfx942, gfx9-4-generic]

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

atomics:
  pointer: {add_bf16x2: global_atomic_pk_add_bf16}

hazards:
  store_data: 2
  matrix:
    v_mfma_?32_16x16*: 7
    v_mfma_?32_32x32*: 11
    v_mfma_?32_16x16x4_4b_*: 11
    v_mfma_?32_32x32x4_2b_*: 19
    v_mfma_f32_4x4x1_16b_f32: 4
    v_mfma_f32_16x16x1_4b_f32: 10
    v_mfma_f32_16x16x4_f32: 10
    v_mfma_f32_32x32x1_2b_f32: 18
    v_mfma_f32_32x32x2_f32: 18
    v_smfmac_?32_16x16*: 7
    v_smfmac_?32_32x32*: 11
