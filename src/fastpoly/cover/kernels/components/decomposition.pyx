"""A tree decomposition of a model, by greedy elimination: of least degree, or of least fill.

The vertices are the primary items that can bind, and then the options that hold none of those. Two are adjacent
if their options can exclude each other. So once the options of a bag are decided, its subtrees are independent.
With `of_items`, secondary items are vertices too, and two are adjacent only if an option holds both.
"""

cimport cython
from libc.math cimport ldexp
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from heapq import heapify, heappop, heappush

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport next_random, word
from fastpoly.cover.model cimport SECONDARY, Model, degree, pack_ints

cdef enum:
    STEPS_PER_CHECK = 1 << 19


cdef struct Vertex:
    int* neighbours  # once it is eliminated, the rest of its bag
    int size, capacity
    int position  # in the order of elimination, from 1; 0 until then
    int64_t score, stamp


@cython.final
cdef class Decomposition:
    """Decomposition(model, of_items, by_fill, widest, effort, seed=0, check=None).

    Unless it `is_complete`, it met one of the two limits. A seed adds noise to the scores. `check` is
    called now and then, and may raise.
    """

    cdef Arena arena
    cdef Model model
    cdef Vertex* vertices  # by item, and then by option
    cdef int* owner  # by option: one of its vertices
    cdef int* order
    cdef int n_vertices, n_eliminated
    cdef int64_t stamp
    cdef bint of_items
    cdef word seed
    cdef object check
    cdef int64_t checked  # the work at its latest call
    cdef readonly bint is_complete
    cdef readonly int width  # the size of the largest bag, less 1
    cdef readonly double size  # the sum over the bags of 2 to the power of theirs
    cdef readonly int64_t work

    def __cinit__(
        self, Model model not None, bint of_items, bint by_fill, int widest, int64_t effort, word seed=0, check=None
    ):
        cdef int vertex, option, item
        self.arena, self.model, self.n_vertices = Arena(), model, model.n_items + model.n_options
        self.of_items, self.seed, self.check = of_items, seed, check
        self.vertices = <Vertex*>self.arena.take(self.n_vertices, sizeof(Vertex))
        self.owner = <int*>self.arena.take(model.n_options, sizeof(int))
        self.order = <int*>self.arena.take(self.n_vertices, sizeof(int))
        present = [item for item in range(model.n_items) if self.binds(item)]
        for option in range(model.n_options):
            self.owner[option] = model.n_items + option
            for item in model.item[model.start[option]:model.start[option + 1]]:
                if self.binds(item):
                    self.owner[option] = item
                    break
            else:
                present.append(model.n_items + option)
        for vertex in present:
            self.connect(vertex)
            if self.has_spent(effort):
                return
        self.is_complete = self.eliminate_all(present, by_fill, widest, effort)

    def elimination_order(self):
        return pack_ints(self.order, self.n_eliminated)

    def depths(self):
        """By item and then by option: how far from the tree's centroid its nearest bag is; -1 if it is no vertex."""
        if not self.is_complete:
            raise ValueError("the decomposition is not complete")
        cdef Arena arena = Arena()
        cdef int* parent = <int*>arena.take(self.n_vertices, sizeof(int))
        cdef int* size = <int*>arena.take(self.n_vertices, sizeof(int))  # of its subtree
        cdef int* heaviest = <int*>arena.take(self.n_vertices, sizeof(int))  # 1 + its child with the largest
        cdef int* level = <int*>arena.take(self.n_vertices, sizeof(int))  # of its bag, from 1
        cdef int* depth = <int*>arena.take(self.n_vertices, sizeof(int))
        cdef int i, vertex, other, centroid
        for vertex in range(self.n_vertices):
            depth[vertex] = parent[vertex] = -1
        for vertex in self.order[:self.n_eliminated]:
            size[vertex] += 1
            for other in self.vertices[vertex].neighbours[:self.vertices[vertex].size]:
                if parent[vertex] < 0 or self.vertices[other].position < self.vertices[parent[vertex]].position:
                    parent[vertex] = other
            other = parent[vertex]
            if other >= 0:
                size[other] += size[vertex]
                if not heaviest[other] or size[vertex] > size[heaviest[other] - 1]:
                    heaviest[other] = vertex + 1
        for i in reversed(range(self.n_eliminated)):
            vertex = self.order[i]
            if parent[vertex] < 0:
                centroid = vertex
                while heaviest[centroid] and 2 * size[heaviest[centroid] - 1] > size[vertex]:
                    centroid = heaviest[centroid] - 1
                level[centroid] = 1
                while centroid != vertex:
                    level[parent[centroid]], centroid = level[centroid] + 1, parent[centroid]
            elif not level[vertex]:
                level[vertex] = level[parent[vertex]] + 1
            depth[vertex] = level[vertex]
            for other in self.vertices[vertex].neighbours[:self.vertices[vertex].size]:
                depth[other] = min(depth[other], level[vertex])
        return pack_ints(depth, self.n_vertices)

    cdef int has_spent(self, int64_t effort) except -1:
        if self.work > self.checked + STEPS_PER_CHECK and self.check is not None:
            self.checked = self.work
            self.check()
        return self.work > effort

    cdef inline bint binds(self, int item) noexcept:
        cdef int low = self.model.low[item]
        return low > 0 or ((self.of_items or low != SECONDARY) and self.model.high[item] < self.model.supply[item])

    cdef int connect(self, int vertex) except -1:
        cdef Model model = self.model
        cdef int item, other, option = vertex - model.n_items
        cdef const int* options = &option if option >= 0 else model.user + model.user_start[vertex]
        cdef int i, count = 1 if option >= 0 else degree(model, vertex)
        self.stamp += 1
        self.vertices[vertex].stamp = self.stamp
        for i in range(count):
            self.work += 1 + (model.start[options[i] + 1] - model.start[options[i]]) // 4
            for item in model.item[model.start[options[i]]:model.start[options[i] + 1]]:
                if self.binds(item):
                    self.link(vertex, item)
                elif (
                    model.low[item] == SECONDARY and not self.of_items and self.owner[options[i]] == vertex
                    and self.vertices[item].stamp != self.stamp
                ):
                    self.vertices[item].stamp = self.stamp
                    self.work += degree(model, item) // 4
                    for other in model.user[model.user_start[item]:model.user_start[item + 1]]:
                        self.link(vertex, self.owner[other])
        return 0

    cdef inline int link(self, int vertex, int other) except -1:
        """Add a neighbour, unless it has the current stamp."""
        cdef Vertex* here = self.vertices + vertex
        cdef int* larger
        if self.vertices[other].stamp != self.stamp:
            self.vertices[other].stamp = self.stamp
            if here.size == here.capacity:
                here.capacity = 2 * here.capacity + 16
                larger = <int*>self.arena.take(here.capacity, sizeof(int))
                if here.size:
                    memcpy(larger, here.neighbours, here.size * sizeof(int))
                here.neighbours = larger
                self.work += 10
            here.neighbours[here.size] = other
            here.size += 1
        return 0

    cdef int eliminate_all(self, list present, bint by_fill, int widest, int64_t effort) except -1:
        cdef int vertex, other
        cdef int64_t entry
        cdef Vertex* here
        queue = [self.rescore(vertex, by_fill, widest) for vertex in present]
        heapify(queue)
        while queue and not self.has_spent(effort):
            entry = heappop(queue)
            here, vertex = self.vertices + entry % self.n_vertices, entry % self.n_vertices
            if here.position or here.score != entry // self.n_vertices:
                continue
            if here.size > widest:
                return False
            self.order[self.n_eliminated], self.width = vertex, max(self.width, here.size)
            self.n_eliminated += 1
            self.size += ldexp(1, here.size)
            here.position = self.n_eliminated
            for other in here.neighbours[:here.size]:
                self.replace(other, vertex)
            for other in here.neighbours[:here.size]:
                heappush(queue, self.rescore(other, by_fill, widest))
        return self.n_eliminated == len(present)

    cdef int replace(self, int vertex, int gone) except -1:
        """Link a vertex to the other neighbours of one that is eliminated."""
        cdef Vertex* here = self.vertices + vertex
        cdef int other, kept = 0
        self.stamp += 1
        here.stamp = self.stamp
        for other in here.neighbours[:here.size]:
            self.vertices[other].stamp, here.neighbours[kept] = self.stamp, other
            kept += other != gone
        here.size = kept
        for other in self.vertices[gone].neighbours[:self.vertices[gone].size]:
            self.link(vertex, other)
        self.work += 20 + here.size // 3
        return 0

    cdef int64_t rescore(self, int vertex, bint by_fill, int widest) noexcept:
        """Returns its entry in the queue."""
        cdef Vertex* here = self.vertices + vertex
        cdef int other, far
        here.score = here.size
        if by_fill and here.size > widest:
            here.score += widest * widest
        elif by_fill:
            self.stamp += 1
            for other in here.neighbours[:here.size]:
                self.vertices[other].stamp = self.stamp
            here.score = here.size * (here.size - 1)
            for other in here.neighbours[:here.size]:
                self.work += 1 + self.vertices[other].size // 6
                for far in self.vertices[other].neighbours[:self.vertices[other].size]:
                    here.score -= self.vertices[far].stamp == self.stamp
        if self.seed:
            here.score = here.score * <int64_t>(64 + next_random(&self.seed) % 24) // 16
        return here.score * self.n_vertices + vertex
