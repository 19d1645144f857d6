"""Redelmeier's enumeration of connected sets, on a graph whose vertices are cells or symmetric groups of cells.

Each node of the tree is a connected set, with a queue of untried neighbours. Branch k adds the k-th of them
and gives up the ones before, so no set is reached twice.

A count does not visit the last three levels. With u untried vertices, and for each vertex its g unseen and its
d untried neighbours, the ways to add three are those with three, two and one of the untried:

    C(u, 3)  +  sum over unseen of d (u - 1) - C(d, 2)  +  sum over unseen of d g  +  sum over untried of C(g, 2),

less twice the triangles of one untried and two unseen vertices. The sums are kept up to date as vertices change.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memset

from fastpoly._core.bits cimport bit, on_baseline, word
from fastpoly._core.sorting cimport sort_numbers
from fastpoly._core.tree cimport SOLVED, Tree
from fastpoly.shapes.affine cimport MOST_PHASES, Move, map_cells, read_move
from fastpoly.shapes.geometry cimport AXIS_BITS, compare_forms, coordinate, key, measure
from fastpoly.shapes.wholeness cimport MOST_CELLS, MOST_SIDES, MOST_SOLID_CELLS, Steps, has_hole, is_connected

cdef enum:
    LONGEST_ORBIT = 6
    LAST_CELLS = 5  # so many are counted within one node, three of them by formula

    # The status of a vertex: one of these kinds, plus its g and its d in fields of four bits.
    TRIED = 0
    UNTRIED = 1
    UNSEEN = 2
    KIND = 3
    G = 1 << 2
    D = 1 << 6
    STATUSES = 1 << 10
    MOST_SECONDS = 18


cdef struct Orbit:
    int size
    key cells[LONGEST_ORBIT]


cdef struct Level:
    int first, end  # the untried vertices, in the queue
    int size  # cells so far


cdef struct Untried:
    const int* neighbours  # `sides` for each vertex: distinct, but padded with a vertex that counts as seen
    char* seen  # by vertex: it is or was in the queue, on this path
    int* queue


cdef inline int enqueue(Untried frontier, int vertex, int end, int sides) noexcept nogil:
    """Queue the vertex's unseen neighbours from `end` on, and return the new end."""
    cdef int side, neighbour
    for side in range(sides):
        neighbour = frontier.queue[end] = frontier.neighbours[vertex * sides + side]
        end += 1 - frontier.seen[neighbour]
        frontier.seen[neighbour] = 1
    return end


cdef inline void dequeue(Untried frontier, int first, int end) noexcept nogil:
    cdef int i
    for i in range(first, end):
        frontier.seen[frontier.queue[i]] = False


# Counting the last levels

cdef struct Sums:
    int edges  # the sum of d over the unseen
    int rest  # all that does not depend on u


cdef struct Second:  # a vertex two steps away
    int vertex
    int through  # a bit for each neighbour that leads to it


cdef struct Statuses:
    const int* neighbours
    const unsigned short* links  # beside each neighbour: a bit for each other that touches it; NULL if none does
    unsigned int* of  # by vertex. The fields of the padding overflow, away from its kind
    int* queue
    const Second* seconds  # MOST_SECONDS for each vertex; NULL if there are triangles, or three ways to a second
    int n_seconds  # the most that are in use


# By status, what `Sums.rest` gains from a vertex, and from each neighbour, when it is queued and when it is tried.
cdef signed char OWN_IF_QUEUED[STATUSES]
cdef signed char OWN_IF_TRIED[STATUSES]
cdef signed char BESIDE_QUEUED[3][STATUSES]  # by how many of its neighbours are
cdef signed char EDGES_IF_QUEUED[STATUSES]  # what `Sums.edges` gains
cdef signed char BESIDE_TRIED[STATUSES]
cdef unsigned char BITS_IN[1 << MOST_SIDES]


cdef void fill_tables() noexcept:
    cdef int i, g, d
    for i in range(STATUSES):
        g, d = i // G % 16, i // D
        OWN_IF_QUEUED[i] = d * (d - 1) // 2 + g * (g - 1) // 2 - d * g if i & KIND == UNSEEN else 0
        EDGES_IF_QUEUED[i] = g - d if i & KIND == UNSEEN else 0
        OWN_IF_TRIED[i] = -g * (g - 1) // 2
        BESIDE_QUEUED[1][i] = g - 2 * d - 1 if i & KIND == UNSEEN else 1 - g if i & KIND == UNTRIED else 0
        BESIDE_QUEUED[2][i] = 2 * BESIDE_QUEUED[1][i] + (-3 if i & KIND == UNSEEN else i & UNTRIED)
        BESIDE_TRIED[i] = d - 1 - g if i & KIND == UNSEEN else 0
    for i in range(1 << MOST_SIDES):
        BITS_IN[i] = BITS_IN[i >> 1] + (i & 1)


