"""Redelmeier's enumeration of connected sets, on a graph whose vertices are cells or symmetric groups of cells.

Each node of the tree is a connected set, with a queue of untried neighbours. Branch k adds the k-th of them
and gives up the ones before, so no set is reached twice.
"""

cimport cython
from libc.string cimport memset

from fastpoly._core.bits cimport bit, word
from fastpoly._core.sorting cimport sort_numbers
from fastpoly._core.tree cimport SOLVED, Tree
from fastpoly.shapes.affine cimport MOST_PHASES, Move, map_cells, read_move
from fastpoly.shapes.geometry cimport AXIS_BITS, compare_forms, coordinate, key, measure
from fastpoly.shapes.wholeness cimport MOST_CELLS, MOST_SIDES, MOST_SOLID_CELLS, Steps, has_hole, is_connected

cdef enum:
    LONGEST_ORBIT = 6


cdef struct Orbit:
    int size
    key cells[LONGEST_ORBIT]


cdef struct Level:
    int first, end  # the untried vertices, in the queue
    int size  # cells so far


cdef struct Frontier:
    const int* neighbours  # `sides` for each vertex: distinct, but padded with a vertex that counts as seen
    char* seen  # by vertex: it is or was in the queue, on this path
    int* queue


cdef inline int enqueue(Frontier frontier, int vertex, int end, int sides) noexcept nogil:
    """Queue the vertex's unseen neighbours from `end` on, and return the new end."""
    cdef int side, neighbour
    for side in range(sides):
        neighbour = frontier.queue[end] = frontier.neighbours[vertex * sides + side]
        end += 1 - frontier.seen[neighbour]
        frontier.seen[neighbour] = 1
    return end


cdef inline void dequeue(Frontier frontier, int first, int end) noexcept nogil:
    cdef int i
    for i in range(first, end):
        frontier.seen[frontier.queue[i]] = False


cdef inline int unseen_neighbours(Frontier frontier, int vertex, int sides) noexcept nogil:
    cdef int side, unseen = sides
    for side in range(sides):
        unseen -= frontier.seen[frontier.neighbours[vertex * sides + side]]
    return unseen


cdef inline word ways_to_add_three(Frontier frontier, int first, int end, int sides) noexcept nogil:
    """After the first, the last two cells are both untried, or one is and the other is new beside it."""
    cdef word ways = 0
    cdef int i, j, later_end, untried
    for i in range(first, end):
        later_end = enqueue(frontier, frontier.queue[i], end, sides)
        untried = later_end - i - 1
        ways += untried * (untried - 1) // 2
        for j in range(i + 1, later_end):
            ways += unseen_neighbours(frontier, frontier.queue[j], sides)
        dequeue(frontier, end, later_end)
    return ways


cdef int read_steps(object by_phase, Steps* steps) except -1:
    cdef int phase, side, column
    cdef key layers, rows, cols
    if not (0 < len(by_phase) <= MOST_PHASES and len(by_phase[0]) <= MOST_SIDES):
        raise ValueError("a lattice has too many phases or neighbours")
    steps.phases, steps.sides = len(by_phase), len(by_phase[0])
    for phase in range(steps.phases):
        for side in range(steps.sides):
            layers, rows, cols = by_phase[phase][side]
            if max(abs(layers), abs(rows), abs(cols)) > 1:
                raise ValueError("a neighbour is too far away")
            steps.step[phase][side][0], steps.step[phase][side][1], steps.step[phase][side][2] = layers, rows, cols
            steps.gap[phase][side] = (layers * (1 << AXIS_BITS) + rows) * (1 << AXIS_BITS) + cols
    for column in range(64):
        steps.columns[column % steps.phases] |= bit(column)
    return 0


