"""The table of a tiling's placements. placing/stamping.pyx fills it."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport int64_t
from libc.stdlib cimport qsort
from libc.string cimport memcmp, memcpy

from fastpoly._core.arena cimport Arena
from fastpoly._core.sorting cimport sort_numbers
from fastpoly.cover.model cimport count_ints, ints, pack_ints

cdef enum:
    STEPS_PER_CHECK = 1 << 20


cdef struct Row:
    const int* cells
    int size, kind


cdef Placements blank(int n_cells, int n_kinds, Py_ssize_t count, Py_ssize_t entries, object check):
    cdef Placements table = Placements.__new__(Placements)
    table.arena, table.n_cells, table.n_kinds, table.check = Arena(), n_cells, n_kinds, check
    table.start = <int*>table.arena.take(2 * count + 1 + entries + 2 * n_cells, sizeof(int))
    table.kind = table.start + count + 1
    table.wanted = table.kind + count
    table.cell = table.wanted + n_cells  # with room at the end for a placement that is tried and not kept
    return table


cdef int by_kind_and_cells(const void* first, const void* second) noexcept nogil:
    cdef const Row* a = <const Row*>first
    cdef const Row* b = <const Row*>second
    cdef int i
    if a.kind != b.kind:
        return a.kind - b.kind
    for i in range(a.size):
        if a.cells[i] != b.cells[i]:
            return a.cells[i] - b.cells[i]
    return 0


cdef int* read_map(Arena arena, list images, int count) except NULL:
    cdef int* result = <int*>arena.take(count, sizeof(int))
    cdef int i
    if len(images) != count:
        raise ValueError("a map must give an image for every cell or kind")
    for i in range(count):
        result[i] = images[i]
    return result


cdef int* positions_in(Arena arena, bytes order, int count) except NULL:
    cdef int* position = <int*>arena.take(count, sizeof(int))
    cdef const int* cells = ints(order)
    cdef int i
    if count_ints(order) != count:
        raise ValueError("an order must list every cell")
    for i in range(count):
        if not 0 <= cells[i] < count:
            raise ValueError("an order must list every cell")
        position[cells[i]] = i
    return position


cdef inline int find_root(int* parent, int cell) noexcept:
    while parent[cell] != cell:
        parent[cell] = parent[parent[cell]]
        cell = parent[cell]
    return cell


@cython.final
cdef class Placements:
    """Every way to put each kind of piece on a board: see placements.pxd."""

    cdef int spend(self, Py_ssize_t steps) except -1:
        self.steps += steps
        if self.steps > STEPS_PER_CHECK:
            self.steps = 0
            self.check()
        return 0

    cdef const int* by_first_cell(self) except NULL:
        cdef int i
        if self.first_at == NULL:
            self.first_at = <int*>self.arena.take(self.n_cells + 1, sizeof(int))
            for i in range(self.count):
                self.first_at[self.cell[self.start[i]] + 1] += 1
            for i in range(self.n_cells):
                self.first_at[i + 1] += self.first_at[i]
        return self.first_at

    cdef int lookup(self, int kind, int size) except -2:
        """The placement of this kind on the cells in `wanted`, which may be in any order; or -1."""
        cdef const int* first_at = self.by_first_cell()
        cdef int other
        sort_numbers(self.wanted, size)
        if 0 <= self.wanted[0] < self.n_cells:
            for other in range(first_at[self.wanted[0]], first_at[self.wanted[0] + 1]):
                if self.kind[other] == kind and size_at(self, other) == size:
                    if memcmp(self.cell + self.start[other], self.wanted, size * sizeof(int)) == 0:
                        return other
        return -1

    cdef int image_at(self, int kind, int size) except -1:
        cdef int found = self.lookup(kind, size)
        if found < 0:
            raise ValueError("that is no symmetry of the placements")
        return found

    cdef Placements twin(self):
        return blank(self.n_cells, self.n_kinds, self.count, self.start[self.count], self.check)

    def get(self, int placement):
        """Its kind and its cells, ascending."""
        if not 0 <= placement < self.count:
            raise IndexError(placement)
        cells = [self.cell[i] for i in range(self.start[placement], self.start[placement + 1])]
        return self.kind[placement], tuple(cells)

    def named(self, int placement, list pieces not None, list cells not None):
        """Its piece and its set of cells, given those by number. None if its kind is past the pieces."""
        if not 0 <= placement < self.count:
            raise IndexError(placement)
        if self.kind[placement] >= len(pieces):
            return None
        if len(cells) != self.n_cells:
            raise ValueError("each cell needs a name")
        own = [cells[self.cell[i]] for i in range(self.start[placement], self.start[placement + 1])]
        return pieces[self.kind[placement]], frozenset(own)

    def find(self, int kind, list cells):
        """The placement of this kind on these cells, or None."""
        cdef int i, found = -1
        if 0 < len(cells) <= self.n_cells:
            for i in range(len(cells)):
                self.wanted[i] = cells[i]
            found = self.lookup(kind, len(cells))
        return None if found < 0 else found

    def image(self, int placement, list cells, list kinds):
        """The placement that a symmetry, given as the image of each cell and kind, takes this one to."""
        cdef int i
        if not 0 <= placement < self.count:
            raise IndexError(placement)
        if len(cells) != self.n_cells or len(kinds) != self.n_kinds:
            raise ValueError("a symmetry must map every cell and kind")
        for i in range(size_at(self, placement)):
            self.wanted[i] = cells[self.cell[self.start[placement] + i]]
        return self.image_at(kinds[self.kind[placement]], size_at(self, placement))

    def images(self, list cells, list kinds):
        """The `image` of every placement."""
        cdef Arena arena = Arena()
        cdef const int* cell_images = read_map(arena, cells, self.n_cells)
        cdef const int* kind_images = read_map(arena, kinds, self.n_kinds)
        cdef int* result = <int*>arena.take(self.count, sizeof(int))
        cdef int i, j
        for i in range(self.count):
            for j in range(size_at(self, i)):
                self.wanted[j] = cell_images[self.cell[self.start[i] + j]]
            result[i] = self.image_at(kind_images[self.kind[i]], size_at(self, i))
            self.spend(4 * size_at(self, i))
        return memoryview(pack_ints(result, self.count)).cast("i")

    def without(self, set banned):
        """The table of the other placements."""
        cdef Placements table = self.twin()
        cdef int i
        for i in range(self.count):
            if i not in banned:
                memcpy(room(table), self.cell + self.start[i], size_at(self, i) * sizeof(int))
                keep(table, self.kind[i], size_at(self, i))
            self.spend(size_at(self, i) + 8)
        return table

    def renumbered(self, bytes order):
        """The table in which cell order[i] is called i. It is sorted, and holds no placement twice."""
        cdef Arena arena = Arena()
        cdef const int* position = positions_in(arena, order, self.n_cells)
        cdef Placements loose = self.twin(), table = self.twin()
        cdef Row* rows = <Row*>arena.take(self.count, sizeof(Row))
        cdef int* filled = <int*>arena.take(self.n_cells, sizeof(int))
        cdef int i, j, first
        for i in range(self.count):
            for j in range(self.start[i], self.start[i + 1]):
                loose.cell[j] = position[self.cell[j]]
            sort_numbers(room(loose), size_at(self, i))
            keep(loose, self.kind[i], size_at(self, i))
            self.spend(4 * size_at(self, i))
        cdef const int* first_at = loose.by_first_cell()
        for i in range(self.count):
            first = loose.cell[self.start[i]]
            rows[first_at[first] + filled[first]] = Row(loose.cell + self.start[i], size_at(self, i), self.kind[i])
            filled[first] += 1
            self.spend(4)
        for first in range(self.n_cells):
            qsort(rows + first_at[first], filled[first], sizeof(Row), by_kind_and_cells)
            for i in range(first_at[first], first_at[first + 1]):
                if i == 0 or by_kind_and_cells(rows + i - 1, rows + i):
                    memcpy(room(table), rows[i].cells, rows[i].size * sizeof(int))
                    keep(table, rows[i].kind, rows[i].size)
                self.spend(8 * rows[i].size)
        return table

    def fronts(self, bytes order):
        """How wide a scan in this order is. Its front holds the cells to come that it may have covered.

        Gives the longest stretch of one placement, the sum of the fronts' squares, and the sum of how far
        from the end each placement starts.
        """
        cdef Arena arena = Arena()
        cdef const int* position = positions_in(arena, order, self.n_cells)
        cdef int* reach = <int*>arena.take(self.n_cells, sizeof(int))  # by position: how long it is in the front
        cdef int* joining = <int*>arena.take(self.n_cells, sizeof(int))
        cdef int i, j, first, stretch = 0
        cdef int64_t front = 0, squares = 0, earliness = 0
        for i in range(self.count):
            first = self.n_cells
            for j in range(self.start[i], self.start[i + 1]):
                first = min(first, position[self.cell[j]])
            for j in range(self.start[i], self.start[i + 1]):
                reach[position[self.cell[j]]] = max(reach[position[self.cell[j]]], position[self.cell[j]] - first)
            earliness += self.n_cells - first
            self.spend(size_at(self, i))
        for i in range(self.n_cells):
            joining[i - reach[i]] += 1
            stretch = max(stretch, reach[i])
        for i in range(self.n_cells):
            front += joining[i] - 1
            squares += front * front
        return stretch, squares, earliness

    @property
    def n_entries(self):
        """The cells of all placements together."""
        return self.start[self.count]

    def of_kind(self, int kind):
        return [placement for placement in range(self.count) if self.kind[placement] == kind]

    def count_by_kind(self):
        cdef int* counts = <int*>self.arena.take(self.n_kinds, sizeof(int))
        cdef int i
        for i in range(self.count):
            counts[self.kind[i]] += 1
        return [counts[i] for i in range(self.n_kinds)]

    def bare_cell(self):
        """The first cell that no placement covers, or None."""
        cdef char* covered = <char*>self.arena.take(self.n_cells, 1)
        cdef int i
        for i in range(self.start[self.count]):
            covered[self.cell[i]] = True
        for i in range(self.n_cells):
            if not covered[i]:
                return i
        return None

    def parts(self):
        """The parts of the board that no placement joins: {first cell: size}."""
        cdef int* parent = <int*>self.arena.take(self.n_cells, sizeof(int))
        cdef int* sizes = <int*>self.arena.take(self.n_cells, sizeof(int))
        cdef int i, placement, root, other
        for i in range(self.n_cells):
            parent[i] = i
        for placement in range(self.count):
            root = find_root(parent, self.cell[self.start[placement]])
            for i in range(self.start[placement] + 1, self.start[placement + 1]):
                other = find_root(parent, self.cell[i])
                parent[max(root, other)] = min(root, other)
                root = min(root, other)
            self.spend(size_at(self, placement))
        for i in range(self.n_cells):
            sizes[find_root(parent, i)] += 1
        return {i: sizes[i] for i in range(self.n_cells) if sizes[i]}

    def options(self, list item_of_kind):
        """A model's `start` and `item`: each placement's cells, then its kind's item unless that is -1."""
        cdef Arena arena = Arena()
        cdef const int* extra = read_map(arena, item_of_kind, self.n_kinds)
        cdef int i, size, end = 0, entries = self.start[self.count]
        for i in range(self.count):
            entries += extra[self.kind[i]] >= 0
        cdef bytes starts = PyBytes_FromStringAndSize(NULL, (self.count + 1) * sizeof(int))
        cdef bytes items = PyBytes_FromStringAndSize(NULL, entries * sizeof(int))
        cdef int* start = <int*>ints(starts)
        cdef int* item = <int*>ints(items)
        start[0] = 0
        for i in range(self.count):
            size = size_at(self, i)
            memcpy(item + end, self.cell + self.start[i], size * sizeof(int))
            end += size
            if extra[self.kind[i]] >= 0:
                item[end] = extra[self.kind[i]]
                end += 1
            start[i + 1] = end
            self.spend(size)
        return starts, items
