format: 1
family: whole
inherits: amdgcn
description: A made-up GPU that uses every key outside the vocabulary
aliases: [complete]
processors: [gfx999]
wave: {source: made up, sizes: [64, 32], dual_issue: true}
cache: {source: made up, type: read_only, line_size: 96}
policy:
  source: made up
  fields:
    glc: {bits: 0, meaning: a flag}
    th:
      bits: 2:1
      words:
        th:A: {value: 1, meaning: first, only: load}
        th:B: {value: 2}
  load: {wave: "", group: "", device: glc, system: glc, non_temporal: "th:A", high_temporal: "th:B"}
  store: {wave: "", group: "", device: "", system: glc, high_temporal: "th:B"}
  atomic: {device: "", system: glc}
  respell: {"glc th:B": "glc th:C"}
  group_in_mode: {tgsplit: {load: glc, store: ""}}
coherence:
  source: made up
  enumerators: {OWN: 5, SLC: null}
  claims: {OWN: system}
access:
  source: made up
  load: {1: global_load_u8, 2: global_load_u16, 4: global_load_b32, 8: global_load_b64, 16: global_load_b128}
  store: {1: global_store_b8, 2: global_store_b16, 4: global_store_b32, 8: global_store_b64, 16: global_store_b128}
  no_base: off
  offset_bits: 11
  registers: 80
  registers_in_mode: {cumode: 40}
waits:
  source: made up
  counters:
    vmcnt: {bits: [3:0, 15:14]}
    expcnt: {bits: 6:4}
    lgkmcnt: {bits: 11:8}
    vscnt: {instruction: "s_waitcnt_vscnt null,", width: 5}
  immediate: [vmcnt, expcnt, lgkmcnt]
  loads: vmcnt
  stores: vscnt
  lds: lgkmcnt
  scalar: lgkmcnt
  samples: vmcnt
  rays: vmcnt
  writes_in_order: true
descriptor: {source: made up, base: "47:0", size: "95:64", word3: 0x12345678, copy_to_lds: [4]}
atomics: {source: made up, buffer: [add_i32], pointer: {add_f32: global_atomic_add_f32}, system: [add_i32]}
hazards:
  source: made up
  store_data: 3
  scalar_base: 4
  clause: 1
  matrix: {v_mfma_*: 7}
  before_access: [vscnt]
  before_store: [expcnt]
  before_system_store: [lgkmcnt]
  after_store: [vscnt]
