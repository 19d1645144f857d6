"""Solves the relaxation by restarted Halpern PDHG with reflection (Lu and Yang).

Each primal-dual step is pulled towards an anchor that moves at restarts, and the step sizes are those of Pock and
Chambolle's diagonal preconditioner. A step costs one pass over the entries, and needs no factorisation. Only +, -, *, /
and sqrt are used, in a fixed order, so every machine takes the same steps.
"""

cimport cython
from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy

from fastpoly._core.arena cimport Arena
from fastpoly.cover.model cimport Model, degree

cdef double SAFE_STEP = 0.99  # of the longest step that converges
cdef double GOOD_DECAY = 0.2, FAIR_DECAY = 0.8  # restart when the residual has fallen so, or so and now rises
cdef double LONG_RUN = 0.36  # restart after this share of all steps, whatever the residual
cdef double LEAST_WEIGHT = 1e-6, MOST_WEIGHT = 1e6
cdef int64_t ROOM = (<int64_t>1) << 60


def cost_limit(Model model not None):
    """Costs must be nearer to 0 than this, which leaves room for duals that are many times as large."""
    return largest_dual(model) >> 6


cdef int64_t largest_dual(Model model) noexcept:
    cdef int64_t terms = 1 + model.n_options + model.n_items
    cdef int item
    for item in range(model.n_items):
        terms += 2 * <int64_t>model.supply[item]
    return ROOM // terms


cdef inline double move_to(Variable* variable, double value, double pull) noexcept nogil:
    """Take a step to `value`, and return the reflection of the old point in it."""
    cdef double mirrored = 2 * value - variable.point
    variable.value = value
    variable.point = mirrored + pull * (variable.anchor - mirrored)
    return mirrored


cdef inline double drop_anchors(Variable* variables, int count) noexcept nogil:
    """Move the anchors to the values, and return how far they went."""
    cdef double total = 0, distance
    cdef int i
    for i in range(count):
        distance = variables[i].value - variables[i].anchor
        total += distance * distance / variables[i].step
        variables[i].anchor = variables[i].point = variables[i].value
    return sqrt(total)


cdef void share_costs(Relaxation relaxation) noexcept:
    """First duals: each option's cost is shared among its items, and each item takes its least share."""
    cdef Model model = relaxation.model
    cdef int item, place, option
    cdef double least
    for item in range(model.n_items):
        least = 0 if model.low[item] <= 0 or not degree(model, item) else INFINITY
        for place in range(model.user_start[item], model.user_start[item + 1]):
            option = model.user[place]
            least = min(least, <double>relaxation.cost[option] / (model.start[option + 1] - model.start[option]))
        relaxation.warm[model.n_options + item] = least / relaxation.unit


