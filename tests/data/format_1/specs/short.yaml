format: 1
family: short
inherits: gfx94x
processors: [gfx998]
