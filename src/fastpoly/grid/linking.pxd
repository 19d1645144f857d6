# The first pass of labelling: find the runs, and join those that touch in a union-find forest.
#
# A *run* is a longest stretch of equal cells in a row, other than background. Runs are numbered in reading order,
# so the run of a cell is found by counting the starts before it. A *band* is the rows that one thread takes; its
# runs are numbered from its first cell's number. A *seam* is where two bands, or the ends of a wrapped axis, meet.

from libc.stdint cimport int32_t
from libc.string cimport memcmp, memset

from fastpoly._core.bits cimport bit, popcount, word
from fastpoly.grid.cells cimport (
    WINDOW_BYTES, Grid, Place, equal_cells, inside, offset_of, on_axis, place_of, step_on, window,
)

# What is kept of a word.
ctypedef struct Runs:
    word solid  # the cells that are not background
    word starts  # those that begin a run

ctypedef struct Band:
    Grid grid
    bint boolean  # all solid cells are alike, so the bits of another row say all about it
    bint has_background
    const char* background  # a word of it
    word invert  # all ones if it is the cells equal to `background` that are solid

    # These three are shared by all bands.
    Runs* words
    int32_t* earlier  # for each word, the number of the first run that starts in it or later
    int32_t* forest  # the parent of each run, never a later one; after numbering, its label

    Py_ssize_t top, bottom  # its rows
    Py_ssize_t runs  # the number of its next run
    int32_t regions  # in it and the bands before it

# The word that is being linked.
ctypedef struct Here:
    Place at
    const char* cells
    word solid, starts
    word ends  # includes the last cell of each run that ends in the word
    Py_ssize_t earlier

# The solid cells of that word that equal a cell of another row: in their column, to its left, or to its right.
ctypedef struct Likeness:
    word straight, left, right

# The word of that other row.
ctypedef struct Other:
    Likeness like
    word starts
    Py_ssize_t earlier


cdef inline word past_edge(Py_ssize_t strip) noexcept nogil:
    """The cells of a word in `strip` that have a cell to their left."""
    return ~(<word>0) if strip else ~bit(0)


cdef inline Other compare(
    const Band* band, const Here* here, Py_ssize_t layer, Py_ssize_t row, bint corners, char* room, bint vector
) noexcept nogil:
    cdef Py_ssize_t strip = here.at.strip, number = row * band.grid.strips + strip
    cdef const Runs* runs = band.words + number
    cdef bint is_last = strip + 1 == band.grid.strips
    cdef int width = band.grid.width
    cdef Likeness like = Likeness(runs.solid, 0, 0)
    cdef const char* cells
    if not band.boolean:
        cells = window(&band.grid, Place(layer, row, strip), room)
        like.straight = equal_cells(here.cells, cells, width, vector)
        if corners:
            like.left = equal_cells(here.cells, cells - width, width, vector) & past_edge(strip)
            like.right = equal_cells(here.cells, cells + width, width, vector)
            if is_last:
                like.right &= inside(&band.grid, strip) >> 1
    elif corners:
        like.left = runs.solid << 1 | ((runs - 1).solid >> 63 if strip else 0)
        like.right = runs.solid >> 1 | (0 if is_last else runs[1].solid << 63)
    like = Likeness(like.straight & here.solid, like.left & here.solid, like.right & here.solid)
    return Other(like, runs.starts, band.earlier[number])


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


cdef inline void enter_runs(int32_t* parent, const Here* here, const Other* other) noexcept nogil:
    """Enter the runs that start in this word, and join all its runs to the equal ones straight across."""
    cdef word starts = here.starts
    cdef Py_ssize_t k, runs = here.earlier
    cdef word links = other.like.straight & (starts | other.starts)  # one cell for each pair of runs that touch
    if links == starts and starts == other.starts:  # upright stripes
        for k in range(popcount(starts)):
            parent[runs + k] = parent[other.earlier + k]
        return
    for k in range(runs, runs + popcount(starts)):
        parent[k] = <int32_t>k
    cdef word firsts = first_in_each_run(links, starts)  # a run with no link yet needs no union
    links ^= firsts
    while firsts:
        parent[run_of(firsts, starts, runs)] = parent[run_of(firsts, other.starts, other.earlier)]
        firsts &= firsts - 1
    while links:
        unite(parent, run_of(links, starts, runs), run_of(links, other.starts, other.earlier))
        links &= links - 1


