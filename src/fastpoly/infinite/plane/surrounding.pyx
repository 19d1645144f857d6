"""Coronas as a client of clause learning, after Kaplan's "Heesch numbers of unmarked polyforms" (2022).

A copy has *depth* t if it is used and at least t coronas lie beyond its own. There is a variable for each copy and
depth, and one for each cell and depth, which says that a copy of that depth must cover the cell. A copy of depth t
needs its halo covered at depth t - 1. Holes are allowed, so a refutation holds for any tiling of the plane too.

Only "some copy covers this cell" is a clause. The rest is followed through lists of offsets, which are the same
everywhere. A decision covers a cell that needs it, and the search ends when none does.
"""

cimport cython
from libc.stdint cimport int8_t, int64_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.learning.cdcl cimport (
    ALWAYS, NEVER, Reason, Solver, add_clause, backtrack, because, close_solver, decide, imply, is_false, is_open,
    is_true, learn, literal, open_solver, visit_clauses,
)
from fastpoly.infinite.plane.pairs cimport APART, OVERLAPPING, Outline, PairTable, Point

cdef enum:
    RESTART_UNIT = 64  # conflicts
    VARIABLE_BYTES = 160

# Cells are numbered row by row in a window. Copy `cell * orientations + orientation` is shifted to that cell.
ctypedef struct Variables:  # of a copy or a cell: those of depths 0 to `count` - 1 are consecutive
    int first, count

ctypedef struct Subject:  # of a variable
    int number  # of its copy or cell
    int depth

ctypedef struct Offsets:
    Subject* items
    int size


