"""Back ends turn a family into the facts and instructions that its templates lay out, a module for each group."""
