"""Waits for a wave's own accesses."""

from gfxgen.operations.base import Kind


class Wait(Kind):
    LOADS = "wait_loads"
    STORES = "wait_stores"
    LDS = "wait_lds"
    LDS_COPIES = "wait_lds_copies"
    ALL = "wait_all"
    IMMEDIATE = "waitcnt_immediate"
