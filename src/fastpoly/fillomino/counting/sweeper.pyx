"""The unpruned Fillomino sweep: every grid is formed in a lane of its own, and checked there by flood fill.

A grid is a number in base len(candidates), with one digit for each cell. The last few cells are *inner*: all
their combinations are laid across the lanes of a few *pages*. The *outer* cells turn like an odometer. A
*batch* is one page under one setting of the odometer, and batches are numbered page by page.

The check knows nothing of that. It reads a batch's planes, keeps nothing from the batch before, and drops a
lane at the first cell whose region has the wrong size.
"""

cimport cython
from libc.string cimport memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport highest_bit, low_bits, on_avx2, on_avx512, on_baseline, popcount, word
from fastpoly._core.cpu cimport AVX2, AVX512, cpu_path
from fastpoly._core.frozen cimport PAGE_COST
from fastpoly.fillomino.counting.planes cimport (
    LANES, MOST_VECTORS, PLANE_WORDS, add_lanes, copy, covers, drop_lanes, fill, increment, keep_below,
    keep_equal, lanes128, lanes256, lanes512, plane_at, vector,
)

MAX_CELLS = 10_000
MAX_GRIDS = 2**63

cdef enum:
    NOBODY = -1
    STEPS_A_CELL = 4  # the effort of filling one cell in all lanes

ctypedef struct Cell:
    int neighbours[4]
    int degree
    int choice, code  # of an outer cell: which candidate it holds, and the number in its planes
    word passed_in  # the latest check in which an earlier cell's region held it in every live lane

    # During one flood fill:
    bint reached  # in some lane; only then does its plane of `regions` mean anything
    bint waiting  # it has lanes to pass on to its neighbours
    int source  # the neighbour that gave it all of those lanes, or NOBODY

ctypedef struct Sweep:
    Cell* cells
    int cell_count, outer_count
    const int* codes  # what is written for each candidate: itself, or a stand-in if no region is so large
    word choices
    int digits  # binary ones, enough for any code and any size
    word inner_grids, page_length  # combinations of the inner cells, and of the outer ones

    word* numbers  # planes: `digits` for each cell
    word* present  # the lanes of this page that hold a grid
    word* regions  # a plane for each cell: the lanes in which the fill has reached it
    word* sizes  # a number: the cells of the region
    int* reached  # lists of cells
    int* waiting

    word batch, stop  # the next one, which is formed already if `formed`, and the end of the unit
    bint formed
    word checks  # of batches, since the sweeper was made
    word examined, valid


cdef inline word count_lanes(const word* plane) noexcept nogil:
    cdef word total = 0
    cdef int k
    for k in range(PLANE_WORDS):
        total += popcount(plane[k])
    return total


cdef inline vector* number_of(const Sweep* sweep, int cell, vector* numbers) noexcept nogil:
    return plane_at(numbers, cell * sweep.digits)


# Forming grids

cdef void set_lanes(word* plane, word first, word stop) noexcept nogil:
    cdef word k
    for k in range(first >> 6, (stop + 63) >> 6):
        plane[k] |= low_bits(stop - 64 * k) & ~low_bits(first - 64 * k if first > 64 * k else 0)


