"""A constraint beside a model's items: some vertices of a graph, as its options decide, must be connected.

CDCL enforces it by lazy clause generation (Ohrimenko, Stuckey and Codish, 2009). The reason for what follows is
a cut: vertices that are outside the region, and part one vertex from another that is inside.
"""

cimport cython
from libc.string cimport memset

from fastpoly._core.learning.cdcl cimport (
    ALWAYS, NEVER, Reason, begin_note, end_note, imply, is_false, is_true, note,
)
from fastpoly.cover.kernels.beliefs cimport chosen
from fastpoly.cover.model cimport count_ints, ints

from fastpoly.cover.model import pack

cdef enum:
    NONE = -1
    LAST_STAMP = 1 << 30


@cython.final
cdef class Region:
    """Region(options, defaults, when_chosen, edges).

    Each vertex has an option. With -1 it has none, and its byte of `defaults` stands for whether that is chosen.
    It is in the region if that is `when_chosen`. `edges` are pairs of vertices.
    """

    def __cinit__(self, bytes options not None, bytes defaults not None, bint when_chosen, bytes edges not None):
        cdef int i, vertex, option, ends = count_ints(edges)
        self.arena, self.data, self.size = Arena(), (options, defaults, when_chosen, edges), count_ints(options)
        if len(defaults) != self.size or ends % 2:
            raise ValueError("the arrays of a region differ in length")
        self.inside = <literal*>self.arena.take(self.size, sizeof(literal))
        self.start = <int*>self.arena.take(self.size + 2, sizeof(int))
        self.neighbour = <int*>self.arena.take(ends, sizeof(int))
        self.most_option = NONE
        for vertex in range(self.size):
            option = ints(options)[vertex]
            self.most_option = max(self.most_option, option)
            self.inside[vertex] = chosen(option) if option >= 0 else ALWAYS if defaults[vertex] else NEVER
            self.inside[vertex] ^= not when_chosen
        for vertex in ints(edges)[:ends]:
            if not 0 <= vertex < self.size:
                raise ValueError("an edge has an unknown vertex")
            self.start[vertex + 2] += 1
        for vertex in range(self.size):
            self.start[vertex + 2] += self.start[vertex + 1]
        for i in range(ends):
            vertex = ints(edges)[i]
            self.neighbour[self.start[vertex + 1]] = ints(edges)[i ^ 1]
            self.start[vertex + 1] += 1

    def __reduce__(self):
        return Region, self.data

    def within(self, options):
        """The same for the model that has only these options, in this order."""
        own, defaults, when_chosen, edges = self.data
        number = {option: index for index, option in enumerate(options)}
        renumbered = pack([number.get(option, NONE) for option in memoryview(own).cast("i")])
        return Region(renumbered, defaults, when_chosen, edges)

    def is_connected(self, cover):
        """Whether these options leave one region, or none. This shares nothing with the propagation."""
        cdef Arena arena = Arena()
        cdef int* stack = <int*>arena.take(self.size + 1, sizeof(int))
        cdef char* is_left = <char*>arena.take(self.size + self.most_option + 2, 1)  # inside, and not reached
        cdef char* is_chosen = is_left + self.size  # by variable
        cdef int option, vertex, other, left = 0, count
        for option in cover:
            if 0 <= option <= self.most_option:
                is_chosen[option + 1] = True
        for vertex in range(self.size):
            if is_chosen[self.inside[vertex] >> 1] != self.inside[vertex] & 1:
                is_left[vertex], stack[0] = True, vertex
                left += 1
        if not left:
            return True
        count, is_left[stack[0]] = 1, False
        while count:
            count, left = count - 1, left - 1
            vertex = stack[count]
            for other in self.neighbour[self.start[vertex]:self.start[vertex + 1]]:
                if is_left[other]:
                    stack[count], is_left[other] = other, False
                    count += 1
        return left == 0


cdef int spread(Region region, Solver* s, Flood* flood, int first, int barrier) noexcept nogil:
    """Flood from a vertex, as far as vertices that are outside. With a `barrier`, only those with that mark stop it.

    Returns a vertex that it reached and that is inside, or NONE.
    """
    cdef int vertex, other, head = 0, member = NONE
    flood.stamp += 1
    flood.queue[0], flood.mark[first], flood.n_queued, flood.n_walls = first, flood.stamp, 1, 0
    while head < flood.n_queued:
        vertex = flood.queue[head]
        head += 1
        if member == NONE and is_true(s, region.inside[vertex]):
            member = vertex
        for other in region.neighbour[region.start[vertex]:region.start[vertex + 1]]:
            if flood.mark[other] != flood.stamp:
                if flood.mark[other] == barrier if barrier else is_false(s, region.inside[other]):
                    flood.wall[flood.n_walls] = other
                    flood.n_walls += 1
                else:
                    flood.queue[flood.n_queued] = other
                    flood.n_queued += 1
                flood.mark[other] = flood.stamp
    s.steps += 1 + (head >> 2)
    return member


cdef Reason cut(Region region, Solver* s, Flood* flood, int root) noexcept nogil:
    """The root is inside, and the walls of the latest flood are outside."""
    cdef int vertex
    begin_note(s)
    note(s, region.inside[root])
    for vertex in flood.wall[:flood.n_walls]:
        note(s, region.inside[vertex] ^ 1)
    return end_note(s)


cdef void propagate_region(Region region, Solver* s, Flood* flood) noexcept nogil:
    cdef int vertex, other, member, before, root = 0
    cdef Reason reason
    while root < region.size and not is_true(s, region.inside[root]):
        root += 1
    if root == region.size:
        return
    if flood.stamp > LAST_STAMP:
        memset(flood.mark, 0, region.size * sizeof(int))
        flood.stamp = 0
    before = flood.stamp
    spread(region, s, flood, root, 0)
    for vertex in range(region.size):
        if flood.mark[vertex] > before or is_false(s, region.inside[vertex]):
            continue
        member = spread(region, s, flood, vertex, 0)
        if member != NONE:
            # Of this part's walls, only those that can be reached from the root without crossing them are needed.
            spread(region, s, flood, root, flood.stamp)
            imply(s, region.inside[member] ^ 1, cut(region, s, flood, root))
            return
        reason = cut(region, s, flood, root)
        for other in flood.queue[:flood.n_queued]:
            imply(s, region.inside[other] ^ 1, reason)
