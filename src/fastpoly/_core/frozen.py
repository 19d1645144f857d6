"""Frozen: checkpoints rest on these values and those of frozen.pxd, so none may ever change.

docs/checkpoint-format.md lists the code that they also rest on.
"""

MOST_RESTRICTED_PIECES = 3
"""A tiling's count is divided by the orbits of at most so many pieces that are used once."""

SMALL_SIZES = range(1, 10)
"""In `fillomino-path-1`, these sizes and the clues get a variable in each cell, and all others share one."""
