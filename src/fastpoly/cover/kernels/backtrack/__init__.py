"""Depth-first search on the item with the fewest options, as in Knuth's Algorithm X."""
