format: 2
family: gfx9
inherits: gfx8
description: GCN 5 (Vega)
aliases: [vega]
processors: [gfx900, gfx902, gfx904, gfx906, gfx909, gfx90c, gfx9-generic]
products: {mi25: gfx900, mi50: gfx906, mi60: gfx906, radeonvii: gfx906}
generations: {dgpu-all: [gfx900, gfx906], igpu-all: [gfx90c]}

access:
  splits_generic: false
  no_base: off

waits:
  counters:
    vmcnt: {bits: [3:0, 15:14]}

lds:
  source: clang 22's lowering of llvm.amdgcn.global.load.lds
  global_copies: [4]
  copies_in_asm: {4: global_load_dword lds}

descriptor:
  source: Composable Kernel's source for word 3, AMD's guides for its fields, clang 22's make_buffer_rsrc for the layout
  copy_to_lds: [4]
  fields:
    format: {bits: 18:15, must_not_be: 0, otherwise: "the buffer is unbound, so loads return zeros"}
    add_tid: {bits: 23, must_be: 0, otherwise: each lane adds its number to the index}
    type: {bits: 31:30, must_be: 0, otherwise: it does not describe a buffer}
    reserved: {bits: 29:28, must_be: 0, otherwise: AMD's guides say that it must be zero}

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
      {rule: m0, name: ReadM0Hazard, level: warning, first: scalar, first_uses: result, second: buffer_load,
       second_uses: sources, registers: m0, states: 1, says: is used too soon after it was written}
