"""Estimates each option's share of the solutions by belief propagation, as a guide to decisions.

The estimate is good where two options seldom share more than one item, as in a Latin square. It heeds only the
items of a single use. Only + - * / are used, so the results are the same on every machine.
"""

cimport cython

from fastpoly._core.bits cimport next_random
from fastpoly._core.learning.cdcl cimport is_open
from fastpoly.cover.model cimport degree

cdef double NOISE = 0.1, TINY = 1e-9

cdef enum:
    FRESH = -1  # as `due`
    FIRST_SWEEPS = 4
    LEAST_BATCH = 4  # decisions between two sweeps,
    ITEMS_PER_DECISION = 512  # or one for every so many items


@cython.final
cdef class Beliefs:
    def __cinit__(self, Model model not None, word seed):
        self.arena, self.model, self.seed = Arena(), model, seed
        self.message = <double*>self.arena.take(model.n_entries, sizeof(double))
        self.odds = <double*>self.arena.take(model.n_options, 2 * sizeof(double))
        self.incoming = self.odds + model.n_options
        self.places = <int*>self.arena.take(model.n_options + 1, sizeof(int))
        self.reset()

    cdef void reset(self) noexcept nogil:
        cdef int i
        for i in range(self.model.n_entries):
            self.message[i] = 1
        for i in range(self.model.n_options):
            self.odds[i] = 1 + NOISE * (next_random(&self.seed) >> 48) / 65536.0
        self.due = FRESH

    cdef int likeliest(self, Solver* s) noexcept nogil:
        cdef int option, best = -1
        if self.due <= 0:
            for _ in range(FIRST_SWEEPS if self.due == FRESH else 1):
                self.sweep(s)
            self.due = max(<int>LEAST_BATCH, self.model.n_items // ITEMS_PER_DECISION)
        self.due -= 1
        for option in range(self.model.n_options):
            if is_open(s, chosen(option)) and (best < 0 or self.odds[option] > self.odds[best]):
                best = option
        s.steps += self.model.n_options >> 4
        return best

    cdef void sweep(self, Solver* s) noexcept nogil:
        """An item tells each of its options the inverse of what the others, or staying unused, offer it."""
        cdef int item, place, i, count
        cdef double total
        cdef const int* user = self.model.user
        for item in range(self.model.n_items):
            if self.model.high[item] != 1:
                continue
            count = 0
            for place in range(self.model.user_start[item], self.model.user_start[item + 1]):
                self.places[count] = place
                count += is_open(s, chosen(user[place]))
            total = 0 if self.model.low[item] > 0 else 1
            for i in range(count):
                self.incoming[i] = self.odds[user[self.places[i]]] / self.message[self.places[i]]
                total += self.incoming[i]
            for i in range(count):
                place = self.places[i]
                self.message[place] = 1 / min(max(total - self.incoming[i], TINY), 1 / TINY)
                self.odds[user[place]] = self.incoming[i] * self.message[place]
            s.steps += 1 + (degree(self.model, item) >> 4) + (count >> 2)
