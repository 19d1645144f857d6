"""Flood fill of one region, 64 cells at a time.

A queue holds the words that the fill has entered. Taking one fills whole runs of it at once, and seeds the
words around. Every visit fills a new cell, so the time is linear whatever the pattern. Rows are packed only
as the fill nears them, so a small region costs little on a large grid.
"""

from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport INT32_MAX, uint32_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport bit, on_avx2, on_baseline, word, words_for
from fastpoly._core.cpu cimport AVX2, cpu_path
from fastpoly.grid.cells cimport WINDOW_BYTES, Place, offset_of, on_axis, open_grid, repeat_cell, wraps
from fastpoly.grid.passes cimport SLICE, Pass, Runner, Share, run_pass, run_shares, runner_for, threads_for
from fastpoly.grid.tiles cimport Flood, Tile, fill_next, open_cells, pack, seed, tile_at, touched_by, unpack

cdef enum:
    FIRST_BAND = 64  # about how many words are packed on each side of the start before filling begins
    DRAIN_RATIO = 8  # visits to tiles that count as one word of a pass

cdef word EDGES = bit(0) | bit(63)


# A flat grid whose ends are not joined: neighbours are at fixed distances in memory.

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
    cdef word filled
    while flood.head != flood.tail and effort > 0:
        filled = fill_next(&flood, &number)
        effort -= 1
        if flood.head == flood.tail and not filled & EDGES:
            effort -= slide(&flood, number, -1, filled, diagonal) >> 2
            effort -= slide(&flood, number, 1, filled, diagonal) >> 2
        else:
            seed_around(&flood, number, filled, diagonal)
    shared.head, shared.tail = flood.head, flood.tail


# A volume, or a wrapped grid: neighbours are found by their coordinates, and packed when first met.

cdef inline void enter(Flood* flood, Place at, word cells, char* room, bint vector) noexcept nogil:
    cdef Py_ssize_t number = tile_at(flood, at.row, at.strip)
    if not flood.ready[number]:
        flood.ready[number] = True
        flood.tiles[number].open = open_cells(flood, &flood.grid, at, room, vector)
        flood.top, flood.bottom = min(flood.top, at.row), max(flood.bottom, at.row + 1)
    seed(flood, number, cells)


cdef inline void enter_beside(Flood* flood, Place at, word filled, char* room, bint vector) noexcept nogil:
    """Seed the words left and right of `at`, where `filled` reaches the edges of its strip."""
    cdef Py_ssize_t strips = flood.grid.strips
    cdef Py_ssize_t left = on_axis(at.strip - 1, strips, flood.grid.cols_wrap)
    cdef Py_ssize_t right = on_axis(at.strip + 1, strips, flood.grid.cols_wrap)
    cdef word last = bit(flood.grid.cols - 1)
    if left >= 0 and filled & bit(0):
        enter(flood, Place(at.layer, at.row, left), bit(63) if at.strip else last, room, vector)
    if right >= 0 and filled & (bit(63) if right else last):
        enter(flood, Place(at.layer, at.row, right), bit(0), room, vector)


cdef inline void enter_around(Flood* flood, Py_ssize_t number, word filled, char* room, bint vector) noexcept nogil:
    cdef const Grid* grid = &flood.grid
    cdef uint32_t strip = <uint32_t>number // <uint32_t>flood.pitch
    cdef uint32_t row = <uint32_t>(number - strip * flood.pitch - 1), layer = row // <uint32_t>grid.height
    cdef Py_ssize_t depth = row - layer * grid.height, landed
    cdef int layer_step, row_step, axes
    cdef Place at = Place(0, 0, strip)
    for layer_step in range(-1, 2):
        at.layer = on_axis(<Py_ssize_t>layer + layer_step, grid.layers, grid.layers_wrap)
        for row_step in range(-1, 2):
            axes = (layer_step != 0) + (row_step != 0)
            landed = on_axis(depth + row_step, grid.height, grid.rows_wrap)
            if at.layer < 0 or landed < 0 or axes > grid.slant + 1:
                continue
            at.row = at.layer * grid.height + landed
            if axes:
                enter(flood, at, touched_by(filled, axes <= grid.slant), room, vector)
            if axes <= grid.slant:
                enter_beside(flood, at, filled, room, vector)


