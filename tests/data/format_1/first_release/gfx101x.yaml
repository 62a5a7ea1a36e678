format: 1
family: gfx101x
inherits: gfx103x
description: RDNA 1
aliases: [gfx10, rdna1]
processors: [gfx1010, gfx1011, gfx1012, gfx1013, gfx10-1-generic]

hazards:
  # An LDS access and a global one that have a branch between them need this wait.
  before_access: [vscnt]
  # The same in the other order; and a store in flight must not see its execution mask change.
  after_store: [vscnt]
