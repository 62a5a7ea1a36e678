"""The spec format: reading YAML by its declared types, inheritance, validation, and the catalog of families."""