@cython.final
cdef class Relaxation:
    """Relaxation(model, costs, like=None, items=None). It starts from where `like`, of the same costs, has got to.

    If that has another model, `items` has its number for each item of this one, or -1.
    """

    def __cinit__(self, Model model not None, list costs not None, Relaxation like=None, list items=None):
        cdef Arena arena = Arena()
        cdef Py_ssize_t n = model.n_options, m = model.n_items, size = 0
        cdef int option, entry, item
        cdef double total = 0
        if len(costs) != n or (like is not None and like.model.n_options != n):
            raise ValueError("a relaxation needs a cost for each option of its model")
        self.arena, self.model, self.dual_limit = arena, model, largest_dual(model)
        self.cost, self.reduced = <int64_t*>arena.take(n, sizeof(int64_t)), <int64_t*>arena.take(n, sizeof(int64_t))
        self.used, self.offered = <int*>arena.take(m, sizeof(int)), <int*>arena.take(m, sizeof(int))
        self.low = <int*>memcpy(arena.take(m, sizeof(int)), model.low, m * sizeof(int))
        self.high = <int*>memcpy(arena.take(m, sizeof(int)), model.high, m * sizeof(int))
        for option in range(n):
            self.cost[option] = costs[option]
            if not -self.dual_limit < self.cost[option] < self.dual_limit:
                raise ValueError("a cost is too large")
            total += fabs(self.cost[option])
            for entry in range(model.start[option], model.start[option + 1]):
                self.offered[model.item[entry]] += uses(model, model.item[entry], model.mark[entry])
        for item in range(m):
            size += self.offered[item]
        self.status, self.dual = <uint8_t*>arena.take(n, 1), <int64_t*>arena.take(m, sizeof(int64_t))
        self.option, self.start = <int*>arena.take(n, sizeof(int)), <int*>arena.take(n + 1, sizeof(int))
        self.item, self.row = <int*>arena.take(m, sizeof(int)), <int*>arena.take(m, sizeof(int))
        self.entries, self.scaled = <int*>arena.take(size, sizeof(int)), <double*>arena.take(n, sizeof(double))
        self.fractions = <Variable*>arena.take(n, sizeof(Variable))
        self.duals = <Variable*>arena.take(m, sizeof(Variable))
        self.dual_point, self.activity = <double*>arena.take(m, sizeof(double)), <double*>arena.take(m, sizeof(double))
        self.warm = <float*>arena.take(n + m, sizeof(float))
        self.unit, self.weight, self.residual = max(total / max(n, 1), 1.0), 1, 1
        if like is None:
            share_costs(self)
        else:
            like.keep_warm()
            memcpy(self.warm, like.warm, n * sizeof(float))
            for item in range(m):
                entry = item if items is None else items[item]
                self.warm[n + item] = like.warm[n + entry] if 0 <= entry < like.model.n_items else 0
            self.weight = like.weight if items is None else 1
        self.load()
        self.certify()

    def run(self, int64_t effort, double residual):
        """Take steps for one slice, or until the residual is below this."""
        cdef int64_t stop = self.work + effort
        with nogil:
            while self.work < stop and self.residual >= residual:
                self.step()

    def certified(self):
        """Bring `lower_bound` up to date, and return it."""
        self.certify()
        return self.lower_bound

    cdef void load(self) noexcept nogil:
        cdef int item, option, entry, size = 0
        cdef double value
        self.n_rows = self.n_columns = self.spent = self.age = self.steps = 0
        for item in range(self.model.n_items):
            self.row[item] = -1
            if self.offered[item] and (
                self.used[item] < self.low[item] or self.used[item] + self.offered[item] > self.high[item]
            ):
                value = self.dual_point[self.n_rows] = self.warm[self.model.n_options + item]
                self.duals[self.n_rows] = Variable(value, value, value, SAFE_STEP / self.offered[item])
                self.row[item], self.item[self.n_rows] = self.n_rows, item
                self.n_rows += 1
        for option in range(self.model.n_options):
            if self.status[option] != OPEN:
                self.spent += self.cost[option] if self.status[option] == TAKEN else 0
                continue
            for entry in range(self.model.start[option], self.model.start[option + 1]):
                item = self.model.item[entry]
                for _ in range(uses(self.model, item, self.model.mark[entry]) if self.row[item] >= 0 else 0):
                    self.entries[size] = self.row[item]
                    size += 1
            value = self.warm[option]
            self.fractions[self.n_columns] = Variable(
                value, value, value, 1.0 / max(size - self.start[self.n_columns], 1)
            )
            self.option[self.n_columns], self.scaled[self.n_columns] = option, self.cost[option] / self.unit
            self.n_columns += 1
            self.start[self.n_columns] = size
        self.work += 1 + (self.model.n_items + self.model.n_options + 2 * size) // 4

    cdef void keep_warm(self) noexcept nogil:
        cdef int i
        for i in range(self.n_columns):
            self.warm[self.option[i]] = self.fractions[i].value
        for i in range(self.n_rows):
            self.warm[self.model.n_options + self.item[i]] = self.duals[i].value

    cdef void step(self) noexcept nogil:
        cdef double pull = 1.0 / (self.age + 2), weight = self.weight, inverse = 1 / weight
        cdef double gain, value, size, residual = 0
        cdef double* dual_point = self.dual_point
        cdef double* activity = self.activity
        cdef const int* entries = self.entries
        cdef Variable* variable
        cdef int i, entry, item, need, room
        for i in range(self.n_columns):
            variable, gain = self.fractions + i, -self.scaled[i]
            for entry in range(self.start[i], self.start[i + 1]):
                gain += dual_point[entries[entry]]
            value = min(max(variable.point + variable.step * inverse * gain, 0.0), 1.0)
            residual += (value - variable.point) * (value - variable.point)
            value = move_to(variable, value, pull)
            if value != 0:
                for entry in range(self.start[i], self.start[i + 1]):
                    activity[entries[entry]] += value
        for i in range(self.n_rows):
            variable, item = self.duals + i, self.item[i]
            need, room = self.low[item] - self.used[item], self.high[item] - self.used[item]
            size = variable.step * weight
            gain, value = variable.point - size * activity[i], 0
            if need > 0:
                value += max(gain + size * need, 0.0)
            if room < self.offered[item]:
                value += min(gain + size * room, 0.0)
            residual += (value - variable.point) * (value - variable.point) * inverse * inverse
            move_to(variable, value, pull)
            dual_point[i], activity[i] = variable.point, 0
        self.work += 4 + (self.start[self.n_columns] + 3 * (self.n_columns + self.n_rows)) // 4
        self.age += 1
        self.steps += 1
        residual = self.residual = sqrt(residual)
        if self.age == 1:
            self.first_residual = residual
        elif self.age >= 16 and (
            residual <= GOOD_DECAY * self.first_residual
            or self.last_residual < residual <= FAIR_DECAY * self.first_residual
            or self.age >= LONG_RUN * self.steps
        ):
            self.restart()
        self.last_residual = residual

    cdef void restart(self) noexcept nogil:
        """The weight moves towards that at which fractions and duals would have gone equally far."""
        cdef double primal = drop_anchors(self.fractions, self.n_columns)
        cdef double dual = drop_anchors(self.duals, self.n_rows)
        cdef int i
        for i in range(self.n_rows):
            self.dual_point[i] = self.duals[i].value
        if primal > 1e-9 and dual > 1e-9:
            self.weight = min(max(sqrt(self.weight * dual / primal), LEAST_WEIGHT), MOST_WEIGHT)
        self.age = 0

    cdef void certify(self) noexcept nogil:
        """An item's uses are at least its need and at most its room, so they are worth at least one of these."""
        cdef double limit = self.dual_limit
        cdef int64_t dual, reduced, lower_bound = self.spent
        cdef int i, entry, item
        for i in range(self.n_rows):
            item = self.item[i]
            dual = self.dual[i] = <int64_t>min(max(self.duals[i].value * self.unit, -limit), limit)
            if dual > 0:
                lower_bound += dual * max(self.low[item] - self.used[item], 0)
            else:
                lower_bound += dual * min(self.high[item] - self.used[item], self.offered[item])
        for i in range(self.n_columns):
            reduced = self.cost[self.option[i]]
            for entry in range(self.start[i], self.start[i + 1]):
                reduced -= self.dual[self.entries[entry]]
            self.reduced[i] = reduced
            lower_bound += min(reduced, 0)
        self.lower_bound = lower_bound
