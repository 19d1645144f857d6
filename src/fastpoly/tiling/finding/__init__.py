"""Ways to find one tiling, or to prove that there is none, that need the geometry."""
