"""Numbering every region of a grid, by union-find over runs.

A *run* is a longest stretch of equal cells in a row, other than background. Runs are numbered in reading
order, so the run of a cell is found by counting the starts before it. Three passes follow each other: link
each run to those above, number the roots, and paint the cells.

There are never more runs than cells, so the forest lives in the output itself. Painting goes backwards,
and overwrites only entries that it has finished with.
"""

from cpython.buffer cimport PyBuffer_Release
from libc.stdint cimport INT32_MAX, int32_t
from libc.string cimport memcpy, memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport on_avx2, on_baseline, popcount, word
from fastpoly.grid.cells cimport (
    WINDOW_BYTES, Grid, Pass, Place, equal_cells, inside, open_grid, paint_avx2, paint_portable, place_of,
    repeat_cell, run_pass, step_on, window,
)
from fastpoly._core.cpu cimport AVX2, cpu_path

# What is kept of a word.
ctypedef struct Runs:
    word solid  # the cells that are not background
    word starts  # those that begin a run

# For each direction, the cells of a word that equal their neighbour there. Only solid cells matter.
ctypedef struct Likeness:
    word solid, left, up, up_left, up_right

ctypedef struct Labelling:
    Grid grid
    bint diagonal
    bint boolean  # all solid cells are alike, so the bits of the row above say all about it
    bint has_background
    char background[WINDOW_BYTES]
    word invert  # all ones if it is the cells equal to `background` that are solid

    Runs* words
    int32_t* forest  # the parent of each run, never a later one; after numbering, its label
    Py_ssize_t runs  # how many start before the current word
    Py_ssize_t runs_above  # and before the word above it
    int32_t regions


# Linking

cdef inline Likeness compare_bits(
    const Labelling* job, const Runs* here, Place at, word solid
) noexcept nogil:
    cdef Likeness like = Likeness(solid, solid << 1, 0, 0, 0)
    cdef const Runs* above
    if at.strip:
        like.left |= (here - 1).solid >> 63
    if at.row:
        above = here - job.grid.strips
        like.up = above.solid
        like.up_left = like.up << 1 | ((above - 1).solid >> 63 if at.strip else 0)
        like.up_right = like.up >> 1 | (above[1].solid << 63 if at.strip + 1 < job.grid.strips else 0)
    return like


cdef inline Likeness compare_values(
    const Labelling* job, const char* cells, Place at, word solid, char* room, bint vector
) noexcept nogil:
    cdef int width = job.grid.width
    cdef word has_left = ~(<word>0) if at.strip else ~(<word>1)
    cdef Likeness like = Likeness(solid, equal_cells(cells, cells - width, width, vector) & has_left, 0, 0, 0)
    cdef const char* above
    if at.row:
        above = window(&job.grid, at.row - 1, at.strip, room)
        like.up = equal_cells(cells, above, width, vector)
        if job.diagonal:
            like.up_left = equal_cells(cells, above - width, width, vector) & has_left
            like.up_right = equal_cells(cells, above + width, width, vector)
            if at.strip + 1 == job.grid.strips:
                like.up_right &= inside(&job.grid, at.strip) >> 1
    return like


cdef inline void unite(int32_t* parent, int32_t a, int32_t b) noexcept nogil:
    """Rem's union: climb from both runs, always on the later side, hanging each step under the other."""
    cdef int32_t above_a = parent[a], above_b = parent[b]
    while above_a != above_b:
        if above_a < above_b:
            a, b, above_a, above_b = b, a, above_b, above_a
        parent[a] = above_b
        if above_a == a:
            return
        a, above_a = above_a, parent[above_a]


cdef inline int32_t run_of(word cells, word starts, Py_ssize_t runs_before) noexcept nogil:
    """The run that holds the lowest of `cells`."""
    return <int32_t>(runs_before - 1 + popcount(starts & (cells ^ (cells - 1))))


cdef inline word first_in_each_run(word links, word starts) noexcept nogil:
    """A carry leaves each start and stops at the first link, or else just before the next start."""
    return (~(links | starts >> 1) + starts) & links


cdef inline void link_upwards(Labelling* job, word up, word starts, word starts_above) noexcept nogil:
    """Enter the runs that start in this word, and join all its runs to the equal ones straight above."""
    cdef int32_t* parent = job.forest
    cdef Py_ssize_t k, runs = job.runs, runs_above = job.runs_above
    cdef word links = up & (starts | starts_above)  # one cell for each pair of runs that touch
    if links == starts and starts == starts_above:  # upright stripes
        for k in range(popcount(starts)):
            parent[runs + k] = parent[runs_above + k]
        return
    for k in range(runs, runs + popcount(starts)):
        parent[k] = <int32_t>k
    cdef word firsts = first_in_each_run(links, starts)  # a run with no link yet needs no union
    links ^= firsts
    while firsts:
        parent[run_of(firsts, starts, runs)] = parent[run_of(firsts, starts_above, runs_above)]
        firsts &= firsts - 1
    while links:
        unite(parent, run_of(links, starts, runs), run_of(links, starts_above, runs_above))
        links &= links - 1


cdef inline void link_corners(Labelling* job, Likeness like, word starts, word starts_above) noexcept nogil:
    """Join runs that meet only at a corner. The one above ends, or starts, next to the cell's column."""
    cdef word links = like.up_left & starts & ~like.up
    cdef int32_t above
    while links:
        above = run_of(links, starts_above << 1, job.runs_above)
        unite(job.forest, run_of(links, starts, job.runs), above)
        links &= links - 1
    links = like.up_right & like.solid & ~like.up & ~((like.left & like.solid) >> 1)
    while links:
        above = run_of(links, starts_above, job.runs_above) + 1
        unite(job.forest, run_of(links, starts, job.runs), above)
        links &= links - 1


