"""Turns the model into what the templates lay out: numbers, assembly text and comments."""