@cython.final
cdef class Animals(Tree):
    """Animals(vertices, roots, size, steps): the connected sets of `size` cells whose least vertex is a root.

    A vertex is (neighbours, keys of its cells), `roots` ascend, and `steps` lead from a cell of each phase to
    its neighbours. If a set's root is not among the first `connected` vertices, it counts only if its cells are
    connected too. With `moves`, the identity first, sets are for listing: one counts only if none of its turned
    forms comes before it. With `box`, (rows, cols), a set must touch column 0, and only forms that fit compete.
    """

    cdef Frontier frontier
    cdef Steps steps
    cdef Orbit* orbits
    cdef Level* levels
    cdef Move* moves
    cdef int* roots
    cdef int n_vertices, n_roots, n_moves, connected, size, rows, cols
    cdef bint holes, count_ahead
    cdef bint backwards  # branches run from the newest neighbour: a straight row and its kin come first

    def __cinit__(self, list vertices, roots, int size, steps, connected=None, bint holes=True, moves=(), box=(0, 0)):
        cdef int i
        is_solid = any([step[0] for own in steps for step in own])
        if not 0 < size <= (MOST_SOLID_CELLS if is_solid else MOST_CELLS):
            raise ValueError("cannot enumerate that")
        read_steps(steps, &self.steps)
        self.reserve(size + 1)
        self.count_words = 4
        self.n_vertices, self.n_roots, self.n_moves = len(vertices), len(roots), len(moves)
        self.connected = self.n_vertices if connected is None else connected
        self.size, self.holes = size, holes
        self.rows, self.cols = box
        self.roots = <int*>self.arena.take(self.n_roots, sizeof(int))
        for i in range(self.n_roots):
            self.roots[i] = roots[i] % len(vertices)
        self.moves = <Move*>self.arena.take(self.n_moves, sizeof(Move))
        for i in range(self.n_moves):
            read_move(moves[i], self.moves + i)
        self.levels = <Level*>self.arena.take(size + 2, sizeof(Level))
        self.count_ahead = holes and not moves and self.connected == self.n_vertices
        self.backwards = self.n_moves and not self.cols  # else few of the early sets would be least forms
        self.read_vertices(vertices)

    cdef int read_vertices(self, list vertices) except -1:
        cdef int i, k, sides = self.steps.sides
        cdef int* table = <int*>self.arena.take(self.n_vertices * sides, sizeof(int))
        self.orbits = <Orbit*>self.arena.take(self.n_vertices, sizeof(Orbit))
        self.frontier.neighbours = table
        self.frontier.seen = <char*>self.arena.take(self.n_vertices + 1, 1)
        self.frontier.queue = <int*>self.arena.take(sides * (self.size + 2), sizeof(int))
        self.frontier.seen[self.n_vertices] = True
        for i, (neighbours, cells) in enumerate(vertices):
            if not (0 < len(cells) <= LONGEST_ORBIT and len(neighbours) <= sides):
                raise ValueError("a vertex is too large")
            self.orbits[i].size = len(cells)
            self.count_ahead &= len(cells) == 1
            for k in range(len(cells)):
                self.orbits[i].cells[k] = cells[k]
            for k in range(sides):
                table[i * sides + k] = neighbours[k] % len(vertices) if k < len(neighbours) else self.n_vertices
        return 0

    cdef int branches(self) noexcept nogil:
        cdef Level* level = self.levels + self.depth
        self.work += 2
        if self.depth == 0:
            return self.n_roots
        if level.size >= self.size:
            self.weight = 1
            return SOLVED if level.size == self.size and self.accepts() else 0
        if self.count_ahead and level.size == self.size - 3:
            self.weight = self.completions(level.first, level.end)
            return SOLVED
        return level.end - level.first

    cdef void descend(self, int branch) noexcept nogil:
        cdef Level* level = self.levels + self.depth
        if self.backwards and self.depth:
            branch = level.end - level.first - 1 - branch
        cdef int vertex = self.frontier.queue[level.first + branch] if self.depth else self.roots[branch]
        if self.depth == 0:
            memset(self.frontier.seen, False, self.n_vertices)
            memset(self.frontier.seen, True, vertex + 1)
        level[1].first = level.first + branch + 1 if self.depth else 0
        level[1].end = enqueue(self.frontier, vertex, level.end, self.steps.sides)
        level[1].size = level.size + self.orbits[vertex].size
        self.choice[self.depth] = vertex
        self.depth += 1

    cdef void ascend(self) noexcept nogil:
        self.depth -= 1
        dequeue(self.frontier, self.levels[self.depth].end, self.levels[self.depth + 1].end)

    cdef inline word completions(self, int first, int end) noexcept nogil:
        """The usual numbers of sides are spelt out, so that the compiler unrolls the loops over them."""
        self.work += (end - first) * (end - first) * self.steps.sides // 8
        if self.steps.sides == 3:
            return ways_to_add_three(self.frontier, first, end, 3)
        if self.steps.sides == 4:
            return ways_to_add_three(self.frontier, first, end, 4)
        if self.steps.sides == 6:
            return ways_to_add_three(self.frontier, first, end, 6)
        return ways_to_add_three(self.frontier, first, end, self.steps.sides)

    cdef bint accepts(self) noexcept nogil:
        cdef key cells[MOST_CELLS]
        cdef int depth, i, count = 0
        cdef bint may_be_apart = self.choice[0] >= self.connected
        if self.holes and not may_be_apart and not self.n_moves:
            return True
        for depth in range(self.depth):
            for i in range(self.orbits[self.choice[depth]].size):
                cells[count] = self.orbits[self.choice[depth]].cells[i]
                count += 1
        self.work += 4 * count
        if may_be_apart and not is_connected(cells, count, &self.steps):
            return False
        if not self.holes and has_hole(cells, count, &self.steps):
            return False
        return not self.n_moves or self.comes_first(cells, count)

    cdef bint comes_first(self, const key* cells, int count) noexcept nogil:
        cdef key own[MOST_CELLS]
        cdef key other[MOST_CELLS]
        cdef int spans[3]
        cdef int i, left = coordinate(cells[0], 2)
        for i in range(count):
            left = min(left, coordinate(cells[i], 2))
        if self.cols and left:
            return False
        map_cells(cells, count, self.moves, own)
        sort_numbers(own, count)
        for i in range(1, self.n_moves):
            self.work += count
            map_cells(cells, count, self.moves + i, other)
            if least_key(other, count) > own[0]:
                continue
            sort_numbers(other, count)
            if compare_forms(other, own, count) < 0:
                measure(other, count, spans)
                if not self.cols or (spans[1] <= self.rows and spans[2] <= self.cols):
                    return False
        return True


cdef inline key least_key(const key* cells, int count) noexcept nogil:
    cdef key cell, least = cells[0]
    for cell in cells[:count]:
        least = min(least, cell)
    return least
