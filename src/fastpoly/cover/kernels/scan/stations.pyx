"""Builds the tables of the scan engine; stations.pxd explains them."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.string cimport memcpy, memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport bit, has_bit, highest_bit, low_bits, lowest_bit, set_bit, word, words_for
from fastpoly.cover.kernels.scan.pockets cimport MOST_NEIGHBOURS, NOWHERE, choose_neighbours, stranded
from fastpoly.cover.model cimport Model, count_ints, degree, ints
from fastpoly._core.tree cimport NO_CHOICE

cdef enum:
    MOST_TABLE_BYTES = 96 << 20
    POSITIONS_PER_POLL = 64
    NEIGHBOUR_BUDGET = 20_000_000  # entries times the length of an option; a larger model has no test for isolation


cdef struct Draft:
    # What decides a station's tables. Stations with equal drafts share them.
    Verdict start
    Verdict if_set[64 * MOST_WORDS]  # by bit of the state
    Verdict if_clear[64 * MOST_WORDS]
    word moves[64 * MOST_WORDS]
    int n_moves


class _Unscannable(Exception):
    """The model does not suit the scan engine in this order."""


@cython.final
cdef class Stations:
    """Made by `lay_out`; immutable, so threads share it."""

    cdef bint accepts(self, const word* state) noexcept nogil:
        cdef const Counter* counter
        cdef word value
        cdef int i, low
        for i in range(self.n_counters):
            counter = self.counters + i
            value = (state[counter.shift >> 6] >> (counter.shift & 63)) & low_bits(counter.bits)
            low = self.model.low[counter.item]
            if value > counter.zero + self.model.high[counter.item] or (low > 0 and value < counter.zero + low):
                return False
        return True

    cdef bint can_hold(self, const word* state, Py_ssize_t position) noexcept nogil:
        cdef Py_ssize_t index
        for index in range(min(self.track.length - position, self.window_bits), self.window_bits + 1):
            if has_bit(state, index):
                return False
        return not has_bit(state, 0)

    @property
    def n_chunks(self):
        return self.track.n_chunks

    def __reduce__(self):
        return lay_out, (self.model, self.order)


def lay_out(Model model not None, bytes order, poll=None):
    """The Stations for a scan of these items in this order, or None if the model does not suit one.

    `poll` is called now and then, and may raise.
    """
    try:
        return _Builder(model, order, poll).build()
    except _Unscannable:
        return None


cdef inline Verdict both(Verdict a, Verdict b) noexcept:
    return Verdict(a.fits & b.fits, a.isolated & b.isolated)


cdef void tabulate(Verdict* table, const Draft* draft, int chunk) noexcept:
    """The verdict on each value of a chunk, from the verdicts on its bits."""
    cdef int index, value, shift = chunk % CHUNKS_PER_WORD * CHUNK_BITS
    cdef int first = chunk // CHUNKS_PER_WORD * 64 + shift
    table[0] = draft.start
    for index in range(min(<int>CHUNK_BITS, 64 - shift)):
        for value in range(1 << index):
            table[value + (1 << index)] = both(table[value], draft.if_set[first + index])
            table[value] = both(table[value], draft.if_clear[first + index])


@cython.final
cdef class _Builder:
    cdef Arena scratch
    cdef Model model
    cdef Stations result
    cdef Track* track
    cdef const int* order
    cdef int* position  # by item, or NOWHERE
    cdef Counter** counter  # by item, or NULL
    cdef int* first_option  # by position: where its options start in `options`
    cdef int* options  # by the position at which they start
    cdef word* spans  # parallel to `options`: the positions of each, from its first; NULL if a word is too short
    cdef int* neighbours  # by position: MOST_NEIGHBOURS positions, of which each of its options holds one
    cdef int* n_neighbours  # 0 if it has no such list
    cdef Draft* draft
    cdef dict shared  # a draft's bytes -> the first station made from it
    cdef int state_bits  # enough to hold every chunk
    cdef object poll

    def __cinit__(self, Model model, bytes order, poll):
        self.scratch, self.poll = Arena(), poll
        self.model = model
        self.result = Stations()
        self.result.arena, self.result.model, self.result.order = Arena(), model, order
        self.track = &self.result.track
        self.track.length = count_ints(order)
        self.order = ints(order)
        self.draft = <Draft*>self.scratch.take(1, sizeof(Draft))
        self.shared = {}

    def build(self):
        if self.model.n_colors or self.track.length == 0:
            raise _Unscannable
        self.place_items()
        self.sort_options()
        self.look_up()
        self.place_counters()
        self.find_neighbours()
        self.find_spans()
        self.make_stations()
        return self.result

    cdef int look_up(self) except -1:
        PyErr_CheckSignals()
        if self.poll is not None:
            self.poll()
        return 0

    cdef int place_items(self) except -1:
        cdef int item, p
        self.position = <int*>self.scratch.take(self.model.n_items, sizeof(int))
        memset(self.position, NOWHERE, self.model.n_items * sizeof(int))
        for p in range(self.track.length):
            item = self.order[p]
            if not 0 <= item < self.model.n_items or self.position[item] != NOWHERE:
                raise ValueError("an order must list distinct items")
            if self.model.heaviest[item] > 1 or self.model.high[item] > 1:
                raise _Unscannable
            if self.model.high[item] == 0 and degree(self.model, item):
                raise _Unscannable
            self.position[item] = p
        return 0

    cdef int sort_options(self) except -1:
        """Group the options by their first position, and size the window for the longest."""
        cdef int option, entry, p, first, last
        cdef int* starts_at = <int*>self.scratch.take(self.model.n_options, sizeof(int))
        cdef int* ends = <int*>self.scratch.take(self.track.length + 2, sizeof(int))
        self.options = <int*>self.scratch.take(self.model.n_options, sizeof(int))
        self.result.window_bits = 1
        for option in range(self.model.n_options):
            first, last = self.track.length, NOWHERE
            for entry in range(self.model.start[option], self.model.start[option + 1]):
                p = self.position[self.model.item[entry]]
                first, last = (first if p == NOWHERE else min(first, p)), max(last, p)
            if last == NOWHERE:
                raise _Unscannable
            starts_at[option] = first
            ends[first + 2] += 1
            self.result.window_bits = max(self.result.window_bits, last - first + 1)
        for p in range(self.track.length):
            ends[p + 2] += ends[p + 1]
        for option in range(self.model.n_options):
            self.options[ends[starts_at[option] + 1]] = option
            ends[starts_at[option] + 1] += 1
        self.first_option = ends
        return 0

    cdef int place_counters(self) except -1:
        """A counter's top bit is set at its upper bound, or past it if options use the item repeatedly."""
        cdef Model model = self.model
        cdef Counter* counter
        cdef int item, index, shift = self.result.window_bits + 1
        cdef word steps
        self.counter = <Counter**>self.scratch.take(model.n_items, sizeof(Counter*))
        self.result.counters = <Counter*>self.result.arena.take(model.n_items - self.track.length, sizeof(Counter))
        for item in range(model.n_items):
            if self.position[item] != NOWHERE or (model.low[item] <= 0 and model.high[item] >= model.supply[item]):
                continue
            counter = self.counter[item] = self.result.counters + self.result.n_counters
            self.result.n_counters += 1
            steps = model.high[item] + (model.heaviest[item] > 1)
            counter.item, counter.last = item, NOWHERE
            counter.bits = highest_bit(2 * max(steps, <word>model.heaviest[item]) - 1) + 1
            counter.zero = bit(counter.bits - 1) - steps
            counter.shift = shift if (shift & 63) + counter.bits <= 64 else (shift + 63) & -64
            shift = counter.shift + counter.bits
            if shift > 64 * MOST_WORDS:
                raise _Unscannable
            self.track.origin[counter.shift >> 6] |= counter.zero << (counter.shift & 63)
        if shift > 64 * MOST_WORDS or <Py_ssize_t>self.track.length * shift > MOST_TABLE_BYTES:
            raise _Unscannable
        self.track.words = words_for(shift)
        self.track.n_chunks = (shift - 1) // 64 * CHUNKS_PER_WORD + (shift - 1) % 64 // CHUNK_BITS + 1
        self.state_bits = min(shift + CHUNK_BITS, 64 * self.track.words)
        for index in range(self.result.window_bits):
            set_bit(self.track.window, index)
        self.find_last_uses()
        return 0

    cdef void find_last_uses(self) noexcept:
        cdef int p, index, entry
        for p in range(self.track.length):
            for index in range(self.first_option[p], self.first_option[p + 1]):
                for entry in range(self.model.start[self.options[index]], self.model.start[self.options[index] + 1]):
                    if self.counter[self.model.item[entry]] != NULL:
                        self.counter[self.model.item[entry]].last = p

    cdef int find_neighbours(self) except -1:
        cdef int p
        self.neighbours = <int*>self.scratch.take(self.track.length, MOST_NEIGHBOURS * sizeof(int))
        self.n_neighbours = <int*>self.scratch.take(self.track.length, sizeof(int))
        cdef int* votes = <int*>self.scratch.take(self.model.n_items, sizeof(int))
        cdef int* unmet = <int*>self.scratch.take(self.model.n_options, sizeof(int))
        if <double>self.model.n_entries * self.model.n_entries > <double>NEIGHBOUR_BUDGET * self.model.n_options:
            return 0
        with nogil:
            for p in range(self.track.length):
                if self.model.low[self.order[p]] == 1:
                    self.n_neighbours[p] = choose_neighbours(
                        self.model, self.order[p], self.position, self.neighbours + p * MOST_NEIGHBOURS, votes, unmet
                    )
        return 0

    cdef int find_spans(self) except -1:
        cdef int p, index, item
        cdef const int* start
        if self.result.window_bits <= 64:
            self.spans = <word*>self.scratch.take(self.model.n_options, sizeof(word))
            for p in range(self.track.length):
                for index in range(self.first_option[p], self.first_option[p + 1]):
                    start = self.model.start + self.options[index]
                    for item in self.model.item[start[0]:start[1]]:
                        if self.position[item] != NOWHERE:
                            self.spans[index] |= bit(self.position[item] - p)
        return 0

    cdef int n_moves(self, int p) noexcept:
        """The position's options, then one move to pass over it if it is optional."""
        return self.first_option[p + 1] - self.first_option[p] + (self.model.low[self.order[p]] <= 0)

    cdef int make_stations(self) except -1:
        cdef Track* track = self.track
        cdef Station* station
        cdef int p, first, spare = track.length + 1
        track.n_stations = spare
        for p in range(track.length):
            track.n_stations += max(self.n_moves(p) - 1, 0) // ONWARD
        track.stations = <Station*>self.result.arena.take(track.n_stations, sizeof(Station))
        track.relevant = <word*>self.result.arena.take(track.length + 1, track.words * sizeof(word))
        cdef int* options = <int*>self.result.arena.take(self.model.n_options + track.n_stations, sizeof(int))
        for p in range(track.length + 1):
            if p % POSITIONS_PER_POLL == 0:
                self.look_up()
            self.mark_relevant(p)
            station, first = track.stations + p, 0
            while True:
                station.position, station.option = p, options
                self.begin_draft(p)
                if p < track.length:
                    self.draft_moves(p, first, options)
                self.finish_draft(station)
                options += self.draft.n_moves
                if self.draft.n_moves <= ONWARD:
                    break
                station.onward, station = spare, track.stations + spare
                first += ONWARD
                spare += 1
        return 0

    cdef void mark_relevant(self, int p) noexcept:
        """A counter that no later option uses, and that has no lower bound, is dead weight."""
        cdef word* relevant = self.track.relevant + <Py_ssize_t>p * self.track.words
        cdef const Counter* counter
        cdef int i
        memset(relevant, 255, self.track.words * sizeof(word))
        for i in range(self.result.n_counters):
            counter = self.result.counters + i
            if counter.last < p and self.model.low[counter.item] <= 0:
                relevant[counter.shift >> 6] &= ~(low_bits(counter.bits) << (counter.shift & 63))

    cdef void begin_draft(self, int p) noexcept:
        """The verdicts that hold for every move: on counters out of bounds, and on isolated positions."""
        cdef Draft* draft = self.draft
        cdef const Counter* counter
        cdef int i, top
        draft.n_moves = draft.start.fits = draft.start.isolated = 0
        memset(draft.if_set, 255, self.state_bits * sizeof(Verdict))
        memset(draft.if_clear, 255, self.state_bits * sizeof(Verdict))
        for i in range(self.result.n_counters):
            counter = self.result.counters + i
            top = counter.shift + counter.bits - 1
            if self.model.heaviest[counter.item] > 1:
                draft.if_set[top].fits = 0
            elif counter.last < p and self.model.low[counter.item] == self.model.high[counter.item] > 0:
                draft.if_clear[top].fits = 0
        for i in range(1, min(64, self.result.window_bits, self.track.length - p)):
            self.test_isolation(p, i)

    cdef void test_isolation(self, int p, int index) noexcept:
        cdef const int* neighbours = self.neighbours + (p + index) * MOST_NEIGHBOURS
        cdef int i, count = self.n_neighbours[p + index]
        for i in range(count):
            if neighbours[i] - p >= self.result.window_bits:
                return
        if count:
            self.draft.start.isolated |= bit(index)
            self.draft.if_set[index].isolated &= ~bit(index)
        for i in range(count):
            if neighbours[i] >= p:
                self.draft.if_clear[neighbours[i] - p].isolated &= ~bit(index)

    cdef void draft_moves(self, int p, int first, int* options) noexcept:
        cdef Draft* draft = self.draft
        cdef int move, index, count = self.n_moves(p) - first
        cdef word required = self.required_from(p) if self.spans else 0
        draft.n_moves = min(count, ONWARD + 1)
        draft.start.fits = low_bits(draft.n_moves)
        memset(draft.moves, 0, draft.n_moves * self.track.words * sizeof(word))
        for move in range(draft.n_moves):
            index = self.first_option[p] + first + move
            options[move] = NO_CHOICE
            if move == ONWARD:
                break
            if index < self.first_option[p + 1]:
                options[move] = self.options[index]
                self.draft_option(p, move, self.options[index])
                if required:
                    self.draft_needs(move, stranded(self.spans[index], required, self.spans, self.first_option + p))
            else:
                draft.moves[move * self.track.words] = 1

    cdef word required_from(self, int p) noexcept:
        """The positions of the window that must be covered."""
        cdef word required = 0
        cdef int index
        for index in range(min(self.result.window_bits, self.track.length - p)):
            required |= <word>(self.model.low[self.order[p + index]] == 1) << index
        return required

    cdef void draft_needs(self, int move, word covered) noexcept:
        """The move fits only where these positions are covered."""
        while covered:
            self.draft.if_clear[lowest_bit(covered)].fits &= ~bit(move)
            covered &= covered - 1

    cdef void draft_option(self, int p, int move, int option) noexcept:
        cdef word* added = self.draft.moves + move * self.track.words
        cdef const Counter* counter
        cdef int entry, item
        for entry in range(self.model.start[option], self.model.start[option + 1]):
            item = self.model.item[entry]
            counter = self.counter[item]
            if self.position[item] != NOWHERE:
                set_bit(added, self.position[item] - p)
                self.draft.if_set[self.position[item] - p].fits &= ~bit(move)
            elif counter != NULL:
                added[counter.shift >> 6] += <word>(1 + self.model.mark[entry]) << (counter.shift & 63)
                self.draft.if_set[counter.shift + counter.bits - 1].fits &= ~bit(move)

    cdef int finish_draft(self, Station* station) except -1:
        cdef Draft* draft = self.draft
        cdef Py_ssize_t i, n_verdicts = CHUNK_VALUES * self.track.n_chunks
        cdef Py_ssize_t bits_size = self.state_bits * sizeof(Verdict)
        cdef Py_ssize_t moves_size = draft.n_moves * self.track.words * sizeof(word)
        signature = (
            (<char*>draft)[:sizeof(Verdict) + bits_size],
            (<char*>draft.if_clear)[:bits_size],
            (<char*>draft.moves)[:moves_size],
        )
        cdef Station* twin = self.track.stations + <Py_ssize_t>self.shared.setdefault(
            signature, station - self.track.stations
        )
        if twin != station:
            station.table, station.moves = twin.table, twin.moves
            return 0
        self.result.table_bytes += n_verdicts * sizeof(Verdict)
        if self.result.table_bytes > MOST_TABLE_BYTES:
            raise _Unscannable
        cdef Verdict* table = <Verdict*>self.result.arena.take(1, n_verdicts * sizeof(Verdict) + moves_size)
        for i in range(self.track.n_chunks):
            tabulate(table + CHUNK_VALUES * i, draft, i)
        station.table = table
        station.moves = <word*>memcpy(table + n_verdicts, draft.moves, moves_size)
        return 0
