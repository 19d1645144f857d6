"""Weights for a model's items, by iterative scaling.

Each option is used to the extent of the product of its items' factors, and each factor in turn is set so that
its item is used as often as it must be. An item that is hard to use ends with a large factor. If not even
fractions of options make a cover, the factors run away, and their logarithms are a proof of that (Farkas's
lemma): a colouring by weights. Only + - * / are used, so the results are the same on every machine.
"""

cimport cython
from libc.math cimport floor, frexp
from libc.stdint cimport int64_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport next_random, word
from fastpoly.cover.model cimport SECONDARY, Model, count_ints, degree, ints, pack_ints

cdef double TINY = 1e-100, HUGE = 1e100

cdef enum:
    MOST_SUM = 1 << 30


cdef inline double log2(double x) noexcept nogil:
    cdef int exponent, k
    cdef double mantissa = frexp(x, &exponent)
    cdef double z = (mantissa - 1) / (mantissa + 1), series = 0
    for k in range(19, 0, -2):
        series = series * z * z + 1.0 / k
    return exponent + 2.8853900817779268 * z * series


cdef inline bint is_weighed(Model model, int item) noexcept nogil:
    return model.heaviest[item] == 1 and not (model.low[item] == SECONDARY and model.n_colors)


cdef const int* weights_of(Model model, bytes weights) except NULL:
    if count_ints(weights) != model.n_items:
        raise ValueError("each item needs a weight")
    return ints(weights)


cdef inline int64_t weight_of(Model model, const int* weights, int option) noexcept nogil:
    cdef int64_t total = 0
    cdef int entry
    for entry in range(model.start[option], model.start[option + 1]):
        total += weights[model.item[entry]] if is_weighed(model, model.item[entry]) else 0
    return total


@cython.final
cdef class Scaling:
    cdef Arena arena
    cdef Model model
    cdef double* extent  # by option
    cdef double* factor  # by item
    cdef int item
    cdef double change  # the largest of this round so far
    cdef readonly double error  # the largest relative change of a factor in the latest round
    cdef readonly int rounds
    cdef readonly int64_t work

    def __cinit__(self, Model model not None):
        cdef int i
        self.arena, self.model, self.error = Arena(), model, 1
        self.extent = <double*>self.arena.take(model.n_options, sizeof(double))
        self.factor = <double*>self.arena.take(model.n_items, sizeof(double))
        for i in range(model.n_options):
            self.extent[i] = <double>max(model.n_primary, 1) / max(model.n_entries, 1)
        for i in range(model.n_items):
            self.factor[i] = 1
        if not all([model.low[i] == model.high[i] for i in range(model.n_items)]):
            for i in range(model.n_options):
                self.extent[i] = 1

    def run(self, int64_t effort, int rounds):
        """Run one slice. True once there have been so many rounds in all."""
        cdef int64_t stop = self.work + effort
        with nogil:
            while self.work < stop and self.rounds < rounds:
                if self.item == self.model.n_items:
                    self.error, self.change, self.item = self.change, 0, 0
                    self.rounds += 1
                else:
                    self.rescale(self.item)
                    self.item += 1
        return self.rounds >= rounds

    def logarithms(self):
        """Of each item's factor, to the base 2."""
        return [log2(self.factor[item]) for item in range(self.model.n_items)]

    cdef inline void rescale(self, int item) noexcept nogil:
        cdef const int* users = self.model.user + self.model.user_start[item]
        cdef int i, count = degree(self.model, item)
        cdef double ratio, uses = 0
        self.work += 3 + count // 2
        if not count or not is_weighed(self.model, item):
            return
        for i in range(count):
            uses += self.extent[users[i]]
        ratio = min(max(uses / self.factor[item], <double>self.model.low[item]), <double>self.model.high[item]) / uses
        ratio = min(max(ratio * self.factor[item], TINY), HUGE) / self.factor[item]
        self.factor[item] *= ratio
        self.change = max(self.change, ratio - 1, 1 - ratio)
        for i in range(count):
            self.extent[users[i]] = min(max(self.extent[users[i]] * ratio, TINY), HUGE)


def rounded(list numbers, double scale):
    """The nearest C ints to these multiples."""
    cdef Arena arena = Arena()
    cdef int* result = <int*>arena.take(len(numbers), sizeof(int))
    cdef Py_ssize_t i
    for i in range(len(numbers)):
        result[i] = <int>floor(min(max(<double>numbers[i] * scale, -<double>MOST_SUM), <double>MOST_SUM) + 0.5)
    return pack_ints(result, len(numbers))


def option_weights(Model model not None, bytes weights, int noise=0, word seed=0):
    """The sum of each option's weights, as C ints, each plus a random number below `noise`."""
    cdef Arena arena = Arena()
    cdef const int* weight = weights_of(model, weights)
    cdef int* sums = <int*>arena.take(model.n_options, sizeof(int))
    cdef int option
    with nogil:
        for option in range(model.n_options):
            sums[option] = min(max(weight_of(model, weight, option), -<int64_t>MOST_SUM), <int64_t>MOST_SUM)
            sums[option] += (next_random(&seed) >> 32) * noise >> 32
    return pack_ints(sums, model.n_options)


def refutes(Model model not None, bytes weights):
    """Whether the items must weigh more than any choice of options can. This is exact."""
    cdef const int* weight = weights_of(model, weights)
    cdef int64_t own, heaviest = 0, together = 0
    cdef int item, option
    with nogil:
        for option in range(model.n_options):
            own = max(weight_of(model, weight, option), 0)
            heaviest, together = max(heaviest, own), together + own
    needed = 0
    for item in range(model.n_items):
        if is_weighed(model, item):
            needed += <int64_t>weight[item] * (max(model.low[item], 0) if weight[item] > 0 else model.high[item])
    return needed > min(<object>together, <object>heaviest * model.max_depth)
