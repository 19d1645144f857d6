"""Frozen: checkpoints of format 1 rest on these values and those of frozen.pxd, so none may ever change.

They also rest on the results of this code, which tests/stored pins with digests and with half-done counts:

    shapes/geometry.pyx, shapes/forms.py          the bytes of a form, the numbers of motions, the order of an orbit
    tiling/placing/orders.py: best_motion         which way round a board is numbered
    tiling/placing/stamping.pyx                   the order of placements
    tiling/numbering.py: bounds, counted, model   the items of a tiling's model
    tiling/symmetry.py, tiling/division.py        the order of symmetries, and the parts and quotients that are jobs
    cover/encoding.py, cover/model.pyx            the numbers of a cover's items and options, and its tightened bounds
    cover/engines/backtrack: bitset, sparse       the branches of a node, and their order
    cover/kernels/scan/stations.pyx               the bits of a state, and the order of moves
    shapes/enumeration.py, shapes/redelmeier.pyx  the jobs of a count of polyominoes, and their trees
    fillomino/counting: sweeper, frontier         batch numbers, and the keys of frontiers
    fillomino/solver/board.pxd                    the numbers of literals

To do any of it differently, give the new way a new method name or cut, and keep the old one.
"""

MOST_RESTRICTED_PIECES = 3
"""A tiling's count is divided by the orbits of at most so many pieces that are used once."""

SMALL_SIZES = range(1, 10)
"""In `fillomino-path-1`, these sizes and the clues get a variable in each cell, and all others share one."""
