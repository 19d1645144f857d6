"""Two ways to build the diagram of a model's covers: by a merging scan, and by a walk of any search tree."""

cimport cython
from libc.stdint cimport int64_t, uint32_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport lowest_bit, scramble, word
from fastpoly._core.memo cimport Memo
from fastpoly._core.tree cimport SOLVED, Tree
from fastpoly.cover.kernels.scan.stations cimport (
    MOST_WORDS,
    ONWARD,
    Station,
    Stations,
    Track,
    make_move,
    moves_that_fit,
)
from fastpoly.cover.kernels.layered.store cimport Pile, clear_index, record_of, release, reserve, slot_of

cdef enum:
    UNKNOWN = -1
    # Each depth may look up this many nodes in the memo, and more as its hits and its subtrees pay for them.
    FREE_LOOKUPS = 64
    LOOKUPS_PER_HIT = 16
    STEPS_PER_LOOKUP = 2048


cdef class Diagram:
    def __dealloc__(self):
        release(&self.edges, &self.room)
        release(&self.ends, &self.room)

    def run(self, int64_t effort):
        """One slice. True when it is finished or has overflowed."""
        with nogil:
            self.grow(effort)
        return self.finished or self.overflowed

    @property
    def n_nodes(self):
        return self.ends.count

    cdef int begin(self, int n_options, Py_ssize_t memory) except -1:
        self.arena, self.n_options, self.room = Arena(), n_options, memory
        self.edges.size, self.ends.size = sizeof(Edge), sizeof(int)
        for _ in range(INNER):
            self.close_node()
        return 0

    cdef int close_node(self) noexcept nogil:
        if not reserve(&self.ends, 1, &self.room):
            self.overflowed = True
            return DEAD
        (<int*>self.ends.data)[self.ends.count] = self.edges.count
        self.ends.count += 1
        return self.ends.count - 1

    cdef void grow(self, int64_t effort) noexcept nogil:
        self.finished = True


@cython.final
cdef class ScanDiagram(Diagram):
    """A node for each distinct state. Only the states near one position are kept."""

    cdef Stations stations
    cdef Track track
    # By position, the arrivals: a state, then the edge that leads to it. Once merged, that word is its node.
    cdef Pile* buckets
    cdef Pile index
    cdef int here
    cdef Py_ssize_t read  # the arrivals here that have been merged

    def __cinit__(self, Stations stations not None, Py_ssize_t memory):
        cdef int position
        self.stations, self.track = stations, stations.track
        self.begin(stations.model.n_options, memory)
        self.buckets = <Pile*>self.arena.take(self.track.length, sizeof(Pile))
        for position in range(self.track.length):
            self.buckets[position].size = (self.track.words + 1) * sizeof(word)
        self.root = self.expand(self.track.origin, self.track.words)

    def __dealloc__(self):
        cdef int position
        release(&self.index, &self.room)
        for position in range(self.track.length if self.buckets else 0):
            release(self.buckets + position, &self.room)

    def left(self):
        return 1 - <double>self.here / self.track.length

    cdef void grow(self, int64_t effort) noexcept nogil:
        cdef Pile* bucket
        while effort > 0 and not (self.finished or self.overflowed):
            bucket = self.buckets + self.here
            effort -= 4 + self.track.n_chunks
            if self.read == bucket.count:
                self.next_bucket()
            elif self.track.words == 1:
                self.merge(bucket, 1)
            else:
                self.merge(bucket, self.track.words)

    cdef void next_bucket(self) noexcept nogil:
        release(self.buckets + self.here, &self.room)
        self.here, self.read = self.here + 1, 0
        self.finished = self.here == self.track.length
        if self.finished:
            release(&self.index, &self.room)
        elif not clear_index(&self.index, self.buckets[self.here].count, &self.room):
            self.overflowed = True

    cdef inline void merge(self, Pile* bucket, int words) noexcept nogil:
        cdef word* arrival = record_of(bucket, self.read)
        cdef uint32_t* slot = slot_of(&self.index, bucket, self.read, words)
        cdef word edge = arrival[words]
        self.read += 1
        if slot[0] == 0:
            slot[0] = self.read
            arrival[words] = self.expand(arrival, words)
        (<Edge*>self.edges.data)[edge].child = record_of(bucket, slot[0] - 1)[words]

    cdef inline int expand(self, const word* state, int words) noexcept nogil:
        """A new node for a state here, whose children are sent on."""
        cdef const Station* station = self.track.stations + self.here
        cdef word fits
        while True:
            fits = moves_that_fit(station, state, words, self.track.n_chunks)
            if not reserve(&self.edges, ONWARD, &self.room):
                self.overflowed = True
                return DEAD
            while fits and lowest_bit(fits) != ONWARD:
                self.send(station, lowest_bit(fits), state, words)
                fits &= fits - 1
            if not fits:
                return self.close_node()
            station = self.track.stations + station.onward

    cdef inline void send(self, const Station* station, int move, const word* state, int words) noexcept nogil:
        cdef word child[MOST_WORDS]
        cdef word* arrival
        cdef int i, position = make_move(&self.track, station, move, state, child, words)
        cdef Pile* bucket = self.buckets + position
        if position == self.track.length:
            if not self.stations.accepts(child):
                return
        elif not moves_that_fit(self.track.stations + position, child, words, self.track.n_chunks):
            return
        elif reserve(bucket, 1, &self.room):
            arrival = record_of(bucket, bucket.count)
            bucket.count += 1
            for i in range(words):
                arrival[i] = child[i] & self.track.relevant[position * words + i]
            arrival[words] = self.edges.count
        else:
            self.overflowed = True
        (<Edge*>self.edges.data)[self.edges.count] = Edge(station.option[move], SINK)
        self.edges.count += 1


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
    cdef Pile pending  # the edges so far of the nodes above the cursor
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
        release(&self.pending, &self.room)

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
                self.push(&self.pending, Edge(option, node))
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
                self.push(&self.edges, (<Edge*>self.pending.data)[i])
            self.pending.count = level.first
            node = self.close_node()
        level.credit += self.tree.work - level.entered
        if level.place and level.era == self.memo.era:
            self.memo.finish(level.place, &node, 1)
        return node

    cdef inline void push(self, Pile* pile, Edge edge) noexcept nogil:
        if reserve(pile, 1, &self.room):
            (<Edge*>pile.data)[pile.count] = edge
            pile.count += 1
        else:
            self.overflowed = True
