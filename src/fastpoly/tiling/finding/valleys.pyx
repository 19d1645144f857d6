"""Rectangles in a rectangle. What is filled is a skyline, and the next piece goes into its narrowest valley.

It needs no list of placements, so the size of the pieces costs nothing.
"""

cimport cython
from libc.limits cimport INT_MAX
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from fastpoly._core.bits cimport bit, scramble, word
from fastpoly._core.tree cimport SOLVED, Tree

cdef enum:
    NARROW = 64  # gaps are tested only below this, so that a set of lengths is one word
    SHUFFLED_DEPTH = 6  # with a seed, the first so many choices start at a random brick


cdef struct Brick:
    int rows, cols, kind


cdef struct Stock:
    int size, thickness  # the area and the shorter side of the kind's bricks
    int length  # the longer side
    int needed, left


cdef struct Ledge:
    int cols, height


cdef struct Level:
    Ledge* ledges  # from left to right, between two walls that are as high as the board
    int n_ledges
    int valley, col  # the ledge to build on, and where it starts
    int* fitting  # the bricks to try there
    int64_t spare  # the free area, less that of the pieces that are still needed


@cython.final
cdef class Valleys(Tree):
    """Valleys(rows, cols, kinds, seed=0), where a kind is (least, most, the (rows, cols) of each orientation).

    Kinds are tried in their order. A choice is (row * cols + col) * the number of all orientations + orientation.
    """

    cdef int rows, cols, n_bricks, n_kinds
    cdef word seed
    cdef Brick* bricks
    cdef Stock* stock
    cdef Level* levels

    def __cinit__(self, int rows, int cols, list kinds, word seed=0):
        cdef Py_ssize_t depth, most = 0
        cdef int64_t spare = <int64_t>rows * cols
        bricks = [(*sides, kind) for kind, (_, _, forms) in enumerate(kinds) for sides in forms]
        self.rows, self.cols, self.seed, self.n_bricks, self.n_kinds = rows, cols, seed, len(bricks), len(kinds)
        if spare * self.n_bricks > INT_MAX:
            raise OverflowError("too many placements")
        self.bricks = <Brick*>self.arena.take(self.n_bricks, sizeof(Brick))
        self.stock = <Stock*>self.arena.take(self.n_kinds, sizeof(Stock))
        for number, (high, wide, kind) in enumerate(bricks):
            self.bricks[number] = Brick(high, wide, kind)
            self.stock[kind] = Stock(high * wide, min(high, wide), max(high, wide), kinds[kind][0], kinds[kind][1])
        for kind in range(self.n_kinds):
            most += self.stock[kind].left
            spare -= <int64_t>self.stock[kind].size * self.stock[kind].needed
        self.reserve(min(most, <Py_ssize_t>rows * cols))
        self.levels = <Level*>self.arena.take(self.max_depth + 2, sizeof(Level))
        for depth in range(self.max_depth + 2):
            self.levels[depth].ledges = <Ledge*>self.arena.take(min(depth, cols) + 4, sizeof(Ledge))
            self.levels[depth].fitting = <int*>self.arena.take(self.n_bricks, sizeof(int))
        self.levels[0].ledges[0] = self.levels[0].ledges[2] = Ledge(0, INT_MAX)
        self.levels[0].ledges[1] = Ledge(cols, 0)
        self.levels[0].n_ledges, self.levels[0].spare = 3, spare

    cdef int branches(self) noexcept nogil:
        cdef Level* level = self.levels + self.depth
        cdef const Ledge* ledges = level.ledges
        cdef const Brick* brick
        cdef int i, col = 0, count = 0, first = 0
        self.work += 8 + level.n_ledges + 2 * self.n_kinds
        if level.n_ledges == 3 and ledges[1].height == self.rows:
            return SOLVED if level.spare == 0 else 0
        if level.spare < 0 or not self.can_fill_gaps(level):
            return 0
        level.valley = 0
        for i in range(1, level.n_ledges - 1):
            if ledges[i - 1].height > ledges[i].height < ledges[i + 1].height:
                if not level.valley or ledges[i].cols < ledges[level.valley].cols:
                    level.valley, level.col = i, col
            col += ledges[i].cols
        if self.seed and self.depth < SHUFFLED_DEPTH:
            first = scramble(self.seed + self.depth) % self.n_bricks
        for i in range(self.n_bricks):
            level.fitting[count] = i + first - (self.n_bricks if i + first >= self.n_bricks else 0)
            brick = self.bricks + level.fitting[count]
            count += (
                (self.stock[brick.kind].left > 0)
                & (brick.cols <= ledges[level.valley].cols)
                & (brick.rows <= self.rows - ledges[level.valley].height)
            )
        return count

    cdef inline bint can_fill_gaps(self, const Level* level) noexcept nogil:
        """Each valley's width and each ledge's headroom is a sum of sides, and thin pieces have the area for it."""
        cdef const Ledge* ledges = level.ledges
        cdef word sums = self.sums_of_sides()
        cdef int i, depth, headroom
        for i in range(1, level.n_ledges - 1):
            headroom = self.rows - ledges[i].height
            if 0 < headroom < NARROW and not (sums & bit(headroom) and self.has_area(headroom, ledges[i].cols)):
                return False
            depth = min(ledges[i - 1].height, ledges[i + 1].height, self.rows) - ledges[i].height
            if depth > 0 and ledges[i].cols < NARROW:
                if not (sums & bit(ledges[i].cols) and self.has_area(ledges[i].cols, depth)):
                    return False
        return True

    cdef inline word sums_of_sides(self) noexcept nogil:
        cdef word before, sums = 1
        cdef const Stock* stock
        cdef int kind
        for kind in range(self.n_kinds):
            stock = self.stock + kind
            for _ in range(stock.left if stock.thickness < NARROW else 0):
                before = sums
                sums |= sums << stock.thickness | (sums << stock.length if stock.length < NARROW else 0)
                if sums == before:
                    break
        return sums

    cdef inline bint has_area(self, int gap, int length) noexcept nogil:
        """Whether the pieces that fit into a gap can fill so long a stretch of it."""
        cdef int64_t area = 0
        cdef int kind
        for kind in range(self.n_kinds):
            area += <int64_t>self.stock[kind].left * self.stock[kind].size if self.stock[kind].thickness <= gap else 0
        return area >= <int64_t>gap * length

    cdef void descend(self, int branch) noexcept nogil:
        cdef Level* level = self.levels + self.depth
        cdef Level* child = level + 1
        cdef const Brick* brick = self.bricks + level.fitting[branch]
        cdef Stock* stock = self.stock + brick.kind
        cdef Ledge floor = level.ledges[level.valley]
        cdef int i
        memcpy(child.ledges, level.ledges, level.valley * sizeof(Ledge))
        child.n_ledges = level.valley
        extend(child, Ledge(brick.cols, floor.height + brick.rows))
        if brick.cols < floor.cols:
            extend(child, Ledge(floor.cols - brick.cols, floor.height))
        for i in range(level.valley + 1, level.n_ledges):
            extend(child, level.ledges[i])
        child.spare = level.spare - (stock.size if stock.needed <= 0 else 0)
        stock.needed, stock.left = stock.needed - 1, stock.left - 1
        self.choice[self.depth] = (floor.height * self.cols + level.col) * self.n_bricks + level.fitting[branch]
        self.depth += 1

    cdef void ascend(self) noexcept nogil:
        self.depth -= 1
        cdef Stock* stock = self.stock + self.bricks[self.choice[self.depth] % self.n_bricks].kind
        stock.needed, stock.left = stock.needed + 1, stock.left + 1


cdef inline void extend(Level* level, Ledge ledge) noexcept nogil:
    """Ledges of one height are one."""
    if level.ledges[level.n_ledges - 1].height == ledge.height:
        level.ledges[level.n_ledges - 1].cols += ledge.cols
    else:
        level.ledges[level.n_ledges] = ledge
        level.n_ledges += 1
