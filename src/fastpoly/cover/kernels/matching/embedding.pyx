"""Draws a graph in the plane, by the left-right test of de Fraysseix and Rosenstiehl, and orients it for Kasteleyn.

A depth-first search makes each edge a tree edge, which points away from the root, or a back edge, which
returns to an ancestor. The graph is planar if each back edge can be put to the left or the right of the tree.
Edges are numbered from 1. Edge e has two darts: 2e leaves its source, and 2e + 1 leaves its target.
"""

cimport cython

from fastpoly._core.arena cimport Arena
from fastpoly.cover.model cimport count_ints, ints, pack_ints

cdef enum:
    NONE = 0  # as an edge or a dart


cdef struct Vertex:
    int height  # in the tree, from 1; 0 until it is reached
    int parent  # the tree edge that leads here
    int cursor  # the next edge or dart that the search will take from here
    int dart  # any dart that leaves it
    int left, right  # the darts beside which returning back edges are drawn


cdef struct Edge:
    int source, target
    int low, second_low  # the two lowest heights to which it and its subtree return
    int nesting  # edges leave a vertex in this order
    int sibling  # the next edge in that order
    int lowest_return  # a back edge that reaches `low`
    int conflicts_before  # the height of the stack of conflicts when the search took it
    int relative  # `is_left` is relative to this edge's side; within a run, the next lower back edge
    bint is_left


cdef struct Run:
    int low, high  # the ends of a chain of back edges that lie on one side


cdef struct Conflict:
    Run left, right  # they must lie on opposite sides


cdef struct Face:
    int undecided  # how many of its darts have no direction yet
    int darts  # the exclusive or of those
    bint odd  # whether an odd number of the others point along it


cdef inline Conflict swapped(Conflict conflict) noexcept nogil:
    return Conflict(conflict.right, conflict.left)


