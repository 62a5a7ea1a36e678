"""Barriers, and what a spin needs."""

from gfxgen.operations.base import Kind


class Barrier(Kind):
    WAVE = "wave_barrier"
    LDS = "lds_barrier"
    GROUP = "group_barrier"
    ARRIVE = "group_arrive"
    WAIT = "group_wait"
    WAVE_UNIFORM = "wave_uniform"
    BACKOFF = "backoff"
    WALL_CLOCK = "wall_clock"
