"""The scan engine's counter for problems whose states repeat: it counts without enumerating.

A level is a position, and a key is a state there. Only old checkpoints have records at the last level: solutions.
"""

cimport cython
from libc.stdint cimport int64_t

from fastpoly._core.bits cimport lowest_bit, on_avx2, on_baseline, word
from fastpoly._core.cpu cimport BASELINE, cpu_path
from fastpoly._core.merging.expander cimport Expander, Outlet, add_to_tally, emit_if
from fastpoly._core.limbs cimport words_to_int
from fastpoly.cover.kernels.scan.stations cimport (
    MOST_WORDS, ONWARD, Station, Stations, Track, make_move, moves_that_fit,
)

from fastpoly.search import Merger


class MergeCounter(Merger):
    def __init__(self, Stations stations not None, memory):
        origin = words_to_int(stations.track.origin, stations.track.words)
        super().__init__(lambda: _ScanExpander(stations), memory, origin)


@cython.final
cdef class _ScanExpander(Expander):
    cdef Stations stations
    cdef Track track
    cdef int64_t moves  # made in this call

    def __cinit__(self, Stations stations not None):
        self.stations, self.track = stations, stations.track
        self.key_words, self.levels = self.track.words, self.track.length + 1

    cdef bint can_hold(self, Py_ssize_t level, const word* key) noexcept nogil:
        return self.stations.can_hold(key, level)

    cdef int64_t expand(self, Py_ssize_t level, const word* records, Py_ssize_t count, Outlet* out) noexcept nogil:
        cdef Py_ssize_t n
        self.moves = count
        if level == self.track.length:
            for n in range(count):
                add_to_tally(out, records + n * (self.key_words + out.limbs) + self.key_words)
        elif cpu_path() == BASELINE:
            move_on_baseline(self, level, records, count, out)
        else:
            move_on_avx2(self, level, records, count, out)
        return self.moves * (1 + (self.track.n_chunks + out.limbs) // 8)

    cdef inline void move_records(
        self, Py_ssize_t here, const word* record, Py_ssize_t count, Outlet* out, int words, int limbs, int n_chunks
    ) noexcept nogil:
        cdef const Track* track = &self.track
        cdef const Station* station
        cdef word state[MOST_WORDS]
        cdef word fits
        cdef Py_ssize_t i, position, moves = 0
        cdef int move
        cdef bint alive
        for _ in range(count):
            station = track.stations + here
            fits = moves_that_fit(station, record, words, n_chunks)
            while fits:
                move = lowest_bit(fits)
                fits &= fits - 1
                if move == ONWARD:
                    station = track.stations + station.onward
                    fits = moves_that_fit(station, record, words, n_chunks)
                    continue
                position = make_move(track, station, move, record, state, words)
                moves += 1
                if position < track.length:
                    alive = moves_that_fit(track.stations + position, state, words, n_chunks) != 0
                    for i in range(words):
                        state[i] &= track.relevant[position * words + i]
                    emit_if(alive, out, position, state, record + words, words, limbs)
                elif self.accepts(state, words):
                    add_to_tally(out, record + words)
            record += words + limbs
        self.moves += moves

    cdef inline bint accepts(self, const word* state, int words) noexcept nogil:
        """It passes a copy, so that the caller's state can stay in registers."""
        cdef word copy[MOST_WORDS]
        cdef int i
        for i in range(words):
            copy[i] = state[i]
        return self.stations.accepts(copy)

    cdef inline void move_on(self, Py_ssize_t here, const word* records, Py_ssize_t count, Outlet* out) noexcept nogil:
        """The usual sizes of a record each get code of their own."""
        cdef int words = self.key_words, limbs = out.limbs, n_chunks = self.track.n_chunks
        if limbs == 1 and n_chunks == 5:
            self.move_records(here, records, count, out, 1, 1, 5)
        elif limbs == 1 and n_chunks == 6:
            self.move_records(here, records, count, out, 1, 1, 6)
        elif limbs == 1 and n_chunks == 7:
            self.move_records(here, records, count, out, 1, 1, 7)
        elif limbs == 1 and n_chunks == 8:
            self.move_records(here, records, count, out, 1, 1, 8)
        elif words == 1 and limbs == 1:
            self.move_records(here, records, count, out, 1, 1, n_chunks)
        elif words == 1 and limbs == 2:
            self.move_records(here, records, count, out, 1, 2, n_chunks)
        elif words == 1:
            self.move_records(here, records, count, out, 1, limbs, n_chunks)
        elif words == 2 and limbs == 1:
            self.move_records(here, records, count, out, 2, 1, n_chunks)
        elif words == 2:
            self.move_records(here, records, count, out, 2, limbs, n_chunks)
        else:
            self.move_records(here, records, count, out, words, limbs, n_chunks)


cdef on_baseline move_on_baseline(
    _ScanExpander expander, Py_ssize_t here, const word* records, Py_ssize_t count, Outlet* out
) noexcept nogil:
    expander.move_on(here, records, count, out)


cdef on_avx2 move_on_avx2(
    _ScanExpander expander, Py_ssize_t here, const word* records, Py_ssize_t count, Outlet* out
) noexcept nogil:
    expander.move_on(here, records, count, out)
