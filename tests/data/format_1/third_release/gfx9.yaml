format: 1
family: gfx9
inherits: gfx8
description: GCN 5 (Vega)
aliases: [vega]
processors: [gfx900, gfx902, gfx904, gfx906, gfx909, gfx90c, gfx9-generic]
products: {mi25: gfx900, mi50: gfx906, mi60: gfx906, radeonvii: gfx906}

access:
  load: {1: global_load_ubyte, 2: global_load_ushort, 4: global_load_dword, 8: global_load_dwordx2, 16: global_load_dwordx4}
  store: {1: global_store_byte, 2: global_store_short, 4: global_store_dword, 8: global_store_dwordx2, 16: global_store_dwordx4}
  no_base: off

waits:
  counters:
    vmcnt: {bits: [3:0, 15:14]}

descriptor:
  copy_to_lds: [4]

assembly:
  longest_nop: 16
  # A flat address may be in LDS, so these count twice, and may overtake each other.
  classes:
    flat_load_low_half: {counters: [loads, lds], queue: null}
    flat_load_high_half: {counters: [loads, lds], queue: null}
    flat_load: {counters: [loads, lds], queue: null}
    flat_atomic: {counters: [loads, lds], queue: null}
    flat_store: {counters: [stores, lds], queue: null}

pipeline:
  groups:
    uses_m0_early: {match: [s_sendmsg*, s_ttracedata, ds_gws_*, s_movrel*, ds_*_addtid_*, global_load_*]}
    buffer_load: {match: buffer_load_*}
  hazards:
    # AMD's guides list only the global and scratch copies into LDS. LLVM pads for the buffer's too.
    m0_buffer:
      {rule: m0, level: warning, first: scalar, first_uses: result, second: buffer_load, second_uses: sources,
       registers: m0, states: 1, says: is used too soon after it was written}