@cython.final
cdef class Embedding:
    """Embedding(n_vertices, ends), where `ends` holds two vertices for each edge. No loops, and no edge twice."""

    cdef Arena arena
    cdef readonly bint is_planar
    cdef int n_vertices, n_edges, n_conflicts
    cdef bytes ends
    cdef Vertex* vertices
    cdef Edge* edges
    cdef Conflict* conflicts
    cdef int* after  # by dart: the next one round the vertex that it leaves
    cdef int* before
    cdef int* scratch

    def __cinit__(self, int n_vertices, bytes ends not None):
        cdef int end
        self.arena, self.ends = Arena(), ends
        self.n_vertices, self.n_edges = n_vertices, count_ints(ends) // 2
        cdef const int* given = ints(ends)
        for end in given[:2 * self.n_edges]:
            if not 0 <= end < n_vertices:
                raise ValueError("an edge ends at no vertex")
        if self.n_edges > 3 * <Py_ssize_t>n_vertices:
            return
        self.vertices = <Vertex*>self.arena.take(n_vertices, sizeof(Vertex))
        self.edges = <Edge*>self.arena.take(self.n_edges + 1, sizeof(Edge))
        self.conflicts = <Conflict*>self.arena.take(self.n_edges + 1, sizeof(Conflict))
        self.after = <int*>self.arena.take(self.n_edges + 1, 2 * sizeof(int))
        self.before = <int*>self.arena.take(self.n_edges + 1, 2 * sizeof(int))
        self.scratch = <int*>self.arena.take(4 * <Py_ssize_t>n_vertices + 4, sizeof(int))
        with nogil:
            self.grow_trees(given)
            self.sort_edges()
            self.is_planar = self.choose_sides()
            if self.is_planar:
                self.settle_sides()
                self.sort_edges()
                self.draw()

    def around(self, int vertex):
        """The neighbours of a vertex, in their order round it."""
        if not (self.is_planar and 0 <= vertex < self.n_vertices):
            raise ValueError("that vertex is not drawn")
        cdef int dart = self.vertices[vertex].dart
        neighbours = []
        while dart != NONE:
            neighbours.append(self.edges[dart >> 1].source if dart & 1 else self.edges[dart >> 1].target)
            dart = NONE if self.after[dart] == self.vertices[vertex].dart else self.after[dart]
        return neighbours

    def signs(self):
        """1 or -1 for each edge as given: a direction in which an odd number point along each face but one.

        Tree edges keep theirs. The others join the faces in a tree, which is settled from its leaves. That this
        reaches every edge is Euler's formula, and so proves that the drawing is planar.
        """
        if not self.is_planar:
            raise ValueError("the graph is not drawn")
        cdef Arena arena = Arena()
        cdef int first, dart, edge, n_darts = 2 * self.n_edges + 2
        cdef Face* faces = <Face*>arena.take(n_darts, sizeof(Face))  # by their first darts
        cdef int* face_of = <int*>arena.take(n_darts, sizeof(int))
        cdef int* sign = <int*>arena.take(self.n_edges + 1, sizeof(int))
        cdef Face* face
        for first in range(2, n_darts):
            dart = first
            while face_of[dart] == NONE:
                face_of[dart] = first
                if self.is_tree_edge(dart >> 1):
                    sign[dart >> 1] = 1
                    faces[first].odd ^= not dart & 1
                else:
                    faces[first].undecided += 1
                    faces[first].darts ^= dart
                dart = self.after[dart ^ 1]
        for first in range(2, n_darts):
            face = faces + first
            while face.undecided == 1:
                dart, face.undecided = face.darts, 0
                sign[dart >> 1] = 1 if dart & 1 == face.odd else -1
                faces[face_of[dart ^ 1]].odd ^= face.odd
                face = faces + face_of[dart ^ 1]
                face.undecided -= 1
                face.darts ^= dart ^ 1
        for edge in range(1, self.n_edges + 1):
            if sign[edge] == 0:
                raise AssertionError("a planar drawing must satisfy Euler's formula")
            if self.edges[edge].source != ints(self.ends)[2 * edge - 2]:
                sign[edge] = -sign[edge]
        return pack_ints(sign + 1, self.n_edges)

    cdef inline bint is_tree_edge(self, int edge) noexcept nogil:
        return self.vertices[self.edges[edge].target].parent == edge

    cdef void grow_trees(self, const int* ends) noexcept nogil:
        """Direct each edge, and find how low it returns. Meanwhile `after` chains the ends at each vertex."""
        cdef Vertex* vertices = self.vertices
        cdef Edge* edge
        cdef int root, here, end
        for end in range(2 * self.n_edges + 1, 1, -1):
            self.after[end], vertices[ends[end - 2]].cursor = vertices[ends[end - 2]].cursor, end
        for root in range(self.n_vertices):
            if vertices[root].height:
                continue
            here, vertices[root].height = root, 1
            while here != root or vertices[here].cursor != NONE:
                end = vertices[here].cursor
                if end == NONE:
                    edge = self.edges + vertices[here].parent
                    here = edge.source
                    self.pass_lows_up(edge)
                    continue
                edge, vertices[here].cursor = self.edges + (end >> 1), self.after[end]
                if edge.low:
                    continue
                edge.source, edge.target = here, ends[(end ^ 1) - 2]
                edge.low = edge.second_low = vertices[here].height
                if vertices[edge.target].height:
                    edge.low = vertices[edge.target].height
                    self.pass_lows_up(edge)
                else:
                    here = edge.target
                    vertices[here].height, vertices[here].parent = edge.low + 1, end >> 1

    cdef void pass_lows_up(self, Edge* edge) noexcept nogil:
        cdef Edge* parent = self.edges + self.vertices[edge.source].parent
        edge.nesting = 2 * edge.low - 2 + (edge.second_low < self.vertices[edge.source].height)
        if edge.low < parent.low:
            parent.low, parent.second_low = edge.low, min(parent.low, edge.second_low)
        else:
            parent.second_low = min(parent.second_low, edge.low if edge.low > parent.low else edge.second_low)

    cdef void sort_edges(self) noexcept nogil:
        """Chain the edges that leave each vertex from its cursor, by their nesting: a bucket sort."""
        cdef int* bucket = self.scratch + 2 * self.n_vertices
        cdef int edge, nesting
        for edge in range(1, self.n_edges + 1):
            nesting = self.edges[edge].nesting
            self.edges[edge].sibling, bucket[nesting] = bucket[nesting], edge
        for nesting in range(2 * self.n_vertices, -2 * self.n_vertices - 1, -1):
            while bucket[nesting] != NONE:
                edge = bucket[nesting]
                bucket[nesting] = self.edges[edge].sibling
                self.edges[edge].sibling = self.vertices[self.edges[edge].source].cursor
                self.vertices[self.edges[edge].source].cursor = edge

    cdef bint choose_sides(self) noexcept nogil:
        """Walk the trees again, and put each back edge on a side relative to others. False if that fails."""
        cdef Vertex* vertices = self.vertices
        cdef Edge* parent
        cdef int root, here, edge
        for root in range(self.n_vertices):
            here = root
            while vertices[root].parent == NONE and (here != root or vertices[here].cursor != NONE):
                edge = vertices[here].cursor
                if edge == NONE:
                    edge = vertices[here].parent
                    here = self.edges[edge].source
                    self.leave_subtree(edge)
                else:
                    vertices[here].cursor = self.edges[edge].sibling
                    self.edges[edge].conflicts_before = self.n_conflicts
                    if self.is_tree_edge(edge):
                        here = self.edges[edge].target
                        continue
                    self.edges[edge].lowest_return = edge
                    self.push(Conflict(Run(NONE, NONE), Run(edge, edge)))
                if self.edges[edge].low < vertices[here].height:
                    parent = self.edges + vertices[here].parent
                    if parent.lowest_return == NONE:
                        parent.lowest_return = self.edges[edge].lowest_return
                    elif not self.fit_beside_siblings(self.edges + edge, parent):
                        return False
        return True

    cdef inline void push(self, Conflict conflict) noexcept nogil:
        self.conflicts[self.n_conflicts] = conflict
        self.n_conflicts += 1

    cdef inline Conflict pop(self) noexcept nogil:
        self.n_conflicts -= 1
        return self.conflicts[self.n_conflicts]

    cdef inline bint crosses(self, Run run, const Edge* edge) noexcept nogil:
        return run.high != NONE and self.edges[run.high].low > edge.low

    cdef inline void extend(self, Run* run, Run lower) noexcept nogil:
        if lower.high != NONE:
            if run.high == NONE:
                run.high = lower.high
            else:
                self.edges[run.low].relative = lower.high
            run.low = lower.low

    cdef bint fit_beside_siblings(self, const Edge* edge, const Edge* parent) noexcept nogil:
        """All that returns from `edge` goes on one side, and what it would cross on the other."""
        cdef Conflict top, merged = Conflict(Run(NONE, NONE), Run(NONE, NONE))
        while self.n_conflicts > edge.conflicts_before:
            top = self.pop()
            top = top if top.left.high == NONE else swapped(top)
            if top.left.high != NONE:
                return False
            if self.edges[top.right.low].low > parent.low:
                self.extend(&merged.right, top.right)
            else:
                self.edges[top.right.low].relative = parent.lowest_return
        while self.n_conflicts:
            top = self.conflicts[self.n_conflicts - 1]
            top = swapped(top) if self.crosses(top.right, edge) else top
            if self.crosses(top.right, edge):
                return False
            if not self.crosses(top.left, edge):
                break
            self.pop()
            self.extend(&merged.right, top.right)
            self.extend(&merged.left, top.left)
        if merged.left.high != NONE or merged.right.high != NONE:
            self.push(merged)
        return True

    cdef void leave_subtree(self, int edge) noexcept nogil:
        """Drop the back edges that end at the source of a tree edge, which takes the side of the highest other."""
        cdef int source = self.edges[edge].source, left, right
        cdef Conflict* top
        while self.n_conflicts:
            top = self.conflicts + self.n_conflicts - 1
            self.trim(&top.left, top.right, source)
            self.trim(&top.right, top.left, source)
            left, right = top.left.high, top.right.high
            if left != NONE or right != NONE:
                if self.edges[edge].low < self.vertices[source].height:
                    self.edges[edge].relative = (
                        left if right == NONE or (left != NONE and self.edges[left].low > self.edges[right].low)
                        else right
                    )
                return
            self.pop()

    cdef inline void trim(self, Run* run, Run other, int vertex) noexcept nogil:
        while run.high != NONE and self.edges[run.high].target == vertex:
            run.high = NONE if run.high == run.low else self.edges[run.high].relative
        if run.high == NONE and run.low != NONE:
            self.edges[run.low].relative, self.edges[run.low].is_left = other.low, other.low != NONE
            run.low = NONE

    cdef void settle_sides(self) noexcept nogil:
        """Make every side absolute, and order the left edges before the right ones, outermost first."""
        cdef int* chain = self.before
        cdef int edge, last, length = 0
        for edge in range(1, self.n_edges + 1):
            last = edge
            while self.edges[last].relative != NONE:
                chain[length], last = last, self.edges[last].relative
                length += 1
            while length:
                length -= 1
                self.edges[chain[length]].is_left ^= self.edges[last].is_left
                last = chain[length]
                self.edges[last].relative = NONE
            if self.edges[edge].is_left:
                self.edges[edge].nesting = -1 - self.edges[edge].nesting

    cdef inline void insert(self, int dart, int previous) noexcept nogil:
        self.before[dart], self.after[dart] = previous, self.after[previous]
        self.before[self.after[previous]] = dart
        self.after[previous] = dart

    cdef inline void append(self, int dart, Vertex* vertex) noexcept nogil:
        if vertex.dart == NONE:
            vertex.dart = self.before[dart] = self.after[dart] = dart
        else:
            self.insert(dart, self.before[vertex.dart])

    cdef void draw(self) noexcept nogil:
        """Put the darts in order round each vertex: a back edge arrives beside the tree edge that led to it."""
        cdef Vertex* vertices = self.vertices
        cdef Vertex* target
        cdef int root, here, edge
        for root in range(self.n_vertices):
            here = root
            while vertices[root].parent == NONE and (here != root or vertices[here].cursor != NONE):
                edge = vertices[here].cursor
                if edge == NONE:
                    here = self.edges[vertices[here].parent].source
                    continue
                vertices[here].cursor, target = self.edges[edge].sibling, vertices + self.edges[edge].target
                self.append(2 * edge, vertices + here)
                if self.is_tree_edge(edge):
                    self.append(2 * edge + 1, target)
                    vertices[here].left = vertices[here].right = 2 * edge
                    here = self.edges[edge].target
                elif self.edges[edge].is_left:
                    self.insert(2 * edge + 1, self.before[target.left])
                    if target.dart == target.left:
                        target.dart = 2 * edge + 1
                    target.left = 2 * edge + 1
                else:
                    self.insert(2 * edge + 1, target.right)
