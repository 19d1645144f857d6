"""Turns a relaxation's duals into costs for a scan; reduced_costs.pxd explains them."""

cimport cython
from libc.stdint cimport INT32_MAX, INT64_MAX, int64_t
from libc.string cimport memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport low_bits, word
from fastpoly.cover.kernels.scan.stations cimport Counter, Stations
from fastpoly.cover.model cimport Model, degree, ints, pack_ints
from fastpoly.cover.kernels.lp.relaxation cimport Relaxation


@cython.final
cdef class ReducedCosts:
    """ReducedCosts(stations, relaxation, flat=False), by the duals that it last certified. It must have made no choice.

    If `flat`, all positions have one dual instead, and there is no end cost.
    """

    def __cinit__(self, Stations stations not None, Relaxation relaxation not None, bint flat=False):
        cdef Model model = stations.model
        cdef const int* order = ints(stations.order)
        cdef int i, item, length = stations.track.length
        if relaxation.model is not model:
            raise ValueError("reduced costs need a relaxation of the scan's model")
        self.arena, self.stations = Arena(), stations
        self.dual = <int64_t*>self.arena.take(model.n_items, sizeof(int64_t))
        self.cost = <int64_t*>self.arena.take(model.n_options + length, sizeof(int64_t))
        self.position = <int*>memset(self.arena.take(model.n_items, sizeof(int)), -1, model.n_items * sizeof(int))
        for i in range(length):
            self.position[order[i]] = i
        if flat:
            set_flat_duals(self, relaxation.cost)
        else:
            for i in range(relaxation.n_rows):
                item = relaxation.item[i]
                self.dual[item] = relaxation.dual[i] if model.low[item] > 0 else min(relaxation.dual[i], 0)
            self.lower_duals(relaxation.cost)
            self.raise_duals(relaxation.cost)
        for item in range(model.n_items):
            self.lower_bound += self.dual[item] * self.base_uses(item)
            if self.position[item] < 0:
                self.has_end_cost |= self.dual[item] != 0 and model.low[item] != model.high[item]
            elif model.low[item] <= 0:
                self.cost[model.n_options + self.position[item]] = -self.dual[item] * self.base_uses(item)

    def rounded(self, int shift):
        """The moves' costs, less their lowest `shift` bits, as C ints."""
        cdef Py_ssize_t i, count = self.stations.model.n_options + self.stations.track.length
        cdef Arena scratch = Arena()
        cdef int* values = <int*>scratch.take(count, sizeof(int))
        for i in range(count):
            values[i] = min(self.cost[i] >> shift, <int64_t>INT32_MAX)
        return pack_ints(values, count)

    cdef int64_t reduced(self, int option, int64_t full) noexcept nogil:
        cdef int entry
        for entry in range(self.stations.model.start[option], self.stations.model.start[option + 1]):
            full -= self.dual[self.stations.model.item[entry]] * (1 + self.stations.model.mark[entry])
        return full

    cdef void lower_duals(self, const int64_t* full) noexcept nogil:
        """Share what an option is short among its positions, which also helps the others that hold them."""
        cdef int option, entry, places
        cdef int64_t short
        for option in range(self.stations.model.n_options):
            short, places = -self.reduced(option, full[option]), count_positions(self, option)
            for entry in range(self.stations.model.start[option], self.stations.model.start[option + 1]):
                if short > 0 and self.position[self.stations.model.item[entry]] >= 0:
                    self.dual[self.stations.model.item[entry]] -= (short + places - 1) // places

    cdef void raise_duals(self, const int64_t* full) noexcept nogil:
        """Work out the options' costs, and give each position what all its options can spare."""
        cdef const int* start = self.stations.model.user_start
        cdef const int* user = self.stations.model.user
        cdef int i, item
        cdef int64_t spare
        for i in range(self.stations.model.n_options):
            self.cost[i] = self.reduced(i, full[i])
        for item in range(self.stations.model.n_items):
            if self.position[item] >= 0 and degree(self.stations.model, item):
                spare = INT64_MAX if self.stations.model.low[item] > 0 else -self.dual[item]
                for i in range(start[item], start[item + 1]):
                    spare = min(spare, self.cost[user[i]])
                for i in range(start[item], start[item + 1]):
                    self.cost[user[i]] -= spare
                self.dual[item] += spare

    cdef int64_t base_uses(self, int item) noexcept nogil:
        """The uses that make the item worth least."""
        return self.stations.model.low[item] if self.dual[item] > 0 else self.stations.model.high[item]

    cdef int64_t end_cost(self, const word* state) noexcept nogil:
        cdef const Counter* counter
        cdef int64_t uses, total = 0
        cdef int i
        for i in range(self.stations.n_counters):
            counter = self.stations.counters + i
            uses = ((state[counter.shift >> 6] >> (counter.shift & 63)) & low_bits(counter.bits)) - counter.zero
            total += self.dual[counter.item] * (uses - self.base_uses(counter.item))
        return total


cdef int count_positions(ReducedCosts costs, int option) noexcept nogil:
    cdef int entry, count = 0
    for entry in range(costs.stations.model.start[option], costs.stations.model.start[option + 1]):
        count += costs.position[costs.stations.model.item[entry]] >= 0
    return count


cdef void set_flat_duals(ReducedCosts costs, const int64_t* full) noexcept:
    cdef Model model = costs.stations.model
    cdef int64_t dual = 0
    cdef int i
    for i in range(model.n_options):
        dual = min(dual, full[i] // count_positions(costs, i) - (full[i] < 0))
    for i in range(model.n_items):
        costs.dual[i] = dual if costs.position[i] >= 0 else 0
    for i in range(model.n_options):
        costs.cost[i] = costs.reduced(i, full[i])
