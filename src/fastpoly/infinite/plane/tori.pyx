"""Periodic tilings with a given number of copies, as exact covers of every torus of that area.

A torus is a lattice of shifts in Hermite normal form: (rows, skew) and (0, cols), with 0 <= skew < cols. Of those
that isometries map to each other, only the least is searched. The search is Algorithm X on bit sets. Its first copy
is unshifted, and an orientation that fails there is in no cover, nor are its images under the torus's symmetries.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport (
    clear_bit, has_bit, lowest_bit, on_avx2, on_baseline, popcount, set_bit, word, words_for,
)
from fastpoly._core.cpu cimport AVX2, cpu_path

cdef enum:
    MOST_ISOMETRIES = 12

ctypedef struct Point:
    int row, col

# Option `orientation * cells + cell` is that orientation, shifted to that cell.
ctypedef struct Search:
    int size, copies, cells, words
    int* members  # by option: its `size` cells
    word* users  # by cell: the options that cover it
    word* alive  # by depth: the options that still fit
    word* untried  # by depth: those that are left for its cell
    int* open_cells  # by depth: those still to cover
    int* chosen  # by depth
    char* is_covered  # scratch by cell, all 0
    int depth
    int64_t steps


cdef inline int floor_mod(int number, int modulus) noexcept nogil:
    return (number % modulus + modulus) % modulus


cdef inline bint descend(Search* s, int option) noexcept nogil:
    """Add the option, and choose the cell with the fewest options left. False if one has none."""
    cdef int words = s.words, count = s.cells - s.depth * s.size, i, k, cell, kept = 0, ways, fewest = 1 << 30, best = 0
    cdef word* alive = s.alive + <Py_ssize_t>(s.depth + 1) * words
    cdef const int* members = s.members + <Py_ssize_t>option * s.size
    cdef const int* before = s.open_cells + <Py_ssize_t>s.depth * s.cells
    cdef int* after = s.open_cells + <Py_ssize_t>(s.depth + 1) * s.cells
    cdef const word* users
    memcpy(alive, alive - words, words * sizeof(word))
    for i in range(s.size):
        users = s.users + <Py_ssize_t>members[i] * words
        s.is_covered[members[i]] = True
        for k in range(words):
            alive[k] &= ~users[k]
    for i in range(count):
        after[kept] = before[i]
        kept += not s.is_covered[before[i]]
        s.is_covered[before[i]] = False
    for i in range(kept):
        cell, ways = after[i], 0
        users = s.users + <Py_ssize_t>cell * words
        for k in range(words):
            ways += popcount(alive[k] & users[k])
        s.steps += 1 + (words >> 3)
        if ways < fewest:
            fewest, best = ways, cell
            if ways == 0:
                return False
    s.depth += 1
    for k in range(words):
        s.untried[<Py_ssize_t>s.depth * words + k] = alive[k] & s.users[<Py_ssize_t>best * words + k]
    return True


cdef inline void explore(Search* s, int64_t until) noexcept nogil:
    """Until a cover is found (`depth` is `copies`), there is none (it is -1), or the steps are spent."""
    cdef word* untried
    cdef int k
    while 0 <= s.depth < s.copies and s.steps < until:
        untried, k = s.untried + <Py_ssize_t>s.depth * s.words, 0
        while k < s.words and not untried[k]:
            k += 1
        if k == s.words:
            s.depth -= 1
            continue
        s.chosen[s.depth] = 64 * k + lowest_bit(untried[k])
        untried[k] &= untried[k] - 1
        s.steps += (s.size * s.words >> 4) + (s.cells >> 3) + 1
        descend(s, s.chosen[s.depth])


cdef on_baseline explore_baseline(Search* s, int64_t until) noexcept nogil:
    explore(s, until)


cdef on_avx2 explore_avx2(Search* s, int64_t until) noexcept nogil:
    explore(s, until)


@cython.final
cdef class TorusSearch:
    """TorusSearch(orientations, copies, memory). Past `memory`, a MemoryError."""

    cdef Arena arena
    cdef Search search
    cdef int phases, n_orientations, n_isometries
    cdef Point* points  # by orientation: its cells
    cdef int matrices[MOST_ISOMETRIES][4]
    cdef int images[MOST_ISOMETRIES][MOST_ISOMETRIES]
    cdef int rows, cols, skew
    cdef int symmetries  # a bit for each isometry that keeps this torus
    cdef int usable  # a bit for each orientation that may still be in a cover of it

    def __cinit__(self, orientations, int copies, Py_ssize_t memory):
        cdef Search* s = &self.search
        cdef int number, k
        self.arena, self.phases = Arena(), orientations.lattice.phases
        self.n_orientations, self.n_isometries = len(orientations.cells), len(orientations.isometries)
        s.size, s.copies, s.cells, s.depth = orientations.size, copies, copies * orientations.size, -1
        cdef Py_ssize_t options = <Py_ssize_t>s.cells * self.n_orientations
        s.words = words_for(options)
        if 4 * (options * s.size + (2 * s.words + copies) * <int64_t>(s.cells + 2 * copies)) > memory:
            raise MemoryError
        self.points = <Point*>self.arena.take(self.n_orientations * s.size, sizeof(Point))
        for number, cell in enumerate([cell for cells in orientations.cells for cell in cells]):
            self.points[number].row, self.points[number].col = cell
        for number, (matrix, images) in enumerate(orientations.isometries):
            self.matrices[number] = matrix
            for k in range(self.n_orientations):
                self.images[number][k] = images[k]
        s.members = <int*>self.arena.take(options, s.size * sizeof(int))
        s.users = <word*>self.arena.take(s.cells, s.words * sizeof(word))
        s.alive = <word*>self.arena.take(copies + 1, s.words * sizeof(word))
        s.untried = <word*>self.arena.take(copies + 1, s.words * sizeof(word))
        s.open_cells = <int*>self.arena.take(copies + 1, s.cells * sizeof(int))
        s.chosen = <int*>self.arena.take(copies, sizeof(int))
        s.is_covered = <char*>self.arena.take(s.cells, 1)
        for k in range(s.cells):
            s.open_cells[k] = k

    @property
    def work(self):
        return self.search.steps

    def run(self, int64_t effort):
        """Run one slice. True when there is a tiling, or no torus is left."""
        cdef Search* s = &self.search
        cdef int64_t until = s.steps + effort
        with nogil:
            while s.depth < s.copies and self.rows <= s.cells and s.steps < until:
                if s.depth >= 0 and cpu_path() >= AVX2:
                    explore_avx2(s, until)
                elif s.depth >= 0:
                    explore_baseline(s, until)
                elif self.usable:
                    self.start_next_orientation()
                else:
                    self.next_torus()
        return s.depth == s.copies or self.rows > s.cells

    def tiling(self):
        """The two shifts of the period and its copies, or None."""
        cdef Search* s = &self.search
        if s.depth < s.copies:
            return None
        options = [divmod(option, s.cells) for option in s.chosen[:s.copies]]
        copies = [(orientation, *divmod(cell, self.cols)) for orientation, cell in options]
        return ((self.rows, self.skew), (0, self.cols)), copies

    cdef void next_torus(self) noexcept nogil:
        cdef int orientation, cells = self.search.cells
        self.skew += 1
        self.search.steps += 20
        if self.skew >= self.cols:
            self.rows += 1
            while self.rows <= cells and cells % self.rows:
                self.rows += 1
            self.cols, self.skew = cells // self.rows, 0
        if self.cols and self.cols % self.phases == (self.rows + self.skew) % self.phases == 0 and self.is_least():
            for orientation in range(self.n_orientations):
                self.usable |= self.wraps_apart(orientation) << orientation
            if self.usable:
                self.list_options()

    cdef bint is_least(self) noexcept nogil:
        """Whether no isometry gives an earlier torus. It also notes the `symmetries`."""
        cdef Point u, v
        cdef int number, times
        cdef const int* m
        self.symmetries = 0
        for number in range(self.n_isometries):
            m = self.matrices[number]
            u.row = (m[0] * self.rows + m[1] * self.skew) // self.phases
            u.col = (m[2] * self.rows + m[3] * self.skew) // self.phases
            v.row, v.col = m[1] * self.cols // self.phases, m[3] * self.cols // self.phases
            while v.row:  # Euclid's algorithm
                times = u.row // v.row
                u.row, u.col, v.row, v.col = v.row, v.col, u.row - times * v.row, u.col - times * v.col
            u.row, u.col = abs(u.row), floor_mod(u.col if u.row > 0 else -u.col, abs(v.col))
            if u.row < self.rows or (u.row == self.rows and u.col < self.skew):
                return False
            self.symmetries |= (u.row == self.rows and u.col == self.skew) << number
        return True

    cdef inline int cell_at(self, int row, int col) noexcept nogil:
        return row % self.rows * self.cols + floor_mod(col - row // self.rows * self.skew, self.cols)

    cdef bint wraps_apart(self, int orientation) noexcept nogil:
        """List the cells of the unshifted copy. False if it overlaps itself on this torus."""
        cdef Search* s = &self.search
        cdef const Point* points = self.points + orientation * s.size
        cdef int* members = s.members + <Py_ssize_t>orientation * s.cells * s.size
        cdef int i, distinct = 0
        for i in range(s.size):
            members[i] = self.cell_at(points[i].row, points[i].col)
            distinct += not s.is_covered[members[i]]
            s.is_covered[members[i]] = True
        memset(s.is_covered, 0, s.cells)
        s.steps += 3 * s.size
        return distinct == s.size

    cdef void list_options(self) noexcept nogil:
        cdef Search* s = &self.search
        cdef int orientation, i, row, col, start, place, option, words = s.words, cols = self.cols
        cdef Point point
        memset(s.users, 0, <size_t>s.cells * words * sizeof(word))
        memset(s.alive, 0, words * sizeof(word))
        for orientation in range(self.n_orientations):
            for i in range(s.size if self.usable >> orientation & 1 else 0):
                point = self.points[orientation * s.size + i]
                for row in range(self.rows):
                    place = self.cell_at(point.row + row, point.col)
                    start, option = place - place % cols, orientation * s.cells + row * cols
                    for col in range(cols):
                        s.members[<Py_ssize_t>(option + col) * s.size + i] = place
                        set_bit(s.users + <Py_ssize_t>place * words, option + col)
                        place = place + 1 if place + 1 < start + cols else start
                    if i == 0:
                        for col in range(row % self.phases, cols):
                            if self.phases == 1 or not (row + col) & 1:
                                set_bit(s.alive, option + col)
                s.steps += s.cells >> 1

    cdef void start_next_orientation(self) noexcept nogil:
        """Make the least usable orientation the first copy. Those that failed before it are struck out."""
        cdef Search* s = &self.search
        cdef int option, number, orientation = lowest_bit(self.usable)
        for number in range(self.n_orientations):
            if not self.usable >> number & 1 and has_bit(s.alive, number * s.cells):
                for option in range(number * s.cells, (number + 1) * s.cells):
                    clear_bit(s.alive, option)
        for number in range(self.n_isometries):
            self.usable &= ~((self.symmetries >> number & 1) << self.images[number][orientation])
        memset(s.untried, 0, s.words * sizeof(word))
        set_bit(s.untried, orientation * s.cells)
        s.depth = 0
