"""What the Fillomino generator needs: random solved boards, and solving by chosen deductions alone."""

cimport cython
from libc.limits cimport INT_MAX
from libc.stdint cimport int64_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport next_random, scramble, word
from fastpoly._core.cdcl cimport NEVER, Solver, assume, close_solver, decide, is_open, learn, literal
from fastpoly.fillomino.solver.board cimport (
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
    schedule,
)
from fastpoly.fillomino.solver.deduce cimport deduce

cdef enum:
    LARGEST_REGION = 9

# How often each size is tried. Small ones need little help, since they also fill the gaps.
cdef int[LARGEST_REGION] ODDS = [2, 5, 8, 9, 9, 8, 6, 5, 4]


cdef int open_small_board(Board* b, Arena arena, int rows, int cols, bint uncapped) except -1:
    """A board on which the sizes up to LARGEST_REGION are named."""
    sizes = range(1, min(<int64_t>rows * cols, LARGEST_REGION) + 1)
    return open_board(b, arena, rows, cols, sizes, <int64_t>rows * cols, uncapped)


@cython.final
cdef class Painter:
    """Fills a board with random regions, one after another in reading order."""

    cdef Arena arena
    cdef Board board
    cdef word random
    cdef int cursor  # the cells before this index are in finished regions

    def __cinit__(self, int rows, int cols, bytes seed):
        self.arena = Arena()
        open_small_board(&self.board, self.arena, rows, cols, False)
        for byte in seed:
            self.random = scramble(self.random + <word>byte)

    def __dealloc__(self):
        close_solver(&self.board.solver)

    cdef inline int below(self, int bound) noexcept nogil:
        return next_random(&self.random) % <word>bound

    cdef literal random_size(self, int cell) noexcept nogil:
        cdef literal chosen = NEVER
        cdef int kind, total = 0
        for kind in range(self.board.kinds):
            if is_open(&self.board.solver, holds(&self.board, cell, kind)):
                total += ODDS[kind]
                if self.below(total) < ODDS[kind]:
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

    cdef bint paint(self, int64_t until) noexcept nogil:
        cdef Board* b = &self.board
        cdef Solver* s = &b.solver
        cdef literal lit
        cdef int cell
        while deduce(b, until):
            s.steps += 1
            if s.in_conflict:
                learn(s)  # never the end: every board has a solution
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
        """Run one slice. True when the board is full."""
        cdef bint full
        with nogil:
            full = self.paint(self.board.solver.steps + effort)
        check_memory(&self.board)
        return full

    def grid(self):
        return fragment_sizes(&self.board)

    def shuffle(self, list items):
        """Put `items` in an order drawn from the same random stream."""
        cdef int index, other
        for index in range(1, len(items)):
            other = self.below(index + 1)
            items[index], items[other] = items[other], items[index]


@cython.final
cdef class Deducer:
    """Solves as far as a set of deductions goes, under a stack of sets of clues from one solution.

    `grade` is 0 for the easy deductions, 1 for the medium ones and 2 for the hard ones.
    """

    cdef Arena arena
    cdef Board board
    cdef int grade
    cdef int depth  # of the stack; the solver is one level deeper during a trial
    cdef int swept_at  # the size of the trail when every fragment was last put on the agenda
    cdef int trial  # the variable that was tried last
    cdef int untried  # how many variables are still to be tried before giving up

    def __cinit__(self, int rows, int cols, int grade):
        self.arena = Arena()
        open_small_board(&self.board, self.arena, rows, cols, True)
        self.grade = grade
        self.look_far(grade > 0)
        self.trial = self.board.solver.variables - 1
        self.start_over()

    def __dealloc__(self):
        close_solver(&self.board.solver)

    cdef inline void look_far(self, bint far) noexcept nogil:
        """Switch the medium deductions on or off."""
        self.board.seeks_bottlenecks = far
        self.board.last_pruned_level = INT_MAX if far else -1

    cdef inline void start_over(self) noexcept nogil:
        self.swept_at = -1
        self.untried = self.board.kinds * self.board.cells if self.grade == 2 else 0

    cdef void sweep(self) noexcept nogil:
        """Have every unfinished fragment checked. The agenda alone may miss a bottleneck."""
        cdef Board* b = &self.board
        cdef int cell, kind
        self.swept_at = b.solver.trail_size
        for cell in range(b.cells):
            kind = kind_at(b, cell)
            if kind != NO_KIND and b.leader[cell] == cell and b.members[cell] < b.size_of[kind]:
                schedule(&b.fragments, cell)
        b.solver.steps += b.cells >> 3

    cdef void begin_trial(self) noexcept nogil:
        """Write the next candidate into its cell, to be followed up by the easy deductions."""
        cdef Board* b = &self.board
        while self.untried:
            self.untried -= 1
            self.trial = self.trial + 1 if self.trial + 1 < b.solver.variables else 2 * b.cells
            b.solver.steps += self.untried & 15 == 0
            if is_open(&b.solver, 2 * self.trial):
                self.look_far(False)
                decide(&b.solver, 2 * self.trial)
                return

    cdef void end_trial(self) noexcept nogil:
        """Strike the candidate if it led to a contradiction."""
        cdef bint refuted = self.board.solver.in_conflict
        go_back(&self.board, self.depth)
        self.look_far(True)
        if refuted:
            assume(&self.board.solver, 2 * self.trial + 1)
            self.start_over()

    cdef bint settle(self, int64_t until) noexcept nogil:
        cdef Board* b = &self.board
        while deduce(b, until):
            if b.solver.level > self.depth:
                self.end_trial()
            elif b.solver.in_conflict or is_full(b):
                return True
            elif self.grade > 0 and self.swept_at != b.solver.trail_size:
                self.sweep()
            elif self.untried:
                self.begin_trial()
            else:
                return True
        return False

    def run(self, int64_t effort):
        """Run one slice. True when nothing more follows; only then may the stack change."""
        cdef bint settled
        with nogil:
            settled = self.settle(self.board.solver.steps + effort)
        check_memory(&self.board)
        return settled

    @property
    def solved(self):
        return is_full(&self.board) and not self.board.solver.in_conflict

    def push(self, clues):
        """Add clues, each as an index in reading order and a size."""
        cdef Board* b = &self.board
        cdef int index, size
        if b.solver.level != self.depth or self.depth + 2 >= b.solver.variables:
            raise ValueError("the stack cannot grow now")
        decide(&b.solver, NEVER ^ 1)
        self.depth += 1
        self.start_over()
        for index, size in clues:
            if not (0 <= index < b.rows * b.cols and 0 < size <= min(b.largest, LARGEST_REGION)):
                raise ValueError("a clue is out of range")
            assume(&b.solver, holds(b, cell_at(b, index), b.kind_of_size[size]))

    def pop(self):
        """Take back the clues that were pushed last, and all that followed from them."""
        if self.board.solver.level != self.depth or self.depth == 0:
            raise ValueError("the stack cannot shrink now")
        self.depth -= 1
        go_back(&self.board, self.depth)
