format: 2
family: gfx13
inherits: gfx120x
description: gfx1310
processors: [gfx1310, gfx13-generic]

wave:
  source: the kernel descriptors of clang 23, which refuses wave64 here
  sizes: [32]

cache:
  source: the compiler writes these caches back; their line size is not established
  line_size: null

policy:
  source: the relaxed atomics, nontemporal accesses and buffer intrinsics of clang 23

waits:
  counters:
    bvhcnt: null
    asynccnt: {instruction: s_wait_asynccnt, width: 6}
    tensorcnt: {instruction: s_wait_tensorcnt, width: 6}
  rays: null

descriptor:
  # The sources disagree on the layout: Mesa splits the size as on gfx125x. verify fails if a compiler comes to do so.
  source: clang 23's make_buffer_rsrc for the layout, and Mesa's ac_descriptors.c for word 3
  word3: 0
  fields: null

access: {serial_system_stores: false, store: null}

atomics:
  source: the buffer intrinsics of clang 23

sync: {device_write_back: "global_wb scope:SCOPE_DEV"}

lds:
  source: the builtins of clang 23, whose assembler has no asynchronous copy here
  transposed:
    __builtin_amdgcn_ds_load_tr8_b64_v2i32: {space: lds, element: 1, size: 8}
    __builtin_amdgcn_ds_load_tr16_b128_v8i16: {space: lds, element: 2, size: 16}

hazards:
  source: the padding that clang 23 puts around its own accesses

pipeline:
  hazards: {release: null, scalar_forwarding: null, vector_forwarding: null, condition_forwarding: null}
