"""Runs machine code: every lane of several waves, in several workgroups, under a chosen schedule.

Memory has no caches here. What it has is time: an access may take effect as early or as late as the waits allow.
"""
