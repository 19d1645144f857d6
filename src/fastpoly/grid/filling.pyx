"""Flood fill of one region, 64 cells at a time.

A queue holds the words that the fill has entered. Taking one fills whole runs of it at once, and seeds the
words around. Every visit fills a new cell, so the time is linear whatever the pattern. Rows are packed only
as the fill nears them, so a small region costs little on a large grid.
"""

from cpython.buffer cimport PyBuffer_Release
from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from fastpoly._core.bits cimport bit, on_avx2, on_baseline, popcount, word, words_for
from fastpoly.grid.cells cimport (
    SLICE, WINDOW_BYTES, Grid, Pass, Place, describe_grid, equal_cells, inside, open_grid, place_of,
    repeat_cell, run_pass, run_slice, step_on, unpack_avx2, unpack_portable, window,
)
from fastpoly._core.cpu cimport AVX2, cpu_path

cdef enum:
    FIRST_BAND = 64  # about how many words are packed on each side of the start before filling begins

cdef word EDGES = bit(0) | bit(63)

# A cell in both fields is a seed, and a tile is in the queue exactly when it has a seed.
ctypedef struct Tile:
    word open  # cells of the start's value that are not filled yet
    word reached  # cells known to be in the region

ctypedef struct Flood:
    Grid grid
    const word* packed_input  # if not NULL, this holds the cells: one bit each, in reading order
    char value[WINDOW_BYTES]  # a cell is open if it equals this, or, with `invert` set, if it does not
    word invert
    bint diagonal

    # Tiles go strip by strip, so that the one below is the next in memory. An empty tile stands before
    # and after each strip, and the rows outside top..bottom are empty too until they are packed.
    Tile* tiles
    Py_ssize_t pitch, tile_count
    Py_ssize_t top, bottom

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


cdef inline void pack(Flood* flood, Py_ssize_t first, Py_ssize_t stop, bint vector) noexcept nogil:
    cdef Grid grid = flood.grid
    cdef Place at = place_of(&grid, first)
    cdef char room[WINDOW_BYTES]
    cdef word bits
    memset(room, 0, WINDOW_BYTES)
    for _ in range(first, stop):
        if flood.packed_input:
            bits = read_bits(flood.packed_input, at.row * grid.cols + 64 * at.strip, inside(&grid, at.strip))
        else:
            bits = equal_cells(window(&grid, at.row, at.strip, room), flood.value, grid.width, vector)
            bits = (bits ^ flood.invert) & inside(&grid, at.strip)
        flood.tiles[tile_at(flood, at.row, at.strip)].open = bits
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
    flood.size += size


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


cdef inline void seed_beside(Flood* flood, Py_ssize_t number, word cell, bint diagonal) noexcept nogil:
    if 0 < number < flood.tile_count:
        seed(flood, number, cell)
        if diagonal:
            seed(flood, number - 1, cell)
            seed(flood, number + 1, cell)


cdef inline void seed_around(Flood* flood, Py_ssize_t number, word filled, bint diagonal) noexcept nogil:
    seed(flood, number - 1, touched_by(filled, diagonal))
    seed(flood, number + 1, touched_by(filled, diagonal))
    if filled & bit(0):
        seed_beside(flood, number - flood.pitch, bit(63), diagonal)
    if filled & bit(63):
        seed_beside(flood, number + flood.pitch, bit(0), diagonal)


cdef inline Py_ssize_t slide(
    Flood* flood, Py_ssize_t number, int step, word filled, bint diagonal
) noexcept nogil:
    """Fill up or down for as long as the corridor keeps its shape, and seed its end. Returns the length.

    The queue would take a slow turn for each of these rows. The queue must hold no tile on the way, and
    `filled` must be clear of the word's edges.
    """
    cdef word with_walls = touched_by(filled, True)
    cdef Py_ssize_t length = 0
    cdef Tile* tile = flood.tiles + number + step
    while tile.open & with_walls == filled and length < SLICE:
        tile.open ^= filled
        tile.reached |= filled
        tile += step
        length += 1
    seed(flood, tile - flood.tiles, touched_by(filled, diagonal))
    return length


