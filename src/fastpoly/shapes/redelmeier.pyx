"""Redelmeier's enumeration of connected sets, on a graph whose vertices are cells or symmetric groups of cells.

Each node of the tree is a connected set, with a queue of untried neighbours. Branch k adds the k-th of them
and gives up the ones before, so no set is reached twice.
"""

cimport cython
from libc.stdlib cimport llabs

from fastpoly._core.bits cimport bit, low_bits, lowest_bit, word
from fastpoly.shapes.geometry cimport AXIS_BITS, compare_forms, coordinate, key, measure, sort_keys, move_form
from fastpoly._core.tree cimport SOLVED, Tree

cdef enum:
    MOST_CELLS = 64
    SIDES = 4


cdef struct Vertex:
    int neighbours[SIDES]  # distinct, but padded with a vertex that counts as seen
    int size
    key cells[4]


cdef struct Level:
    int first, end  # the untried vertices, in the queue
    int size  # cells so far


@cython.final
cdef class Animals(Tree):
    """Animals(vertices, n_roots, size): the connected sets of `size` cells that hold one of the first vertices.

    A vertex is (neighbours, keys of its cells). With `check_cells`, a set counts only if its cells are
    connected too. With `motions`, sets are for listing: one counts only if none of its turned forms comes
    before it. With `box`, (rows, cols), a set must touch column 0, and only forms that fit are compared.
    """

    cdef Vertex* vertices
    cdef char* seen  # by vertex: it is or was in the queue, on this path
    cdef int* queue
    cdef Level* levels
    cdef int n_roots, size, rows, cols, n_motions
    cdef int motions[8]
    cdef bint check_cells, count_ahead
    cdef bint backwards  # branches run from the newest neighbour: a straight row and its kin come first

    def __cinit__(self, list vertices, int n_roots, int size, bint check_cells=False, motions=(), box=(0, 0)):
        cdef int i, side, count = len(vertices)
        if not (0 < size <= MOST_CELLS and 0 <= n_roots <= count and len(motions) <= 8):
            raise ValueError("cannot enumerate that")
        self.reserve(size + 1)
        self.count_words = 4
        self.n_roots, self.size, self.check_cells, self.n_motions = n_roots, size, check_cells, len(motions)
        self.rows, self.cols = box
        for i in range(self.n_motions):
            self.motions[i] = motions[i] % 48
        self.vertices = <Vertex*>self.arena.take(count, sizeof(Vertex))
        self.seen = <char*>self.arena.take(count + 1, 1)
        self.queue = <int*>self.arena.take(SIDES * (size + 2), sizeof(int))
        self.levels = <Level*>self.arena.take(size + 2, sizeof(Level))
        self.seen[count] = True
        self.count_ahead = not check_cells and not motions
        self.backwards = self.n_motions and not self.cols  # else few of the early sets would be least forms
        for i, (neighbours, cells) in enumerate(vertices):
            if not (0 < len(cells) <= 4 and len(neighbours) <= SIDES):
                raise ValueError("a vertex is too large")
            self.vertices[i].size = len(cells)
            self.count_ahead &= len(cells) == 1
            padded = [neighbour % len(vertices) for neighbour in neighbours] + [count] * SIDES
            for side in range(SIDES):
                self.vertices[i].neighbours[side] = padded[side]
                self.vertices[i].cells[side] = cells[side % len(cells)]

    cdef int branches(self) noexcept nogil:
        cdef Level* level = self.levels + self.depth
        self.work += 2
        if self.depth == 0:
            return self.n_roots
        if level.size >= self.size:
            self.weight = 1
            return SOLVED if level.size == self.size and self.accepts() else 0
        if self.count_ahead and level.size == self.size - 3:
            self.weight = self.ways_to_add_three(level.first, level.end)
            return SOLVED
        return level.end - level.first

    cdef void descend(self, int branch) noexcept nogil:
        cdef Level* level = self.levels + self.depth
        if self.backwards and self.depth:
            branch = level.end - level.first - 1 - branch
        cdef int root, vertex = self.queue[level.first + branch] if self.depth else branch
        if self.depth == 0:
            for root in range(self.n_roots):
                self.seen[root] = root <= branch
        level[1].first = level.first + branch + 1 if self.depth else 0
        level[1].end = self.enqueue(vertex, level.end)
        level[1].size = level.size + self.vertices[vertex].size
        self.choice[self.depth] = vertex
        self.depth += 1

    cdef void ascend(self) noexcept nogil:
        self.depth -= 1
        self.dequeue(self.levels[self.depth].end, self.levels[self.depth + 1].end)

    cdef inline int enqueue(self, int vertex, int end) noexcept nogil:
        """Queue the vertex's unseen neighbours from `end` on, and return the new end."""
        cdef int side, neighbour
        cdef char* seen = self.seen
        for side in range(SIDES):
            neighbour = self.queue[end] = self.vertices[vertex].neighbours[side]
            end += 1 - seen[neighbour]
            seen[neighbour] = 1
        return end

    cdef inline void dequeue(self, int first, int end) noexcept nogil:
        cdef int i
        for i in range(first, end):
            self.seen[self.queue[i]] = False

    cdef inline int unseen_neighbours(self, int vertex) noexcept nogil:
        cdef const int* around = self.vertices[vertex].neighbours
        return SIDES - self.seen[around[0]] - self.seen[around[1]] - self.seen[around[2]] - self.seen[around[3]]

    cdef word ways_to_add_three(self, int first, int end) noexcept nogil:
        """After the first, the last two cells are both untried, or one is and the other is new beside it."""
        cdef word ways = 0
        cdef int i, j, later_end, untried
        for i in range(first, end):
            later_end = self.enqueue(self.queue[i], end)
            untried = later_end - i - 1
            ways += untried * (untried - 1) // 2
            for j in range(i + 1, later_end):
                ways += self.unseen_neighbours(self.queue[j])
            self.dequeue(end, later_end)
        self.work += (end - first) * (end - first) // 2
        return ways

    cdef bint accepts(self) noexcept nogil:
        cdef key cells[MOST_CELLS]
        cdef int depth, i, count = 0
        if not self.check_cells and not self.n_motions:
            return True
        for depth in range(self.depth):
            for i in range(self.vertices[self.choice[depth]].size):
                cells[count] = self.vertices[self.choice[depth]].cells[i]
                count += 1
        self.work += 4 * count
        return is_connected(cells, count) if self.check_cells else self.comes_first(cells, count)

    cdef bint comes_first(self, key* cells, int count) noexcept nogil:
        cdef key other[MOST_CELLS]
        cdef int extents[3]
        cdef int spans[3]
        cdef int i, left = coordinate(cells[0], 2)
        for i in range(count):
            left = min(left, coordinate(cells[i], 2))
        if self.cols and left:
            return False
        for i in range(count):
            cells[i] -= left
        sort_keys(cells, count)
        measure(cells, count, extents)
        for i in range(self.n_motions):
            move_form(cells, count, extents, self.motions[i], other)
            if compare_forms(other, cells, count) < 0:
                measure(other, count, spans)
                if not self.cols or (spans[1] <= self.rows and spans[2] <= self.cols):
                    return False
        return True


cdef bint is_connected(const key* cells, int count) noexcept nogil:
    cdef word pending = 1, unreached = low_bits(count) ^ 1, others
    cdef key cell, gap
    while pending:
        cell = cells[lowest_bit(pending)]
        pending &= pending - 1
        others = unreached
        while others:
            gap = llabs(cells[lowest_bit(others)] - cell)
            if gap == 1 or gap == 1 << AXIS_BITS:
                pending |= bit(lowest_bit(others))
            others &= others - 1
        unreached &= ~pending
    return unreached == 0
