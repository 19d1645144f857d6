"""Lists or counts the solutions of a Fillomino puzzle by clause learning.

The path is a list of literals that the solver must decide first, one a level. What is left to do is the
solutions under the whole path and, for each step that is still a fork, those under the steps before it and
its negation. A solution adds its decisions to the path as forks, and the last fork is then turned. So no
solution comes twice, none is stored, and learned clauses hold everywhere.

A unit lists `3 * literal + role`. Checkpoints store units, so the numbering of literals is a promise.
"""

cimport cython
from libc.math cimport ldexp
from libc.stdint cimport int64_t, uint8_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.cdcl cimport (
    NEVER,
    Solver,
    assume,
    close_solver,
    decide,
    is_false,
    is_open,
    learn,
    literal,
    most_active,
    offer,
)
from fastpoly.fillomino.solver.board cimport (
    LARGEST_SMALL_REGION,
    NO_KIND,
    Board,
    cell_at,
    check_memory,
    fragment_sizes,
    go_back,
    holds,
    is_full,
    joined,
    kind_at,
    open_board,
    rewind,
)
from fastpoly.fillomino.solver.deduce cimport deduce

cdef enum:  # the roles of a literal in a unit
    FACT = 0  # it follows from the puzzle and the steps before the first fork
    TURNED = 1  # a step whose negation is not, or no longer, part of the unit
    FORK = 2

cdef enum:
    RESTART_CONFLICTS = 50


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