cdef inline void drain(Flood* shared, Py_ssize_t effort, bint diagonal) noexcept nogil:
    """Work off the queue, or about `effort` tiles of it."""
    cdef Flood flood = shared[0]  # a copy can live in registers
    cdef Py_ssize_t number
    cdef Tile* tile
    cdef word filled
    while flood.head != flood.tail and effort > 0:
        number = flood.queue[flood.head]
        flood.head = flood.head + 1 if flood.head + 1 < flood.tile_count else 0
        tile = flood.tiles + number
        filled = fill_runs(tile.open & tile.reached, tile.open)
        tile.open ^= filled
        tile.reached |= filled
        effort -= 1
        if flood.head == flood.tail and not filled & EDGES:
            effort -= slide(&flood, number, -1, filled, diagonal) >> 2
            effort -= slide(&flood, number, 1, filled, diagonal) >> 2
        else:
            seed_around(&flood, number, filled, diagonal)
    shared.head, shared.tail = flood.head, flood.tail


cdef inline void drain_some(Flood* flood, Py_ssize_t effort) noexcept nogil:
    if flood.diagonal:
        drain(flood, effort, True)
    else:
        drain(flood, effort, False)


# The passes, once for each CPU path

cdef on_baseline pack_baseline(void* flood, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    pack(<Flood*>flood, first, stop, False)


cdef on_avx2 pack_avx2(void* flood, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    pack(<Flood*>flood, first, stop, True)


cdef on_baseline drain_baseline(void* flood, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    drain_some(<Flood*>flood, stop - first)


cdef on_avx2 drain_avx2(void* flood, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    drain_some(<Flood*>flood, stop - first)


cdef on_baseline output_baseline(void* flood, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    unpack(<Flood*>flood, first, stop, False)


cdef on_avx2 output_avx2(void* flood, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    unpack(<Flood*>flood, first, stop, True)


cdef int over_rows(Flood* flood, Pass baseline, Pass avx2, Py_ssize_t top, Py_ssize_t bottom) except -1:
    cdef Py_ssize_t strips = flood.grid.strips
    return run_pass(avx2 if cpu_path() >= AVX2 else baseline, flood, top * strips, bottom * strips)


# The band of packed rows

cdef bint reaches(const Flood* flood, Py_ssize_t row) noexcept:
    cdef Py_ssize_t strip
    for strip in range(flood.grid.strips):
        if flood.tiles[tile_at(flood, row, strip)].reached:
            return True
    return False


cdef int pack_beyond(Flood* flood, Py_ssize_t edge, Py_ssize_t top, Py_ssize_t bottom) except -1:
    """Add rows top..bottom to the band, and let the fill into them from the row `edge` next to them."""
    cdef Py_ssize_t strip, number
    over_rows(flood, pack_baseline, pack_avx2, top, bottom)
    flood.top, flood.bottom = min(flood.top, top), max(flood.bottom, bottom)
    for strip in range(flood.grid.strips):
        number = tile_at(flood, edge, strip)
        seed_around(flood, number, flood.tiles[number].reached, flood.diagonal)
    return 0


cdef int widen_band(Flood* flood) except -1:
    """Double the band on each side where the fill has stopped at its edge."""
    cdef Py_ssize_t top = flood.top, bottom = flood.bottom, height = bottom - top
    if top > 0 and reaches(flood, top):
        pack_beyond(flood, top, max(0, top - height), top)
    if bottom < flood.grid.rows and reaches(flood, bottom - 1):
        pack_beyond(flood, bottom - 1, bottom, min(flood.grid.rows, bottom + height))
    return 0


cdef Py_ssize_t fill_from(Flood* flood, Py_ssize_t row, Py_ssize_t col) except -1:
    cdef Py_ssize_t margin = 1 + FIRST_BAND // flood.grid.strips
    cdef Pass drain_pass = <Pass>drain_avx2 if cpu_path() >= AVX2 else <Pass>drain_baseline
    flood.pitch = flood.grid.rows + 1
    flood.tile_count = flood.grid.strips * flood.pitch + 1
    flood.tiles = <Tile*>calloc(flood.tile_count, sizeof(Tile))
    flood.queue = <uint32_t*>malloc(flood.tile_count * sizeof(uint32_t))
    try:
        if flood.tiles == NULL or flood.queue == NULL:
            raise MemoryError("cannot allocate room for the flood fill")
        flood.top, flood.bottom = max(0, row - margin), min(flood.grid.rows, row + margin + 1)
        over_rows(flood, pack_baseline, pack_avx2, flood.top, flood.bottom)
        seed(flood, tile_at(flood, row, col >> 6), bit(col))
        while flood.head != flood.tail:
            run_slice(drain_pass, flood, 0, min(16 * flood.tile_count, 16 * SLICE))
            if flood.head == flood.tail:
                widen_band(flood)
        over_rows(flood, output_baseline, output_avx2, flood.top, flood.bottom)
        return flood.size
    finally:
        free(flood.tiles)
        free(flood.queue)


cdef int check_start(const Grid* grid, Py_ssize_t row, Py_ssize_t col) except -1:
    if not (0 <= row < grid.rows and 0 <= col < grid.cols and grid.rows < 0x80000000 // grid.cols + 1):
        raise ValueError("the start is outside the grid, or the grid is too large")
    return 0


cdef bint is_column_major(const Grid* grid) noexcept:
    return grid.cols == 1 or abs(grid.row_step) < abs(grid.col_step)


def goes_by_columns(cells):
    """Whether `fill` reads this grid, and writes its region, column by column, as that is quicker."""
    cdef Grid grid
    cdef Py_buffer view
    memset(&view, 0, sizeof(view))
    try:
        open_grid(&grid, cells, &view)
        return is_column_major(&grid)
    finally:
        PyBuffer_Release(&view)


def fill(cells, bint boolean, Py_ssize_t row, Py_ssize_t col, bint diagonal, region):
    """The size of the region of a cell. `region` is None, or zeroed bytes in which to mark it.

    Cells are equal if their bytes are, except that `boolean` ones are only zero or not.
    """
    cdef Flood flood
    cdef Py_buffer view
    cdef uint8_t[::1] marks
    cdef const char* start
    memset(&flood, 0, sizeof(flood))
    memset(&view, 0, sizeof(view))
    try:
        open_grid(&flood.grid, cells, &view)
        check_start(&flood.grid, row, col)
        if is_column_major(&flood.grid):
            describe_grid(&flood.grid, &view, 1, 0)
            row, col = col, row
        if region is not None:
            marks = region
            if marks.shape[0] != flood.grid.rows * flood.grid.cols:
                raise ValueError("the output must have one byte for each cell")
            flood.byte_output = &marks[0]
        start = flood.grid.data + (row * flood.grid.row_step + col * flood.grid.col_step)
        if not boolean:
            repeat_cell(flood.value, start, flood.grid.width)
        elif start[0]:
            flood.invert = ~(<word>0)
        flood.diagonal = diagonal
        return fill_from(&flood, row, col)
    finally:
        PyBuffer_Release(&view)


def fill_packed(
    const word[::1] cells, shape, Py_ssize_t row, Py_ssize_t col, bint diagonal, word[::1] region
):
    """Mark in the zeroed `region` the set cells connected to a cell. Both have one bit a cell."""
    cdef Flood flood
    memset(&flood, 0, sizeof(flood))
    flood.grid.rows, flood.grid.cols = shape
    check_start(&flood.grid, row, col)
    if not cells.shape[0] == region.shape[0] == words_for(flood.grid.rows * flood.grid.cols):
        raise ValueError("the input and the output must have one bit for each cell")
    flood.grid.strips = words_for(flood.grid.cols)
    flood.packed_input, flood.packed_output, flood.diagonal = &cells[0], &region[0], diagonal
    fill_from(&flood, row, col)
