"""The parts of the layered store that are not in a hot loop; store.pxd explains it."""

from libc.stdint cimport uint32_t
from libc.stdlib cimport free, realloc
from libc.string cimport memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport highest_bit, word
from fastpoly.cover.kernels.scan.stations cimport Stations

cdef enum:
    MOST_ELEMENTS = 0x7FFFFFFE  # in a buffer, so that an int can number them


cdef class Store:
    def __cinit__(self):
        self.arena, self.index.size, self.history.size = Arena(), sizeof(uint32_t), sizeof(Link)

    def __dealloc__(self):
        cdef int position
        free(self.index.data)
        free(self.history.data)
        for position in range(self.track.length + 1 if self.layers else 0):
            free(self.layers[position].data)

    cdef int open_layers(self, Stations stations, Py_ssize_t tail_bytes) except -1:
        cdef int position
        self.stations, self.track = stations, stations.track
        self.layers = <Buffer*>self.arena.take(self.track.length + 1, sizeof(Buffer))
        for position in range(self.track.length + 1):
            self.layers[position].size = self.track.words * sizeof(word) + tail_bytes
        return 0

    cdef bint resize(self, Buffer* buffer, Py_ssize_t capacity) noexcept nogil:
        cdef Py_ssize_t growth = (capacity - buffer.capacity) * buffer.size
        cdef bint fits = growth <= self.room and capacity <= MOST_ELEMENTS
        cdef void* data = realloc(buffer.data, capacity * buffer.size) if fits else NULL
        if data != NULL:
            buffer.data, buffer.capacity, self.room = data, capacity, self.room - growth
        return data != NULL

    cdef bint enlarge(self, Buffer* buffer, Py_ssize_t count) noexcept nogil:
        cdef Py_ssize_t most = min(buffer.capacity + self.room // buffer.size, <Py_ssize_t>MOST_ELEMENTS)
        return self.resize(buffer, max(count, min(2 * buffer.capacity + 16, (buffer.capacity + most) // 2)))

    cdef bint begin_merge(self, const Buffer* layer) noexcept nogil:
        cdef Py_ssize_t slots = <Py_ssize_t>2 << highest_bit(layer.count + layer.count // 2 + 1)
        if slots > self.index.capacity and not self.resize(&self.index, slots):
            return False
        memset(self.index.data, 0, slots * sizeof(uint32_t))
        self.index.count, self.distinct = slots, 0
        return True

    cdef void release(self, Buffer* buffer) noexcept nogil:
        free(buffer.data)
        self.room += buffer.capacity * buffer.size
        buffer.data, buffer.count, buffer.capacity = NULL, 0, 0

    cdef tuple trace(self, Link link):
        options = []
        while link.move >= 0:
            if link.move < self.stations.model.n_options:
                options.append(link.move)
            link = (<Link*>self.history.data)[link.before]
        return tuple(sorted(options))
