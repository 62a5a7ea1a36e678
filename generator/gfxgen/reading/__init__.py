"""Reads YAML files by their declared types, keeping the place of every value. Specs and config files share it."""
