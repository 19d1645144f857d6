# A solved Fillomino board with some cells chosen as clues, and random changes to its regions.
# Its cells are numbered as those of the pencil marks.

from libc.stdint cimport int64_t, uint8_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport next_random, word
from fastpoly.fillomino.deduction.marks cimport Marks

cdef struct Draft:
    int[4] step  # by direction: from a cell to its neighbour
    int* size  # by cell: its number; -1 in the padding, and 0 while it is being redrawn
    uint8_t* is_clue  # by cell
    uint8_t* is_free  # by cell: whether its number may change although it is a clue
    int* head  # by cell: one cell that stands for its region
    int* clues_in  # by head

    int choices  # how many sizes are allowed
    int[64] allowed  # by choice: the size, ascending
    int[64] odds  # by choice: how many regions should have it, in proportion
    double[64] wanted  # by choice: how many regions that comes to on this board
    int* regions_of  # by size: how many there are
    int regions
    int hidden  # the regions without a clue
    int clues

    int* patch  # the cells of the last redrawing, which are whole regions both before and after it
    int patch_size
    int* former  # by cell of the patch: the number that it had

    word random
    int64_t steps  # work done so far
    int* grown  # scratch: the cells of one region
    int* fringe  # scratch: the cells beside them

cdef int open_draft(Draft* d, Arena arena, Marks* m, numbers, sizes, odds, word seed) except -1
# Change the regions around a cell at random. False, with nothing changed, if no other way was found.
cdef bint redraw(Draft* d, int cell) noexcept nogil
cdef void undo_redraw(Draft* d) noexcept nogil
# How far the sizes are from their odds, as a chi-square.
cdef double size_chi_square(const Draft* d) noexcept nogil


cdef inline int below(Draft* d, int bound) noexcept nogil:
    return (next_random(&d.random) >> 32) * <word>bound >> 32


cdef inline void toggle_clue(Draft* d, int cell) noexcept nogil:
    cdef int change = -1 if d.is_clue[cell] else 1
    cdef int* held = &d.clues_in[d.head[cell]]
    d.is_clue[cell] ^= 1
    d.hidden += (held[0] + change == 0) - (held[0] == 0)
    held[0] += change
    d.clues += change
