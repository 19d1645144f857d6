"""The scan engine's counter, for problems whose states seldom repeat.

A plain depth-first search spends most of its time on mispredicted branches. This one takes a batch of nodes
from the top of its stack and makes one move from each, in a loop with no branch that depends on the data.

A unit is the stack: for each node its station, depth, untried moves and state.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memmove

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport bit, lowest_bit, next_random, on_avx2, on_baseline, popcount, word
from fastpoly._core.cpu cimport BASELINE, cpu_path
from fastpoly._core.limbs cimport int_to_words, words_to_int
from fastpoly.cover.kernels.scan.stations cimport (
    MOST_WORDS, Station, Stations, Track, make_move, moves_that_fit, slide_by,
)

cdef enum:
    BATCH = 128
    # The words of a node.
    FITS = 0  # its untried moves, never none
    PLACE = 1  # depth << 32 | station
    STATE = 2
    PROGRESS_BEAM = 48
    MOST_SURVEY_STEPS = 1 << 23  # past these, a survey follows a single node


cdef inline int station_of(const word* node) noexcept nogil:
    return <int>(node[PLACE] & 0xFFFFFFFFU)


cdef inline void write_root(const Track* track, word* node) noexcept nogil:
    node[FITS], node[PLACE] = moves_that_fit(track.stations, track.origin, track.words, track.n_chunks), 0
    memcpy(node + STATE, track.origin, track.words * sizeof(word))


cdef inline void write_child(
    const Track* track, const word* node, int move, word* child, int words, bint is_direct
) noexcept nogil:
    """All but its moves. A track `is_direct` if each position has just one station."""
    cdef word state[MOST_WORDS]
    cdef const Station* station = track.stations + station_of(node)
    cdef int i
    if is_direct:
        child[PLACE] = node[PLACE] + bit(32) + slide_by(track, station, move, node + STATE, state, words)
    else:
        child[PLACE] = (node[PLACE] | 0xFFFFFFFFU) + 1 + make_move(track, station, move, node + STATE, state, words)
    for i in range(words):
        child[STATE + i] = state[i]


cdef inline word* move_each(
    const Track* track, word* batch, Py_ssize_t count, word* children, int words, bint is_direct
) noexcept nogil:
    """Write a child of each node, and close up those that have moves left. Returns their end."""
    cdef Py_ssize_t i, j, size = STATE + words
    cdef word* top = batch
    cdef word node[STATE + MOST_WORDS]
    for i in range(count):
        for j in range(size):
            node[j] = batch[i * size + j]
        write_child(track, node, lowest_bit(node[FITS]), children + i * size, words, is_direct)
        node[FITS] &= node[FITS] - 1
        for j in range(size):
            top[j] = node[j]
        top += size if node[FITS] else 0
    return top


cdef inline void find_moves(const Track* track, word* node, int words, int n_chunks) noexcept nogil:
    node[FITS] = moves_that_fit(track.stations + station_of(node), node + STATE, words, n_chunks)


def survey(Stations stations not None, int beam):
    """Estimates of the number of moves made at each depth, from a random sample of `beam` nodes a depth."""
    cdef const Track* track = &stations.track
    cdef Arena arena = Arena()
    cdef word* nodes = <word*>arena.take(2 * (beam + 1), (STATE + track.words) * sizeof(word))
    cdef double* estimates = <double*>arena.take(track.n_stations + 1, sizeof(double))  # no path repeats a station
    cdef int depths
    with nogil:
        if track.words == 1:
            depths = sample_depths(track, beam, nodes, estimates, 1)
        else:
            depths = sample_depths(track, beam, nodes, estimates, track.words)
    return [estimates[depth] for depth in range(depths)]


cdef inline int sample_depths(const Track* track, int beam, word* nodes, double* estimates, int words) noexcept nogil:
    """Write an estimate for each depth, and return their number. `nodes` has room for two samples."""
    cdef int depth = 0, size = STATE + words
    cdef word* children = nodes + (beam + 1) * size
    cdef word fits, place, seed = 0
    cdef word child[STATE + MOST_WORDS]
    cdef Py_ssize_t i, j, moves, alive, count = 1, steps = 0
    cdef double weight = 1  # the nodes that each one in the sample stands for
    write_root(track, nodes)
    while count and weight < 1e200:
        moves = alive = 0
        for i in range(count):
            fits = nodes[i * size + FITS]
            while fits:
                write_child(track, nodes + i * size, lowest_bit(fits), child, words, False)
                find_moves(track, child, words, track.n_chunks)
                fits &= fits - 1
                moves += 1
                place = alive if alive < beam else (next_random(&seed) >> 32) * (alive + 1) >> 32
                place = min(place | -<word>(child[FITS] == 0), <word>beam)  # the slot past the sample is a bin
                alive += child[FITS] != 0
                for j in range(size):
                    children[place * size + j] = child[j]
        estimates[depth] = weight * moves
        depth += 1
        count = min(alive, beam)
        steps += moves * (track.n_chunks + 3) // 10
        weight *= <double>alive / max(count, 1)
        nodes, children = children, nodes
        beam = beam if steps < MOST_SURVEY_STEPS else 1
    return depth


@cython.final
cdef class ScanCounter:
    cdef Stations stations
    cdef Track track
    cdef int size  # words in a node
    cdef word* stack
    cdef Py_ssize_t height, capacity  # in nodes
    cdef readonly int64_t work
    cdef word found  # it cannot overflow, since solutions are met one by one
    cdef word children[BATCH * (STATE + MOST_WORDS)]
    cdef list shares  # by depth: the estimated part of the whole search that is under one move

    def __cinit__(self, Stations stations not None):
        self.stations, self.track = stations, stations.track
        self.size = STATE + self.track.words

    def __dealloc__(self):
        free(self.stack)

    def load(self, tuple unit):
        cdef word* node
        cdef const Station* station
        self.height = self.found = 0
        if len(unit) % 4:
            raise ValueError("a stack has a broken node")
        self.reserve(len(unit) // 4 + 1)
        if not unit:
            write_root(&self.track, self.stack)
            self.height = self.stack[FITS] != 0
        for index, depth, fits, state in zip(unit[::4], unit[1::4], unit[2::4], unit[3::4]):
            if not (0 <= index < self.track.n_stations and 0 <= depth < self.track.n_stations):
                raise ValueError("a node is at no station")
            node, station = self.stack + self.height * self.size, self.track.stations + <int>index
            node[FITS], node[PLACE] = fits, depth << 32 | index
            data = int_to_words(state, self.track.words)
            memcpy(node + STATE, <const char*>data, len(data))
            if not (fits and self.stations.can_hold(node + STATE, station.position)):
                raise ValueError("a node has no moves, or an impossible state")
            # Another release may have kept moves that this one knows to be dead ends.
            node[FITS] &= moves_that_fit(station, node + STATE, self.track.words, self.track.n_chunks)
            self.height += node[FITS] != 0

    def run(self, int64_t effort):
        cdef int64_t granted = effort * 10 // (self.track.n_chunks + 3) + 1, moves = granted
        while self.height and moves > 0:
            self.reserve(self.height + 16 * BATCH)
            with nogil:
                if cpu_path() == BASELINE:
                    run_baseline(self, &moves)
                else:
                    run_avx2(self, &moves)
        self.work += (granted - moves) * (self.track.n_chunks + 3) // 10
        return self.height == 0

    def tally(self):
        return self.found

    def save(self):
        unit = []
        for i in range(self.height):
            unit += self.describe(self.stack + <Py_ssize_t>i * self.size)
        return self.found, tuple(unit)

    def split(self):
        """Give away every second untried move in the lower half of the stack, where the large subtrees are."""
        cdef word* node
        cdef word fits, given
        cdef Py_ssize_t i, kept = 0
        cdef bint give = False
        unit = []
        for i in range(self.height):
            node = self.stack + i * self.size
            fits, given = (node[FITS] if 2 * i <= self.height else 0), 0
            while fits:
                given |= bit(lowest_bit(fits)) if give else 0
                give = not give
                fits &= fits - 1
            if given:
                station, depth, _, state = self.describe(node)
                unit += station, depth, given, state
                node[FITS] ^= given
            if node[FITS]:
                memmove(self.stack + kept * self.size, node, self.size * sizeof(word))
                kept += 1
        self.height = kept
        return tuple(unit) or None

    def left(self):
        cdef double rest = 0, below = 0
        cdef Py_ssize_t i, depth
        if self.shares is None:
            moves = survey(self.stations, PROGRESS_BEAM)
            total = max(sum(moves), 1)
            self.shares = []
            for count in reversed(moves):
                below += count
                self.shares.append(below / max(count, 1) / total)
            self.shares.reverse()
        for i in range(self.height):
            depth = min(<Py_ssize_t>(self.stack[i * self.size + PLACE] >> 32), len(self.shares) - 1)
            rest += popcount(self.stack[i * self.size + FITS]) * <double>self.shares[depth]
        return rest

    cdef tuple describe(self, const word* node):
        return station_of(node), node[PLACE] >> 32, node[FITS], words_to_int(node + STATE, self.track.words)

    cdef int reserve(self, Py_ssize_t nodes) except -1:
        cdef word* stack
        if nodes > self.capacity:
            stack = <word*>realloc(self.stack, 2 * nodes * self.size * sizeof(word))
            if stack == NULL:
                raise MemoryError
            self.stack, self.capacity = stack, 2 * nodes
        return 0

    cdef inline Py_ssize_t advance(self, int words, int n_chunks) noexcept nogil:
        """Make one move from each node of a batch. Spent nodes leave the stack, and live children join it.

        Three short loops let the processor overlap more nodes than one long loop would.
        """
        cdef Py_ssize_t i, j, size = STATE + words, count = min(self.height, <Py_ssize_t>BATCH)
        cdef Track copy = self.track  # which the compiler knows that no store below can change
        cdef const Track* track = &copy
        cdef word* batch = self.stack + (self.height - count) * size
        cdef word* top
        cdef word* node
        if track.n_stations == track.length + 1:
            top = move_each(track, batch, count, self.children, words, True)
        else:
            top = move_each(track, batch, count, self.children, words, False)
        for i in range(count):
            find_moves(track, self.children + i * size, words, n_chunks)
        for i in range(count):
            node = self.children + i * size
            for j in range(size):
                top[j] = node[j]
            top += size & -<Py_ssize_t>(node[FITS] != 0)
            if station_of(node) == track.length:
                self.found += self.stations.accepts(node + STATE)
        self.height = (top - self.stack) // size
        return count

    cdef inline void advance_by(self, int64_t* moves, int words, int n_chunks) noexcept nogil:
        while moves[0] > 0 and 0 < self.height <= self.capacity - 2 * BATCH:
            moves[0] -= self.advance(words, n_chunks)

    cdef inline void run_slice(self, int64_t* moves) noexcept nogil:
        """The usual sizes of a state each get a loop of their own, fully unrolled."""
        cdef int n_chunks = self.track.n_chunks
        if n_chunks == 4:
            self.advance_by(moves, 1, 4)
        elif n_chunks == 5:
            self.advance_by(moves, 1, 5)
        elif n_chunks == 6:
            self.advance_by(moves, 1, 6)
        elif n_chunks == 7:
            self.advance_by(moves, 1, 7)
        elif n_chunks == 8:
            self.advance_by(moves, 1, 8)
        elif n_chunks == 9:
            self.advance_by(moves, 1, 9)
        elif n_chunks == 10:
            self.advance_by(moves, 1, 10)
        elif n_chunks == 11:
            self.advance_by(moves, 1, 11)
        elif n_chunks == 12:
            self.advance_by(moves, 2, 12)
        elif n_chunks == 13:
            self.advance_by(moves, 2, 13)
        elif n_chunks == 14:
            self.advance_by(moves, 2, 14)
        elif self.track.words == 2:
            self.advance_by(moves, 2, n_chunks)
        else:
            self.advance_by(moves, self.track.words, n_chunks)


cdef on_baseline run_baseline(ScanCounter counter, int64_t* moves) noexcept nogil:
    counter.run_slice(moves)


cdef on_avx2 run_avx2(ScanCounter counter, int64_t* moves) noexcept nogil:
    counter.run_slice(moves)
