"""The sparse engine: memory linear in the input, and no step that looks at every item.

Options are struck out on a trail and restored from it. The lists of the model never change, so the order of
an item's options does not depend on what was searched before. The best item comes from a tree of minima
that is brought up to date only where scores changed.
"""

cimport cython
from libc.string cimport memcpy

from fastpoly._core.bits cimport clear_bit, has_bit, set_bit, word, words_for
from fastpoly.cover.kernels.backtrack.covertree cimport CoverTree, overflows, spare_branches
from fastpoly.cover.model cimport SECONDARY, Model, degree
from fastpoly._core.tree cimport NO_CHOICE, SOLVED

cdef enum:
    FAN_BITS = 4
    FAN = 1 << FAN_BITS
    MOST_TIERS = 9
    CLOSED = 1 << 30  # added to the score of an item that cannot be branched on


cdef struct Tier:
    int* score  # padded to whole blocks of FAN; above tier 0, the least of a block of the tier below
    char* is_stale  # by block
    int* stale  # the blocks that changed
    int n_stale


cdef struct Level:
    int item
    int live  # its live options when the node was examined
    int base  # the length of the trail on arrival; `item`'s options follow, as far as they are struck
    int struck  # how many those are
    int cursor  # the first of `item`'s users not yet looked at
    int used_before  # `item`'s uses, while the branch that closes it is taken
    bint overflowed  # the node was reached by an option that does not fit, and which was not applied


cdef inline void touch(Tier* tier, int index) noexcept nogil:
    cdef int block = index >> FAN_BITS
    tier.stale[tier.n_stale] = block
    tier.n_stale += 1 - tier.is_stale[block]
    tier.is_stale[block] = 1


cdef inline int least_of(const int* block) noexcept nogil:
    cdef int i, least = block[0]
    for i in range(FAN):
        least = min(least, block[i])
    return least


