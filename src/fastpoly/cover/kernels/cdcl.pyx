"""An exact cover as a client of clause learning. Variable o + 1 says that option o is chosen.

In the methods, the literal o + 1 says so too, and -(o + 1) that it is not. Only "some option holds this item" is a
clause. Clashes and bounds are followed through the model's own lists.
"""

cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport int64_t
from libc.stdlib cimport abs
from libc.string cimport memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport next_random, word
from fastpoly._core.learning.cdcl cimport (
    ALWAYS, NEVER, Reason, Solver, add_clause, because, begin_note, close_solver, end_note, imply,
    is_open, is_true, literal, most_active, note, offer, open_solver, visit_clauses,
)
from fastpoly._core.learning.learner cimport Learner
from fastpoly.cover.kernels.beliefs cimport Beliefs, chosen
from fastpoly.cover.kernels.connectivity cimport Flood, Region, propagate_region
from fastpoly.cover.model cimport SECONDARY, Model, degree, is_plain

cdef enum:
    RESTART_UNIT = 64  # conflicts
    STABLE_RESTART_UNIT = 1024  # with target phases
    PROBE_CONFLICTS = 5
    GUIDED_CONFLICTS = 20
    FIRST_PATIENCE = 10  # misses
    HIT_WORTH = 3  # the misses that one hit makes up for
    REWIND = 20  # options, for each miss


