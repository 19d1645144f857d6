"""Depth-first search of any Tree, in slices: listing, memoised counting and splitting.

A unit is a path from the root, as a pair (branch, end) for each level: the search is inside `branch`, and
goes on to the later branches before `end`. Between slices the cursor is on a node not yet examined.
"""

cimport cython
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SetItem
from libc.stdint cimport int64_t
from libc.stdlib cimport qsort
from libc.string cimport memset

from fastpoly._core.bits cimport lowest_bit, scramble, set_bit, word, words_for
from fastpoly._core.limbs cimport add_limbs, words_to_int
from fastpoly._core.memo cimport Memo
from fastpoly._core.tree cimport NO_CHOICE, SOLVED, Tree

cdef enum:
    BATCH_INTS = 1 << 13  # room for the solutions of a slice, beyond the longest one
    MOST_SORTED_WORDS = 1024
    MOST_SHARED_INTS = 1 << 16
    # Each depth pays for its memo lookups out of a credit, so a memo that never hits costs little.
    WORK_PER_CREDIT = 32
    LOOKUPS_PER_HIT = 8
    FREE_LOOKUPS = 2


cdef struct Level:
    int branch, end, width  # of `width` branches, those from `branch` to `end` are this walker's
    Py_ssize_t place  # of the node's memo entry; 0 if it has none or will not be counted whole
    word era
    int64_t entered  # the tree's work when the node was examined
    int64_t credit


cdef int by_value(const void* a, const void* b) noexcept nogil:
    return (<const int*>a)[0] - (<const int*>b)[0]


cdef inline void sort_distinct(int* values, Py_ssize_t count) noexcept nogil:
    """Values that are dense enough are read back from a bitset."""
    cdef word present[MOST_SORTED_WORDS]
    cdef Py_ssize_t i, words = 0
    for i in range(count):
        words = max(words, words_for(values[i] + 1))
    if words > min(16 * count, <Py_ssize_t>MOST_SORTED_WORDS):
        qsort(values, count, sizeof(int), by_value)
        return
    memset(present, 0, words * sizeof(word))
    for i in range(count):
        set_bit(present, values[i])
    for i in range(words):
        while present[i]:
            values[0] = 64 * i + lowest_bit(present[i])
            values += 1
            present[i] &= present[i] - 1


