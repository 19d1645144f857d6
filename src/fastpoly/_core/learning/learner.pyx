"""Lists or counts the solutions of a client's constraints by clause learning.

The path is a list of literals that the solver must decide first, one a level. What is left to do is the
solutions under the whole path and, for each step that is still a fork, those under the steps before it and
its negation. A solution adds its decisions to the path as forks, and the last fork is then turned. So no
solution comes twice, none is stored, and learned clauses hold everywhere.

A unit lists `3 * literal + role`. Checkpoints store units, so a client's numbering of literals is a promise.
"""

from libc.math cimport ldexp
from libc.stdint cimport int64_t, uint8_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.learning.cdcl cimport Solver, assume, backtrack, decide, is_false, learn, literal, most_active

cdef enum:  # the roles of a literal in a unit
    FACT = 0  # it follows from the puzzle and the steps before the first fork
    TURNED = 1  # a step whose negation is not, or no longer, part of the unit
    FORK = 2

cdef enum:
    RESTART_CONFLICTS = 50


cdef inline void extend_path(Learner self, literal lit, bint is_fork) noexcept nogil:
    self.path[self.path_size], self.is_fork[self.path_size] = lit, is_fork
    self.path_size += 1


cdef inline literal free_decision(Learner self) noexcept nogil:
    """The first decision after the path. The solver must be past it."""
    return self.solver.trail[self.solver.levels[self.path_size].trail_size]


cdef class Learner:
    """The search of one unit."""

    def __cinit__(self):
        if type(self) is Learner:
            raise TypeError("a Learner needs a client")
        self.arena = Arena()
        self.given_facts = []

    # What the client supplies

    cdef bint propagate(self, int64_t until) noexcept nogil:
        return False

    cdef void follow_back(self, bint after_conflict) noexcept nogil:
        pass

    cdef void offer_variables(self) noexcept nogil:
        pass

    cdef literal next_decision(self) noexcept nogil:
        return most_active(self.solver)

    cdef int64_t restart_interval(self) noexcept nogil:
        return RESTART_CONFLICTS

    # Setting up

    cdef int attach(self, Solver* solver) except -1:
        self.path = <literal*>self.arena.take(solver.variables, sizeof(literal))
        self.is_fork = <uint8_t*>self.arena.take(solver.variables, sizeof(uint8_t))
        self.solver = solver
        self.next_restart = self.restart_interval()
        return 0

    cdef int load(self, unit) except -1:
        cdef Solver* s = self.solver
        cdef bint forked = False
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
                extend_path(self, lit, role == FORK)
        return 0

    cdef int check_memory(self) except -1:
        if self.solver.out_of_memory:
            raise MemoryError("the clause-learning solver ran out of memory")
        return 0

    # The search

    cdef void go_back(self, int level) noexcept nogil:
        backtrack(self.solver, level)
        self.follow_back(False)

    cdef void turn_last_fork(self, int steps) noexcept nogil:
        """Go on, now that nothing is left under the first `steps` of the path."""
        while steps and not self.is_fork[steps - 1]:
            steps -= 1
        self.path_size, self.finished = steps, steps == 0
        if steps:
            self.path[steps - 1] ^= 1
            self.is_fork[steps - 1] = False
            self.go_back(steps - 1)

    cdef void leave_solution(self) noexcept nogil:
        self.tally += 1
        while self.path_size < self.solver.level:
            extend_path(self, free_decision(self), True)
        self.turn_last_fork(self.path_size)

    cdef bint reach_solution(self, int64_t until) noexcept nogil:
        cdef Solver* s = self.solver
        while not self.finished and self.propagate(until):
            s.steps += 1
            if s.in_conflict:
                self.finished = not learn(s)
                self.follow_back(True)
            elif s.level < self.path_size:
                if is_false(s, self.path[s.level]):
                    self.turn_last_fork(s.level + 1)
                else:
                    decide(s, self.path[s.level])
            elif s.trail_size == s.variables - 1:
                return True
            elif not self.offered:
                self.offer_variables()
                self.offered = True
            elif s.conflicts >= self.next_restart:
                self.next_restart = s.conflicts + self.restart_interval()
                self.go_back(self.path_size)
            else:
                decide(s, self.next_decision())
        return False

    def run(self, int64_t effort):
        """Run one slice, and only count its solutions. True when the unit is finished."""
        cdef int64_t until = self.solver.steps + effort
        with nogil:
            while self.reach_solution(until):
                self.leave_solution()
        self.check_memory()
        return self.finished

    # What is left

    cdef list entries(self, int steps):
        """The facts and the first `steps` of the path, as in a unit."""
        cdef Solver* s = self.solver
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
        if self.solver.level > self.path_size:
            unit.append(3 * free_decision(self) + FORK)
        return tuple(unit)

    def split(self):
        """Give away the other branch of the first fork, or return None if there is none yet."""
        cdef int step = 0
        while step < self.path_size and not self.is_fork[step]:
            step += 1
        if self.finished or (step == self.path_size and self.solver.level <= step):
            return None
        if step == self.path_size:
            extend_path(self, free_decision(self), False)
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
        return self.solver.conflicts

    @property
    def work(self):
        """The steps spent so far."""
        return self.solver.steps
