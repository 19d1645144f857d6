"""Counts the polyominoes that a mirror or a half turn keeps, by Redelmeier's enumeration of one half.

Each cell that is added brings its twin, the image of it. A node of the tree is a connected half, with a queue
of untried neighbours. The last few cells are counted in one node, and the very last without being placed.

Under a mirror every half starts on the axis, and so touches its image. Under a half turn it may start away
from the centre, and must then grow round to meet its image: one that no longer can is dropped.
"""

cimport cython
from libc.stdlib cimport abs

from fastpoly._core.bits cimport word
from fastpoly._core.tree cimport SOLVED, Tree

cdef enum:
    MOST_CELLS = 64
    MOST_PLACED = MOST_CELLS // 2  # in a half that has not met its image
    NOWHERE = 1000
    SIDES = 4
    LAST_CELLS = 10  # so many are counted within one node


cdef struct Cell:
    int twin
    short y, x  # twice its offset from the centre of a half turn
    char size  # 1 if it is its own twin, else 2
    char seen  # it or its twin is or was in the queue on this path, or is out of bounds


cdef struct Level:
    int first, end  # the untried cells, in the queue
    int left  # cells still to add, twins included
    int gap  # the fewest cells that could join the half to its image


cdef inline short magnitude(short value) noexcept nogil:
    return max(value, <short>-value)