@cython.final
cdef class CoverLearner(Learner):
    """CoverLearner(model, seed=0, extra=0, regions=()). With a seed, the first decisions come in a random order.

    It is incremental: clauses may be added, and literals assumed, between slices, and what it has learned stays.
    The `extra` variables come after those of the options. They are for such clauses, and appear in no solution.
    Each of the `regions` must be connected.

    It can also probe: choose each option in turn, and go on for just a few conflicts. Where what is forced
    spreads from a corner, probing in that order follows it step by step.
    """

    cdef Solver own
    cdef Model model
    cdef word seed
    cdef char* is_counted  # by item: primary, and with bounds that a clause and the clashes cannot state
    cdef bint has_counted
    cdef int* used  # by counted item: its uses by the chosen options among `followed`
    cdef int* lost  # and by the rejected ones
    cdef literal* followed  # the trail as far as it has been propagated, which outlives a jump back
    cdef int n_followed
    cdef int64_t restarts
    cdef int* probes  # the options, in the order in which to probe them
    cdef int next_probe
    cdef int front, known  # the furthest place where most probes settled an option; and the options settled so far
    cdef int misses, patience  # beyond it: after `patience` of them, the options before the front are probed again
    cdef bint is_probing
    cdef char* target  # by variable: the sign that a decision gives it. Without one, a decision always chooses
    cdef int target_size  # of the longest trail without a conflict since the last restart
    cdef int in_target  # so much of the present trail has been copied there
    cdef Beliefs beliefs  # if they guide the decisions
    cdef tuple regions
    cdef PyObject** each_region  # the same, to be read without the GIL
    cdef int n_regions
    cdef Flood flood
    cdef bint is_refuted  # whatever is assumed

    def __cinit__(self, Model model not None, word seed=0, int extra=0, tuple regions=()):
        cdef int item, i, longest = 0
        cdef int variables = model.n_options + 1 + max(extra, 0)
        cdef Region region
        self.model, self.seed, self.regions = model, seed, regions
        self.each_region = <PyObject**>self.arena.take(len(regions), sizeof(PyObject*))
        for region in regions:
            if region is None or region.most_option >= model.n_options:
                raise ValueError("a region has an unknown option")
            self.each_region[self.n_regions], longest = <PyObject*>region, max(longest, region.size + 1)
            self.n_regions += 1
        self.flood.queue = <int*>self.arena.take(longest, 3 * sizeof(int))
        self.flood.mark, self.flood.wall = self.flood.queue + longest, self.flood.queue + 2 * longest
        self.is_counted = <char*>self.arena.take(model.n_items, 1)
        self.used = <int*>self.arena.take(model.n_items, sizeof(int))
        self.lost = <int*>self.arena.take(model.n_items, sizeof(int))
        self.followed = <literal*>self.arena.take(variables, sizeof(literal))
        for item in range(model.n_items):
            longest = max(longest, degree(model, item))
            self.is_counted[item] = model.low[item] != SECONDARY and (
                model.high[item] != 1 or model.heaviest[item] > 1
            ) and (model.low[item] > 0 or model.high[item] < model.supply[item])
            self.has_counted |= self.is_counted[item]
        open_solver(&self.own, self.arena, variables, longest)
        self.attach(&self.own)
        for item in range(model.n_items):
            if is_plain(model, item):
                for i in range(degree(model, item)):
                    self.followed[i] = chosen(model.user[model.user_start[item] + i])
                add_clause(&self.own, self.followed, degree(model, item))
            elif self.is_counted[item]:
                self.hold_down(item)
                self.hold_up(item)
        self.own.steps = model.n_entries // 8 + model.n_options

    def __dealloc__(self):
        close_solver(&self.own)

    @property
    def settled(self):
        """The options that are known to be in every solution, or in none."""
        return self.own.levels[0].trail_size if self.own.level else self.own.trail_size

    def probe_in_order(self, list options):
        cdef int i
        if sorted(options) != list(range(self.model.n_options)):
            raise ValueError("an order must list every option")
        self.probes = <int*>self.arena.take(self.model.n_options, sizeof(int))
        for i in range(self.model.n_options):
            self.probes[i] = options[i]

    def set_probing(self, bint on):
        """It needs an order, and no extra variables."""
        if self.is_probing != (on and self.probes != NULL and self.own.variables == self.model.n_options + 1):
            self.is_probing, self.next_restart = not self.is_probing, self.own.conflicts + 1

    def use_beliefs(self):
        """From now on choose the option that belief propagation finds likeliest. It needs no extra variables."""
        if self.own.variables == self.model.n_options + 1:
            self.beliefs, self.next_restart = Beliefs(self.model, self.seed), self.own.conflicts + GUIDED_CONFLICTS

    def follow(self, options):
        """From now on decide by target phases (Biere and Fleury, 2020), which start as just these options.

        The target is the longest trail without a conflict, or the latest solution. So a jump back does not lose
        the parts of a large problem that were settled, and each solution is sought near the one before.
        """
        cdef int option
        if not self.target:
            self.target = <char*>self.arena.take(self.own.variables, 1)
            self.next_restart = self.own.conflicts + STABLE_RESTART_UNIT
        memset(self.target, 1, self.own.variables)
        self.target_size = self.in_target = 0
        for option in options:
            self.target[self.literal_of(option + 1) >> 1] = 0

    def assume(self, literals):
        """Start afresh on the solutions that have these literals. `finished` then speaks of those alone."""
        cdef list distinct = self.distinct(literals)
        self.restart()
        self.finished, self.path_size = self.is_refuted or distinct is None, 0
        for lit in distinct or ():
            self.path[self.path_size], self.is_fork[self.path_size] = lit, False
            self.path_size += 1

    def require(self, literals):
        """Add a clause: from now on every solution has one of these literals."""
        cdef list distinct = self.distinct(literals)
        cdef Arena arena = Arena()
        cdef literal* clause = <literal*>arena.take(len(distinct or ()), sizeof(literal))
        cdef int i
        self.restart()
        if distinct is not None:
            for i in range(len(distinct)):
                clause[i] = distinct[i]
            add_clause(&self.own, clause, len(distinct))
        self.check_memory()

    def resume(self, unit):
        """Before any search: take on just this unit, as `rest` or `split` gave it."""
        self.load(unit)

    def find(self, int64_t effort, Py_ssize_t most):
        """Run one slice and return its solutions, stopping early at `most` of them."""
        cdef int64_t until = self.own.steps + effort
        cdef int o
        cdef bint is_found = True
        found = []
        while is_found and len(found) < most:
            with nogil:
                is_found = self.reach_solution(until)
            self.check_memory()
            if is_found:
                found.append(tuple([o for o in range(self.model.n_options) if is_true(&self.own, chosen(o))]))
                self.own.steps += self.model.n_options >> 4
                if self.target:
                    self.update_target(self.own.trail_size)
                    self.target_size = 0
                self.leave_solution()
        return found

    cdef literal literal_of(self, int number) except -1:
        if not 0 < abs(number) < self.own.variables:
            raise ValueError("a literal is out of range")
        return 2 * abs(number) + (number < 0)

    cdef list distinct(self, numbers):
        """Their literals, each once. None if one is the negation of another."""
        literals = dict.fromkeys([self.literal_of(number) for number in numbers])
        return None if any([lit ^ 1 in literals for lit in literals]) else list(literals)

    cdef void restart(self) noexcept:
        """Go back to level 0, which forgets a conflict. One there, or one that ended the search, is for good."""
        self.is_refuted |= self.own.in_conflict and (self.finished or self.own.level == 0)
        self.finished |= self.is_refuted
        self.go_back(0)
        self.target_size = 0

    cdef bint propagate(self, int64_t until) noexcept nogil:
        """A region costs a flood, so it waits until nothing else follows."""
        cdef Solver* s = &self.own
        cdef int i
        while self.propagate_items(until):
            for i in range(self.n_regions):
                if s.head == s.trail_size and not s.in_conflict:
                    propagate_region(<Region>self.each_region[i], s, &self.flood)
            if s.in_conflict and self.target and s.level:
                self.update_target(s.levels[s.level - 1].trail_size)
            if s.head == s.trail_size or s.in_conflict:
                return not s.out_of_memory
        return False

    cdef inline void update_target(self, int size) noexcept nogil:
        cdef literal lit
        if size > self.target_size:
            for lit in self.own.trail[min(self.in_target, size):size]:
                self.target[lit >> 1] = lit & 1
            self.target_size = self.in_target = size

    cdef inline bint propagate_items(self, int64_t until) noexcept nogil:
        cdef Solver* s = &self.own
        cdef literal lit
        while s.head < s.trail_size and not s.in_conflict and s.steps < until:
            lit = s.trail[s.head]
            s.head += 1
            s.steps += 1
            if not lit & 1 and lit < chosen(self.model.n_options):
                self.strike_rivals((lit >> 1) - 1)
            if self.has_counted:
                self.followed[self.n_followed] = lit
                self.n_followed += 1
                self.tally_uses(lit, 1)
            visit_clauses(s, lit ^ 1)
        return s.steps < until and not s.out_of_memory

    cdef void follow_back(self, bint after_conflict) noexcept nogil:
        self.in_target = min(self.in_target, self.own.head)
        while self.n_followed > self.own.head:
            self.n_followed -= 1
            self.tally_uses(self.followed[self.n_followed], -1)

    cdef void offer_variables(self) noexcept nogil:
        cdef int option, place, count = self.model.n_options
        cdef word stream = self.seed
        for option in range(count):
            place = next_random(&stream) % count if self.seed else count - option
            offer(&self.own, option + 1, 1e-9 * place / count, self.own.phase[option + 1])
        for option in range(count, self.own.variables - 1):
            offer(&self.own, option + 1, 0, 1)

    cdef literal next_decision(self) noexcept nogil:
        """Choosing an option decides far more than rejecting it."""
        if self.is_probing and self.own.level == 0:
            return self.probe()
        if self.beliefs is not None:
            return chosen(self.beliefs.likeliest(&self.own))
        cdef literal lit = most_active(&self.own)
        if self.target:
            return lit & ~1 | self.target[lit >> 1]
        return lit if lit >= chosen(self.model.n_options) else lit & ~1

    cdef literal probe(self) noexcept nogil:
        """A fact that is missed holds up all beyond it, so probing goes back when it stops hitting."""
        cdef literal lit = NEVER
        self.misses += 1
        if self.own.trail_size > self.known:
            self.misses, self.known = max(self.misses - HIT_WORTH, 0), self.own.trail_size
            if not self.misses and self.next_probe > self.front:
                self.front, self.patience = self.next_probe, FIRST_PATIENCE
        elif self.misses > self.patience:
            self.next_probe = max(self.front - REWIND * self.patience, 0)
            self.misses, self.patience = 0, min(2 * self.patience + 1, self.model.n_options)
        while not is_open(&self.own, lit):
            lit = chosen(self.probes[self.next_probe])
            self.next_probe = (self.next_probe + 1) % self.model.n_options
        return lit

    cdef int64_t restart_interval(self) noexcept nogil:
        """Every second run is twice as long, every fourth four times, and so on."""
        if self.is_probing:
            return PROBE_CONFLICTS
        self.restarts += 1
        if self.beliefs is not None:
            self.beliefs.reset()
            return GUIDED_CONFLICTS
        self.target_size = 0
        return (STABLE_RESTART_UNIT if self.target else RESTART_UNIT) * (self.restarts & -self.restarts)

    cdef inline void strike_rivals(self, int option) noexcept nogil:
        cdef Reason reason = because(chosen(option), ALWAYS)
        cdef int entry, item, color, i
        for entry in range(self.model.start[option], self.model.start[option + 1]):
            item = self.model.item[entry]
            if self.model.high[item] == 1 and not self.is_counted[item]:
                color = self.model.mark[entry]
                self.own.steps += degree(self.model, item) >> 3
                for i in range(self.model.user_start[item], self.model.user_start[item + 1]):
                    if self.model.user[i] != option and not (color and self.model.user_mark[i] == color):
                        imply(&self.own, chosen(self.model.user[i]) ^ 1, reason)

    cdef inline void tally_uses(self, literal lit, int sign) noexcept nogil:
        """Add the literal to the counts of its option's items and see what follows, or take it back."""
        cdef int entry, item, option = (lit >> 1) - 1
        if option >= self.model.n_options:
            return
        for entry in range(self.model.start[option], self.model.start[option + 1]):
            item = self.model.item[entry]
            if self.is_counted[item]:
                (self.lost if lit & 1 else self.used)[item] += sign * (1 + self.model.mark[entry])
                if sign > 0 and lit & 1:
                    self.hold_up(item)
                elif sign > 0:
                    self.hold_down(item)

    cdef inline void hold_down(self, int item) noexcept nogil:
        self.keep_within(item, self.model.high[item] - self.used[item], 0)

    cdef inline void hold_up(self, int item) noexcept nogil:
        if self.model.low[item] > 0:
            self.keep_within(item, self.model.supply[item] - self.lost[item] - self.model.low[item], 1)

    cdef inline void keep_within(self, int item, int room, int sign) noexcept nogil:
        """The item's literals of this sign have `room` for so many more uses: none that needs more may be true."""
        cdef Solver* s = &self.own
        cdef int i, first = self.model.user_start[item], end = self.model.user_start[item + 1]
        cdef literal lit
        if room >= self.model.heaviest[item] or s.in_conflict:
            return
        s.steps += (end - first) >> 2
        begin_note(s)
        for i in range(first, end):
            lit = chosen(self.model.user[i]) ^ sign
            if is_true(s, lit):
                note(s, lit)
        cdef Reason reason = end_note(s)
        if room < 0:
            imply(s, NEVER, reason)
            return
        for i in range(first, end):
            lit = chosen(self.model.user[i]) ^ sign
            if is_open(s, lit) and self.model.user_mark[i] >= room:
                imply(s, lit ^ 1, reason)