@cython.final
cdef class Walker:
    """Walker(tree, memory=0). It owns the tree. With `memory` it counts; without, it can also list."""

    cdef readonly Tree tree
    cdef readonly bint finished
    cdef readonly int64_t nodes
    cdef int64_t solutions  # those that were met, and not recalled
    cdef Level* levels
    cdef word* total
    cdef Py_ssize_t limbs  # of `total` that are in use
    cdef Memo memo
    cdef word* key
    cdef int64_t lookup_cost
    cdef int* batch  # solutions: each is its length, then its choices
    cdef Py_ssize_t batch_used, wanted
    cdef list numbers  # 0, 1, 2 and so on
    cdef int* deepest_path  # the choices on the way to the first of the deepest nodes so far
    cdef Py_ssize_t deepest_depth, shared_depth  # the cursor's path agrees with it above `shared_depth`

    def __cinit__(self, Tree tree not None, Py_ssize_t memory=0):
        self.tree, self.numbers = tree, []
        self.levels = <Level*>tree.arena.take(tree.max_depth + 1, sizeof(Level))
        self.deepest_path = <int*>tree.arena.take(tree.max_depth + 1, sizeof(int))
        self.total = <word*>tree.arena.take(tree.count_words + 1, sizeof(word))
        self.limbs = 1
        if memory and tree.key_words:
            self.memo = Memo(tree.key_words, memory)
            self.key = <word*>tree.arena.take(tree.key_words, sizeof(word))
            self.lookup_cost = 30 + tree.key_words

    def load(self, tuple unit):
        cdef int branch, end, width
        cdef Level* level
        self.rewind()
        if len(unit) % 2:
            raise ValueError("a path has an odd length")
        for branch, end in zip(unit[::2], unit[1::2]):
            width = self.tree.branches()
            if width == SOLVED and hasattr(self.tree, "width"):  # an earlier release went into this node
                width = self.tree.width()
            if not 0 <= branch < end <= width:
                raise ValueError("a path leaves the tree")
            level = self.levels + self.tree.depth
            level.branch, level.end, level.width, level.place = branch, end, width, 0
            level.entered = self.tree.work
            self.tree.descend(branch)

    def run(self, int64_t effort):
        self.wanted = -1
        with nogil:
            self.walk(self.tree.work + effort)
        return self.finished

    def find(self, int64_t effort, Py_ssize_t most):
        """One slice's solutions, each as its choices in ascending order."""
        cdef Py_ssize_t at = 0
        if self.memo is not None:
            raise TypeError("a walker with a memo cannot list solutions")
        if self.batch == NULL:
            self.batch = <int*>self.tree.arena.take(self.tree.max_depth + 1 + BATCH_INTS, sizeof(int))
        self.batch_used, self.wanted = 0, max(most, 1)
        with nogil:
            self.walk(self.tree.work + effort)
        solutions = []
        while at < self.batch_used:
            solutions.append(self.as_tuple(self.batch + at + 1, self.batch[at]))
            at += 1 + self.batch[at]
        return solutions

    cdef tuple as_tuple(self, const int* choices, Py_ssize_t count):
        """Once many solutions have come, they share their int objects."""
        cdef tuple result = PyTuple_New(count)
        cdef Py_ssize_t i, shared = len(self.numbers)
        if count and shared <= choices[count - 1] < min(self.solutions * count // 4, <int64_t>MOST_SHARED_INTS):
            self.numbers += range(shared, choices[count - 1] + 1)
        for i in range(count):
            number = self.numbers[choices[i]] if choices[i] < shared else choices[i]
            Py_INCREF(number)
            PyTuple_SetItem(result, i, number)
        return result

    def tally(self):
        return words_to_int(self.total, self.limbs)

    def save(self):
        return self.tally(), tuple(self.path(self.tree.depth))

    def split(self):
        """Give away half of the untried branches of the shallowest level that has any."""
        cdef Py_ssize_t depth, above
        cdef Level* level
        for depth in range(self.tree.depth):
            level = self.levels + depth
            if level.branch + 1 < level.end:
                middle = (level.branch + 1 + level.end) // 2
                unit = (*self.path(depth), middle, level.end)
                level.end = middle
                for above in range(depth + 1):
                    self.levels[above].place = 0
                return unit
        return None

    def left(self):
        cdef double rest = 0, share = 1
        cdef Py_ssize_t depth
        for depth in range(self.tree.depth):
            share /= self.levels[depth].width
            rest += share * (self.levels[depth].end - self.levels[depth].branch - 1)
        return 0.0 if self.finished else rest + share

    def recalled(self):
        """The fraction of the tally that came from the memo."""
        return 1 - <object>self.solutions / self.tally() if self.solutions else 0.0

    def deepest(self):
        """The choices on the longest path that `find` has taken."""
        return [self.deepest_path[i] for i in range(self.deepest_depth) if self.deepest_path[i] != NO_CHOICE]

    cdef list path(self, Py_ssize_t depth):
        return [n for i in range(depth) for n in (self.levels[i].branch, self.levels[i].end)]

    cdef void rewind(self) noexcept nogil:
        while self.tree.depth:
            self.tree.ascend()
        memset(self.total, 0, self.limbs * sizeof(word))
        self.limbs = 1
        self.finished = False
        self.shared_depth = 0

    cdef void walk(self, int64_t stop) noexcept nogil:
        cdef int width
        cdef Level* level
        while not self.finished and self.tree.work < stop and self.wanted:
            self.nodes += 1
            self.tree.work += 1
            level = self.levels + self.tree.depth
            level.place, level.entered = 0, self.tree.work
            width = self.tree.branches()
            if width == SOLVED:
                self.solutions += 1
                self.add(&self.tree.weight, 1)
                if self.wanted > 0:
                    self.record_solution()
            elif width > 0 and not (width > 1 and self.memo is not None and self.recall(level)):
                level.branch, level.end, level.width = 0, width, width
                self.tree.descend(0)
                continue
            elif self.tree.depth > self.deepest_depth:
                self.record_deepest()
            self.next_branch()

    cdef inline void next_branch(self) noexcept nogil:
        cdef Level* level
        while self.tree.depth:
            self.tree.ascend()
            level = self.levels + self.tree.depth
            level.branch += 1
            if level.branch < level.end:
                self.shared_depth = min(self.shared_depth, self.tree.depth)
                self.tree.descend(level.branch)
                return
            if self.memo is not None:
                level.credit += (self.tree.work - level.entered) // WORK_PER_CREDIT
                if level.place and level.era == self.memo.era:
                    self.memo.finish(level.place, self.total, self.limbs)
        self.finished = True

    cdef inline void add(self, const word* number, Py_ssize_t limbs) noexcept nogil:
        cdef bint carry = add_limbs(self.total, number, limbs)
        while carry:
            self.total[limbs] += 1
            carry = self.total[limbs] == 0
            limbs += 1
        self.limbs = max(self.limbs, limbs)

    cdef bint recall(self, Level* level) noexcept nogil:
        """Add the node's count if the memo has it. Otherwise arrange for it to be stored."""
        cdef word hashed = 0
        cdef Py_ssize_t i
        if level.credit < -FREE_LOOKUPS * self.lookup_cost:
            return False
        level.credit -= self.lookup_cost
        self.tree.work += self.lookup_cost
        self.tree.write_key(self.key)
        for i in range(self.tree.key_words):
            hashed = (hashed ^ (hashed >> 29) ^ self.key[i]) * 0x9E3779B97F4A7C15ULL
        hashed = scramble(hashed)
        cdef const word* known = self.memo.lookup(self.key, hashed)
        if known == NULL:
            level.place = self.memo.begin(self.key, hashed, self.total, self.limbs)
            level.era = self.memo.era
            return False
        level.credit += LOOKUPS_PER_HIT * self.lookup_cost
        self.add(known + 1, known[0])
        return True

    cdef void record_solution(self) noexcept nogil:
        cdef int* choices = self.batch + self.batch_used + 1
        cdef Py_ssize_t depth, count = 0
        for depth in range(self.tree.depth):
            choices[count] = self.tree.choice[depth]
            count += choices[count] != NO_CHOICE
        sort_distinct(choices, count)
        self.batch[self.batch_used] = count
        self.batch_used += 1 + count
        self.tree.work += count
        self.wanted = 0 if self.batch_used > BATCH_INTS else self.wanted - 1

    cdef void record_deepest(self) noexcept nogil:
        cdef Py_ssize_t depth
        for depth in range(self.shared_depth, self.tree.depth):
            self.deepest_path[depth] = self.tree.choice[depth]
        self.deepest_depth = self.shared_depth = self.tree.depth
