"""Two ways to build the diagram of a model's covers: by a merging scan, and by a walk of any search tree."""

cimport cython
from libc.stdint cimport int64_t
from libc.stdlib cimport free

from fastpoly._core.bits cimport scramble, word
from fastpoly._core.memo cimport Memo
from fastpoly._core.tree cimport SOLVED, Tree
from fastpoly.cover.kernels.layered.store cimport Buffer, Moves, Store, merge, moves_of, next_move, record_of, reserve
from fastpoly.cover.kernels.scan.stations cimport MOST_WORDS, Station, Stations, make_move, moves_that_fit

cdef enum:
    UNKNOWN = -1
    # Each depth may look up this many nodes in the memo, and more as its hits and its subtrees pay for them.
    FREE_LOOKUPS = 64
    LOOKUPS_PER_HIT = 16
    STEPS_PER_LOOKUP = 2048


cdef class Diagram(Store):
    def __dealloc__(self):
        free(self.edges.data)
        free(self.ends.data)

    def run(self, int64_t effort):
        """One slice. True when it is finished or has overflowed."""
        with nogil:
            self.grow(effort)
        return self.finished or self.overflowed

    @property
    def n_nodes(self):
        return self.ends.count

    cdef int begin(self, int n_options, Py_ssize_t memory) except -1:
        self.n_options, self.room = n_options, memory
        self.edges.size, self.ends.size = sizeof(Edge), sizeof(int)
        for _ in range(INNER):
            self.close_node()
        return 0

    cdef int close_node(self) noexcept nogil:
        if not reserve(self, &self.ends, 1):
            self.overflowed = True
            return DEAD
        (<int*>self.ends.data)[self.ends.count] = self.edges.count
        self.ends.count += 1
        return self.ends.count - 1

    cdef void grow(self, int64_t effort) noexcept nogil:
        self.finished = True


cdef inline void push(Diagram diagram, Buffer* edges, Edge edge) noexcept nogil:
    if reserve(diagram, edges, 1):
        (<Edge*>edges.data)[edges.count] = edge
        edges.count += 1
    else:
        diagram.overflowed = True


@cython.final
cdef class ScanDiagram(Diagram):
    """A node for each distinct state. Only the states near one position are kept.

    A record is a state and the edge that leads to it. Once it is merged, that word is its node.
    """

    cdef int here
    cdef Py_ssize_t read  # the records here that have been merged

    def __cinit__(self, Stations stations not None, Py_ssize_t memory):
        self.begin(stations.model.n_options, memory)
        self.open_layers(stations, sizeof(word))
        self.root = self.expand(self.track.origin, self.track.words)

    def left(self):
        return 1 - <double>self.here / self.track.length

    cdef void grow(self, int64_t effort) noexcept nogil:
        while effort > 0 and not (self.finished or self.overflowed):
            effort -= 4 + self.track.n_chunks
            if self.read == self.layers[self.here].count:
                self.next_layer()
            elif self.track.words == 1:
                self.link_next(self.layers + self.here, 1)
            else:
                self.link_next(self.layers + self.here, self.track.words)

    cdef void next_layer(self) noexcept nogil:
        self.release(self.layers + self.here)
        self.here, self.read = self.here + 1, 0
        self.finished = self.here == self.track.length
        if self.finished:
            self.release(&self.index)
        else:
            self.overflowed |= not self.begin_merge(self.layers + self.here)

    cdef inline void link_next(self, Buffer* layer, int words) noexcept nogil:
        cdef word edge = record_of(layer, self.read)[words]
        cdef word* kept = merge(self, layer, self.read, words, 1)
        self.read += 1
        if kept == NULL:
            kept = record_of(layer, self.distinct - 1)
            kept[words] = self.expand(kept, words)
        (<Edge*>self.edges.data)[edge].child = kept[words]

    cdef inline int expand(self, const word* state, int words) noexcept nogil:
        """A new node for a state here, whose children are sent on."""
        cdef Moves moves = moves_of(&self.track, self.here, state, words)
        while next_move(&self.track, &moves, state, words):
            self.send(moves.station, moves.choice, state, words)
        return self.close_node()

    cdef inline void send(self, const Station* station, int move, const word* state, int words) noexcept nogil:
        cdef word child[MOST_WORDS]
        cdef word* record
        cdef int i, position = make_move(&self.track, station, move, state, child, words)
        cdef Buffer* layer = self.layers + position
        if position == self.track.length:
            if not self.stations.accepts(child):
                return
        elif not moves_that_fit(self.track.stations + position, child, words, self.track.n_chunks):
            return
        elif reserve(self, layer, 1):
            record = record_of(layer, layer.count)
            layer.count += 1
            for i in range(words):
                record[i] = child[i] & self.track.relevant[position * words + i]
            record[words] = self.edges.count
        else:
            self.overflowed = True
        push(self, &self.edges, Edge(station.option[move], SINK))