cdef void form_page(Sweep* sweep, word page) noexcept nogil:
    """Write the inner cells. Each keeps a candidate for `period` lanes on end."""
    cdef word first = page * LANES, lanes = min(<word>LANES, sweep.inner_grids - first)
    cdef word lane, stop, choice, period = 1
    cdef word* number
    cdef int cell, digit
    memset(sweep.present, 0, LANES // 8)
    set_lanes(sweep.present, 0, lanes)
    for cell in range(sweep.cell_count - 1, sweep.outer_count - 1, -1):
        number = sweep.numbers + cell * sweep.digits * PLANE_WORDS
        memset(number, 0, sweep.digits * (LANES // 8))
        lane, stop, choice = 0, period - first % period, first // period % sweep.choices
        while lane < lanes:
            for digit in range(sweep.digits):
                if sweep.codes[choice] >> digit & 1:
                    set_lanes(number + digit * PLANE_WORDS, lane, min(stop, lanes))
            lane, stop = stop, stop + period
            choice = choice + 1 if choice + 1 < sweep.choices else 0
        period *= sweep.choices


cdef inline void write_cell(Sweep* sweep, vector* numbers, int cell, int choice) noexcept nogil:
    cdef int digit, code = sweep.codes[choice], changed = code ^ sweep.cells[cell].code
    sweep.cells[cell].choice, sweep.cells[cell].code = choice, code
    for digit in range(sweep.digits):
        if changed >> digit & 1:
            fill(plane_at(number_of(sweep, cell, numbers), digit), code >> digit & 1)


cdef inline void form_batch(Sweep* sweep, vector* numbers) noexcept nogil:
    cdef word setting = sweep.batch % sweep.page_length
    cdef int cell
    form_page(sweep, sweep.batch // sweep.page_length)
    for cell in range(sweep.outer_count - 1, -1, -1):
        write_cell(sweep, numbers, cell, <int>(setting % sweep.choices))
        setting //= sweep.choices


cdef inline bint turn_odometer(Sweep* sweep, vector* numbers) noexcept nogil:
    """Form the next batch of this page. False if there is none."""
    cdef int cell
    for cell in range(sweep.outer_count - 1, -1, -1):
        if <word>sweep.cells[cell].choice + 1 < sweep.choices:
            write_cell(sweep, numbers, cell, sweep.cells[cell].choice + 1)
            return True
        write_cell(sweep, numbers, cell, 0)
    return False


# Checking them

cdef inline int flood(Sweep* sweep, vector* numbers, int start) noexcept nogil:
    """Fill from `start` in the lanes of its plane. Returns how many cells that lists in `reached`."""
    cdef vector* regions = <vector*>sweep.regions
    cdef vector gained[MOST_VECTORS]
    cdef vector* gain = &gained[0]
    cdef vector* number
    cdef Cell* here
    cdef Cell* there
    cdef int cell, neighbour, k, reached = 1, waiting = 1
    sweep.reached[0] = sweep.waiting[0] = start
    sweep.cells[start].reached, sweep.cells[start].source = True, NOBODY
    while waiting:
        waiting -= 1
        cell = sweep.waiting[waiting]
        here = sweep.cells + cell
        here.waiting = False
        number = number_of(sweep, cell, numbers)
        for k in range(here.degree):
            neighbour = here.neighbours[k]
            if neighbour == here.source:
                continue
            there = sweep.cells + neighbour
            copy(gain, plane_at(regions, cell))
            if there.reached:
                drop_lanes(gain, plane_at(regions, neighbour))
            if not keep_equal(gain, number, number_of(sweep, neighbour, numbers), sweep.digits):
                continue
            if there.reached:
                add_lanes(gain, plane_at(regions, neighbour))
            else:
                there.reached, sweep.reached[reached] = True, neighbour
                reached += 1
            copy(plane_at(regions, neighbour), gain)
            if there.waiting:
                there.source = NOBODY
            else:
                there.waiting, there.source, sweep.waiting[waiting] = True, cell, neighbour
                waiting += 1
    return reached


cdef inline int measure(Sweep* sweep, vector* sizes, int reached) noexcept nogil:
    """Count the cells of each lane's region. Returns the number of digits written to `sizes`."""
    cdef vector* regions = <vector*>sweep.regions
    cdef int k, digits = 1
    copy(sizes, plane_at(regions, sweep.reached[0]))
    for k in range(1, reached):
        if (k + 1) >> digits:
            fill(plane_at(sizes, digits), False)
            digits += 1
        increment(sizes, plane_at(regions, sweep.reached[k]), digits)
    return digits


cdef inline Py_ssize_t check_batch(Sweep* sweep, vector* numbers) noexcept nogil:
    """Give each grid of the batch its verdict. Returns the work done, in cells reached."""
    cdef vector lanes[MOST_VECTORS]
    cdef vector* alive = &lanes[0]  # the lanes with no wrong cell so far
    cdef vector* sizes
    cdef Py_ssize_t work = 0
    cdef int cell, k, reached, digits
    copy(alive, <vector*>sweep.present)
    sweep.checks += 1
    for cell in range(sweep.cell_count):
        if sweep.cells[cell].passed_in == sweep.checks:
            continue
        sizes, digits = plane_at(<vector*>sweep.regions, cell), 1
        copy(sizes, alive)
        reached = flood(sweep, numbers, cell)
        if reached > 1:
            sizes = <vector*>sweep.sizes
            digits = measure(sweep, sizes, reached)
        for k in range(reached):
            sweep.cells[sweep.reached[k]].reached = False
        work += reached
        keep_below(alive, number_of(sweep, cell, numbers), digits, sweep.digits)
        if not keep_equal(alive, number_of(sweep, cell, numbers), sizes, digits):
            return work
        for k in range(1, reached):
            if covers(plane_at(<vector*>sweep.regions, sweep.reached[k]), alive):
                sweep.cells[sweep.reached[k]].passed_in = sweep.checks
    copy(<vector*>sweep.sizes, alive)
    sweep.valid += count_lanes(sweep.sizes)
    return work


cdef inline void advance(Sweep* shared, vector* numbers, Py_ssize_t effort, int digits) noexcept nogil:
    cdef Sweep sweep = shared[0]  # a copy can live in registers
    cdef word grids = count_lanes(sweep.present)
    sweep.digits = digits
    while effort > 0 and sweep.batch < sweep.stop:
        if not sweep.formed:
            form_batch(&sweep, numbers)
            grids = count_lanes(sweep.present)
            effort -= STEPS_A_CELL * PAGE_COST
        effort -= STEPS_A_CELL * check_batch(&sweep, numbers)
        sweep.examined += grids
        sweep.batch += 1
        sweep.formed = turn_odometer(&sweep, numbers)
    shared[0] = sweep


cdef inline void advance_unrolled(Sweep* sweep, vector* numbers, Py_ssize_t effort) noexcept nogil:
    """With the usual numbers of digits as constants, the loops over them unroll."""
    if sweep.digits == 4:
        advance(sweep, numbers, effort, 4)
    elif sweep.digits == 5:
        advance(sweep, numbers, effort, 5)
    else:
        advance(sweep, numbers, effort, sweep.digits)


cdef on_baseline advance_baseline(Sweep* sweep, Py_ssize_t effort) noexcept nogil:
    advance_unrolled(sweep, <lanes128*>sweep.numbers, effort)


cdef on_avx2 advance_avx2(Sweep* sweep, Py_ssize_t effort) noexcept nogil:
    advance_unrolled(sweep, <lanes256*>sweep.numbers, effort)


cdef on_avx512 advance_avx512(Sweep* sweep, Py_ssize_t effort) noexcept nogil:
    advance_unrolled(sweep, <lanes512*>sweep.numbers, effort)


@cython.final
cdef class Sweeper:
    """Sweeps the grids over distinct, ascending `candidates`.

    A unit is a range of batches, (first, stop). A tally is valid + 2**64 * examined.
    """

    cdef Arena arena
    cdef Sweep sweep
    cdef readonly word batches

    def __cinit__(self, int rows, int cols, tuple candidates):
        if not (0 < rows <= MAX_CELLS and 0 < cols <= MAX_CELLS // rows and 0 < len(candidates) < 2**30):
            raise ValueError("the board or the candidates are empty or too large")
        if int(len(candidates)) ** int(rows * cols) > MAX_GRIDS:
            raise ValueError("there are too many grids")
        self.arena = Arena()
        self.connect_cells(rows, cols)
        self.choose_codes(candidates)
        self.choose_pages()
        cdef Sweep* sweep = &self.sweep
        sweep.numbers = self.new_planes(sweep.cell_count * sweep.digits)
        sweep.regions, sweep.sizes = self.new_planes(sweep.cell_count), self.new_planes(sweep.digits)
        sweep.present = self.new_planes(1)
        sweep.reached = <int*>self.arena.take(sweep.cell_count, sizeof(int))
        sweep.waiting = <int*>self.arena.take(sweep.cell_count, sizeof(int))

    cdef word* new_planes(self, Py_ssize_t count) except NULL:
        return <word*>self.arena.take(count, LANES // 8)

    cdef int connect_cells(self, int rows, int cols) except -1:
        """Number the cells diagonal by diagonal, which keeps the outer ones together in a corner."""
        cdef list places = sorted([(row + col, row, col) for row in range(rows) for col in range(cols)])
        cdef dict numbers = {place[1:]: number for number, place in enumerate(places)}
        cdef Cell* cell
        self.sweep.cell_count = rows * cols
        self.sweep.cells = <Cell*>self.arena.take(rows * cols, sizeof(Cell))
        for (row, col), number in numbers.items():
            cell = self.sweep.cells + <int>number
            for place in (row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col):
                if place in numbers:
                    cell.neighbours[cell.degree] = numbers[place]
                    cell.degree += 1
        return 0

    cdef int choose_codes(self, tuple candidates) except -1:
        cdef int* codes = <int*>self.arena.take(len(candidates), sizeof(int))
        cdef int k, largest = self.sweep.cell_count
        for k, candidate in enumerate(candidates):
            if candidate <= self.sweep.cell_count:
                codes[k] = candidate
            else:
                largest += 1
                codes[k] = largest
        self.sweep.codes, self.sweep.choices = codes, len(candidates)
        self.sweep.digits = highest_bit(largest) + 1
        return 0

    cdef void choose_pages(self) noexcept:
        """Weigh lanes left empty against pages to form. More inner cells must gain a twentieth."""
        cdef Sweep* sweep = &self.sweep
        cdef word inner_grids = 1, page_length = 1, pages, cost, best = 0
        cdef int outer_count
        for _ in range(sweep.cell_count):
            page_length *= sweep.choices
        for outer_count in range(sweep.cell_count, -1, -1):
            pages = (inner_grids + LANES - 1) // LANES
            cost = pages * (PAGE_COST + page_length)
            if best == 0 or cost < best - best // 20:
                sweep.outer_count, sweep.inner_grids = outer_count, inner_grids
                sweep.page_length = page_length
                self.batches, best = pages * page_length, cost
            inner_grids *= sweep.choices
            page_length //= sweep.choices

    def load(self, tuple unit):
        first, stop = unit or (0, self.batches)
        if not 0 <= first <= stop <= self.batches:
            raise ValueError("the batches are out of range")
        self.sweep.batch, self.sweep.stop, self.sweep.formed = first, stop, False
        self.sweep.examined = self.sweep.valid = 0

    def run(self, Py_ssize_t effort):
        with nogil:
            if cpu_path() >= AVX512:
                advance_avx512(&self.sweep, effort)
            elif cpu_path() >= AVX2:
                advance_avx2(&self.sweep, effort)
            else:
                advance_baseline(&self.sweep, effort)
        return self.sweep.batch == self.sweep.stop

    def tally(self):
        return <object>self.sweep.examined << 64 | <object>self.sweep.valid

    def save(self):
        return self.tally(), (self.sweep.batch, self.sweep.stop)

    def split(self):
        cdef word stop = self.sweep.stop, half = (stop - self.sweep.batch) // 2
        if half == 0:
            return None
        self.sweep.stop -= half
        return self.sweep.stop, stop

    def left(self):
        return (self.sweep.stop - self.sweep.batch) / <double>self.batches