cdef inline void drain_by_places(Flood* flood, Py_ssize_t effort, bint vector) noexcept nogil:
    cdef char room[WINDOW_BYTES]
    cdef Py_ssize_t number
    cdef word filled
    memset(room, 0, WINDOW_BYTES)
    while flood.head != flood.tail and effort > 0:
        filled = fill_next(flood, &number)
        enter_around(flood, number, filled, room, vector)
        effort -= 4


cdef inline void drain_some(Flood* flood, Py_ssize_t effort, bint vector) noexcept nogil:
    if flood.ready:
        drain_by_places(flood, effort, vector)
    elif flood.grid.slant:
        drain(flood, effort, True)
    else:
        drain(flood, effort, False)


# The passes, once for each CPU path

cdef on_baseline pack_baseline(void* flood, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    pack(<Flood*>flood, first, stop, False)


cdef on_avx2 pack_avx2(void* flood, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    pack(<Flood*>flood, first, stop, True)


cdef on_baseline drain_baseline(void* flood, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    drain_some(<Flood*>flood, DRAIN_RATIO * (stop - first), False)


cdef on_avx2 drain_avx2(void* flood, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    drain_some(<Flood*>flood, DRAIN_RATIO * (stop - first), True)


cdef on_baseline output_baseline(void* flood, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    unpack(<Flood*>flood, first, stop, False)


cdef on_avx2 output_avx2(void* flood, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    unpack(<Flood*>flood, first, stop, True)


cdef int over_rows(
    Runner* runner, Flood* flood, Pass baseline, Pass avx2, Py_ssize_t top, Py_ssize_t bottom
) except -1:
    cdef Pass work = avx2 if cpu_path() >= AVX2 else baseline
    cdef Py_ssize_t first = top * flood.grid.strips, words = (bottom - top) * flood.grid.strips
    cdef int k, count = threads_for(runner, words)
    if count == 1:
        return run_pass(runner, work, flood, first, first + words)
    cdef Arena arena = Arena()
    cdef Share* shares = <Share*>arena.take(count, sizeof(Share))
    for k in range(count):
        shares[k] = Share(flood, first + words * k // count, first + words * (k + 1) // count)
    return run_shares(runner, work, shares, count)


# The band of packed rows

cdef bint reaches(const Flood* flood, Py_ssize_t row) noexcept:
    cdef Py_ssize_t strip
    for strip in range(flood.grid.strips):
        if flood.tiles[tile_at(flood, row, strip)].reached:
            return True
    return False


cdef int pack_beyond(Runner* runner, Flood* flood, Py_ssize_t edge, Py_ssize_t top, Py_ssize_t bottom) except -1:
    """Add rows top..bottom to the band, and let the fill into them from the row `edge` next to them."""
    cdef Py_ssize_t strip, number
    over_rows(runner, flood, pack_baseline, pack_avx2, top, bottom)
    flood.top, flood.bottom = min(flood.top, top), max(flood.bottom, bottom)
    for strip in range(flood.grid.strips):
        number = tile_at(flood, edge, strip)
        seed_around(flood, number, flood.tiles[number].reached, flood.grid.slant > 0)
    return 0


cdef int widen_band(Runner* runner, Flood* flood) except -1:
    """Double the band on each side where the fill has stopped at its edge."""
    cdef Py_ssize_t top = flood.top, bottom = flood.bottom, height = bottom - top
    if top > 0 and reaches(flood, top):
        pack_beyond(runner, flood, top, max(0, top - height), top)
    if bottom < flood.grid.rows and reaches(flood, bottom - 1):
        pack_beyond(runner, flood, bottom - 1, bottom, min(flood.grid.rows, bottom + height))
    return 0


cdef int begin(Runner* runner, Flood* flood, Place at, word cell) except -1:
    cdef Py_ssize_t margin = 1 + FIRST_BAND // flood.grid.strips
    cdef char room[WINDOW_BYTES]
    if flood.ready:
        memset(room, 0, WINDOW_BYTES)
        flood.top = flood.bottom = at.row
        enter(flood, at, cell, room, False)
    else:
        flood.top, flood.bottom = max(0, at.row - margin), min(flood.grid.rows, at.row + margin + 1)
        over_rows(runner, flood, pack_baseline, pack_avx2, flood.top, flood.bottom)
        seed(flood, tile_at(flood, at.row, at.strip), cell)
    return 0


cdef Py_ssize_t fill_from(Flood* flood, Place at, word cell, object control) except -1:
    cdef Runner runner = runner_for(control)
    cdef Pass drain_pass = <Pass>drain_avx2 if cpu_path() >= AVX2 else <Pass>drain_baseline
    cdef bint by_places = flood.grid.layers > 1 or wraps(&flood.grid)
    flood.pitch = flood.grid.rows + 1
    flood.tile_count = flood.grid.strips * flood.pitch + 1
    runner.expected = 4 * flood.tile_count
    flood.tiles = <Tile*>calloc(flood.tile_count, sizeof(Tile) + by_places)
    flood.queue = <uint32_t*>malloc(flood.tile_count * sizeof(uint32_t))
    try:
        if flood.tiles == NULL or flood.queue == NULL:
            raise MemoryError("cannot allocate room for the flood fill")
        if by_places:
            flood.ready = <uint8_t*>(flood.tiles + flood.tile_count)
        begin(&runner, flood, at, cell)
        while flood.head != flood.tail:
            run_pass(&runner, drain_pass, flood, 0, min(2 * flood.tile_count, SLICE))
            if flood.head == flood.tail and not by_places:
                widen_band(&runner, flood)
        over_rows(&runner, flood, output_baseline, output_avx2, flood.top, flood.bottom)
        return flood.size
    finally:
        free(flood.tiles)
        free(flood.queue)


cdef Py_ssize_t fill_grid(
    const Grid* grid, bint boolean, Py_ssize_t start, uint8_t* region, tuple keys, object control
) except -1:
    cdef Py_ssize_t row = start // grid.cols, col = start % grid.cols
    cdef Place at = Place(row // grid.height, row, col >> 6)
    cdef const char* value = grid.data + (offset_of(grid, at) + (col & 63) * grid.col_step)
    cdef Flood flood
    memset(&flood, 0, sizeof(flood))
    flood.grid, flood.byte_output = grid[0], region
    if keys is not None:
        least, most, flood.floating = keys
        flood.ranged, flood.least, flood.span = True, least & ~(<word>0), most - least
    elif not boolean:
        repeat_cell(flood.value, value, grid.width)
    elif value[0]:
        flood.invert = ~(<word>0)
    return fill_from(&flood, at, bit(col), control)


def fill(cells, bint boolean, Py_ssize_t start, int slant, region, int wrap, tuple keys, control):
    """The size of the region of cell number `start`. `region` is None, or zeroed bytes in which to mark it.

    Cells are equal if their bytes are, except that `boolean` ones are only zero or not. If `keys` is a
    `KeyRange`, which holds the start, the region is of the cells in that range.
    """
    cdef Grid grid
    cdef Py_buffer view, output
    memset(&view, 0, sizeof(view))
    memset(&output, 0, sizeof(output))
    try:
        open_grid(&grid, cells, &view, slant, wrap)
        if not 0 <= start < grid.rows * grid.cols:
            raise ValueError("the start is outside the grid")
        if region is not None:
            PyObject_GetBuffer(region, &output, PyBUF_WRITABLE)
            if output.len != grid.rows * grid.cols:
                raise ValueError("the output must have one byte for each cell")
        return fill_grid(&grid, boolean, start, <uint8_t*>output.buf, keys, control)
    finally:
        PyBuffer_Release(&view)
        PyBuffer_Release(&output)


def fill_packed(const word[::1] cells, shape, Py_ssize_t row, Py_ssize_t col, int slant, word[::1] region):
    """Mark in the zeroed `region` the set cells connected to a cell. Both have one bit a cell."""
    cdef Flood flood
    cdef Grid* grid = &flood.grid
    memset(&flood, 0, sizeof(flood))
    grid.rows, grid.cols = shape
    if not (0 <= row < grid.rows and 0 <= col < grid.cols and grid.rows <= INT32_MAX // grid.cols):
        raise ValueError("the start is outside the grid, or the grid is too large")
    if not cells.shape[0] == region.shape[0] == words_for(grid.rows * grid.cols):
        raise ValueError("the input and the output must have one bit for each cell")
    grid.layers, grid.height, grid.strips, grid.slant = 1, grid.rows, words_for(grid.cols), slant
    flood.packed_input, flood.packed_output = &cells[0], &region[0]
    fill_from(&flood, Place(0, row, col >> 6), bit(col), None)