cdef struct Level:
    int branch, width
    Py_ssize_t first  # of the node's pending edges
    Py_ssize_t place  # of its memo entry, or 0
    word era
    int64_t entered, credit


@cython.final
cdef class TreeDiagram(Diagram):
    """A node for each subtree that holds a solution. Those with equal keys share one, while the memo has it."""

    cdef Tree tree
    cdef Memo memo  # its "counts" are nodes
    cdef word* key
    cdef Level* levels
    cdef Buffer pending  # the edges so far of the nodes above the cursor
    cdef readonly int64_t solutions  # those that were met, and not recalled
    cdef readonly int64_t shared  # the subtrees with solutions that were recalled

    def __cinit__(self, Tree tree not None, int n_options, Py_ssize_t memory):
        if tree.key_words:
            self.memo = Memo(tree.key_words, memory // 2)
            memory -= memory // 2
        self.begin(n_options, memory)
        self.tree, self.children_first, self.pending.size = tree, True, sizeof(Edge)
        self.key = <word*>self.arena.take(tree.key_words, sizeof(word))
        self.levels = <Level*>self.arena.take(tree.max_depth + 1, sizeof(Level))

    def __dealloc__(self):
        free(self.pending.data)

    def left(self):
        cdef double rest = 1, share = 1
        cdef Py_ssize_t depth
        for depth in range(self.tree.depth):
            share /= self.levels[depth].width
            rest -= share * self.levels[depth].branch
        return rest

    cdef void grow(self, int64_t effort) noexcept nogil:
        cdef int64_t stop = self.tree.work + effort
        cdef Level* level
        cdef int node
        while self.tree.work < stop and not (self.finished or self.overflowed):
            level = self.levels + self.tree.depth
            self.tree.work += 1
            level.width = self.tree.branches()
            if level.width <= 0:
                self.solutions += level.width == SOLVED
                node = SINK if level.width == SOLVED else DEAD
            else:
                node = self.recall(level)
            if node == UNKNOWN:
                level.branch, level.first, level.entered = 0, self.pending.count, self.tree.work
                self.tree.descend(0)
            else:
                self.climb(node)

    cdef inline int recall(self, Level* level) noexcept nogil:
        """The cursor's node, if the memo has it. Otherwise arrange for it to be stored."""
        cdef word hashed = 0, zero = 0
        cdef Py_ssize_t i
        level.place = 0
        if self.memo is None or level.width == 1 or level.credit < -FREE_LOOKUPS * STEPS_PER_LOOKUP:
            return UNKNOWN
        level.credit -= STEPS_PER_LOOKUP
        self.tree.work += 30 + self.tree.key_words
        self.tree.write_key(self.key)
        for i in range(self.tree.key_words):
            hashed = scramble(hashed ^ self.key[i])
        cdef const word* known = self.memo.lookup(self.key, hashed)
        if known == NULL:
            level.place = self.memo.begin(self.key, hashed, &zero, 1)
            level.era = self.memo.era
            return UNKNOWN
        cdef int node = known[1] if known[0] else DEAD
        level.credit += LOOKUPS_PER_HIT * STEPS_PER_LOOKUP
        self.shared += node != DEAD
        return node

    cdef inline void climb(self, int node) noexcept nogil:
        """The cursor's subtree is `node`. Go on to the next branch, closing the nodes that have no more."""
        cdef Level* level
        cdef int option
        while self.tree.depth:
            option = self.tree.choice[self.tree.depth - 1]
            self.tree.ascend()
            level = self.levels + self.tree.depth
            if node != DEAD:
                push(self, &self.pending, Edge(option, node))
            level.branch += 1
            if level.branch < level.width:
                self.tree.descend(level.branch)
                return
            node = self.close_level(level)
        self.root, self.finished = node, True

    cdef inline int close_level(self, Level* level) noexcept nogil:
        cdef word node = DEAD
        cdef Py_ssize_t i
        if self.pending.count > level.first:
            for i in range(level.first, self.pending.count):
                push(self, &self.edges, (<Edge*>self.pending.data)[i])
            self.pending.count = level.first
            node = self.close_node()
        level.credit += self.tree.work - level.entered
        if level.place and level.era == self.memo.era:
            self.memo.finish(level.place, &node, 1)
        return node
