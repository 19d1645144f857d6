"""The scan engine as a tree, for listing solutions."""

cimport cython
from libc.string cimport memcpy

from fastpoly._core.bits cimport lowest_bit, popcount, word
from fastpoly.cover.kernels.scan.stations cimport Station, Stations, Track, make_move, moves_that_fit
from fastpoly._core.tree cimport SOLVED, Tree


cdef struct Level:
    const Station* station
    word fits  # the moves from number `passed` on
    int passed


@cython.final
cdef class ScanTree(Tree):
    cdef Stations stations
    cdef const Track* track
    cdef Level* levels
    cdef word* states  # by depth

    def __cinit__(self, Stations stations not None):
        self.stations, self.track = stations, &stations.track
        self.reserve(self.track.n_stations)
        self.levels = <Level*>self.arena.take(self.max_depth + 1, sizeof(Level))
        self.states = <word*>self.arena.take(self.max_depth + 1, self.track.words * sizeof(word))
        memcpy(self.states, self.track.origin, self.track.words * sizeof(word))
        self.levels[0].station = self.track.stations

    cdef int branches(self) noexcept nogil:
        cdef Level* level = self.levels + self.depth
        cdef const word* state = self.states + self.depth * self.track.words
        self.work += 2 + self.track.n_chunks // 5
        if level.station.position == self.track.length:
            return SOLVED if self.stations.accepts(state) else 0
        level.fits, level.passed = moves_that_fit(level.station, state, self.track.words, self.track.n_chunks), 0
        return popcount(level.fits) if level.fits else 0

    cdef void descend(self, int branch) noexcept nogil:
        cdef Level* level = self.levels + self.depth
        cdef int words = self.track.words
        cdef word* state = self.states + self.depth * words
        while level.passed < branch:
            level.fits &= level.fits - 1
            level.passed += 1
        cdef int station, move = lowest_bit(level.fits)
        if words == 1:
            station = make_move(self.track, level.station, move, state, state + 1, 1)
        else:
            station = make_move(self.track, level.station, move, state, state + words, words)
        level[1].station = self.track.stations + station
        self.choice[self.depth] = level.station.option[move]
        self.depth += 1
