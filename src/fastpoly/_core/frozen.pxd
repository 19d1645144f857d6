# Frozen: checkpoints of format 1 rest on these values, so none may ever change. frozen.py has the rest.

cdef enum:
    # bitset-1. With no more primary items than this, looking on for a dead end pays better than taking a forced
    # move at once. That decides the item to branch on, and so what a path means.
    FEW_ITEMS = 100

    # scan-1 and merge-1. Which states count as sealed decides which moves a stored node may have.
    ONWARD = 63  # the move that changes nothing, and leads to the station with the position's further moves
    MOST_NEIGHBOURS = 8  # a position with more goes without the test for being sealed
    NEIGHBOUR_BUDGET = 4000000  # entries; a larger model goes without it too

    # sweep-1. These decide which grids a batch number stands for.
    LANES = 2048  # grids in a batch
    PAGE_COST = 512  # forming a page takes about as long as checking this many batches
