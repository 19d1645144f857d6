"""Jensen's transfer matrix: counts the fixed polyominoes whose bounding box has a given shorter side.

A level is a cell of the strip, in reading order. A state is a boundary (see boundary.pxd) with the number of
cells that are still to be filled. It is dropped as soon as those cannot finish it.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport bit, low_bits, on_avx2, on_baseline, prefetch, word
from fastpoly._core.cpu cimport BASELINE, cpu_path
from fastpoly._core.merging.expander cimport Expander, Outlet, add_to_tally, emit_if
from fastpoly.shapes.transfer.boundary cimport (
    MOST_COLUMNS, Boundary, Place, cells_needed, fill, leave_empty, mirrored,
)

cdef enum:
    # The lowest bits of a key: the cells filled so far, then the walls.
    CELL_BITS = 6
    HEAD_BITS = CELL_BITS + 2
    MOST_CELLS = 1 << CELL_BITS
    NARROW = (64 - HEAD_BITS) // 3  # the most columns in a key of one word
    STEPS_PER_STATE = 16
    BATCH = 32  # records whose children are looked up together
    MOST_CACHE_BITS = 22

cdef word GOLDEN = 0x9E3779B97F4A7C15ULL  # a product with it mixes bits upwards


cdef struct Child:
    word key[2]
    word* known  # its place in the cache
    const word* weight


cdef inline void write_key(word* key, Boundary boundary, int cells, int words) noexcept nogil:
    key[0] = cells | boundary.walls << CELL_BITS | boundary.filled << HEAD_BITS
    if words == 1:
        key[0] |= (boundary.firsts | boundary.lasts << NARROW) << (HEAD_BITS + NARROW)
    else:
        key[1] = boundary.firsts | boundary.lasts << MOST_COLUMNS


cdef inline Boundary boundary_of(const word* key, int words) noexcept nogil:
    cdef int columns = NARROW if words == 1 else MOST_COLUMNS
    cdef word brackets = key[0] >> (HEAD_BITS + NARROW) if words == 1 else key[1]
    return Boundary(
        key[0] >> HEAD_BITS & low_bits(columns), brackets & low_bits(columns), brackets >> columns,
        key[0] >> CELL_BITS & 3,
    )


cdef inline bint comes_before(Boundary a, Boundary b) noexcept nogil:
    if a.filled != b.filled:
        return a.filled < b.filled
    return a.walls < b.walls if a.walls != b.walls else a.firsts < b.firsts


@cython.final
cdef class Strip(Expander):
    """Strip(size, width): the polyominoes of `size` cells whose box is `width` by `width` or more, either way up."""

    cdef Arena arena
    cdef int size, width
    # The cells that some boundaries at `cached_level` need: their keys, with that number for their cells.
    cdef word* cache
    cdef int cache_bits, cached_level

    def __cinit__(self, int size, int width):
        if not 0 < 2 * width - 1 <= size <= MOST_CELLS:
            raise ValueError("no polyomino of that size has that width")
        self.size, self.width = size, width
        self.key_words = 1 if width <= NARROW else 2
        self.levels = width * (size + 1 - width)
        self.arena, self.cache_bits = Arena(), min(width + 5, 2 * (size - 2 * width) + 12, <int>MOST_CACHE_BITS)
        self.cache = <word*>self.arena.take(bit(self.cache_bits), self.key_words * sizeof(word))

    cdef int64_t expand(self, Py_ssize_t level, const word* records, Py_ssize_t count, Outlet* out) noexcept nogil:
        if level != self.cached_level:
            memset(self.cache, 0, bit(self.cache_bits) * self.key_words * sizeof(word))
            self.cached_level = level
        if cpu_path() == BASELINE:
            expand_baseline(self, level, records, count, out)
        else:
            expand_avx2(self, level, records, count, out)
        return STEPS_PER_STATE * count

    cdef bint can_hold(self, Py_ssize_t level, const word* key) noexcept nogil:
        """The brackets must nest, and cells that touch within a row must be in one component."""
        cdef Boundary boundary = boundary_of(key, self.key_words)
        cdef int column, depth = 0
        for column in range(self.width):
            depth += boundary.firsts >> column & 1
            if depth == 0 and boundary.filled >> column & 1:
                return False
            depth -= boundary.lasts >> column & 1
        cdef word touching = boundary.filled & boundary.filled << 1 & ~(<word>1 << level % self.width)
        return not (
            depth
            or (boundary.filled == 0) != (key[0] & low_bits(CELL_BITS) == 0)
            or boundary.filled >> self.width
            or (boundary.firsts | boundary.lasts) & ~boundary.filled
            or touching & (boundary.firsts | boundary.lasts << 1)
        )

    cdef inline void expand_batch(
        self, int level, const word* record, Py_ssize_t count, Outlet* out, int words, int limbs
    ) noexcept nogil:
        cdef Child children[2 * BATCH]
        cdef Child* child = children
        cdef int cells, kink = level % self.width
        cdef Place after = Place(self.width, (kink + 1) % self.width, self.width - 1 - (level + 1) // self.width)
        cdef Boundary empty, filled
        for _ in range(count):
            empty = filled = boundary_of(record, words)
            cells = record[0] & low_bits(CELL_BITS)
            # The first row must hold a cell.
            if leave_empty(&empty, kink) and (cells or after.kink):
                child = self.make_child(child, empty, cells, after, record + words, words)
            fill(&filled, kink, self.width)
            if cells + 1 < self.size:
                child = self.make_child(child, filled, cells + 1, after, record + words, words)
            elif cells_needed(filled, after) == 0:
                add_to_tally(out, record + words)
                if level >= self.width * self.width:
                    add_to_tally(out, record + words)
            record += words + limbs
        while child != children and level + 1 < self.levels:
            child -= 1
            emit_if(self.can_finish(child, after, words), out, level + 1, child.key, child.weight, words, limbs)

    cdef inline Child* make_child(
        self, Child* child, Boundary boundary, int cells, Place after, const word* weight, int words
    ) noexcept nogil:
        """Returns the next child. At the end of a row, a boundary and its mirror image are one state."""
        cdef Boundary image
        if after.kink == 0:
            image = mirrored(boundary, self.width)
            boundary = image if comes_before(image, boundary) else boundary
        write_key(child.key, boundary, cells, words)
        cdef word mixed = child.key[0] >> CELL_BITS ^ (child.key[1] * GOLDEN if words == 2 else 0)
        child.known, child.weight = self.cache + (mixed * GOLDEN >> (64 - self.cache_bits)) * words, weight
        prefetch(child.known)
        return child + 1

    cdef inline bint can_finish(self, const Child* child, Place after, int words) noexcept nogil:
        cdef word cells = low_bits(CELL_BITS), needed
        if (child.known[0] ^ child.key[0]) & ~cells or (words == 2 and child.known[1] != child.key[1]):
            needed = cells_needed(boundary_of(child.key, words), after) if child.key[0] >> HEAD_BITS else 0
            child.known[words - 1] = child.key[words - 1]
            child.known[0] = child.key[0] & ~cells | min(needed, cells)
        return (child.key[0] & cells) + (child.known[0] & cells) <= <word>self.size

    cdef inline void expand_all(self, int level, const word* records, Py_ssize_t count, Outlet* out) noexcept nogil:
        """The usual sizes of a record each get code of their own."""
        cdef Py_ssize_t batch
        while count:
            batch = min(count, <Py_ssize_t>BATCH)
            if self.key_words == 2:
                self.expand_batch(level, records, batch, out, 2, out.limbs)
            elif out.limbs == 1:
                self.expand_batch(level, records, batch, out, 1, 1)
            else:
                self.expand_batch(level, records, batch, out, 1, out.limbs)
            records += batch * (self.key_words + out.limbs)
            count -= batch


cdef on_baseline expand_baseline(
    Strip strip, int level, const word* records, Py_ssize_t count, Outlet* out
) noexcept nogil:
    strip.expand_all(level, records, count, out)


cdef on_avx2 expand_avx2(Strip strip, int level, const word* records, Py_ssize_t count, Outlet* out) noexcept nogil:
    strip.expand_all(level, records, count, out)