@cython.final
cdef class SparseTree(CoverTree):
    cdef word* struck  # by option
    cdef int* trail
    cdef int trail_length
    cdef Level* levels
    cdef Tier tiers[MOST_TIERS]  # tier 0 scores each item: its live options plus its `bias`
    cdef int n_tiers

    def __cinit__(self, Model model not None):
        cdef int item
        self.struck = <word*>self.arena.take(words_for(model.n_options), sizeof(word))
        self.trail = <int*>self.arena.take(model.n_options, sizeof(int))
        self.levels = <Level*>self.arena.take(self.max_depth + 1, sizeof(Level))
        self.build_tiers(model.n_items)
        for item in range(model.n_items):
            self.tiers[0].score[item] = degree(model, item) + self.bias(item)
            touch(self.tiers, item)
        for item in range(model.n_items):
            if model.high[item] == 0:
                self.strike_users(item, 0)
        self.levels[0].base = self.trail_length

    cdef int build_tiers(self, int count) except -1:
        cdef Tier* tier
        cdef int i, blocks
        while True:
            blocks = max((count + FAN - 1) >> FAN_BITS, 1)
            tier = self.tiers + self.n_tiers
            self.n_tiers += 1
            tier.score = <int*>self.arena.take(blocks * FAN, sizeof(int))
            tier.is_stale = <char*>self.arena.take(blocks, 1)
            tier.stale = <int*>self.arena.take(blocks + 1, sizeof(int))
            for i in range(blocks * FAN):
                tier.score[i] = CLOSED
            if blocks == 1:
                return 0
            count = blocks

    cdef inline int bias(self, int item) noexcept nogil:
        if self.model.low[item] == SECONDARY or self.used[item] == self.model.high[item]:
            return CLOSED
        return spare_branches(self, item)

    cdef int best_item(self) noexcept nogil:
        """The first item of the least score, or -1 if all are closed."""
        cdef Tier* tier
        cdef int t, i, block, least, index = 0
        for t in range(self.n_tiers - 1):
            tier = self.tiers + t
            self.work += 2 * tier.n_stale
            for i in range(tier.n_stale):
                block = tier.stale[i]
                tier.is_stale[block] = 0
                tier[1].score[block] = least_of(tier.score + block * FAN)
                touch(tier + 1, block)
            tier.n_stale = 0
        least = least_of(self.tiers[self.n_tiers - 1].score)
        if least >= CLOSED:
            return -1
        for t in reversed(range(self.n_tiers)):
            index *= FAN
            while self.tiers[t].score[index] != least:
                index += 1
        return index

    cdef inline void rescore(self, int option, int change) noexcept nogil:
        cdef int entry, item
        cdef Tier tier = self.tiers[0]  # a copy, which the compiler can keep in registers
        cdef const int* items = self.model.item
        for entry in range(self.model.start[option], self.model.start[option + 1]):
            item = items[entry]
            tier.score[item] += change
            touch(&tier, item)
        self.tiers[0].n_stale = tier.n_stale

    cdef inline void strike(self, int option) noexcept nogil:
        set_bit(self.struck, option)
        self.trail[self.trail_length] = option
        self.trail_length += 1
        self.rescore(option, -1)
        self.work += 2 + (self.model.start[option + 1] - self.model.start[option]) // 2

    cdef void restore(self, int trail_length) noexcept nogil:
        while self.trail_length > trail_length:
            self.trail_length -= 1
            clear_bit(self.struck, self.trail[self.trail_length])
            self.rescore(self.trail[self.trail_length], 1)

    cdef void strike_users(self, int item, int color) noexcept nogil:
        """Strike the item's live options, but for those that give it `color`, unless that is 0."""
        cdef int place
        cdef const int* user = self.model.user
        if self.tiers[0].score[item] == CLOSED:  # none is live
            return
        self.work += degree(self.model, item) // 4
        for place in range(self.model.user_start[item], self.model.user_start[item + 1]):
            if not has_bit(self.struck, user[place]) and (color == 0 or self.model.user_mark[place] != color):
                self.strike(user[place])

    cdef inline void use(self, int item, int times) noexcept nogil:
        self.tiers[0].score[item] -= self.bias(item)
        self.used[item] += times
        self.tiers[0].score[item] += self.bias(item)
        touch(self.tiers, item)

    cdef int branches(self) noexcept nogil:
        cdef Level* level = self.levels + self.depth
        if level.overflowed:
            return 0
        self.restore(level.base)
        self.work += 6
        level.item = self.best_item()
        if level.item < 0:
            return SOLVED
        cdef int score = self.tiers[0].score[level.item]
        level.live = score - self.bias(level.item)
        level.struck, level.cursor = 0, self.model.user_start[level.item]
        return max(score, 0)

    cdef void descend(self, int branch) noexcept nogil:
        cdef Level* level = self.levels + self.depth
        cdef int option = NO_CHOICE
        # With room for one more use, every branch strikes all of the item's options: they share that work.
        cdef bint last_use = self.used[level.item] + 1 == self.model.high[level.item]
        while level.struck < (level.live if last_use else min(branch + 1, level.live)):
            if not has_bit(self.struck, self.model.user[level.cursor]):
                self.strike(self.model.user[level.cursor])
                level.struck += 1
            level.cursor += 1
        level[1].overflowed = False
        if branch == level.live:
            level.used_before = self.used[level.item]
            self.use(level.item, self.model.high[level.item] - level.used_before)
        else:
            option = self.trail[level.base + branch]
            level[1].overflowed = self.n_bounded and overflows(self, option)
            if not level[1].overflowed:
                self.apply(option)
        level[1].base = self.trail_length
        self.choice[self.depth] = option
        self.depth += 1

    cdef inline void apply(self, int option) noexcept nogil:
        cdef int entry, item
        for entry in range(self.model.start[option], self.model.start[option + 1]):
            item = self.model.item[entry]
            if self.model.low[item] == SECONDARY:
                self.used[item] += 1
                if self.used[item] == 1:
                    self.strike_users(item, self.model.mark[entry])
            else:
                self.use(item, 1 + self.model.mark[entry])
                if self.used[item] == self.model.high[item]:
                    self.strike_users(item, 0)

    cdef void ascend(self) noexcept nogil:
        self.depth -= 1
        cdef Level* level = self.levels + self.depth
        cdef int entry, item, option = self.choice[self.depth]
        self.restore(level.base + level.struck)
        if option == NO_CHOICE:
            self.use(level.item, level.used_before - self.used[level.item])
        elif not level[1].overflowed:
            for entry in range(self.model.start[option], self.model.start[option + 1]):
                item = self.model.item[entry]
                if self.model.low[item] == SECONDARY:
                    self.used[item] -= 1
                else:
                    self.use(item, -1 - self.model.mark[entry])

    cdef void write_key(self, word* key) noexcept nogil:
        cdef Py_ssize_t words = words_for(self.model.n_options)
        memcpy(key, self.struck, words * sizeof(word))
        self.write_bounds(key + words)
