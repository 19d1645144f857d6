"""Asks one question after another about the solutions of a Fillomino puzzle, and keeps what it learns."""

cimport cython
from libc.stdint cimport int64_t

from fastpoly._core.learning.cdcl cimport NEVER, is_open, literal, most_active
from fastpoly.fillomino.solver.board cimport Board, cell_at, checked_cell, holds, joined
from fastpoly.fillomino.solver.search cimport Search

cdef enum:
    NEAR_CELLS = 60  # so many cells around a question's cell are decided first
    PATIENCE = 30  # conflicts, and one more for every 8 cells, before a question stops avoiding numbers
    DECISIONS_AFTER_CONFLICT = 20  # these go by activity, to settle the trouble first


@cython.final
cdef class Prober(Search):
    """After `ask`, the first solution that `find` gives is the answer. The puzzle must have a solution."""

    cdef int* preferred  # by cell: its number in a solution to stay close to; NULL if there is none
    cdef literal* avoided  # by cell: a number to keep clear of where that is easy, or NEVER
    cdef int* spiral  # the cells by their distance from the question's, listed as they are needed
    cdef int64_t* listed_for  # by cell: the last question for which it was listed
    cdef int listed, passed  # how many cells of the spiral are listed, and have nothing left to decide
    cdef int64_t question, asked_at  # its number, and the conflicts before it
    cdef int unsettled  # the decisions that are still to go by activity

    def __cinit__(self, model, unit):
        self.spiral = <int*>self.arena.take(self.board.cells, sizeof(int))
        self.listed_for = <int64_t*>self.arena.take(self.board.cells, sizeof(int64_t))
        self.avoided = <literal*>self.arena.take(self.board.cells, sizeof(literal))
        self.board.last_pruned_level = 1

    def prefer(self, numbers):
        """Before the first question: begin with this solution's numbers, given in reading order."""
        self.preferred = <int*>self.arena.take(self.board.cells, sizeof(int))
        for index, size in enumerate(numbers):
            self.has_size(index, size)
            self.preferred[cell_at(&self.board, index)] = size

    def avoid(self, numbers):
        """Look for answers that differ from these numbers in many cells. A 0 leaves its cell free."""
        for index, size in enumerate(numbers):
            self.avoided[checked_cell(&self.board, index)] = self.has_size(index, size) if size else NEVER

    def ask(self, int index, int size, bint has_it):
        """Begin to look for a solution in which this cell has this size, or does not."""
        cdef literal wanted = self.has_size(index, size) ^ (not has_it)
        if self.solver.level:
            self.go_back(0)
        self.path[0], self.is_fork[0], self.path_size, self.finished = wanted, False, 1, False
        self.question, self.asked_at, self.unsettled = self.question + 1, self.solver.conflicts, 0
        self.spiral[0], self.listed, self.passed = cell_at(&self.board, index), 1, 0
        self.listed_for[self.spiral[0]] = self.question

    cdef void follow_back(self, bint after_conflict) noexcept nogil:
        Search.follow_back(self, after_conflict)
        self.passed = 0
        if after_conflict:
            self.unsettled = DECISIONS_AFTER_CONFLICT

    cdef void offer_variables(self) noexcept nogil:
        cdef Board* b = &self.board
        cdef int cell, kind, direction
        Search.offer_variables(self)
        for cell in range(b.cells if self.preferred else 0):
            if self.preferred[cell]:
                for direction in range(2):
                    b.solver.phase[joined(b, cell, direction) >> 1] = (
                        self.preferred[cell] != self.preferred[cell + b.step[direction]]
                    )
                for kind in range(b.kinds):
                    b.solver.phase[holds(b, cell, kind) >> 1] = kind != b.kind_of_size[self.preferred[cell]]

    cdef literal decision_at(self, int cell, bint is_near) noexcept nogil:
        cdef int direction
        cdef literal edge
        if is_open(self.solver, self.avoided[cell]):
            return self.avoided[cell] ^ 1
        for direction in range(4 if is_near else 0):
            edge = joined(&self.board, cell, direction)
            if is_open(self.solver, edge):
                return edge + self.solver.phase[edge >> 1]
        return NEVER

    cdef literal next_decision(self) noexcept nogil:
        """Work outwards from the question's cell, since a refutation is most often found near it."""
        cdef Board* b = &self.board
        cdef int direction, cell, beside
        cdef literal decision
        if self.unsettled or b.solver.conflicts - self.asked_at > PATIENCE + b.cells // 8:
            self.unsettled -= self.unsettled > 0
            return most_active(&b.solver)
        while self.passed < self.listed:
            cell = self.spiral[self.passed]
            decision = self.decision_at(cell, self.passed < NEAR_CELLS)
            if decision != NEVER:
                return decision
            for direction in range(4):
                beside = cell + b.step[direction]
                if b.is_present[beside] and self.listed_for[beside] != self.question:
                    self.spiral[self.listed], self.listed_for[beside] = beside, self.question
                    self.listed += 1
            self.passed += 1
            b.solver.steps += self.passed & 3 == 0
        return most_active(&b.solver)