@cython.final
cdef class Search:
    """The search of one unit.

    `clues` is the board in reading order; a wall is an index there, and 0 for its right or 1 for below.
    `sizes` are the named sizes, ascending, and include every clue. No region is larger than `largest`.
    """

    cdef Arena arena
    cdef Board board
    cdef literal* path
    cdef uint8_t* is_fork
    cdef int path_size
    cdef list given_facts
    cdef bint offered  # whether the solver has been told which variables to decide
    cdef int cursor  # no cell before this is in a large region that is still to grow
    cdef int64_t next_restart
    cdef readonly bint finished
    cdef readonly int64_t tally

    def __cinit__(self, int rows, int cols, clues, walls, sizes, int largest, bint hidden_regions, unit):
        cdef Board* b = &self.board
        self.arena = Arena()
        open_board(b, self.arena, rows, cols, sizes, largest, hidden_regions)
        self.path = <literal*>self.arena.take(b.solver.variables, sizeof(literal))
        self.is_fork = <uint8_t*>self.arena.take(b.solver.variables, sizeof(uint8_t))
        if not hidden_regions:
            b.has_clue = <uint8_t*>self.arena.take(b.cells, sizeof(uint8_t))
        self.next_restart = RESTART_CONFLICTS
        self.place_givens(clues, walls)
        self.load(unit)

    def __dealloc__(self):
        close_solver(&self.board.solver)

    cdef int place_givens(self, clues, walls) except -1:
        cdef Board* b = &self.board
        cdef int index, clue, direction
        for index, clue in zip(range(b.rows * b.cols), clues, strict=True):
            if clue:
                if not 0 < clue <= b.largest or b.kind_of_size[clue] in (NO_KIND, b.other):
                    raise ValueError("a clue is not among the sizes")
                assume(&b.solver, holds(b, cell_at(b, index), b.kind_of_size[clue]))
                if b.has_clue:
                    b.has_clue[cell_at(b, index)] = True
        for index, direction in walls:
            if not (0 <= index < b.rows * b.cols and 0 <= direction <= 1):
                raise ValueError("a wall is not on the board")
            assume(&b.solver, joined(b, cell_at(b, index), direction) ^ 1)
        return 0

    cdef int load(self, unit) except -1:
        cdef Solver* s = &self.board.solver
        cdef bint forked = False
        self.given_facts = []
        on_path = set()
        for entry in unit:
            lit, role = divmod(entry, 3)
            if not 2 <= lit < 2 * s.variables or (role != FACT and lit >> 1 in on_path):
                raise ValueError("a literal is out of range, or repeated")
            forked |= role == FORK
            if role == FACT or not forked:
                assume(s, lit)
            if role == FACT:
                self.given_facts.append(entry)
            else:
                on_path.add(lit >> 1)
                self.extend_path(lit, role == FORK)
        return 0

    # The search

    cdef inline void extend_path(self, literal lit, bint is_fork) noexcept nogil:
        self.path[self.path_size], self.is_fork[self.path_size] = lit, is_fork
        self.path_size += 1

    cdef inline literal free_decision(self) noexcept nogil:
        """The first decision after the path. The solver must be past it."""
        return self.board.solver.trail[self.board.solver.levels[self.path_size].trail_size]

    cdef void turn_last_fork(self, int steps) noexcept nogil:
        """Go on, now that nothing is left under the first `steps` of the path."""
        while steps and not self.is_fork[steps - 1]:
            steps -= 1
        self.path_size, self.finished = steps, steps == 0
        if steps:
            self.path[steps - 1] ^= 1
            self.is_fork[steps - 1] = False
            go_back(&self.board, steps - 1)

    cdef void leave_solution(self) noexcept nogil:
        self.tally += 1
        while self.path_size < self.board.solver.level:
            self.extend_path(self.free_decision(), True)
        self.turn_last_fork(self.path_size)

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
        self.offered = True

    cdef literal next_decision(self) noexcept nogil:
        """Before the first restart, large regions grow first: once the rest is filled they rarely fit."""
        cdef Board* b = &self.board
        cdef int kind
        while self.cursor < b.cells and b.solver.conflicts < RESTART_CONFLICTS:
            kind = kind_at(b, self.cursor)
            if kind != NO_KIND and kind != b.other and b.size_of[kind] > LARGEST_SMALL_REGION:
                if b.members[b.leader[self.cursor]] < b.size_of[kind]:
                    return first_exit(b, b.leader[self.cursor])
            self.cursor += 1
        return most_active(&b.solver)

    cdef bint reach_solution(self, int64_t until) noexcept nogil:
        """Search until the board is solved (True), the unit is finished, or `steps` reaches `until`."""
        cdef Board* b = &self.board
        cdef Solver* s = &b.solver
        while not self.finished and deduce(b, until):
            s.steps += 1
            if s.in_conflict:
                self.finished = not learn(s)
                rewind(b)
                self.cursor = 0
            elif s.level < self.path_size:
                if is_false(s, self.path[s.level]):
                    self.turn_last_fork(s.level + 1)
                else:
                    decide(s, self.path[s.level])
            elif is_full(b):
                return True
            elif not self.offered:
                self.offer_variables()
            elif s.conflicts >= self.next_restart:
                self.next_restart = s.conflicts + RESTART_CONFLICTS
                go_back(b, self.path_size)
            else:
                decide(s, self.next_decision())
        return False

    def find(self, int64_t effort, int most):
        """Run one slice, and return the grids of at most `most` solutions."""
        cdef int64_t until = self.board.solver.steps + effort
        cdef bint found = True
        grids = []
        while found and len(grids) < most:
            with nogil:
                found = self.reach_solution(until)
            check_memory(&self.board)
            if found:
                grids.append(fragment_sizes(&self.board))
                self.board.solver.steps += self.board.cells >> 1
                self.leave_solution()
        return grids

    def run(self, int64_t effort):
        """Run one slice, and only count its solutions. True when the unit is finished."""
        cdef int64_t until = self.board.solver.steps + effort
        with nogil:
            while self.reach_solution(until):
                self.leave_solution()
        check_memory(&self.board)
        return self.finished

    # What is left

    cdef list entries(self, int steps):
        """The facts and the first `steps` of the path, as in a unit."""
        cdef Solver* s = &self.board.solver
        cdef int index
        facts = [3 * s.facts.items[index] + FACT for index in range(s.facts.size)]
        path = [3 * self.path[index] + (FORK if self.is_fork[index] else TURNED) for index in range(steps)]
        return self.given_facts + facts + path

    def rest(self):
        """The unit of the solutions that are not in `tally`.

        It forks once more than the path. Learned clauses are lost with the search, so without this a
        series of short runs might never get anywhere.
        """
        if self.finished:
            return (3 * 2 + FACT, 3 * 3 + FACT)  # a literal and its negation
        unit = self.entries(self.path_size)
        if self.board.solver.level > self.path_size:
            unit.append(3 * self.free_decision() + FORK)
        return tuple(unit)

    def split(self):
        """Give away the other branch of the first fork, or return None if there is none yet."""
        cdef int step = 0
        while step < self.path_size and not self.is_fork[step]:
            step += 1
        if self.finished or (step == self.path_size and self.board.solver.level <= step):
            return None
        if step == self.path_size:
            self.extend_path(self.free_decision(), False)
        self.is_fork[step] = False
        return (*self.entries(step), 3 * (self.path[step] ^ 1) + TURNED)

    def left(self):
        """The share of the whole search that is left, if every step halves it."""
        cdef int step
        cdef double share = ldexp(1, -self.path_size)
        for step in range(self.path_size):
            share += ldexp(self.is_fork[step], -1 - step)
        return 0.0 if self.finished else share

    @property
    def conflicts(self):
        """How many there have been: a measure of work that does not depend on the machine."""
        return self.board.solver.conflicts
