from fastpoly._core.bits cimport word
from fastpoly.cover.model cimport Model
from fastpoly._core.tree cimport Tree


# What the bitset and sparse engines share. Both branch on the open primary item with the fewest branches.
# Branch k takes its k-th live option and rules out the ones before. If the item has been used enough, a
# last branch takes none, and closes it.
cdef class CoverTree(Tree):
    cdef Model model
    cdef int* used  # by item: its uses so far; a closed item has `high`
    cdef int* bounded  # the primary items that are not plain
    cdef int n_bounded

    # A key is the live options, one bit each, then this.
    cdef void write_bounds(self, word* key) noexcept nogil


cdef inline int spare_branches(CoverTree tree, int item) noexcept nogil:
    """An open item's branches less its live options: the last few options cannot meet a larger need."""
    cdef int need = tree.model.low[item] - tree.used[item]
    return 1 if need <= 0 else -((need - 1) // tree.model.heaviest[item])


cdef inline bint overflows(CoverTree tree, int option) noexcept nogil:
    """Whether a live option would use some item too often, as only one that uses it repeatedly can."""
    cdef int entry, item
    for entry in range(tree.model.start[option], tree.model.start[option + 1]):
        item = tree.model.item[entry]
        if tree.model.low[item] >= 0 and tree.used[item] + tree.model.mark[entry] >= tree.model.high[item]:
            return True
    return False
