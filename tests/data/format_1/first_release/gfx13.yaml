format: 1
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

# Word 3 is not established, so DynamicBuffer uses pointers and checks the range itself.
descriptor: null

atomics:
  source: clang 23, which uses compare-and-swap for floating-point atomics here
  buffer: []
  pointer: null

hazards:
  source: the padding that clang 23 puts around its own accesses
  before_system_store: []
