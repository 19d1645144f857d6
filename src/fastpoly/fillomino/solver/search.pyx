"""Lists or counts the solutions of a Fillomino puzzle: the board as a client of the clause-learning loop.

Checkpoints store literals, so their numbering is a promise.
"""

from libc.stdint cimport int64_t, uint8_t

from fastpoly._core.learning.cdcl cimport NEVER, assume, close_solver, is_open, literal, most_active, offer
from fastpoly._core.learning.learner cimport Learner
from fastpoly.fillomino.solver.board cimport (
    LARGEST_SMALL_REGION,
    NO_KIND,
    Board,
    checked_cell,
    fragment_sizes,
    holds,
    joined,
    kind_at,
    open_board,
    rewind,
)
from fastpoly.fillomino.solver.deduce cimport deduce

cdef enum:
    OPENING_CONFLICTS = 50  # until there have been this many, large regions grow first


cdef literal first_exit(Board* b, int leader) noexcept nogil:
    """The open edge of a fragment that leads to the first cell in reading order, which leaves few holes."""
    cdef int _, direction, cell = leader, first = b.cells
    cdef literal edge = NEVER
    for _ in range(b.members[leader]):
        for direction in range(4):
            if is_open(&b.solver, joined(b, cell, direction)) and cell + b.step[direction] < first:
                first, edge = cell + b.step[direction], joined(b, cell, direction)
        cell = b.next_member[cell]
    return edge


cdef class Search(Learner):
    """The search of one unit of a Model."""

    def __cinit__(self, model, unit):
        cdef Board* b = &self.board
        open_board(
            b, self.arena, model.rows, model.cols, model.sizes, model.largest, model.hidden_regions, model.absent
        )
        self.attach(&b.solver)
        if not model.hidden_regions:
            b.has_clue = <uint8_t*>self.arena.take(b.cells, sizeof(uint8_t))
        self.place_givens(model)
        self.load(unit)

    def __dealloc__(self):
        close_solver(&self.board.solver)

    cdef literal has_size(self, int index, int size) except -1:
        cdef Board* b = &self.board
        if not 0 < size <= b.largest or b.kind_of_size[size] in (NO_KIND, b.other):
            raise ValueError("a number is not among the sizes")
        return holds(b, checked_cell(b, index), b.kind_of_size[size])

    cdef int place_givens(self, model) except -1:
        cdef Board* b = &self.board
        cdef int index, size, direction
        cdef bint has_it
        for index, size in zip(range(b.rows * b.cols), model.clues, strict=True):
            if size:
                assume(&b.solver, self.has_size(index, size))
                if b.has_clue:
                    b.has_clue[checked_cell(b, index)] = True
        for index, direction in model.walls:
            if not 0 <= direction <= 1:
                raise ValueError("a wall is not on the board")
            assume(&b.solver, joined(b, checked_cell(b, index), direction) ^ 1)
        for index, size, has_it in model.facts:
            assume(&b.solver, self.has_size(index, size) ^ (not has_it))
        return 0

    cdef bint propagate(self, int64_t until) noexcept nogil:
        return deduce(&self.board, until)

    cdef void follow_back(self, bint after_conflict) noexcept nogil:
        rewind(&self.board)
        if after_conflict:
            self.cursor = 0

    cdef void offer_variables(self) noexcept nogil:
        """Until conflicts show better, go in reading order and try walls, which keep regions small."""
        cdef Board* b = &self.board
        cdef int cell, plane, variable, rank = b.solver.variables
        for cell in range(b.cells):
            for plane in range(2 + b.kinds):
                variable = plane * b.cells + cell
                rank -= 1
                if is_open(&b.solver, 2 * variable):
                    offer(&b.solver, variable, 1e-12 * rank, plane < 2)

    cdef literal next_decision(self) noexcept nogil:
        """At first, large regions grow first: once the rest is filled they rarely fit."""
        cdef Board* b = &self.board
        cdef int kind
        while self.cursor < b.cells and b.solver.conflicts < OPENING_CONFLICTS:
            kind = kind_at(b, self.cursor)
            if kind != NO_KIND and kind != b.other and b.size_of[kind] > LARGEST_SMALL_REGION:
                if b.members[b.leader[self.cursor]] < b.size_of[kind]:
                    return first_exit(b, b.leader[self.cursor])
            self.cursor += 1
        return most_active(&b.solver)

    def find(self, int64_t effort, int most):
        """Run one slice, and return the grids of at most `most` solutions."""
        cdef int64_t until = self.board.solver.steps + effort
        cdef bint found = True
        grids = []
        while found and len(grids) < most:
            with nogil:
                found = self.reach_solution(until)
            self.check_memory()
            if found:
                grids.append(fragment_sizes(&self.board))
                self.board.solver.steps += self.board.cells >> 1
                self.leave_solution()
        return grids
