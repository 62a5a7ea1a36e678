"""What instructions compute, on concrete values."""
