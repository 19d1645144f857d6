"""Depth-first engines that branch on the item with the fewest options."""
