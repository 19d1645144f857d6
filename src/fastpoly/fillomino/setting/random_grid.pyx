"""Random solved Fillomino boards, from which the generator starts."""

cimport cython
from libc.stdint cimport int64_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport next_random, word
from fastpoly._core.learning.cdcl cimport NEVER, Solver, close_solver, decide, is_open, learn, literal
from fastpoly.fillomino.solver.board cimport (
    NO_KIND,
    Board,
    cell_at,
    check_memory,
    fragment_sizes,
    holds,
    is_full,
    joined,
    kind_at,
    open_board,
    rewind,
)
from fastpoly.fillomino.solver.deduce cimport deduce


@cython.final
cdef class RandomGrid:
    """Fills a board with random regions, one after another in reading order.

    `sizes` are the allowed ones, ascending, and `odds` say how often each is tried.
    """

    cdef Arena arena
    cdef Board board
    cdef word random
    cdef int* odds  # by kind
    cdef readonly bint impossible  # whether it is proved that the sizes cannot fill the board
    cdef int cursor  # the cells before this index are in finished regions

    def __cinit__(self, int rows, int cols, sizes, odds, word seed):
        self.arena = Arena()
        open_board(&self.board, self.arena, rows, cols, sizes, max(sizes), False, ())
        self.odds = <int*>self.arena.take(self.board.kinds, sizeof(int))
        for kind in range(self.board.kinds):
            self.odds[kind] = min(max(odds[kind], 1), 1 << 16)
        self.random = seed

    def __dealloc__(self):
        close_solver(&self.board.solver)

    cdef inline int below(self, int bound) noexcept nogil:
        return next_random(&self.random) % <word>bound

    cdef literal random_size(self, int cell) noexcept nogil:
        cdef literal chosen = NEVER
        cdef int kind, total = 0
        for kind in range(self.board.kinds):
            if is_open(&self.board.solver, holds(&self.board, cell, kind)):
                total += self.odds[kind]
                if self.below(total) < self.odds[kind]:
                    chosen = holds(&self.board, cell, kind)
        return chosen

    cdef literal random_exit(self, int cell) noexcept nogil:
        """An open edge of the cell's fragment, or NEVER."""
        cdef Board* b = &self.board
        cdef literal chosen = NEVER
        cdef int _, direction, exits = 0
        for _ in range(b.members[b.leader[cell]]):
            for direction in range(4):
                if is_open(&b.solver, joined(b, cell, direction)):
                    exits += 1
                    if self.below(exits) == 0:
                        chosen = joined(b, cell, direction)
            cell = b.next_member[cell]
        return chosen

    cdef bint fill(self, int64_t until) noexcept nogil:
        cdef Board* b = &self.board
        cdef Solver* s = &b.solver
        cdef literal lit
        cdef int cell
        while deduce(b, until):
            s.steps += 1
            if s.in_conflict:
                if not learn(s):
                    self.impossible = True
                    return True
                rewind(b)
                self.cursor = 0
            elif is_full(b):
                return True
            else:
                cell = cell_at(b, self.cursor)
                lit = self.random_size(cell) if kind_at(b, cell) == NO_KIND else self.random_exit(cell)
                if lit == NEVER:
                    self.cursor += 1
                else:
                    decide(s, lit)
        return False

    def run(self, int64_t effort):
        """Run one slice. True when the board is full, or cannot be filled."""
        cdef bint full
        with nogil:
            full = self.fill(self.board.solver.steps + effort)
        check_memory(&self.board)
        return full

    def grid(self):
        return fragment_sizes(&self.board)

    @property
    def conflicts(self):
        return self.board.solver.conflicts