cdef inline void link_straight(int32_t* parent, const Here* here, const Other* other, word known) noexcept nogil:
    """Join runs that lie side by side, unless one of the cells where they touch is `known` to be joined.

    A carry leaves the first cell of each contact, and reaches its last unless it falls on a known one.
    """
    cdef word touching = other.like.straight
    cdef word firsts = touching & (here.starts | other.starts)
    cdef word lasts = touching & ~((touching & ~firsts) >> 1)
    cdef word links = ((touching & ~known & ~lasts) + firsts) & lasts & ~known
    while links:
        unite(parent, run_of(links, here.starts, here.earlier), run_of(links, other.starts, other.earlier))
        links &= links - 1


cdef inline void link_corners(
    int32_t* parent, const Here* here, const Other* other, word known_left, word known_right
) noexcept nogil:
    """Join runs that meet only at a corner. The other one ends, or starts, next to the cell's column."""
    cdef word links = other.like.left & here.starts & ~other.like.straight & ~known_left
    while links:
        unite(parent, run_of(links, here.starts, here.earlier), run_of(links, other.starts << 1, other.earlier))
        links &= links - 1
    links = other.like.right & here.ends & ~other.like.straight & ~known_right
    while links:
        unite(parent, run_of(links, here.starts, here.earlier), run_of(links, other.starts, other.earlier) + 1)
        links &= links - 1


cdef inline void link_within_layer(
    const Band* band, const Here* here, bint has_above, char* room, bint vector
) noexcept nogil:
    cdef Other above = Other(Likeness(0, 0, 0), 0, 0)
    if has_above:
        above = compare(band, here, here.at.layer, here.at.row - 1, band.grid.slant > 0, room, vector)
    enter_runs(band.forest, here, &above)
    if band.grid.slant:
        link_corners(band.forest, here, &above, 0, 0)


cdef inline void link_beyond(int32_t* parent, const Here* here, const Other* other, Likeness via) noexcept nogil:
    """Link to a row, given the cells already joined to rows next to it: most links then follow from those."""
    link_straight(parent, here, other, via.straight | via.left | via.right)
    link_corners(parent, here, other, via.straight | via.left, via.straight | via.right)


cdef inline void link_across_layers(
    const Band* band, const Here* here, int slant, char* room, bint vector
) noexcept nogil:
    """Link to the row behind, the one above, and those above and below the one behind."""
    cdef Py_ssize_t layer = here.at.layer, row = here.at.row, row_behind = row - band.grid.height
    cdef Py_ssize_t depth = row - layer * band.grid.height
    cdef int32_t* parent = band.forest
    cdef Other above, aslant, behind = compare(band, here, layer - 1, row_behind, slant > 0, room, vector)
    cdef Likeness via = behind.like
    enter_runs(parent, here, &behind)
    link_corners(parent, here, &behind, 0, 0)
    if slant and depth + 1 < band.grid.height:
        aslant = compare(band, here, layer - 1, row_behind + 1, slant > 1, room, vector)
        link_beyond(parent, here, &aslant, via)
    if depth == 0:
        return
    above = compare(band, here, layer, row - 1, slant > 0, room, vector)
    aslant = compare(band, here, layer - 1, row_behind - 1, slant > 1, room, vector)
    if slant == 0:
        link_straight(parent, here, &above, via.straight & aslant.like.straight)
        return
    if slant == 1:
        link_straight(parent, here, &above, via.straight)
        link_corners(parent, here, &above, via.left, via.right)
    else:
        link_beyond(parent, here, &above, via)
    via = Likeness(via.straight | above.like.straight, via.left | above.like.left, via.right | above.like.right)
    link_beyond(parent, here, &aslant, via)


cdef inline void find_runs(const Band* band, Here* here, const Runs* runs, bint vector) noexcept nogil:
    """`runs` is where the word will be kept."""
    cdef int width = band.grid.width
    cdef word continued
    here.solid = inside(&band.grid, here.at.strip)
    if band.has_background:
        here.solid &= ~equal_cells(here.cells, band.background, width, vector) ^ band.invert
    if band.boolean:
        continued = here.solid << 1 | ((runs - 1).solid >> 63 if here.at.strip else 0)
    else:
        continued = equal_cells(here.cells, here.cells - width, width, vector) & past_edge(here.at.strip)
    here.starts = here.solid & ~continued
    here.ends = ~((here.solid & continued) >> 1)


