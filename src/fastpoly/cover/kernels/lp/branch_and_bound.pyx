"""Branch and bound (Land and Doig) for any model: split a node in two, and drop one whose relaxation costs too much.

It first splits the range of a counted item that the relaxation uses by a fraction, since how many of each piece
there are says more than where one lies. After that it takes an option, or bans it.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t
from libc.string cimport memcpy

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport next_random, word
from fastpoly.cover.model cimport SECONDARY, Model
from fastpoly.cover.kernels.lp.relaxation cimport BANNED, OPEN, TAKEN, Relaxation, Status, uses

cdef enum:
    NONE = -1
    COLUMNS_PER_CHOICE = 400  # a dive makes one more choice for so many, before it solves again
    STEPS_PER_LOOK = 4  # of the relaxation, between two looks at its lower bound
    MOST_STEPS_TO_SPLIT = 300  # for a node that may split a range, on which far more depends

cdef double SETTLED = 1e-3  # a residual at which more steps would change little
cdef double FRACTIONAL = 0.05  # uses that are further than this from a whole number
cdef double LEAST_DOUBT = 0.1  # beside that of an option's fraction, which is at most about 1/4
cdef double LEANING = 0.05  # towards options that the relaxation takes
cdef double DIVE_LEANING = 0.6, DIVE_NOISE = 0.1
cdef double SLIGHT_URGENCY = 1e-3  # of an option that only lowers the cost


cdef struct Level:
    int trail_size  # before the choice
    int option  # the first branch takes it, and the second bans it; NONE if they split an item's range
    int item, low, high  # that item, and its range before
    int middle  # the first branch uses it more often than this, and the second does not
    bint is_last  # the search is in the second branch
    int64_t lower_bound  # of both branches


@cython.final
cdef class BranchAndBound:
    """BranchAndBound(relaxation, limit, counted, memory, node_steps=24, seed=0) looks for covers within `limit`.

    It owns the relaxation, which gets `node_steps` at each node; the node's children go on from there. With a seed it
    dives: it takes options that the relaxation nearly does, in an order that varies.
    `counted` are primary items whose ranges it may split. It never adds to a cover an option that costs 0 or more.
    """

    cdef Arena arena
    cdef Relaxation lp
    cdef Model model
    cdef int* trail  # the options that are decided, oldest first
    cdef int trail_size, head  # those before `head` have been followed up
    cdef int* counted
    cdef int n_counted
    cdef Level* levels
    cdef readonly int depth
    cdef int node_steps
    cdef word seed
    cdef int unsolved  # so many more nodes of a dive go by the relaxation of an earlier one
    cdef float* saved  # the relaxation's warm start at each of the first `n_saved` levels
    cdef Py_ssize_t n_saved, warm_size
    cdef int64_t bound_here
    cdef int64_t effort  # the steps beside those of the relaxation
    cdef bint solving  # the relaxation is loaded with this node
    cdef bint solved  # the taken options are a cover, which has not been handed over
    cdef public int64_t limit
    cdef readonly bint finished
    cdef readonly int64_t nodes

    def __cinit__(
        self, Relaxation relaxation not None, int64_t limit, list counted, Py_ssize_t memory,
        int node_steps=24, word seed=0,
    ):
        cdef Model model = relaxation.model
        cdef int item
        cdef Py_ssize_t splits = 0
        self.arena, self.lp, self.model, self.limit = Arena(), relaxation, model, limit
        self.node_steps, self.seed = node_steps, seed
        self.trail = <int*>self.arena.take(model.n_options, sizeof(int))
        self.counted = <int*>self.arena.take(len(counted), sizeof(int))
        for item in counted:
            if not 0 <= item < model.n_items or model.low[item] == SECONDARY:
                raise ValueError("a counted item must be primary")
            self.counted[self.n_counted] = item
            self.n_counted += 1
            splits += model.high[item] - model.low[item]
        self.levels = <Level*>self.arena.take(model.n_options + splits + 1, sizeof(Level))
        self.warm_size = model.n_options + model.n_items
        self.n_saved = min(model.n_options, memory // ((self.warm_size + 1) * <Py_ssize_t>sizeof(float)))
        self.saved = <float*>self.arena.take(self.n_saved, self.warm_size * sizeof(float))
        self.bound_here = relaxation.lower_bound
        for item in range(model.n_items):
            if model.low[item] != SECONDARY:
                self.finished |= not (self.keep_within(item) and self.keep_supplied(item))

    @property
    def work(self):
        return self.lp.work + self.effort

    def greedy(self):
        """In place of the search: a cover by one pass over the options, the likeliest first. None if that fails."""
        cdef int i, option, mark
        cdef bint fine = not (self.finished or self.nodes) and self.propagate()
        doubts = [
            self.lp.reduced[i] / self.lp.unit - self.lp.fractions[i].value for i in range(self.lp.n_columns)
        ]
        self.finished = True
        for i in sorted(range(self.lp.n_columns), key=doubts.__getitem__):
            option, mark = self.lp.option[i], self.trail_size
            if fine and self.lp.status[option] == OPEN and (self.lp.cost[option] < 0 or self.urgency(option) > 0):
                self.decide(option, TAKEN)
                if not self.propagate():
                    self.undo(mark)
                    self.decide(option, BANNED)
                    fine = self.propagate()
        return self.taken() if fine else None

    def run(self, int64_t effort):
        """One slice. True when it is finished, or has a cover to hand over."""
        cdef int64_t stop = self.lp.work + self.effort + effort
        with nogil:
            while self.lp.work + self.effort < stop and not (self.finished or self.solved):
                if self.solving:
                    self.solve()
                else:
                    self.enter()
        return self.finished or self.solved

    def cover(self):
        """The cover at which it has stopped, if any. After this the search can go on."""
        if not self.solved:
            return None
        found = self.taken()
        self.solved = False
        self.backtrack()
        return found

    def lower_bound(self):
        """No cover that is still to be found costs less."""
        cdef int depth
        cdef int64_t least = INT64_MAX if self.finished else self.bound_here
        for depth in range(self.depth):
            if not self.levels[depth].is_last:
                least = min(least, self.levels[depth].lower_bound)
        return least

    def left(self):
        cdef double rest = 0, share = 1
        cdef int depth
        for depth in range(self.depth):
            share /= 2
            rest += 0 if self.levels[depth].is_last else share
        return rest + share

    cdef tuple taken(self):
        cdef int option
        return tuple([option for option in range(self.model.n_options) if self.lp.status[option] == TAKEN])

    cdef void undo(self, int trail_size) noexcept nogil:
        while self.trail_size > trail_size:
            self.trail_size -= 1
            self.account(self.trail[self.trail_size], -1)
            self.lp.status[self.trail[self.trail_size]] = OPEN
        self.head = trail_size

    cdef void decide(self, int option, Status status) noexcept nogil:
        self.lp.status[option], self.trail[self.trail_size] = status, option
        self.trail_size += 1
        self.account(option, 1)

    cdef inline void account(self, int option, int sign) noexcept nogil:
        cdef int entry, item, amount
        cdef int* offered = self.lp.offered
        cdef int* used = self.lp.used
        for entry in range(self.model.start[option], self.model.start[option + 1]):
            item = self.model.item[entry]
            amount = sign * uses(self.model, item, self.model.mark[entry])
            offered[item] -= amount
            used[item] += amount if self.lp.status[option] == TAKEN else 0
        self.effort += self.model.start[option + 1] - self.model.start[option]

    cdef bint propagate(self) noexcept nogil:
        """Follow up the new decisions. False if they clash, as for the three rules below."""
        cdef int option, entry, item
        cdef bint fine = True
        while fine and self.head < self.trail_size:
            option = self.trail[self.head]
            self.head += 1
            for entry in range(self.model.start[option], self.model.start[option + 1]):
                item = self.model.item[entry]
                if self.lp.status[option] == BANNED:
                    fine &= self.keep_supplied(item)
                elif self.lp.low[item] == SECONDARY:
                    fine &= self.keep_color(item, self.model.mark[entry], option)
                else:
                    fine &= self.keep_within(item)
        return fine

    cdef bint keep_within(self, int item) noexcept nogil:
        cdef int place, room = self.lp.high[item] - self.lp.used[item]
        if room < self.model.heaviest[item]:
            for place in range(self.model.user_start[item], self.model.user_start[item + 1]):
                if self.lp.status[self.model.user[place]] == OPEN and self.model.user_mark[place] >= room:
                    self.decide(self.model.user[place], BANNED)
        return room >= 0

    cdef bint keep_supplied(self, int item) noexcept nogil:
        cdef int place, spare = self.lp.used[item] + self.lp.offered[item] - self.lp.low[item]
        if spare == 0 and self.lp.offered[item]:
            for place in range(self.model.user_start[item], self.model.user_start[item + 1]):
                if self.lp.status[self.model.user[place]] == OPEN:
                    self.decide(self.model.user[place], TAKEN)
        return spare >= 0

    cdef bint keep_color(self, int item, int color, int owner) noexcept nogil:
        cdef int place, other
        for place in range(self.model.user_start[item], self.model.user_start[item + 1]):
            other = self.model.user[place]
            if other != owner and (color == 0 or self.model.user_mark[place] != color):
                if self.lp.status[other] == TAKEN:
                    return False
                if self.lp.status[other] == OPEN:
                    self.decide(other, BANNED)
        return True

    cdef void enter(self) noexcept nogil:
        self.nodes += 1
        self.effort += 1
        self.solving = self.bound_here <= self.limit and self.propagate()
        if self.solving and self.unsolved:
            self.unsolved -= 1
            self.branch()
        elif self.solving:
            self.lp.load()
        else:
            self.backtrack()

    cdef void solve(self) noexcept nogil:
        """One step of this node's relaxation, and then perhaps its verdict."""
        self.lp.step()
        cdef int most = MOST_STEPS_TO_SPLIT if self.may_split() else self.node_steps
        cdef bint enough = self.lp.residual < SETTLED or self.lp.steps >= most
        if not enough and self.lp.steps % STEPS_PER_LOOK:
            return
        self.lp.certify()
        self.bound_here = max(self.bound_here, self.lp.lower_bound)
        if self.bound_here > self.limit:
            self.backtrack()
        elif enough:
            self.lp.keep_warm()
            self.fix_by_cost()
            self.unsolved = self.lp.n_columns // COLUMNS_PER_CHOICE if self.seed else 0
            if self.propagate():
                self.branch()
            else:
                self.backtrack()

    cdef void fix_by_cost(self) noexcept nogil:
        """Reduced-cost fixing."""
        cdef int64_t slack = self.limit - self.lp.lower_bound
        cdef int i
        for i in range(self.lp.n_columns):
            if not -slack <= self.lp.reduced[i] <= slack:
                self.decide(self.lp.option[i], BANNED if self.lp.reduced[i] > 0 else TAKEN)

    cdef inline bint may_split(self) noexcept nogil:
        return self.n_counted and (self.depth == 0 or self.levels[self.depth - 1].option == NONE)

    cdef void branch(self) noexcept nogil:
        cdef Level* level = self.levels + self.depth
        self.solving = False
        level.trail_size, level.option, level.is_last, level.lower_bound = self.trail_size, NONE, False, self.bound_here
        if not (self.may_split() and self.choose_range(level)):
            level.option = self.choose()
            if level.option == NONE:
                self.solved = True
                return
        if self.depth < self.n_saved:
            memcpy(self.saved + self.depth * self.warm_size, self.lp.warm, self.warm_size * sizeof(float))
        self.depth += 1
        if level.option == NONE:
            self.narrow(level.item, level.middle + 1, level.high)
        else:
            self.decide(level.option, TAKEN)

    cdef void narrow(self, int item, int low, int high) noexcept nogil:
        self.lp.low[item], self.lp.high[item] = low, high
        if not (self.keep_within(item) and self.keep_supplied(item)):
            self.bound_here = INT64_MAX

    cdef bint choose_range(self, Level* level) noexcept nogil:
        """Fill in the counted item whose uses are furthest from a whole number. False if none is far."""
        cdef int i, place, option, item
        cdef double total, doubt, most = FRACTIONAL
        for i in range(self.n_counted):
            item = self.counted[i]
            total = self.lp.used[item]
            for place in range(self.model.user_start[item], self.model.user_start[item + 1]):
                option = self.model.user[place]
                if self.lp.status[option] == OPEN:
                    total += self.lp.warm[option] * (1 + self.model.user_mark[place])
            doubt = min(total - <int>total, <int>total + 1 - total)
            if doubt > most and self.lp.low[item] < total < self.lp.high[item]:
                most, level.item, level.middle = doubt, item, <int>total
                level.low, level.high = self.lp.low[item], self.lp.high[item]
        return most > FRACTIONAL

    cdef int choose(self) noexcept nogil:
        """An open option that an item needs or that would lower the cost; NONE if there is no such.

        The best is one that the relaxation is in doubt about, and whose items have few others to spare.
        """
        cdef int i, option, best = NONE
        cdef double value, score, urgency, most = 0
        for i in range(self.lp.n_columns):
            option, value = self.lp.option[i], self.lp.fractions[i].value
            if self.lp.status[option] == OPEN:
                urgency = self.urgency(option) + (SLIGHT_URGENCY if self.lp.cost[option] < 0 else 0)
                if self.seed and urgency:
                    urgency = 1 + DIVE_NOISE * (next_random(&self.seed) >> 40) / (1 << 24)
                score = (value * (1 + (DIVE_LEANING if self.seed else LEANING) - value) + LEAST_DOUBT) * urgency
                if score > most:
                    best, most = option, score
        return best

    cdef inline double urgency(self, int option) noexcept nogil:
        cdef double spare, total = 0
        cdef int entry, item
        for entry in range(self.model.start[option], self.model.start[option + 1]):
            item = self.model.item[entry]
            if self.lp.used[item] < self.lp.low[item]:
                spare = self.lp.used[item] + self.lp.offered[item] - self.lp.low[item]
                total += 1 / (spare * spare)
        self.effort += 1 + (self.model.start[option + 1] - self.model.start[option]) // 2
        return total

    cdef void backtrack(self) noexcept nogil:
        """Go on to the next branch."""
        cdef Level* level
        self.solving, self.unsolved = False, 0
        while self.depth and self.levels[self.depth - 1].is_last:
            self.depth -= 1
            level = self.levels + self.depth
            if level.option == NONE:
                self.lp.low[level.item], self.lp.high[level.item] = level.low, level.high
        if self.depth == 0:
            self.finished = True
            return
        level = self.levels + self.depth - 1
        self.undo(level.trail_size)
        if self.depth <= self.n_saved:
            memcpy(self.lp.warm, self.saved + (self.depth - 1) * self.warm_size, self.warm_size * sizeof(float))
        self.bound_here, level.is_last = level.lower_bound, True
        if level.option == NONE:
            self.narrow(level.item, level.low, level.middle)
        else:
            self.decide(level.option, BANNED)
