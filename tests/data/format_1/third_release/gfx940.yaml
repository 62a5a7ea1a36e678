format: 1
family: gfx940
inherits: gfx94x
description: CDNA 3 (early MI300), where every store goes to system scope
aliases: [gfx9, gfx94x, gfx94, cdna3]
processors: [gfx940, gfx941]

policy:
  source: the relaxed atomics, nontemporal accesses and buffer intrinsics of clang 19; clang 15 gives stores weaker bits
  store: {wave: sc0 sc1, group: sc0 sc1, device: sc0 sc1}