cdef inline void link(Band* band, Py_ssize_t first, Py_ssize_t stop, bint flat, bint vector) noexcept nogil:
    cdef char rooms[2][WINDOW_BYTES]
    cdef Py_ssize_t number
    cdef Here here
    here.at, here.earlier = place_of(&band.grid, first), band.runs
    for number in range(2):
        memset(rooms[number], 0, WINDOW_BYTES // 8 * band.grid.width)
    for number in range(first, stop):
        if flat:
            here.at.layer = 0
        here.cells = window(&band.grid, here.at, rooms[0])
        find_runs(band, &here, band.words + number, vector)
        band.words[number], band.earlier[number] = Runs(here.solid, here.starts), <int32_t>here.earlier
        if not here.solid:
            pass
        elif flat or here.at.row < band.top + band.grid.height:
            link_within_layer(band, &here, here.at.row > band.top, rooms[1], vector)
        elif band.grid.slant == 0:
            link_across_layers(band, &here, 0, rooms[1], vector)
        elif band.grid.slant == 1:
            link_across_layers(band, &here, 1, rooms[1], vector)
        else:
            link_across_layers(band, &here, 2, rooms[1], vector)
        here.earlier += popcount(here.starts)
        step_on(&band.grid, &here.at)
    band.runs = here.earlier


# Seams

cdef inline void link_ends(const Band* band, Place first, Place last) noexcept nogil:
    """Join the first cell of one row to the last cell of another, or of the same, if they are alike."""
    cdef const Grid* grid = &band.grid
    first.strip, last.strip = 0, grid.strips - 1
    cdef Py_ssize_t a = first.row * grid.strips, b = last.row * grid.strips + last.strip
    cdef word end = bit(grid.cols - 1)
    if not (band.words[a].solid & 1 and band.words[b].solid & end):
        return
    cdef const char* cell = grid.data + (offset_of(grid, last) + ((grid.cols - 1) & 63) * grid.col_step)
    if band.boolean or memcmp(grid.data + offset_of(grid, first), cell, grid.width) == 0:
        unite(band.forest, band.earlier[a], run_of(end, band.words[b].starts, band.earlier[b]))


cdef inline void sew_rows(
    const Band* band, Here* here, int layer_step, int row_step, char* rooms, bint vector
) noexcept nogil:
    """Link a word to the row that is these steps away, as far as a seam lies between them."""
    cdef const Grid* grid = &band.grid
    cdef int slant = grid.slant - (layer_step != 0 and row_step != 0)
    cdef Py_ssize_t layer = on_axis(here.at.layer + layer_step, grid.layers, grid.layers_wrap)
    cdef Py_ssize_t depth = here.at.row - here.at.layer * grid.height + row_step
    cdef Py_ssize_t landed = on_axis(depth, grid.height, grid.rows_wrap), row = layer * grid.height + landed
    cdef Other other
    if slant < 0 or layer < 0 or landed < 0:
        return
    if row < band.top or landed != depth or layer > here.at.layer:
        here.cells = window(grid, here.at, rooms)
        other = compare(band, here, layer, row, slant > 0, rooms + WINDOW_BYTES, vector)
        link_straight(band.forest, here, &other, 0)
        link_corners(band.forest, here, &other, 0, 0)
    if slant and grid.cols_wrap and here.at.strip == 0:
        link_ends(band, here.at, Place(layer, row, 0))
        link_ends(band, Place(layer, row, 0), here.at)


cdef inline void sew(const Band* band, Py_ssize_t first, Py_ssize_t stop, bint vector) noexcept nogil:
    """Make the links that `link` left out for these words."""
    cdef const Grid* grid = &band.grid
    cdef char rooms[2 * WINDOW_BYTES]
    cdef Py_ssize_t number
    cdef int row_step
    cdef Here here
    here.at = place_of(grid, first)
    memset(rooms, 0, sizeof(rooms))
    for number in range(first, stop):
        here.solid, here.starts = band.words[number].solid, band.words[number].starts
        here.ends, here.earlier = ~((here.solid & ~here.starts) >> 1), band.earlier[number]
        if grid.cols_wrap and here.at.strip == 0:
            link_ends(band, here.at, here.at)
        sew_rows(band, &here, 0, -1, rooms, vector)
        if grid.layers > 1:
            for row_step in range(-1, 2):
                sew_rows(band, &here, -1, row_step, rooms, vector)
        step_on(grid, &here.at)