cdef inline void link(Labelling* job, Py_ssize_t first, Py_ssize_t stop, bint vector) noexcept nogil:
    cdef Place at = place_of(&job.grid, first)
    cdef char rooms[2][WINDOW_BYTES]
    cdef const char* cells
    cdef Py_ssize_t number
    cdef Runs* here
    cdef Likeness like
    cdef word solid, starts, starts_above
    memset(rooms, 0, sizeof(rooms))
    for number in range(first, stop):
        here = job.words + number
        cells = window(&job.grid, at.row, at.strip, rooms[0])
        solid = inside(&job.grid, at.strip)
        if job.has_background:
            solid &= ~equal_cells(cells, job.background, job.grid.width, vector) ^ job.invert
        if job.boolean:
            like = compare_bits(job, here, at, solid)
        else:
            like = compare_values(job, cells, at, solid, rooms[1], vector)
        starts = solid & ~like.left
        starts_above = (here - job.grid.strips).starts if at.row else 0
        here[0] = Runs(solid, starts)
        link_upwards(job, like.up & solid, starts, starts_above)
        if job.diagonal:
            link_corners(job, like, starts, starts_above)
        job.runs += popcount(starts)
        job.runs_above += popcount(starts_above)
        step_on(&job.grid, &at)


# Numbering and painting

cdef void number_roots(void* state, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    """Replace parents by labels, for 64 runs at each step. A root is the first run of its region."""
    cdef Labelling* job = <Labelling*>state
    cdef int32_t* forest = job.forest
    cdef int32_t parent, regions = job.regions
    cdef Py_ssize_t run
    for run in range(64 * first, min(64 * stop, job.runs)):
        parent = forest[run]
        regions += parent == run
        forest[run] = regions  # a root reads this back, which saves a branch
        forest[run] = forest[parent]
    job.regions = regions


cdef inline void paint_word(Labelling* job, Place at, Runs runs, int32_t* labels, bint vector) noexcept nogil:
    cdef int32_t* cells = job.forest + at.row * job.grid.cols + 64 * at.strip
    cdef int k, count = <int>min(64, job.grid.cols - 64 * at.strip)
    cdef int32_t label
    job.runs -= popcount(runs.starts)
    label = job.forest[job.runs - 1] if job.runs and runs.solid else 0  # of the run that comes from the left
    if count == 64 and not runs.starts and (not runs.solid or not ~runs.solid):
        for k in range(64):
            cells[k] = label
        return
    labels[0] = label
    memcpy(labels + 1, job.forest + job.runs, popcount(runs.starts) * sizeof(int32_t))
    if vector and count == 64:
        paint_avx2(cells, labels, runs.starts, runs.solid)
    else:
        paint_portable(cells, count, labels, runs.starts, runs.solid)


cdef inline void paint(Labelling* job, Py_ssize_t first, Py_ssize_t stop, bint vector) noexcept nogil:
    """Paint the words first..stop, counted from the end of the grid."""
    cdef Py_ssize_t number = job.grid.rows * job.grid.strips - 1 - first
    cdef Place at = place_of(&job.grid, number)
    cdef int32_t labels[72]
    memset(labels, 0, sizeof(labels))
    for _ in range(first, stop):
        paint_word(job, at, job.words[number], labels, vector)
        number -= 1
        at = Place(at.row, at.strip - 1) if at.strip else Place(at.row - 1, job.grid.strips - 1)


cdef on_baseline link_baseline(void* job, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    link(<Labelling*>job, first, stop, False)


cdef on_avx2 link_avx2(void* job, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    link(<Labelling*>job, first, stop, True)


cdef on_baseline output_baseline(void* job, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    paint(<Labelling*>job, first, stop, False)


cdef on_avx2 output_avx2(void* job, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    paint(<Labelling*>job, first, stop, True)


cdef int set_background(Labelling* job, bytes background, bint boolean) except -1:
    if background is None:
        return 0
    if len(background) != job.grid.width:
        raise ValueError("the background must be the bytes of one cell")
    job.has_background, job.boolean = True, boolean
    if not boolean:
        repeat_cell(job.background, background, job.grid.width)
    elif background[0]:
        job.invert = ~(<word>0)
    return 0


def label(cells, bint boolean, bytes background, bint diagonal, int32_t[::1] labels):
    """Write the label of each cell to `labels`, and return the number of regions.

    Cells are equal if their bytes are, except that `boolean` ones with a background are only zero or not.
    `background` is the bytes of the cells that get 0, or None.
    """
    cdef Labelling job
    cdef Py_buffer view
    cdef Arena arena = Arena()
    cdef bint vector = cpu_path() >= AVX2
    cdef Py_ssize_t words
    memset(&job, 0, sizeof(job))
    memset(&view, 0, sizeof(view))
    try:
        open_grid(&job.grid, cells, &view)
        if labels.shape[0] != job.grid.rows * job.grid.cols or labels.shape[0] > INT32_MAX:
            raise ValueError("the output must have one entry for each cell")
        set_background(&job, background, boolean)
        words = job.grid.rows * job.grid.strips
        job.words = <Runs*>arena.take(words, sizeof(Runs))
        job.forest, job.diagonal = &labels[0], diagonal
        run_pass(<Pass>link_avx2 if vector else <Pass>link_baseline, &job, 0, words)
        run_pass(number_roots, &job, 0, (job.runs + 63) // 64)
        run_pass(<Pass>output_avx2 if vector else <Pass>output_baseline, &job, 0, words)
        return job.regions
    finally:
        PyBuffer_Release(&view)
