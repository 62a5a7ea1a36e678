"""Finds missing waits and missing padding in compiled AMD GPU code, whoever wrote it."""
