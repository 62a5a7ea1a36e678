format: 1
family: gfx101x
inherits: gfx103x
description: RDNA 1
aliases: [gfx10, rdna1]
processors: [gfx1010, gfx1011, gfx1012, gfx1013, gfx10-1-generic]
products: {rx5700: gfx1010, rx5700xt: gfx1010}

sync:
  # A memory instruction may still be reading the registers that the clock is about to write.
  clock: [s_waitcnt_depctr 0xffe3, "s_memrealtime {result}"]

pipeline:
  groups:
    wait_for_all: {match: s_waitcnt, having: ["vmcnt(0)", "expcnt(0)", "lgkmcnt(0)"]}
    any_access: {kinds: [load, store, atomic, cache, lds]}
    flat: {match: flat_*}
    not_flat: {kinds: [load, store, atomic], but: flat}
  hazards:
    lds_after_memory:
      {rule: lds-branch, first: not_flat, second: lds, across: branch, until: any_access, wait: vscnt,
       fix: "s_waitcnt_vscnt null, 0", says: "an LDS access follows a memory access, with a branch between them"}
    memory_after_lds:
      {rule: lds-branch, first: lds, second: not_flat, across: branch, until: any_access, wait: vscnt,
       fix: "s_waitcnt_vscnt null, 0", says: "a memory access follows an LDS access, with a branch between them"}
    memory_source:
      {rule: scalar-overwritten, first: [memory, lds], first_uses: sources, second: [scalar, scalar_load],
       second_uses: named_result, until: [vector, wait_for_all], wait: vm_vsrc, fix: s_waitcnt_depctr 0xffe3,
       says: is overwritten while a memory instruction may still be reading it}
    scalar_load_source:
      {rule: scalar-overwritten, first: scalar_load, first_uses: sources, second: writes_scalar, second_uses: result,
       until: scalar, wait: lgkmcnt, fix: "s_mov_b32 null, 0",
       says: is overwritten while a scalar load may still be reading it}
    mask_source:
      {rule: scalar-overwritten, first: scalar, first_uses: sources, second: writes_exec, second_uses: result,
       registers: exec, until: writes_scalar, wait: sa_sdst, fix: s_waitcnt_depctr 0xfffe,
       says: is overwritten while a scalar instruction may still be reading it}
    permute_mask:
      {rule: permlane, first: writes_exec, second: permute_lanes, until: real_vector, fix: "v_mov_b32 v0, v0",
       says: lanes are exchanged too soon after a vector instruction wrote exec}