@cython.final
cdef class CoronaSolver:
    """CoronaSolver(pairs, coronas, memory): the copies that can lie in so many coronas round copy (0, 0, 0).

    Nothing is required at first. Past `memory`, a MemoryError.
    """

    cdef Arena arena
    cdef Solver solver
    cdef PairTable pairs
    cdef Py_ssize_t room
    cdef int coronas, side, centre
    cdef Variables* copies
    cdef Variables* cells
    cdef Subject* subjects  # by variable
    cdef int first_need  # the variables of copies come before those of cells
    cdef Offsets* partners  # by orientation: the copies that touch or overlap it, with the rank as their depth
    cdef Offsets* rivals  # by orientation and depth: what such a copy rules out
    cdef int* starts  # by variable of a cell, from `first_need`: where its `coverers` begin
    cdef literal* coverers  # each list is a clause, and begins with the cell's negation
    cdef literal* covered_by  # by cell: the last copy to cover it, which may have been taken back
    cdef literal* needs  # those that are true, oldest first
    cdef int n_needs
    cdef literal assumed
    cdef int64_t next_restart, restarts
    cdef bint is_refuted
    cdef readonly bint found

    def __cinit__(self, PairTable pairs not None, int coronas, Py_ssize_t memory):
        self.arena, self.pairs, self.coronas, self.assumed = Arena(), pairs, coronas, ALWAYS
        self.side = 2 * (coronas + 1) * pairs.reach + 1
        cdef Py_ssize_t area = <Py_ssize_t>self.side * self.side
        self.room = min(memory, <Py_ssize_t>1 << 32)  # so that ints can number everything
        self.copies = <Variables*>self.take(area * pairs.count, sizeof(Variables))
        self.cells = <Variables*>self.take(area, sizeof(Variables))
        self.covered_by = <literal*>self.take(area, sizeof(literal))
        self.centre = area // 2
        self.find_copies()
        self.number_variables()
        self.list_rivals()
        self.add_covering_clauses()

    def __dealloc__(self):
        close_solver(&self.solver)

    cdef void* take(self, Py_ssize_t count, Py_ssize_t size) except NULL:
        self.spend(count * size)
        return self.arena.take(count, size)

    cdef int spend(self, Py_ssize_t size) except -1:
        self.room -= size
        if self.room < 0:
            raise MemoryError
        return 0

    cdef inline int offset(self, Point point) noexcept nogil:
        return point.row * self.side + point.col

    cdef Offsets partners_of(self, int orientation) except *:
        cdef int row, col, other, reach = self.pairs.reach, count = self.pairs.count
        cdef int8_t rank
        cdef Offsets found = Offsets(<Subject*>self.take((2 * reach + 1) * (2 * reach + 1) * count, sizeof(Subject)), 0)
        for row in range(-reach, reach + 1):
            for col in range(-reach, reach + 1):
                for other in range(count):
                    rank = self.pairs.rank_of(orientation, other, row, col)[0]
                    if rank != APART and (row or col or other != orientation):
                        found.items[found.size] = Subject((row * self.side + col) * count + other - orientation, rank)
                        found.size += 1
        return found

    cdef int find_copies(self) except -1:
        """A copy of depth t touches one of depth t + 1, in a pair whose rank is t or more."""
        cdef int depth, copy, i, orientation, count = self.pairs.count
        cdef Offsets near
        cdef Variables* other
        self.partners = <Offsets*>self.take(count, sizeof(Offsets))
        for orientation in range(count):
            self.partners[orientation] = self.partners_of(orientation)
        self.copies[self.centre * count].count = self.coronas + 1
        for depth in range(self.coronas, 0, -1):
            for copy in range(self.side * self.side * count):
                if self.copies[copy].count == depth + 1:
                    near = self.partners[copy % count]
                    self.solver.steps += near.size >> 2
                    for i in range(near.size):
                        other = &self.copies[copy + near.items[i].number]
                        if near.items[i].depth >= depth - 1 and not other.count:
                            other.count = depth
        return 0

    cdef int number_variables(self) except -1:
        cdef int copy, cell, i, variables = 1, count = self.pairs.count, area = self.side * self.side
        cdef const Outline* outline
        cdef Variables* needs
        for copy in range(area * count):
            self.copies[copy].first = variables
            variables += self.copies[copy].count
            outline = self.pairs.outlines + copy % count
            for i in range(outline.halo_size if self.copies[copy].count > 1 else 0):
                needs = &self.cells[copy // count + self.offset(outline.halo[i])]
                needs.count = max(needs.count, self.copies[copy].count - 1)
        self.first_need = variables
        for cell in range(area):
            self.cells[cell].first = variables
            variables += self.cells[cell].count
        self.spend(<Py_ssize_t>variables * VARIABLE_BYTES)
        self.subjects = <Subject*>self.take(variables, sizeof(Subject))
        for copy in range(area * count):
            for i in range(self.copies[copy].count):
                self.subjects[self.copies[copy].first + i] = Subject(copy, i)
        for cell in range(area):
            for i in range(self.cells[cell].count):
                self.subjects[self.cells[cell].first + i] = Subject(cell, i)
        self.needs = <literal*>self.take(variables - self.first_need, sizeof(literal))
        open_solver(&self.solver, self.arena, variables, 0)
        self.solver.steps += 8 * variables + area * count
        return 0

    cdef int list_rivals(self) except -1:
        """In a pair of rank r, not both have depth r + 1; so if one has depth r + 2, the other is not used."""
        cdef int orientation, depth, i, rank, count = self.pairs.count
        cdef Offsets near
        cdef Offsets* rivals
        self.rivals = <Offsets*>self.take(count * (self.coronas + 1), sizeof(Offsets))
        for orientation in range(count):
            near = self.partners[orientation]
            for depth in range(self.coronas + 1):
                rivals = &self.rivals[depth * count + orientation]
                rivals.items = <Subject*>self.take(near.size, sizeof(Subject))
                for i in range(near.size):
                    rank = near.items[i].depth
                    if rank == depth - 1 or (rank == depth - 2 and rank != OVERLAPPING):
                        rivals.items[rivals.size] = Subject(near.items[i].number, depth if rank == depth - 1 else 0)
                        rivals.size += 1
        return 0

    cdef int add_covering_clauses(self) except -1:
        cdef int variable, needs = self.solver.variables - self.first_need
        self.starts = <int*>self.take(needs + 1, sizeof(int))
        cdef literal* clause = <literal*>self.take(1 + self.pairs.count * self.pairs.size, sizeof(literal))
        for variable in range(needs):
            self.starts[variable + 1] = self.list_coverers(self.first_need + variable, clause)
            self.spend(2 * sizeof(literal) * self.starts[variable + 1])  # for the solver's copy
            self.starts[variable + 1] += self.starts[variable]
        self.coverers = <literal*>self.take(self.starts[needs], sizeof(literal))
        for variable in range(needs):
            clause = self.coverers + self.starts[variable]
            add_clause(&self.solver, clause, self.list_coverers(self.first_need + variable, clause))
        self.solver.steps += self.starts[needs]
        return 0

    cdef int list_coverers(self, int variable, literal* clause) noexcept:
        cdef Subject need = self.subjects[variable]
        cdef int orientation, i, size = 1
        cdef Variables copy
        clause[0] = 2 * variable + 1
        for orientation in range(self.pairs.count):
            for i in range(self.pairs.size):
                copy = self.copies[
                    (need.number - self.offset(self.pairs.outlines[orientation].cells[i])) * self.pairs.count
                    + orientation
                ]
                if copy.count > need.depth:
                    clause[size] = 2 * (copy.first + need.depth)
                    size += 1
        return size

    # The search

    cdef void propagate(self) noexcept nogil:
        cdef Solver* s = &self.solver
        cdef literal lit
        cdef Subject subject
        while s.head < s.trail_size and not s.in_conflict:
            lit = s.trail[s.head]
            s.head += 1
            s.steps += 2
            subject = self.subjects[lit >> 1]
            if lit >> 1 >= self.first_need:
                self.needs[self.n_needs] = lit
                self.n_needs += not lit & 1
            elif not lit & 1:
                self.follow_copy(lit, subject)
            elif self.subjects[(lit >> 1) + 1].depth:
                imply(s, lit + 2, because(lit, ALWAYS))
            visit_clauses(s, lit ^ 1)

    cdef inline void follow_copy(self, literal lit, Subject subject) noexcept nogil:
        cdef Solver* s = &self.solver
        cdef Reason reason = because(lit, ALWAYS)
        cdef int i, cell = subject.number // self.pairs.count, orientation = subject.number % self.pairs.count
        cdef const Outline* outline = self.pairs.outlines + orientation
        cdef Offsets rivals = self.rivals[subject.depth * self.pairs.count + orientation]
        cdef Variables other
        if subject.depth:
            imply(s, lit - 2, reason)
            for i in range(outline.halo_size):
                imply(s, 2 * (self.cells[cell + self.offset(outline.halo[i])].first + subject.depth - 1), reason)
        else:
            for i in range(self.pairs.size):
                self.covered_by[cell + self.offset(outline.cells[i])] = lit
        s.steps += rivals.size >> 1
        for i in range(rivals.size):
            other = self.copies[subject.number + rivals.items[i].number]
            if other.count > rivals.items[i].depth:
                imply(s, 2 * (other.first + rivals.items[i].depth) + 1, reason)

    cdef void forget_needs(self) noexcept nogil:
        """After going back: drop those that are to be propagated again, or no longer hold."""
        cdef Solver* s = &self.solver
        cdef literal lit
        while self.n_needs:
            lit = self.needs[self.n_needs - 1]
            if is_true(s, lit) and s.assignment[lit >> 1].position < s.head:
                break
            self.n_needs -= 1

    cdef void go_back(self, int level) noexcept nogil:
        backtrack(&self.solver, level)
        self.forget_needs()

    cdef literal next_decision(self) noexcept nogil:
        """The most active copy for a cell with few and active ones (as in dom/wdeg); NEVER if no cell needs one."""
        cdef Solver* s = &self.solver
        cdef literal lit, need, choice, best = NEVER
        cdef int i, k, variable
        cdef double ways, total, most, score, best_score = -1, activity
        for i in range(self.n_needs):
            need = self.needs[i]
            variable = need >> 1
            if is_true(s, self.covered_by[self.subjects[variable].number]):
                continue
            if variable + 1 < s.variables and self.subjects[variable + 1].depth and is_true(s, need + 2):
                continue
            variable -= self.first_need
            ways, total, most, choice = 0, 0, -1, NEVER
            for k in range(self.starts[variable] + 1, self.starts[variable + 1]):
                lit = self.coverers[k]
                if is_open(s, lit):
                    activity = s.activity[lit >> 1]
                    ways += 1
                    total += activity
                    if activity > most:
                        most, choice = activity, lit
            s.steps += (self.starts[variable + 1] - self.starts[variable]) >> 2
            score = (total + s.bump) / (ways * ways * ways * ways)
            if score > best_score:
                best_score, best = score, choice
        s.steps += self.n_needs >> 1
        return best

    def run(self, int64_t effort):
        """Run one slice. True when it is settled, and then `found` says how."""
        cdef Solver* s = &self.solver
        cdef int64_t until = s.steps + effort
        cdef literal lit
        with nogil:
            while not self.is_settled() and not s.out_of_memory and s.steps < until:
                self.propagate()
                if s.in_conflict:
                    self.is_refuted = not learn(s)
                    self.forget_needs()
                elif is_open(s, self.assumed):
                    decide(s, self.assumed)
                elif s.conflicts >= self.next_restart:
                    self.restarts += 1
                    self.next_restart = s.conflicts + RESTART_UNIT * (self.restarts & -self.restarts)
                    self.go_back(0 if self.assumed == ALWAYS else 1)
                elif not is_false(s, self.assumed):
                    lit = self.next_decision()
                    self.found = lit == NEVER
                    if not self.found:
                        decide(s, lit)
        if s.out_of_memory:
            raise MemoryError
        return self.is_settled()

    cdef inline bint is_settled(self) noexcept nogil:
        """The assumption is the first decision, so it can only be false at level 0."""
        return self.found or self.is_refuted or is_false(&self.solver, self.assumed)

    @property
    def work(self):
        return self.solver.steps

    # Copies as Python sees them

    cdef literal literal_of(self, copy, int depth) except -1:
        cdef int orientation, row, col
        orientation, row, col = copy
        if not 0 <= orientation < self.pairs.count or max(abs(row), abs(col)) > self.side // 2 or depth < 0:
            raise ValueError("the copy is out of range")
        cdef Variables found = self.copies[(self.centre + row * self.side + col) * self.pairs.count + orientation]
        return 2 * (found.first + depth) if depth < found.count else NEVER

    def listed(self, int depth, bint used):
        """The copies that are `used` at this depth, or else those that may be."""
        cdef int variable, cell, half = self.side // 2
        cdef Subject subject
        found = []
        for variable in range(1, self.first_need):
            subject = self.subjects[variable]
            if subject.depth == depth and self.solver.truth[2 * variable] >= used:
                cell = subject.number // self.pairs.count
                found.append((subject.number % self.pairs.count, cell // self.side - half, cell % self.side - half))
        return found

    def require(self, copy, int depth):
        """The copy has this depth."""
        cdef literal lit = self.literal_of(copy, depth)
        self.assume(None, 0)
        add_clause(&self.solver, &lit, 1)
        self.settle()

    def forbid(self, dict depths not None):
        """Not all of these copies have their depths."""
        cdef Arena scratch = Arena()
        cdef literal* clause = <literal*>scratch.take(len(depths), sizeof(literal))
        cdef int i
        for i, (copy, depth) in enumerate(depths.items()):
            clause[i] = self.literal_of(copy, depth) ^ 1
        self.assume(None, 0)
        add_clause(&self.solver, clause, len(depths))
        self.settle()

    def assume(self, copy, int depth):
        """Start afresh, and suppose until the next call that the copy, unless it is None, has this depth."""
        self.settle()
        self.assumed, self.found = ALWAYS if copy is None else self.literal_of(copy, depth), False

    cdef void settle(self) noexcept:
        """Go back to level 0, and follow up what holds there."""
        if self.solver.level:
            self.go_back(0)
        self.propagate()
        self.is_refuted |= self.solver.in_conflict
