"""Back ends turn a family's spec into the facts and instructions that its templates lay out."""
