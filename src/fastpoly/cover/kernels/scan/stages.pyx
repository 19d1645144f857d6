"""Counts a cover by taking its options in order, and merging the choices that leave the open items alike.

An item is *open* from its first option to its last. Meanwhile a field of the state holds its uses or its
colour; then the field is cleared for another item. A *stage* is a run of options of which at most one can be
chosen. A level of the count is a stage.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport highest_bit, low_bits, lowest_bit, word
from fastpoly._core.merging.expander cimport Expander, Outlet, add_to_tally, emit
from fastpoly._core.tree cimport NO_CHOICE, SOLVED, Tree
from fastpoly.cover.model cimport SECONDARY, Model, count_ints, degree, ints

cdef enum:
    MOST_WORDS = 16  # of a state

cdef enum Rule:
    ADD  # up to a limit
    SATURATE  # the item has no upper bound to break, so uses past its lower one are not told apart
    PAINT


cdef struct Field:
    word mask  # before the shift
    int index, shift  # of the word, and within it


cdef struct Use:
    Field field
    Rule rule
    word amount, limit


cdef struct Check:
    Field field
    word least  # with fewer uses, the later options cannot bring the item to its lower bound
    bint closes


cdef struct Item:
    Field field
    int top  # the largest value of its field; colours run from 2, since 1 is a use without one
    int supply  # the uses that its options in later stages offer
    int stage  # 1 + the latest stage that uses it, or -1 once that stage has its check; 0 before the first


cdef struct Stage:
    int first_option, first_check


cdef inline word value_of(const word* state, Field field) noexcept nogil:
    return state[field.index] >> field.shift & field.mask


cdef inline bint apply(word* state, const Use* use) noexcept nogil:
    """False if the use does not fit."""
    cdef word old = value_of(state, use.field), new = old + use.amount
    if use.rule == PAINT:
        if old and old != use.amount:
            return False
        new = use.amount
    elif new > use.limit:
        if use.rule == ADD:
            return False
        new = use.limit
    state[use.field.index] ^= (old ^ new) << use.field.shift
    return True


@cython.final
cdef class Stages:
    """Stages(model, order): options are taken by their first primary item in `order`, which need not list all."""

    cdef Arena arena
    cdef readonly Model model
    cdef readonly bytes order
    cdef readonly int words  # of a state; 0 if too many items are open at once
    cdef readonly double most_moves  # if every value of every field occurs
    cdef int n_stages
    cdef bint is_starved  # an item that must be used has no option
    cdef Stage* stages
    cdef int* options  # in the order of the stages
    cdef int* first_use  # by place in that order
    cdef Use* uses
    cdef Check* checks
    cdef word taken[MOST_WORDS]  # while it is built: the bits of the open items

    def __cinit__(self, Model model not None, bytes order not None):
        cdef Arena scratch = Arena()
        self.arena, self.model, self.order, self.words = Arena(), model, order, 1
        self.stages = <Stage*>self.arena.take(model.n_options + 2, sizeof(Stage))
        self.first_use = <int*>self.arena.take(model.n_options + 1, sizeof(int))
        self.uses = <Use*>self.arena.take(model.n_entries, sizeof(Use))
        self.checks = <Check*>self.arena.take(model.n_entries, sizeof(Check))
        self.options = <int*>self.arena.take(model.n_options, sizeof(int))
        cdef Item* items = <Item*>scratch.take(model.n_items, sizeof(Item))
        cdef int* paint = <int*>scratch.take(model.n_colors + 1, sizeof(int))
        self.sort_options(self.options, scratch)
        self.size_fields(items, paint)
        self.compile_stages(self.options, items, paint)

    def __reduce__(self):
        return Stages, (self.model, self.order)

    cdef inline bint choose(self, int place, word* state) noexcept nogil:
        """Add the uses of the option at this place. False if they do not fit."""
        cdef int use
        for use in range(self.first_use[place], self.first_use[place + 1]):
            if not apply(state, self.uses + use):
                return False
        return True

    cdef inline bint leave(self, Py_ssize_t stage, word* state) noexcept nogil:
        """Clear the fields that close with the stage. False if an item can no longer get its uses."""
        cdef const Check* check
        cdef int i
        for i in range(self.stages[stage].first_check, self.stages[stage + 1].first_check):
            check = self.checks + i
            if value_of(state, check.field) < check.least:
                return False
            if check.closes:
                state[check.field.index] &= ~(check.field.mask << check.field.shift)
        return True

    cdef int sort_options(self, int* options, Arena scratch) except -1:
        """List the options, and cut them into stages."""
        cdef Model model = self.model
        cdef char* listed = <char*>scratch.take(model.n_options, 1)
        cdef const int* order = ints(self.order)
        cdef int item, option, first, count = 0
        cdef bint exclusive
        for item in order[:count_ints(self.order)]:
            if not 0 <= item < model.n_items:
                raise ValueError("an order must list items")
            if model.low[item] == SECONDARY:
                continue
            first, exclusive = count, model.high[item] <= 1
            for option in model.user[model.user_start[item]:model.user_start[item + 1]]:
                if not listed[option]:
                    self.n_stages += count == first or not exclusive
                    options[count], listed[option] = option, True
                    count += 1
                    self.stages[self.n_stages].first_option = count
        for option in range(model.n_options):
            if not listed[option]:
                options[count] = option
                count += 1
                self.n_stages += 1
                self.stages[self.n_stages].first_option = count
        self.n_stages = max(self.n_stages, 1)
        return 0

    cdef inline bint saturates(self, int item) noexcept:
        return self.model.low[item] != SECONDARY and self.model.high[item] >= self.model.supply[item]

    cdef void size_fields(self, Item* items, int* paint) noexcept:
        cdef Model model = self.model
        cdef int item, color
        for item in range(model.n_items):
            items[item].supply = model.supply[item]
            items[item].top = model.low[item] if self.saturates(item) else model.high[item]
            self.is_starved |= model.low[item] > 0 and not degree(model, item)
            if model.low[item] == SECONDARY:
                for color in model.user_mark[model.user_start[item]:model.user_start[item + 1]]:
                    if color and not paint[color]:
                        items[item].top += 1
                        paint[color] = items[item].top

    cdef bint find_room(self, Item* item) noexcept:
        cdef int i, bits = highest_bit(item.top) + 1 if item.top else 0
        cdef word room
        for i in range(MOST_WORDS if bits else 0):
            room = ~self.taken[i]
            for _ in range(bits - 1):
                room &= room >> 1
            if room:
                item.field = Field(low_bits(bits), i, lowest_bit(room))
                self.taken[i] |= item.field.mask << item.field.shift
                self.words = max(self.words, i + 1)
                return True
        return bits == 0

    cdef void compile_stages(self, const int* options, Item* items, const int* paint) noexcept:
        cdef Model model = self.model
        cdef int stage, place, entry, index, mark, least, n_uses = 0, n_checks = 0
        cdef double states = 1
        cdef Item* item
        for stage in range(self.n_stages):
            self.most_moves += states * (1 + self.stages[stage + 1].first_option - self.stages[stage].first_option)
            for place in range(self.stages[stage].first_option, self.stages[stage + 1].first_option):
                for entry in range(model.start[options[place]], model.start[options[place] + 1]):
                    index, mark = model.item[entry], model.mark[entry]
                    item = items + index
                    if not item.stage:
                        states *= item.top + 1
                        if not self.find_room(item):
                            self.words = 0
                            return
                    item.stage = stage + 1
                    if model.low[index] == SECONDARY:
                        self.uses[n_uses] = Use(item.field, PAINT if mark else ADD, paint[mark] if mark else 1, 1)
                        item.supply -= 1
                    else:
                        self.uses[n_uses] = Use(
                            item.field, SATURATE if self.saturates(index) else ADD, 1 + mark, item.top
                        )
                        item.supply -= 1 + mark
                    n_uses += 1
                self.first_use[place + 1] = n_uses
            for place in range(self.stages[stage].first_option, self.stages[stage + 1].first_option):
                for index in model.item[model.start[options[place]]:model.start[options[place] + 1]]:
                    item = items + index
                    if item.stage == stage + 1 and item.supply < max(model.low[index], 1):
                        least = max(model.low[index] - item.supply, 0)
                        self.checks[n_checks] = Check(item.field, least, closes=item.supply == 0)
                        n_checks += 1
                        item.stage = -1
                        if not item.supply:
                            self.taken[item.field.index] &= ~(item.field.mask << item.field.shift)
                            states /= item.top + 1
            self.stages[stage + 1].first_check = n_checks


@cython.final
cdef class Frontier(Expander):
    """Frontier(stages). The first state is 0."""

    cdef Stages plan

    def __cinit__(self, Stages plan not None):
        if not plan.words:
            raise ValueError("the stages are too wide")
        self.plan, self.key_words, self.levels = plan, plan.words, plan.n_stages

    cdef int64_t expand(self, Py_ssize_t level, const word* records, Py_ssize_t count, Outlet* out) noexcept nogil:
        cdef const Stage* stage = self.plan.stages + level
        cdef const word* record
        cdef word state[MOST_WORDS]
        cdef Py_ssize_t i, words = self.key_words
        cdef int place
        for i in range(0 if self.plan.is_starved else count):
            record = records + i * (words + out.limbs)
            self.pass_on(level, <word*>memcpy(state, record, words * sizeof(word)), record + words, out)
            for place in range(stage.first_option, stage[1].first_option):
                if self.plan.choose(place, <word*>memcpy(state, record, words * sizeof(word))):
                    self.pass_on(level, state, record + words, out)
        return count * (2 + out.limbs // 4) * (1 + stage[1].first_option - stage.first_option)

    cdef inline void pass_on(self, Py_ssize_t level, word* state, const word* weight, Outlet* out) noexcept nogil:
        if not self.plan.leave(level, state):
            return
        if level + 1 == self.levels:
            add_to_tally(out, weight)
        else:
            emit(out, level + 1, state, weight, self.key_words, out.limbs)


@cython.final
cdef class StageTree(Tree):
    """The same choices as a tree, whose keys are the states. Branch 0 passes over a stage."""

    cdef Stages plan
    cdef word* states  # by depth
    cdef bint is_dead  # the latest branch did not fit

    def __cinit__(self, Stages plan not None):
        if not plan.words:
            raise ValueError("the stages are too wide")
        self.plan, self.key_words, self.is_dead = plan, plan.words + 1, plan.is_starved
        self.reserve(plan.n_stages)
        self.states = <word*>self.arena.take(plan.n_stages + 1, plan.words * sizeof(word))

    cdef int branches(self) noexcept nogil:
        cdef const Stage* stage = self.plan.stages + self.depth
        self.work += 3
        if self.is_dead:
            return 0
        return SOLVED if self.depth == self.plan.n_stages else 1 + stage[1].first_option - stage.first_option

    cdef void descend(self, int branch) noexcept nogil:
        cdef int words = self.plan.words, place = self.plan.stages[self.depth].first_option + branch - 1
        cdef word* state = self.states + (self.depth + 1) * words
        memcpy(state, state - words, words * sizeof(word))
        self.is_dead = not ((branch == 0 or self.plan.choose(place, state)) and self.plan.leave(self.depth, state))
        self.choice[self.depth] = self.plan.options[place] if branch else NO_CHOICE
        self.depth += 1

    cdef void write_key(self, word* key) noexcept nogil:
        key[0] = self.depth
        memcpy(key + 1, self.states + self.depth * self.plan.words, self.plan.words * sizeof(word))
