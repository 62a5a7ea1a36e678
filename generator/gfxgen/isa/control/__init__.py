"""Control flow, and what may be in flight or too close along it."""
