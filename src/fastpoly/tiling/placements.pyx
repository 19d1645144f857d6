"""Every way to put each of some forms on a board."""

cimport cython
from libc.string cimport memcmp, memcpy

from fastpoly._core.arena cimport Arena
from fastpoly.shapes.geometry cimport key, keys_of, size_of
from fastpoly.cover.model cimport pack_ints


cdef struct Stamp:
    const key* cells
    int size, kind
    int* cursor  # by cell of the form: the first cell of the board that it has not yet passed


cdef inline int find_root(int* parent, int cell) noexcept:
    while parent[cell] != cell:
        parent[cell] = parent[parent[cell]]
        cell = parent[cell]
    return cell


@cython.final
cdef class Placements:
    """Placements(board, kinds), where a kind is a sequence of forms.

    Cells are numbered in the board's order, and placements by their first cell.
    """

    cdef Arena arena
    cdef readonly int n_cells, count
    cdef int n_kinds
    cdef int* start  # the cells of placement p are cell[start[p]] to cell[start[p + 1]]
    cdef int* cell
    cdef int* kind
    cdef int* wanted  # room for one placement

    def __cinit__(self, bytes board, list kinds):
        cdef list forms = [(kind, form) for kind, members in enumerate(kinds) for form in members]
        cdef Py_ssize_t i, first, total = 0
        cdef bytes form
        self.arena = Arena()
        self.n_cells, self.n_kinds = size_of(board), len(kinds)
        cdef Stamp* stamps = <Stamp*>self.arena.take(len(forms), sizeof(Stamp))
        for i, (kind, form) in enumerate(forms):
            stamps[i] = Stamp(keys_of(form), size_of(form), kind, NULL)
            total += size_of(form)
        if total * self.n_cells >> 30:
            raise OverflowError("too many placements")
        cdef int* cursors = <int*>self.arena.take(total, sizeof(int))
        for i in range(len(forms)):
            stamps[i].cursor = cursors
            cursors += stamps[i].size
        self.start = <int*>self.arena.take(self.n_cells * len(forms) + 1, sizeof(int))
        self.kind = <int*>self.arena.take(self.n_cells * len(forms), sizeof(int))
        self.cell = <int*>self.arena.take(self.n_cells * total, sizeof(int))
        self.wanted = <int*>self.arena.take(self.n_cells, sizeof(int))
        cdef const key* cells = keys_of(board)
        cdef Py_ssize_t n_forms = len(forms)
        with nogil:
            for first in range(self.n_cells):
                for i in range(n_forms):
                    self.try_stamp(cells, stamps + i, first)

    cdef inline void try_stamp(self, const key* board, Stamp* stamp, int first) noexcept nogil:
        cdef int* out = self.cell + self.start[self.count]
        cdef key wanted
        cdef int i, at
        for i in range(stamp.size):
            wanted = board[first] + (stamp.cells[i] - stamp.cells[0])
            at = stamp.cursor[i]
            while at < self.n_cells - 1 and board[at] < wanted:
                at += 1
            stamp.cursor[i] = out[i] = at
            if board[at] != wanted:
                return
        self.kind[self.count] = stamp.kind
        self.start[self.count + 1] = self.start[self.count] + stamp.size
        self.count += 1

    def get(self, int placement):
        """Its kind and its cells, ascending."""
        if not 0 <= placement < self.count:
            raise IndexError(placement)
        cells = [self.cell[i] for i in range(self.start[placement], self.start[placement + 1])]
        return self.kind[placement], tuple(cells)

    def image(self, int placement, list cells, list kinds):
        """The placement that a symmetry, given as the image of each cell and kind, takes this one to."""
        cdef int i, other, own, size, last = self.count, first = 0
        kind, covered = self.get(placement)
        if len(cells) != self.n_cells or len(kinds) != self.n_kinds:
            raise ValueError("a symmetry must map every cell and kind")
        own, size = kinds[kind], len(covered)
        covered = sorted([cells[i] for i in covered])
        for i in range(size):
            self.wanted[i] = covered[i]
        while first < last:
            other = (first + last) // 2
            if self.cell[self.start[other]] < self.wanted[0]:
                first = other + 1
            else:
                last = other
        for other in range(first, self.count):
            if self.kind[other] == own and self.start[other + 1] - self.start[other] == size:
                if memcmp(self.cell + self.start[other], self.wanted, size * sizeof(int)) == 0:
                    return other
        raise ValueError("that is no symmetry of the placements")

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
        for i in range(self.n_cells):
            sizes[find_root(parent, i)] += 1
        return {i: sizes[i] for i in range(self.n_cells) if sizes[i]}

    def options(self, list item_of_kind):
        """A model's `start` and `item`: each placement's cells, then its kind's item unless that is -1."""
        cdef Arena arena = Arena()
        cdef int* extra = <int*>arena.take(self.n_kinds, sizeof(int))
        cdef int* start = <int*>arena.take(self.count + 1, sizeof(int))
        cdef int* item = <int*>arena.take(self.start[self.count] + self.count, sizeof(int))
        cdef int i, size, end = 0
        for i in range(self.n_kinds):
            extra[i] = item_of_kind[i]
        for i in range(self.count):
            size = self.start[i + 1] - self.start[i]
            memcpy(item + end, self.cell + self.start[i], size * sizeof(int))
            item[end + size] = extra[self.kind[i]]
            end += size + (extra[self.kind[i]] >= 0)
            start[i + 1] = end
        return pack_ints(start, self.count + 1), pack_ints(item, end)
