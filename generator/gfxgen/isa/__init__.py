"""Reads AMD machine code, and follows what it does. verify, audit and derive share it."""
