"""Loads the specs, resolves their inheritance and validates them."""
