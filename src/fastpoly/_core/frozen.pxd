# Frozen: checkpoints of format 1 rest on these values, so none may ever change. frozen.py has the rest.

cdef enum:
    # bitset-1. With no more primary items than this, looking on for a dead end pays better than taking a forced
    # move at once. That decides the item to branch on, and so what a path means.
    FEW_ITEMS = 100

    # scan-1 and merge-1. It decides the numbers of stations and of moves.
    ONWARD = 63  # the move that changes nothing, and leads to the station with the position's further moves

    # sweep-1. These decide which grids a batch number stands for.
    LANES = 2048  # grids in a batch
    PAGE_COST = 512  # forming a page takes about as long as checking this many batches
