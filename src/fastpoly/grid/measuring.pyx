"""The measures of the regions of a labelled grid, taken a stretch of equal labels at a time."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastpoly._core.bits cimport bit, low_bits, lowest_bit, on_avx2, on_baseline, popcount, word, words_for
from fastpoly._core.cpu cimport AVX2, cpu_path
from fastpoly.grid.cells cimport Grid, Place, equal_cells, equal_portable, inside, place_of, step_on, window
from fastpoly.grid.passes cimport Pass, Runner, run_pass, runner_for

cdef enum:
    RECENT_BITS = 12  # of an index into the table of recent pairs of labels

# Each array has an entry for each region; that of `boxes` has `2 * axes` numbers, and that of `sums` `axes`.
ctypedef struct Survey:
    Grid grid
    int axes
    int32_t regions, seen
    int32_t* firsts
    int64_t* sizes
    int32_t* boxes
    int64_t* sums  # of the coordinates; they lie in the memory of the centroids


cdef inline void add_stretch(
    Survey* survey, Py_ssize_t region, const int32_t* cell, int64_t length, int axes
) noexcept nogil:
    """`cell` is the (layer, row, col), or the (row, col), at which it starts."""
    cdef int32_t* box = survey.boxes + 2 * axes * region
    cdef int64_t* sums = survey.sums + axes * region
    cdef int axis
    survey.sizes[region] += length
    for axis in range(axes):
        box[axis] = min(box[axis], cell[axis])
        box[axes + axis] = max(box[axes + axis], cell[axis] + (<int32_t>length if axis == axes - 1 else 1))
        sums[axis] += length * cell[axis]
    sums[axes - 1] += length * (length - 1) >> 1


cdef inline void add_word(Survey* survey, Place at, const int32_t* labels, int axes, bint vector) noexcept nogil:
    cdef int32_t zeros[64]
    cdef int32_t cell[3]
    cdef const char* cells = <const char*>labels
    cdef Py_ssize_t region
    cdef int k
    memset(zeros, 0, sizeof(zeros))
    cdef word solid = inside(&survey.grid, at.strip) & ~equal_cells(cells, <const char*>zeros, 4, vector)
    cdef word continued = solid & equal_cells(cells, cells - 4, 4, vector) & ~low_bits(1)
    cdef word starts = solid & ~continued, ends = solid & ~(continued >> 1)
    cell[0], cell[1] = <int32_t>at.layer, <int32_t>(at.row - at.layer * survey.grid.height)
    while starts:
        k = lowest_bit(starts)
        region, cell[2] = labels[k] - 1, <int32_t>(64 * at.strip + k)
        if region == survey.seen < survey.regions:
            survey.seen += 1
            survey.firsts[region] = <int32_t>(at.row * survey.grid.cols + cell[2])
            memcpy(survey.boxes + 2 * axes * region, cell + 3 - axes, axes * sizeof(int32_t))
        if <size_t>region < <size_t>survey.seen:
            add_stretch(survey, region, cell + 3 - axes, lowest_bit(ends) + 1 - k, axes)
        starts &= starts - 1
        ends &= ends - 1


cdef inline void add_words(Survey* shared, Py_ssize_t first, Py_ssize_t stop, bint vector) noexcept nogil:
    cdef Survey survey = shared[0]  # a copy can live in registers
    cdef Place at = place_of(&survey.grid, first)
    cdef int32_t room[66]
    cdef const int32_t* labels
    memset(room, 0, sizeof(room))
    for _ in range(first, stop):
        labels = <const int32_t*>window(&survey.grid, at, <char*>room)
        if survey.axes == 2:
            add_word(&survey, at, labels, 2, vector)
        else:
            add_word(&survey, at, labels, 3, vector)
        step_on(&survey.grid, &at)
    shared.seen = survey.seen


cdef on_baseline add_baseline(void* survey, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    add_words(<Survey*>survey, first, stop, False)


cdef on_avx2 add_avx2(void* survey, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    add_words(<Survey*>survey, first, stop, True)


cdef void take_means(void* state, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    """Replace the sums by centroids, for 64 regions at each step."""
    cdef Survey* survey = <Survey*>state
    cdef Py_ssize_t region, k
    cdef double mean
    for region in range(64 * first, min(64 * stop, survey.seen)):
        for k in range(survey.axes * region, survey.axes * (region + 1)):
            mean = <double>survey.sums[k] / survey.sizes[region]
            memcpy(survey.sums + k, &mean, sizeof(mean))


def measure(
    const int32_t[:, :, ::1] labels, int32_t[::1] firsts, int64_t[::1] sizes, int32_t[:, ::1] boxes,
    double[:, ::1] centroids, control,
):
    """Fill the zeroed arrays, for one region or more. `firsts` gets the number of each region's first cell.

    The labels number the regions in reading order. Those of a flat grid are given as one layer.
    """
    cdef Runner runner = runner_for(control)
    cdef Survey survey
    cdef Grid* grid = &survey.grid
    memset(&survey, 0, sizeof(survey))
    survey.regions, survey.axes = <int32_t>firsts.shape[0], <int>centroids.shape[1]
    if not 0 < firsts.shape[0] == sizes.shape[0] == boxes.shape[0] == centroids.shape[0]:
        raise ValueError("the arrays must have one entry for each region")
    if survey.axes not in (2, 3) or boxes.shape[1] != 2 * survey.axes:
        raise ValueError("the boxes and centroids must have 2 or 3 axes")
    survey.firsts, survey.sizes, survey.boxes = &firsts[0], &sizes[0], &boxes[0, 0]
    survey.sums = <int64_t*>&centroids[0, 0]
    grid.data, grid.width, grid.col_step = <const char*>&labels[0, 0, 0], 4, 4
    grid.layers, grid.height, grid.cols = labels.shape[0], labels.shape[1], labels.shape[2]
    grid.rows, grid.strips, grid.row_step = grid.layers * grid.height, words_for(grid.cols), 4 * grid.cols
    grid.highest = grid.rows * grid.row_step
    runner.expected = grid.rows * grid.strips
    run_pass(&runner, <Pass>add_avx2 if cpu_path() >= AVX2 else <Pass>add_baseline, &survey, 0, runner.expected)
    run_pass(&runner, take_means, &survey, 0, words_for(survey.regions))


# Perimeters and contacts. Each function compares two views of the labels, one step apart, in the rows from `first`
# to `stop`. Rows are numbered on through the layers.

cdef int check_views(const int32_t[:, :, :] a, const int32_t[:, :, :] b, Py_ssize_t first, Py_ssize_t stop) except -1:
    if a.shape[0] != b.shape[0] or a.shape[1] != b.shape[1] or a.shape[2] != b.shape[2] or a.shape[2] == 0:
        raise ValueError("the views must have one shape, and some cells")
    if a.shape[2] > 1 and not a.strides[2] == b.strides[2] == 4:
        raise ValueError("the cells of a row must lie side by side")
    if not 0 <= first <= stop <= a.shape[0] * a.shape[1]:
        raise ValueError("the rows are out of range")
    return 0


cdef inline word equal_labels(const int32_t* a, const int32_t* b, Py_ssize_t count) noexcept nogil:
    """A bit for each of the first `count` cells, or of the first 64."""
    cdef word equal = 0
    cdef Py_ssize_t k
    if count >= 64:
        return equal_portable(<const char*>a, <const char*>b, 4)
    for k in range(count):
        equal |= <word>(a[k] == b[k]) << k
    return equal


def count_shared(
    const int32_t[:, :, :] a, const int32_t[:, :, :] b, Py_ssize_t first, Py_ssize_t stop, int64_t[::1] shared
):
    """Add to `shared[label]` the places at which both views have that label."""
    cdef Py_ssize_t layer, row, strip, left, cols = a.shape[2], height = a.shape[1]
    cdef word same, ends, run
    cdef int k
    cdef size_t labels = shared.shape[0]
    cdef const int32_t* here
    cdef const int32_t* there
    check_views(a, b, first, stop)
    with nogil:
        for row in range(first, stop):
            layer = row // height
            for strip in range(words_for(cols)):
                here, there = &a[layer, row - layer * height, 64 * strip], &b[layer, row - layer * height, 64 * strip]
                left = cols - 64 * strip
                same = equal_labels(here, there, left)
                ends = ~equal_labels(here, here + 1, left - 1) | bit(63)
                while same:  # a run of one label at a time
                    k = lowest_bit(same)
                    run = ends & ~(bit(k) - 1)
                    run ^= run - 1
                    if <size_t>here[k] < labels:
                        shared[here[k]] += popcount(same & run)
                    same &= ~run


def list_contacts(
    const int32_t[:, :, :] a, const int32_t[:, :, :] b, Py_ssize_t first, Py_ssize_t stop, uint64_t[::1] pairs
):
    """Write `less << 32 | greater` where the views have two different labels, neither 0. Returns how many.

    A small hash table leaves out most repeats. `pairs` has room for every cell.
    """
    cdef Py_ssize_t layer, row, strip, left, count = 0, cols = a.shape[2], height = a.shape[1]
    cdef word different
    cdef int k
    cdef uint64_t recent[1 << RECENT_BITS]
    cdef uint64_t pair, slot
    cdef uint32_t less, greater
    cdef const int32_t* here
    cdef const int32_t* there
    check_views(a, b, first, stop)
    if pairs.shape[0] < (stop - first) * cols:
        raise ValueError("the output must have room for every cell")
    with nogil:
        memset(recent, 0, sizeof(recent))
        for row in range(first, stop):
            layer = row // height
            for strip in range(words_for(cols)):
                here, there = &a[layer, row - layer * height, 64 * strip], &b[layer, row - layer * height, 64 * strip]
                left = cols - 64 * strip
                different = ~equal_labels(here, there, left) & low_bits(left)
                while different:
                    k = lowest_bit(different)
                    different &= different - 1
                    less, greater = min(here[k], there[k]), max(here[k], there[k])
                    pair = <uint64_t>less << 32 | greater
                    slot = pair * 0x9E3779B97F4A7C15ULL >> (64 - RECENT_BITS)
                    pairs[count] = pair
                    count += (less != 0) & (recent[slot] != pair)  # no branch, which noise would defeat
                    recent[slot] = pair
    return count
