"""The gaps between two pieces in every direction: Cutler's movement matrix, an entry at a time, with a cache."""

cimport cython
from libc.stdlib cimport calloc, free, realloc

from fastpoly._core.sorting cimport sort_numbers
from fastpoly.shapes.geometry cimport AXIS_BITS, coordinate, key, keys_of, size_of

cdef enum:
    FIRST_ENTRIES = 1 << 8
    MOST_ENTRIES = 1 << 17
    FIELD = 1 << AXIS_BITS


cdef inline int64_t dot(const int64_t* form, const int64_t* cell) noexcept nogil:
    return form[0] * cell[0] + form[1] * cell[1] + form[2] * cell[2]


cdef inline int64_t place_of(const Axis* axis, const int64_t* cell) noexcept nogil:
    """The first lane of a cell and its position there; or what an allowed shift adds to those."""
    cdef int64_t second = dot(axis.second, cell) >> (axis.divisor - 1)
    return (dot(axis.first, cell) * FIELD + second) * FIELD + dot(axis.along, cell)


cdef inline void unpack(vector packed, int64_t* fields) noexcept nogil:
    cdef int i
    for i in range(2, -1, -1):
        fields[i] = ((packed + FIELD // 2) & (FIELD - 1)) - FIELD // 2
        packed = (packed - fields[i]) >> AXIS_BITS


cdef inline void measure(Cache* cache, int a, int b, int axis, int64_t shift, int32_t* gaps) noexcept nogil:
    """Merge the runs of the two forms. Ends in different lanes are far apart."""
    cdef const Run* own = cache.forms[a].runs[axis]
    cdef const Run* other = cache.forms[b].runs[axis]
    cdef const Run* own_end = own + cache.forms[a].count[axis]
    cdef const Run* other_end = other + cache.forms[b].count[axis]
    cdef int64_t ahead = FIELD, behind = FIELD
    cdef int stride = cache.axes[axis].stride
    cache.steps += 1 + (cache.forms[a].count[axis] + cache.forms[b].count[axis]) // 8
    while own < own_end and other < other_end:
        if own.low < other.low + shift:
            ahead = min(ahead, other.low + shift - own.high)
            own += 1
        else:
            behind = min(behind, own.low - shift - other.high)
            other += 1
    gaps[0] = <int>(ahead - 1) // stride if ahead < FIELD // 2 else UNBOUNDED
    gaps[1] = <int>(behind - 1) // stride if behind < FIELD // 2 else UNBOUNDED


cdef void grow(Cache* cache) noexcept nogil:
    """Start again with more entries, if there is room."""
    cdef char* entries = <char*>calloc(4 * (cache.mask + 1) + 2, cache.entry_size)
    cache.misses = 0
    if entries != NULL:
        free(cache.entries)
        cache.entries, cache.mask = entries, 4 * cache.mask + 3


cdef const Clearance* measured(Cache* cache, uint64_t forms, vector offset) noexcept nogil:
    cdef int64_t shift[3]
    cdef int axis, d
    cache.misses += 1
    if 2 * cache.misses > cache.mask and 4 * (cache.mask + 1) <= MOST_ENTRIES:
        grow(cache)
    cdef Clearance* entry = entry_of(cache, forms, offset)
    entry.forms, entry.offset, entry.flags = forms, offset, 0
    unpack(offset, shift)
    for axis in range(cache.n_axes):
        measure(
            cache, forms >> 32, <uint32_t>forms, axis, place_of(&cache.axes[axis], shift), &entry.gaps[2 * axis]
        )
    for d in range(2 * cache.n_axes):
        entry.flags |= (entry.gaps[d] == 0) << d | (entry.gaps[d] < UNBOUNDED) << (BLOCKS_SHIFT + d)
    return entry


@cython.final
cdef class Clearances:
    """The forms that have been met, and a cache of their clearances."""

    def __cinit__(self, axes):
        cdef Axis* axis
        cdef int64_t step[3]
        cdef int i
        if len(axes) > MOST_AXES:
            raise ValueError("too many axes")
        self.arena, self.numbers = Arena(), {}
        for given in axes:
            axis = &self.cache.axes[self.cache.n_axes]
            self.cache.n_axes += 1
            for i in range(3):
                step[i], axis.along[i] = given.step[i], given.along[i]
                axis.first[i], axis.second[i] = given.first[i], given.second[i]
                axis.step = axis.step * FIELD + step[i]
            axis.divisor, axis.lanes, axis.stride = given.divisor, given.lanes, dot(axis.along, step)
        self.cache.entry_size = sizeof(Clearance) - 2 * (MOST_AXES - self.cache.n_axes) * sizeof(int32_t)
        self.cache.mask = FIRST_ENTRIES - 1
        self.cache.entries = <char*>calloc(FIRST_ENTRIES + 2, self.cache.entry_size)  # the last seems whole
        if self.cache.entries == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.cache.entries)
        free(self.cache.forms)

    cdef int number_of(self, bytes form) except -1:
        if form in self.numbers:
            return self.numbers[form]
        cdef int number = len(self.numbers) + 1, a, lane, c, count
        cdef Runs* forms = <Runs*>realloc(self.cache.forms, (number + 1) * sizeof(Runs))
        if forms == NULL:
            raise MemoryError
        self.cache.forms = forms
        cdef const key* cells = keys_of(form)
        cdef Py_ssize_t size = size_of(form), i, n
        cdef Arena scratch = Arena()
        cdef key* places = <key*>scratch.take(2 * size, sizeof(key))
        cdef int64_t cell[3]
        cdef Run* runs
        for a in range(self.cache.n_axes):
            n = 0
            for i in range(size):
                for c in range(3):
                    cell[c] = coordinate(cells[i], c)
                for lane in range(self.cache.axes[a].lanes):
                    places[n] = place_of(&self.cache.axes[a], cell) + lane * FIELD
                    n += 1
            sort_numbers(places, n)
            count = 1
            for i in range(1, n):
                count += places[i] != places[i - 1] + 1
            runs = forms[number].runs[a] = <Run*>self.arena.take(count, sizeof(Run))
            forms[number].count[a] = count
            runs.low = places[0]
            for i in range(n):
                if i and places[i] != places[i - 1] + 1:
                    runs += 1
                    runs.low = places[i]
                runs.high = places[i]
        self.numbers[form] = number
        return number
