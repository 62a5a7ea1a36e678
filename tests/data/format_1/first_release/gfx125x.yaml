format: 1
family: gfx125x
inherits: gfx120x
description: gfx1250 and gfx1251
aliases: [gfx12]
processors: [gfx1250, gfx1251, gfx12-5-generic]

wave: {sizes: [32]}

cache:
  source: the compiler writes these caches back; their line size is not established
  line_size: null

policy:
  source: the relaxed atomics, nontemporal accesses and buffer intrinsics of clang 22 and 23
  load: {group: ""}
  store: {group: ""}
  group_in_mode: null

access: {registers_in_mode: null}

waits:
  counters:
    samplecnt: null
    bvhcnt: null
    expcnt: null
    xcnt: {instruction: s_wait_xcnt, width: 6}
    asynccnt: {instruction: s_wait_asynccnt, width: 6}
    tensorcnt: {instruction: s_wait_tensorcnt, width: 6}
  samples: null
  rays: null

descriptor:
  base: 56:0
  size: 101:57
  word3: 0

atomics:
  buffer: [add_i32, max_i32, max_u32, add_f32, max_f32, add_f16x2, add_bf16x2, add_f64, max_f64]
  pointer: {add_f64: global_atomic_add_f64, max_f64: global_atomic_max_num_f64}

hazards:
  before_system_store: []
  # A failed address translation replays the accesses since this wait: it would store twice, or with changed registers.
  before_store: [xcnt]
  after_store: [xcnt]
