"""Numbering every region of a grid, by union-find over runs.

Three passes follow each other: link the runs (linking.pxd), number the roots, and paint the cells.

There are never more runs than cells, so the forest lives in the output itself, each band's in its own cells.
Painting goes backwards, and overwrites only entries that it has finished with.
"""

from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from fastpoly._core.bits cimport on_avx2, on_baseline, popcount, word
from fastpoly._core.cpu cimport AVX2, cpu_path
from fastpoly.grid.cells cimport (
    WINDOW_BYTES, Place, open_grid, paint_avx2, paint_portable, place_of, repeat_cell, wraps,
)
from fastpoly.grid.linking cimport Band, Runs, link, sew
from fastpoly.grid.passes cimport Pass, Runner, Share, run_pass, run_shares, runner_for, threads_for

cdef enum:
    SHORT_WORD = 16  # cells


cdef void number_roots(void* state, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    """Replace parents by labels, for 64 runs at each step. A root is the first run of its region."""
    cdef Band* band = <Band*>state
    cdef int32_t* forest = band.forest
    cdef int32_t parent, regions = band.regions
    cdef Py_ssize_t run, base = band.top * band.grid.cols
    for run in range(base + 64 * first, min(base + 64 * stop, band.runs)):
        parent = forest[run]
        regions += parent == run
        forest[run] = regions  # a root reads this back, which saves a branch
        forest[run] = forest[parent]
    band.regions = regions


cdef inline void paint_cells(int32_t* cells, int count, Runs runs, const int32_t* numbered) noexcept nogil:
    """One by one, and in place. For a short word that is quicker than copying its labels out first."""
    cdef Py_ssize_t k, solid, run = popcount(runs.starts) - 1
    for k in reversed(range(count)):
        solid = -<Py_ssize_t>(runs.solid >> k & 1)
        cells[k] = numbered[run & solid] & solid
        run -= runs.starts >> k & 1


cdef inline void paint_word(
    int32_t* cells, int count, Runs runs, const int32_t* numbered, int32_t* labels, bint vector
) noexcept nogil:
    """`numbered` has the labels of the runs that start in the word, after that of the run from the left."""
    cdef int32_t label = (numbered - 1)[0] if runs.solid & ~runs.starts & 1 else 0
    cdef int k
    if count == 64 and not runs.starts and (not runs.solid or not ~runs.solid):
        for k in range(64):
            cells[k] = label
        return
    if count <= SHORT_WORD:
        paint_cells(cells, count, runs, numbered)
        return
    labels[0] = label
    memcpy(labels + 1, numbered, popcount(runs.starts) * sizeof(int32_t))
    if not vector:
        paint_portable(cells, count, labels, runs.starts, runs.solid)
    elif count == 64:
        paint_avx2(cells, 64, labels, runs.starts, runs.solid)
    else:
        paint_avx2(cells, count, labels, runs.starts, runs.solid)


cdef inline void paint(const Band* band, Py_ssize_t first, Py_ssize_t stop, bint vector) noexcept nogil:
    """Paint as many words as first..stop, as far from the band's end as they are from its start."""
    cdef Py_ssize_t strips = band.grid.strips, cols = band.grid.cols
    cdef Py_ssize_t number = (band.top + band.bottom) * strips - 1 - first
    cdef Place last = place_of(&band.grid, number)
    cdef Py_ssize_t row = last.row, strip = last.strip
    cdef int32_t labels[72]
    if cols > SHORT_WORD:
        memset(labels, 0, sizeof(labels))
    for _ in range(first, stop):
        paint_word(
            band.forest + row * cols + 64 * strip, <int>min(64, cols - 64 * strip), band.words[number],
            band.forest + band.earlier[number], labels, vector,
        )
        number -= 1
        row, strip = (row, strip - 1) if strip else (row - 1, strips - 1)


# The passes, once for each CPU path

cdef on_baseline link_baseline(void* band, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    link(<Band*>band, first, stop, False, False)


cdef on_avx2 link_avx2(void* band, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    link(<Band*>band, first, stop, False, True)


cdef on_baseline link_flat_baseline(void* band, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    link(<Band*>band, first, stop, True, False)


cdef on_avx2 link_flat_avx2(void* band, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    link(<Band*>band, first, stop, True, True)


cdef on_baseline sew_baseline(void* band, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    sew(<Band*>band, first, stop, False)


cdef on_baseline output_baseline(void* band, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    paint(<Band*>band, first, stop, False)


cdef on_avx2 output_avx2(void* band, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    paint(<Band*>band, first, stop, True)


cdef Pass link_pass(const Grid* grid) noexcept:
    if grid.layers == 1:
        return <Pass>link_flat_avx2 if cpu_path() >= AVX2 else <Pass>link_flat_baseline
    return <Pass>link_avx2 if cpu_path() >= AVX2 else <Pass>link_baseline


cdef Py_ssize_t label_bands(Runner* runner, const Band* whole, Band* bands, Share* shares, int count) except -1:
    cdef const Grid* grid = &whole.grid
    cdef Py_ssize_t slab = grid.height if grid.layers > 1 else 1  # bands are cut between slabs of so many rows
    cdef Py_ssize_t slabs = grid.rows // slab, strips = grid.strips, regions = 0
    cdef Band* band
    cdef int k
    count = <int>min(count, slabs)
    for k in range(count):
        band = bands + k
        band[0] = whole[0]
        band.top, band.bottom = slabs * k // count * slab, slabs * (k + 1) // count * slab
        band.runs = band.top * grid.cols
        shares[k] = Share(band, band.top * strips, band.bottom * strips)
    run_shares(runner, link_pass(grid), shares, count)
    for k in range(count):
        if wraps(grid):
            run_pass(runner, <Pass>sew_baseline, bands + k, shares[k].first, shares[k].stop)
        elif k:
            run_pass(runner, <Pass>sew_baseline, bands + k, shares[k].first, shares[k].first + slab * strips)
    for k in range(count):
        band = bands + k
        band.regions = <int32_t>regions
        run_pass(runner, number_roots, band, 0, (band.runs - band.top * grid.cols + 63) // 64)
        regions = band.regions
    run_shares(runner, <Pass>output_avx2 if cpu_path() >= AVX2 else <Pass>output_baseline, shares, count)
    return regions


cdef Py_ssize_t label_grid(
    const Grid* grid, bint boolean, const char* background, int32_t* labels, object control
) except -1:
    cdef Runner runner = runner_for(control)
    cdef Py_ssize_t words = grid.rows * grid.strips
    cdef int count = threads_for(&runner, words)
    cdef char repeated[WINDOW_BYTES]
    cdef Band whole
    memset(&whole, 0, sizeof(whole))
    whole.grid, whole.forest, whole.background = grid[0], labels, repeated
    if background != NULL:
        whole.has_background, whole.boolean = True, boolean
        repeat_cell(repeated, background, grid.width)
        if boolean and background[0]:
            memset(repeated, 0, 64)
            whole.invert = ~(<word>0)
    runner.expected = (2 + wraps(grid)) * words
    cdef Band* bands = <Band*>malloc(
        count * (sizeof(Band) + sizeof(Share)) + words * (sizeof(Runs) + sizeof(int32_t))
    )
    if bands == NULL:
        raise MemoryError("cannot allocate room for labelling")
    cdef Share* shares = <Share*>(bands + count)
    whole.words = <Runs*>(shares + count)
    whole.earlier = <int32_t*>(whole.words + words)
    try:
        return label_bands(&runner, &whole, bands, shares, count)
    finally:
        free(bands)


def label(cells, bint boolean, bytes background, int slant, labels, int wrap=0, control=None):
    """Write the label of each cell to the int32 buffer `labels`, and return the number of regions.

    Cells are equal if their bytes are, except that `boolean` ones with a background are only zero or not.
    `background` is the bytes of the cells that get 0, or None. For `slant` and `wrap`, see cells.pxd.
    """
    cdef Grid grid
    cdef Py_buffer view, output
    cdef const char* unlabelled = NULL
    memset(&view, 0, sizeof(view))
    memset(&output, 0, sizeof(output))
    try:
        open_grid(&grid, cells, &view, slant, wrap)
        PyObject_GetBuffer(labels, &output, PyBUF_WRITABLE)
        if output.len != grid.rows * grid.cols * <Py_ssize_t>sizeof(int32_t):
            raise ValueError("the output must have one entry for each cell")
        if background is not None:
            if len(background) != grid.width:
                raise ValueError("the background must be the bytes of one cell")
            unlabelled = background
        return label_grid(&grid, boolean and grid.width == 1, unlabelled, <int32_t*>output.buf, control)
    finally:
        PyBuffer_Release(&view)
        PyBuffer_Release(&output)
