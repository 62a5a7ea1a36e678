"""Finds missing waits, hazards and faults of ordering in AMD GPU code, whoever wrote it."""