fill_tables()


cdef inline void set_kind(Statuses statuses, int vertex, int old, int new, int sides) noexcept nogil:
    cdef int side
    cdef unsigned int change = G * ((new == UNSEEN) - (old == UNSEEN)) + D * ((new == UNTRIED) - (old == UNTRIED))
    statuses.of[vertex] += new - old
    for side in range(sides):
        statuses.of[statuses.neighbours[vertex * sides + side]] += change


cdef inline Sums advance(Statuses statuses, Sums sums, int vertex, bint queued, int sides) noexcept nogil:
    """Make an unseen vertex untried if `queued`, and otherwise an untried one tried."""
    cdef unsigned int* other
    cdef unsigned int side, links, unseen = 0, untried = 0, own = statuses.of[vertex] % STATUSES
    sums.edges += EDGES_IF_QUEUED[own] if queued else -<int>(own // G % 16)
    sums.rest += OWN_IF_QUEUED[own] if queued else OWN_IF_TRIED[own]
    statuses.of[vertex] -= 1
    for side in range(<unsigned int>sides):
        other = statuses.of + statuses.neighbours[vertex * sides + side]
        sums.rest += BESIDE_QUEUED[1][other[0] % STATUSES] if queued else BESIDE_TRIED[other[0] % STATUSES]
        if statuses.links:
            unseen |= (other[0] >> 1 & 1) << side
            untried |= (other[0] & 1) << side
        other[0] += D - G if queued else -D
    for side in range(<unsigned int>sides if statuses.links else 0):
        links = statuses.links[vertex * sides + side] & -(unseen >> side & 1)
        sums.rest += 2 * BITS_IN[links & untried] - BITS_IN[links & unseen] if queued else BITS_IN[links & unseen]
    return sums


cdef inline int64_t ways_to_add_three(Sums sums, int64_t untried) noexcept nogil:
    return untried * (untried - 1) * (untried - 2) // 6 + sums.edges * (untried - 1) + sums.rest


cdef inline int64_t ways_past(Statuses statuses, Sums sums, int vertex, int untried, int sides) noexcept nogil:
    """The ways to add three once a vertex's unseen neighbours are queued, found without queueing them."""
    cdef const Second* second = statuses.seconds + vertex * MOST_SECONDS
    cdef unsigned int i, status, unseen = 0
    for i in range(<unsigned int>sides):
        status = statuses.of[statuses.neighbours[vertex * sides + i]] % STATUSES
        unseen |= (status >> 1 & 1) << i
        sums.edges += EDGES_IF_QUEUED[status]
        sums.rest += OWN_IF_QUEUED[status]
    for i in range(<unsigned int>statuses.n_seconds):
        sums.rest += BESIDE_QUEUED[BITS_IN[second[i].through & unseen]][statuses.of[second[i].vertex] % STATUSES]
    return ways_to_add_three(sums, untried + BITS_IN[unseen])


cdef inline word ways_to_add(Statuses statuses, Sums sums, int first, int end, int left, int sides) noexcept nogil:
    """Of four or five cells, to the set whose untried vertices these are. They are left so."""
    cdef word ways = 0
    cdef int i, j, side, later_end
    cdef Sums child
    for i in range(first, end):
        child = sums = advance(statuses, sums, statuses.queue[i], False, sides)
        if left == 4 and statuses.seconds:
            ways += ways_past(statuses, sums, statuses.queue[i], end - i - 1, sides)
            continue
        later_end = end
        for side in range(sides):
            statuses.queue[later_end] = statuses.neighbours[statuses.queue[i] * sides + side]
            later_end += statuses.of[statuses.queue[later_end]] >> 1 & 1
        for j in range(end, later_end):
            child = advance(statuses, child, statuses.queue[j], True, sides)
        if left == 4:
            ways += ways_to_add_three(child, later_end - i - 1)
        else:
            add_ways_of_four(&ways, statuses, child, i + 1, later_end, sides)
        for j in range(end, later_end):
            set_kind(statuses, statuses.queue[j], UNTRIED, UNSEEN, sides)
    for i in range(first, end):
        set_kind(statuses, statuses.queue[i], TRIED, UNTRIED, sides)
    return ways


cdef on_baseline add_ways_of_four(
    word* ways, Statuses statuses, Sums sums, int first, int end, int sides
) noexcept nogil:
    """The usual lattices are spelt out, so that the compiler unrolls the loops over their sides."""
    if statuses.links and sides == 6:
        ways[0] += ways_to_add(statuses, sums, first, end, 4, 6)
    elif statuses.links:
        ways[0] += ways_to_add(statuses, sums, first, end, 4, sides)
    elif sides == 3:
        ways[0] += ways_to_add(statuses, sums, first, end, 4, 3)
    elif sides == 6:
        ways[0] += ways_to_add(statuses, sums, first, end, 4, 6)
    else:
        ways[0] += ways_to_add(statuses, sums, first, end, 4, sides)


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

    cdef Untried frontier
    cdef Statuses statuses  # with `count_ahead`. Between nodes, no vertex is marked as untried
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
        if self.count_ahead:
            self.statuses.neighbours, self.statuses.queue = self.frontier.neighbours, self.frontier.queue
            self.statuses.of = <unsigned int*>self.arena.take(self.n_vertices + 1, sizeof(int))
            self.find_links(vertices)

    def width(self):
        """The branches of a node that is counted whole. The paths of earlier releases go two levels further."""
        cdef Level* level = self.levels + self.depth
        return level.end - level.first if level.size < self.size - 3 else 0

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

    cdef int find_links(self, list vertices) except -1:
        """Or, if there are none, the seconds."""
        cdef int i, side, other, sides = self.steps.sides
        cdef unsigned short* links = <unsigned short*>self.arena.take(self.n_vertices * sides, sizeof(short))
        cdef Second* seconds = <Second*>self.arena.take(self.n_vertices * MOST_SECONDS, sizeof(Second))
        self.statuses.seconds = seconds
        for i in range(self.n_vertices):
            through = {}
            for side, neighbour in enumerate(vertices[i][0]):
                for other in vertices[neighbour][0]:
                    through[other] = through.get(other, 0) | 1 << side
            through.pop(i, None)
            for side, neighbour in enumerate(vertices[i][0]):
                links[i * sides + side] = through.get(neighbour, 0)
                if links[i * sides + side]:
                    self.statuses.links, self.statuses.seconds = links, NULL
            for side, other in enumerate(through):
                if side == MOST_SECONDS or BITS_IN[<int>through[other]] > 2:
                    self.statuses.seconds = NULL
                    break
                seconds[i * MOST_SECONDS + side] = Second(other, through[other])
                self.statuses.n_seconds = max(self.statuses.n_seconds, side + 1)
        return 0

    cdef int branches(self) noexcept nogil:
        cdef Level* level = self.levels + self.depth
        self.work += 2
        if self.depth == 0:
            return self.n_roots
        if level.size >= self.size:
            self.weight = 1
            return SOLVED if level.size == self.size and self.accepts() else 0
        if self.count_ahead and 3 <= self.size - level.size <= LAST_CELLS:
            self.weight = self.completions(level.first, level.end, self.size - level.size)
            return SOLVED
        return level.end - level.first

    cdef void descend(self, int branch) noexcept nogil:
        cdef Level* level = self.levels + self.depth
        if self.backwards and self.depth:
            branch = level.end - level.first - 1 - branch
        cdef int i, vertex = self.frontier.queue[level.first + branch] if self.depth else self.roots[branch]
        if self.depth == 0:
            memset(self.frontier.seen, False, self.n_vertices)
            memset(self.frontier.seen, True, vertex + 1)
            if self.count_ahead:
                memset(self.statuses.of, 0, (self.n_vertices + 1) * sizeof(int))
                for i in range(vertex + 1, self.n_vertices):
                    set_kind(self.statuses, i, TRIED, UNSEEN, self.steps.sides)
        level[1].first = level.first + branch + 1 if self.depth else 0
        level[1].end = enqueue(self.frontier, vertex, level.end, self.steps.sides)
        level[1].size = level.size + self.orbits[vertex].size
        self.set_kinds(level.end, level[1].end, UNSEEN, TRIED)
        self.choice[self.depth] = vertex
        self.depth += 1

    cdef void ascend(self) noexcept nogil:
        self.depth -= 1
        dequeue(self.frontier, self.levels[self.depth].end, self.levels[self.depth + 1].end)
        self.set_kinds(self.levels[self.depth].end, self.levels[self.depth + 1].end, TRIED, UNSEEN)

    cdef inline void set_kinds(self, int first, int end, int old, int new) noexcept nogil:
        cdef int i
        for i in range(first, end if self.count_ahead else first):
            set_kind(self.statuses, self.frontier.queue[i], old, new, self.steps.sides)

    cdef word completions(self, int first, int end, int left) noexcept nogil:
        """The sums are what trying every vertex takes from them."""
        cdef Sums sums = Sums(0, 0)
        cdef int i, sides = self.steps.sides
        self.set_kinds(first, end, TRIED, UNTRIED)
        for i in range(first, end):
            sums = advance(self.statuses, sums, self.frontier.queue[i], False, sides)
        self.set_kinds(first, end, TRIED, UNTRIED)
        sums = Sums(-sums.edges, -sums.rest)
        cdef word ways = ways_to_add_three(sums, end - first)
        if left > 3:
            ways = ways_to_add(self.statuses, sums, first, end, left, sides)
        self.set_kinds(first, end, UNTRIED, TRIED)
        self.work += (end - first) * (end - first + sides) * sides * sides // 8
        return ways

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