@cython.final
cdef class Halves(Tree):
    """Halves(size, move, roots, barred, is_turn): the polyominoes that hold one of the `roots` and nothing `barred`.

    `move(y, x)` is the motion. Under a half turn, the roots are the cells of a row from the centre rightwards.
    """

    cdef Cell* cells  # a square of the grid, in reading order
    cdef int steps[SIDES]
    cdef int* roots
    cdef int* queue
    cdef Level* levels
    cdef short ys[MOST_PLACED]  # by depth: those of the cell that was added, or NOWHERE
    cdef short xs[MOST_PLACED]
    cdef int n_roots, reach
    cdef bint is_turn

    def __cinit__(self, int size, move, list roots, list barred, bint is_turn):
        if not 0 < size <= MOST_CELLS:
            raise ValueError("cannot enumerate that")
        self.reach = size + 2
        cdef int index, side = 2 * self.reach + 1
        self.reserve(size + 1)
        self.count_words, self.n_roots, self.is_turn = 4, len(roots), is_turn
        self.steps[0], self.steps[1], self.steps[2], self.steps[3] = -side, -1, side, 1
        self.cells = <Cell*>self.arena.take(side * side, sizeof(Cell))
        self.roots = <int*>self.arena.take(len(roots), sizeof(int))
        self.queue = <int*>self.arena.take(SIDES * (size + 2), sizeof(int))
        self.levels = <Level*>self.arena.take(size + 2, sizeof(Level))
        self.levels[0] = Level(0, 0, size, side if is_turn else 0)
        for index in range(side * side):
            y, x = index // side - self.reach, index % side - self.reach
            twin_y, twin_x = move(y, x)
            self.cells[index] = Cell(index, y - twin_y, x - twin_x, 1 + ((y, x) != (twin_y, twin_x)), True)
            if max(y, -y, x, -x, twin_y, -twin_y, twin_x, -twin_x) < self.reach:
                self.cells[index].twin, self.cells[index].seen = self.index_of(twin_y, twin_x), False
        for index in range(MOST_PLACED):
            self.lift(index)
        for index, root in enumerate(roots):
            self.roots[index] = self.index_of(root[0], root[1])
        for cell in barred:
            self.set_seen(self.index_of(cell[0], cell[1]), True)

    cdef int index_of(self, int y, int x) except -1:
        if max(abs(y), abs(x)) >= self.reach:
            raise ValueError("a cell is out of reach")
        return (y + self.reach) * (2 * self.reach + 1) + x + self.reach

    cdef int branches(self) noexcept nogil:
        cdef Level* level = self.levels + self.depth
        self.work += 2
        if self.depth == 0:
            return self.n_roots
        if level.left < 2 * level.gap:
            return 0
        if level.left > LAST_CELLS:
            return level.end - level.first
        self.weight = self.ways_to_meet(level[0], self.depth)
        return SOLVED

    cdef void descend(self, int branch) noexcept nogil:
        cdef Level* level = self.levels + self.depth
        cdef int root, cell = self.queue[level.first + branch] if self.depth else self.roots[branch]
        if self.depth == 0:
            for root in range(self.n_roots):
                self.set_seen(self.roots[root], root <= branch)
        level[1] = Level(
            level.first + branch + 1 if self.depth else 0,
            self.enqueue(cell, level.end),
            level.left - self.cells[cell].size,
            self.gap_with(cell, level.gap),
        )
        self.place(self.depth, cell)
        self.depth += 1

    cdef void ascend(self) noexcept nogil:
        self.depth -= 1
        self.lift(self.depth)
        self.dequeue(self.levels[self.depth].end, self.levels[self.depth + 1].end)

    cdef inline void set_seen(self, int cell, bint seen) noexcept nogil:
        self.cells[cell].seen = self.cells[self.cells[cell].twin].seen = seen

    cdef inline int enqueue(self, int cell, int end) noexcept nogil:
        """Queue the cell's unseen neighbours from `end` on, and return the new end."""
        cdef int side, neighbour
        for side in range(SIDES):
            neighbour = self.queue[end] = cell + self.steps[side]
            end += 1 - self.cells[neighbour].seen
            self.set_seen(neighbour, True)
        return end

    cdef inline void dequeue(self, int first, int end) noexcept nogil:
        cdef int i
        for i in range(first, end):
            self.set_seen(self.queue[i], False)

    cdef inline void place(self, Py_ssize_t depth, int cell) noexcept nogil:
        if depth < MOST_PLACED:
            self.ys[depth], self.xs[depth] = self.cells[cell].y, self.cells[cell].x

    cdef inline void lift(self, Py_ssize_t depth) noexcept nogil:
        if depth < MOST_PLACED:
            self.ys[depth] = self.xs[depth] = NOWHERE

    cdef inline int gap_with(self, int cell, int gap) noexcept nogil:
        """The gap once a cell has joined the half. The loop has a fixed length, so that it runs on vectors."""
        cdef short y = self.cells[cell].y, x = self.cells[cell].x
        cdef short least = 2 * min(gap + 1, magnitude(y) + magnitude(x))
        cdef int i
        for i in range(MOST_PLACED):
            least = min(least, <short>(magnitude(y + self.ys[i]) + magnitude(x + self.xs[i])))
        return max(least // 2 - 1, 0)

    cdef word ways_to_meet(self, Level level, Py_ssize_t depth) noexcept nogil:
        """The ways to finish a half that may not touch its image yet."""
        if level.gap == 0:
            return self.ways_to_add(level.first, level.end, level.left)
        cdef Level child
        cdef word ways = 0
        cdef int i
        for i in range(level.first, level.end):
            child = Level(i + 1, 0, level.left - 2, self.gap_with(self.queue[i], level.gap))
            if child.left == child.gap == 0:
                ways += 1
            elif child.left >= 2 * child.gap:
                self.place(depth, self.queue[i])
                child.end = self.enqueue(self.queue[i], level.end)
                ways += self.ways_to_meet(child, depth + 1)
                self.dequeue(level.end, child.end)
                self.lift(depth)
        self.work += 2 * (level.end - level.first)
        return ways

    cdef word ways_to_add(self, int first, int end, int left) noexcept nogil:
        cdef word ways = left == 0
        cdef int i, later_end, size
        if self.is_turn and left & 1:
            return 0
        for i in range(first, end if left else first):
            size = self.cells[self.queue[i]].size
            if size >= left:
                ways += size == left
            else:
                later_end = self.enqueue(self.queue[i], end)
                ways += self.ways_to_add(i + 1, later_end, left - size)
                self.dequeue(end, later_end)
        self.work += 3
        return ways
