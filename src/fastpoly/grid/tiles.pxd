# The state of a flood fill: a tile for each word of the grid, and a queue of those that the fill has entered.

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, memset

from fastpoly._core.bits cimport popcount, word
from fastpoly.grid.cells cimport (
    WINDOW_BYTES, Grid, Place, atomic_add, equal_cells, inside, place_of, step_on, unpack_avx2, unpack_portable,
    window,
)


cdef extern from "within.h" nogil:
    # Which of 64 cells have a key from `least` to `least + span`.
    word within_portable "fp_within_portable"(const char* cells, int width, word least, word span, bint floating)
    word within_avx2 "fp_within_avx2"(const char* cells, int width, word least, word span, bint floating)

# A cell in both fields is a seed, and a tile is in the queue exactly when it has a seed.
ctypedef struct Tile:
    word open  # cells of the start's value that are not filled yet
    word reached  # cells known to be in the region

ctypedef struct Flood:
    Grid grid
    const word* packed_input  # if not NULL, this holds the cells: one bit each, in reading order
    char value[WINDOW_BYTES]  # a cell is open if it equals this, or, with `invert` set, if it does not
    word invert
    bint ranged, floating  # if `ranged`, a cell is open if its key is in a range instead: see tolerance.py
    word least, span

    # Tiles go strip by strip, so that the one below is the next in memory. An empty tile stands before
    # and after each strip, and the rows outside top..bottom are empty too until they are packed.
    Tile* tiles
    Py_ssize_t pitch, tile_count
    Py_ssize_t top, bottom
    uint8_t* ready  # in a volume or a wrapped grid, whether each tile is packed; otherwise NULL

    uint32_t* queue  # a ring of `tile_count` tile numbers, which is never full
    Py_ssize_t head, tail

    uint8_t* byte_output  # zeroed room for the region, or NULL
    word* packed_output  # the same
    Py_ssize_t size


cdef inline Py_ssize_t tile_at(const Flood* flood, Py_ssize_t row, Py_ssize_t strip) noexcept nogil:
    return strip * flood.pitch + row + 1


# Packing and unpacking

cdef inline word read_bits(const word* words, Py_ssize_t start, word wanted) noexcept nogil:
    """The `wanted` ones among the 64 bits from `start`. No other word is touched."""
    cdef int shift = start & 63
    cdef word bits = words[start >> 6] >> shift
    if shift and wanted >> (64 - shift):
        bits |= words[(start >> 6) + 1] << (64 - shift)
    return bits & wanted


cdef inline void write_bits(word* words, Py_ssize_t start, word bits) noexcept nogil:
    cdef int shift = start & 63
    words[start >> 6] |= bits << shift
    if shift and bits >> (64 - shift):
        words[(start >> 6) + 1] |= bits >> (64 - shift)


cdef inline word open_cells(const Flood* flood, const Grid* grid, Place at, char* room, bint vector) noexcept nogil:
    if flood.packed_input:
        return read_bits(flood.packed_input, at.row * grid.cols + 64 * at.strip, inside(grid, at.strip))
    cdef const char* cells = window(grid, at, room)
    cdef word found
    if not flood.ranged:
        found = equal_cells(cells, flood.value, grid.width, vector) ^ flood.invert
    elif vector:
        found = within_avx2(cells, grid.width, flood.least, flood.span, flood.floating)
    else:
        found = within_portable(cells, grid.width, flood.least, flood.span, flood.floating)
    return found & inside(grid, at.strip)


cdef inline void pack(Flood* flood, Py_ssize_t first, Py_ssize_t stop, bint vector) noexcept nogil:
    cdef Grid grid = flood.grid
    cdef Place at = place_of(&grid, first)
    cdef char room[WINDOW_BYTES]
    memset(room, 0, WINDOW_BYTES)
    for _ in range(first, stop):
        flood.tiles[tile_at(flood, at.row, at.strip)].open = open_cells(flood, &grid, at, room, vector)
        step_on(&grid, &at)


cdef inline void write_bytes(uint8_t* cells, Py_ssize_t count, word bits, bint vector) noexcept nogil:
    cdef uint8_t room[64]
    cdef uint8_t* target = cells if count >= 64 else &room[0]
    if vector:
        unpack_avx2(target, bits)
    else:
        unpack_portable(target, bits)
    if count < 64:
        memcpy(cells, room, count)


cdef inline void unpack(Flood* flood, Py_ssize_t first, Py_ssize_t stop, bint vector) noexcept nogil:
    """Add up the region's size, and write it to the output if there is one."""
    cdef Grid grid = flood.grid
    cdef Place at = place_of(&grid, first)
    cdef Py_ssize_t cell, size = 0
    cdef word bits
    for _ in range(first, stop):
        bits = flood.tiles[tile_at(flood, at.row, at.strip)].reached
        if bits:
            size += popcount(bits)
            cell = at.row * grid.cols + 64 * at.strip
            if flood.byte_output:
                write_bytes(flood.byte_output + cell, grid.cols - 64 * at.strip, bits, vector)
            elif flood.packed_output:
                write_bits(flood.packed_output, cell, bits)
        step_on(&grid, &at)
    atomic_add(&flood.size, size)


# Filling

cdef inline word fill_runs(word seeds, word open) noexcept nogil:
    """The runs of `open` that hold a seed: upwards by the carry of a sum, downwards by doubling steps."""
    if not ~open:
        return open
    cdef word filled = ((open + seeds) ^ open) & open
    cdef int doubling
    for doubling in range(6):
        seeds |= open & (seeds >> (1 << doubling))
        open &= open >> (1 << doubling)
    return filled | seeds


cdef inline word touched_by(word filled, bint diagonal) noexcept nogil:
    """The cells of the word above or below that are next to `filled`."""
    return filled | filled << 1 | filled >> 1 if diagonal else filled


cdef inline void seed(Flood* flood, Py_ssize_t number, word cells) noexcept nogil:
    """Reach the open ones among `cells`. It has no branch on them, as noise would defeat prediction."""
    cdef Tile* tile = flood.tiles + number
    cdef bint queued = tile.open & tile.reached != 0
    cells &= tile.open
    tile.reached |= cells
    flood.queue[flood.tail] = <uint32_t>number
    flood.tail += (cells != 0) & (not queued)
    if flood.tail == flood.tile_count:
        flood.tail = 0


cdef inline word fill_next(Flood* flood, Py_ssize_t* number) noexcept nogil:
    """Take a tile from the queue and fill it. Gives its number, and returns the cells that are new."""
    number[0] = flood.queue[flood.head]
    flood.head = flood.head + 1 if flood.head + 1 < flood.tile_count else 0
    cdef Tile* tile = flood.tiles + number[0]
    cdef word filled = fill_runs(tile.open & tile.reached, tile.open)
    tile.open ^= filled
    tile.reached |= filled
    return filled
