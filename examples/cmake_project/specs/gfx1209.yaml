# A made-up GPU of a known family. This is all that a new one needs.
format: 1
family: gfx1209
inherits: gfx120x
processors: [gfx1209]
