"""Counting by search with component caching, as in #SAT solvers (Bayardo and Pehoushek; Thurley's sharpSAT).

After each choice and its unit propagation, the live options fall into components whose counts multiply, and are
cached. The next item is the nearest to the centroid of a tree decomposition (Korhonen and Järvisalo).

A component is its key, of 64-bit words. First come its options, ascending: `option // 32 << 32`, with bit
`option % 32` set for each. Then, for each item that can be used more than once and binds it, BOUND | item << 32 |
the uses that it needs, and BOUND | the uses that it allows. Checkpoints hold keys, so their meaning is frozen; the
order of the search is not.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint32_t

from itertools import islice

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport lowest_bit, word
from fastpoly._core.limbs cimport int_to_words, words_to_int
from fastpoly.cover.model cimport SECONDARY, Model, count_ints, ints

cdef word BOUND = <word>1 << 63

cdef enum:
    ENTRY_BYTES = 130  # what an entry of the cache takes beside its key and the digits of its count
    BRANCH_BYTES = 250  # and a branch of the circuit, beside its options and children
    DEPTH_WEIGHT = 4  # in choosing an item, a level of the tree weighs as much as so many options


cdef struct ItemState:
    int need, room  # the least and the most further uses. A secondary item has room until it is taken.
    int supply  # the uses that its live options have
    int64_t stamp


@cython.final
@cython.internal
cdef class OpenComponent:
    """A component being counted. Branch i takes candidate i and none before it; the last branch takes none."""

    cdef bytes key
    cdef list candidates
    cdef int branch, n_branches  # the next one, and their number
    cdef int entered, excluded  # the length of the trail at the start, and once the earlier candidates are struck
    cdef object total, product  # of the finished branches, and of the current one's finished components
    cdef list children, waiting  # the keys of the current branch's components, and those not yet counted
    cdef list branches  # for the circuit


@cython.final
cdef class ComponentCounter:
    """ComponentCounter(model, depths, memory, recording): a `Counter`. `depths` are a decomposition's.

    If `recording`, `circuit` gets a node for each component with solutions, after those of its children, and last
    one for the model. A node lists its branches: (count, options taken, children). It is a decision-DNNF.
    """

    cdef Arena arena
    cdef Model model
    cdef bytes depths
    cdef ItemState* items
    cdef char* live  # by option
    cdef int64_t* seen  # by option: a stamp
    cdef int* trail  # the options that are not live: as they are if struck, and complemented if taken
    cdef int* tight  # the items whose supply has fallen to their need
    cdef int* queue  # options
    cdef uint32_t* bitmap  # zero between uses
    cdef word* bounds
    cdef word* key
    cdef int n_trail, n_tight
    cdef int64_t stamp
    cdef bint failed
    cdef list stack
    cdef dict cache, nodes  # by key: its count, and its place in the circuit
    cdef object total
    cdef Py_ssize_t held, memory
    cdef readonly list circuit
    cdef readonly bint overflowed  # the memory was full: half the cache is forgotten, or the recording has stopped
    cdef readonly int64_t work

    def __cinit__(self, Model model not None, bytes depths not None, Py_ssize_t memory, bint recording):
        if count_ints(depths) != model.n_items + model.n_options:
            raise ValueError("the depths are another model's")
        self.arena, self.model, self.depths, self.memory = Arena(), model, depths, memory
        self.items = <ItemState*>self.arena.take(model.n_items, sizeof(ItemState))
        self.live = <char*>self.arena.take(model.n_options, 1)
        self.seen = <int64_t*>self.arena.take(model.n_options, sizeof(int64_t))
        self.trail = <int*>self.arena.take(model.n_options, sizeof(int))
        self.tight = <int*>self.arena.take(model.n_entries + <Py_ssize_t>model.n_items, sizeof(int))
        self.queue = <int*>self.arena.take(model.n_options, sizeof(int))
        self.bitmap = <uint32_t*>self.arena.take(model.n_options // 32 + 1, sizeof(uint32_t))
        self.bounds = <word*>self.arena.take(model.n_items, 2 * sizeof(word))
        self.key = <word*>self.arena.take(model.n_options // 32 + 1 + 2 * <Py_ssize_t>model.n_items, sizeof(word))
        self.circuit = [] if recording else None
        self.load(())

    def load(self, unit):
        """A unit is the whole count, with some keys and their counts in turn."""
        cdef Model model = self.model
        cdef OpenComponent root = OpenComponent.__new__(OpenComponent)
        cdef int item, option
        if len(unit) % 2 or (unit and self.circuit is not None):
            raise ValueError("a component has no count")
        self.cache, self.nodes, self.total, self.held, self.stack = {}, {}, None, 0, [root]
        for key, count in zip(unit[::2], unit[1::2]):
            self.remember(int_to_words(key, (key.bit_length() + 63) // 64), count)
        self.n_trail, self.n_tight, self.failed = 0, 0, False
        for option in range(model.n_options):
            self.live[option], self.queue[option] = True, option
        root.key, root.total, root.entered = self.key_of(model.n_options, 0), 0, 0
        root.branches = []
        for item in range(model.n_items):
            self.items[item] = ItemState(max(model.low[item], 0), model.high[item], model.supply[item], 0)
        for item in range(model.n_items):
            self.check(item)
            if model.low[item] != SECONDARY and model.heaviest[item] > model.high[item]:
                self.strike_misfits(item)
        self.open_branch(root)

    def run(self, int64_t effort):
        cdef int64_t stop = self.work + effort
        cdef OpenComponent frame
        while self.total is None and self.work < stop:
            if self.overflowed and self.circuit is not None:
                return True
            frame = self.stack[len(self.stack) - 1]
            if frame.waiting and frame.product:
                self.enter(frame.waiting.pop())
            else:
                self.close_branch(frame)
                self.advance(frame)
        return self.total is not None

    def tally(self):
        return self.total

    def save(self, Py_ssize_t most_bytes=8 << 20):
        """The counts of the largest components, which save most."""
        unit = []
        for key in sorted(self.cache, key=len, reverse=True):
            most_bytes -= len(key) + 8
            if most_bytes < 0:
                break
            unit += words_to_int(<const word*><const char*>key, len(key) // 8), self.cache[key]
        return 0, tuple(unit)

    def split(self):
        return None

    def left(self):
        cdef double done = 0, share = 1
        cdef OpenComponent frame
        for frame in self.stack[1:40]:
            share /= frame.n_branches
            done += share * (frame.branch - 1)
        return 1 - done if self.total is None else 0.0

    cdef inline int uses(self, int item, int mark) noexcept:
        return 1 if mark == 0 or self.model.low[item] == SECONDARY else 1 + mark

    cdef inline void check(self, int item) noexcept:
        cdef ItemState* state = self.items + item
        if state.need > 0 and state.supply <= state.need:
            self.failed |= state.supply < state.need
            self.tight[self.n_tight] = item
            self.n_tight += 1

    cdef inline void strike(self, int option) noexcept:
        cdef int entry, item
        self.live[option], self.trail[self.n_trail] = False, option
        self.n_trail += 1
        self.work += 2 + (self.model.start[option + 1] - self.model.start[option]) // 2
        for entry in range(self.model.start[option], self.model.start[option + 1]):
            item = self.model.item[entry]
            self.items[item].supply -= self.uses(item, self.model.mark[entry])
            self.check(item)

    cdef void strike_misfits(self, int item) noexcept:
        cdef int place
        for place in range(self.model.user_start[item], self.model.user_start[item + 1]):
            if self.live[self.model.user[place]] and self.model.user_mark[place] >= self.items[item].room:
                self.strike(self.model.user[place])

    cdef void take(self, int option) noexcept:
        cdef int entry, item, mark, place
        cdef ItemState* state
        self.live[option], self.trail[self.n_trail] = False, ~option
        self.n_trail += 1
        for entry in range(self.model.start[option], self.model.start[option + 1]):
            state = self.items + self.model.item[entry]
            mark = self.uses(self.model.item[entry], self.model.mark[entry])
            state.need, state.room, state.supply = state.need - mark, state.room - mark, state.supply - mark
        for entry in range(self.model.start[option], self.model.start[option + 1]):
            item, mark = self.model.item[entry], self.model.mark[entry]
            if self.failed or not self.items[item].supply:
                continue
            if self.model.low[item] != SECONDARY:
                if self.items[item].room < self.model.heaviest[item]:
                    self.strike_misfits(item)
                continue
            for place in range(self.model.user_start[item], self.model.user_start[item + 1]):
                if self.live[self.model.user[place]] and not 0 < mark == self.model.user_mark[place]:
                    self.strike(self.model.user[place])

    cdef void propagate(self) noexcept:
        """Take every option of an item that needs them all."""
        cdef int item, option
        while self.n_tight and not self.failed:
            self.n_tight -= 1
            item = self.tight[self.n_tight]
            for option in self.model.user[self.model.user_start[item]:self.model.user_start[item + 1]]:
                if self.failed or self.items[item].need <= 0:
                    break
                if self.live[option]:
                    self.take(option)

    cdef void undo(self, int length) noexcept:
        cdef int entry, option, uses
        cdef bint taken
        cdef ItemState* state
        self.failed, self.n_tight = False, 0
        while self.n_trail > length:
            self.n_trail -= 1
            taken = self.trail[self.n_trail] < 0
            option = ~self.trail[self.n_trail] if taken else self.trail[self.n_trail]
            self.live[option] = True
            for entry in range(self.model.start[option], self.model.start[option + 1]):
                state = self.items + self.model.item[entry]
                uses = self.uses(self.model.item[entry], self.model.mark[entry])
                state.supply += uses
                if taken:
                    state.need, state.room = state.need + uses, state.room + uses

    cdef int enter(self, bytes key) except -1:
        cdef OpenComponent frame = OpenComponent.__new__(OpenComponent)
        frame.key, frame.total, frame.entered, frame.excluded = key, 0, self.n_trail, self.n_trail
        frame.candidates = self.candidates(key)
        frame.n_branches = len(frame.candidates) + 1
        frame.branches = None if self.circuit is None else []
        self.stack.append(frame)
        self.work += 40
        return self.advance(frame)

    cdef list candidates(self, bytes key):
        """The component's options of the item to branch on."""
        cdef const word* words = <const word*><const char*>key
        cdef const int* depth = ints(self.depths)
        cdef int option, item, best = -1, n_items = self.model.n_items
        cdef int64_t score, least = INT64_MAX
        cdef word entry
        cdef uint32_t bits
        self.stamp += 1
        for entry in words[:len(key) // 8]:
            bits = 0 if entry & BOUND else <uint32_t>entry
            while bits:
                option = (entry >> 32) * 32 + lowest_bit(bits)
                bits &= bits - 1
                self.seen[option] = self.stamp
                if best < 0 or 0 <= DEPTH_WEIGHT * <int64_t>depth[n_items + option] < least:
                    best = n_items + option
                    least = DEPTH_WEIGHT * <int64_t>depth[best] if depth[best] >= 0 else INT64_MAX
                for item in self.model.item[self.model.start[option]:self.model.start[option + 1]]:
                    score = DEPTH_WEIGHT * <int64_t>depth[item] + self.items[item].supply
                    if score < least and depth[item] >= 0:
                        best, least = item, score
        if best >= n_items:
            return [best - n_items]
        found = []
        for option in self.model.user[self.model.user_start[best]:self.model.user_start[best + 1]]:
            if self.seen[option] == self.stamp:
                found.append(option)
        return found

    cdef int advance(self, OpenComponent frame) except -1:
        """Open the frame's next branch, or finish it."""
        cdef int option
        if frame.branch == frame.n_branches:
            return self.leave(frame)
        self.undo(frame.excluded)
        if frame.branch:
            option = frame.candidates[frame.branch - 1]
            if self.live[option]:
                self.strike(option)
                self.propagate()
            elif self.is_taken(option, frame.entered):
                self.failed = True
            if self.failed:
                return self.leave(frame)
            frame.excluded = self.n_trail
        frame.branch += 1
        if frame.branch < frame.n_branches:
            option = frame.candidates[frame.branch - 1]
            if self.live[option]:
                self.take(option)
            else:
                self.failed = not self.is_taken(option, frame.entered)
        return self.open_branch(frame)

    cdef bint is_taken(self, int option, int since) noexcept:
        cdef int i
        for i in range(since, self.n_trail):
            if self.trail[i] == ~option:
                return True
        return False

    cdef int open_branch(self, OpenComponent frame) except -1:
        """Propagate, and split what is left of the frame's component."""
        cdef const word* words = <const word*><const char*>frame.key
        cdef word entry
        cdef uint32_t bits
        cdef int option
        self.propagate()
        self.work += 10
        frame.product, frame.waiting, frame.children = 0 if self.failed else 1, [], []
        self.stamp += 1
        for entry in words[:0 if self.failed else len(frame.key) // 8]:
            bits = 0 if entry & BOUND else <uint32_t>entry
            while bits:
                option = (entry >> 32) * 32 + lowest_bit(bits)
                bits &= bits - 1
                if self.live[option] and self.seen[option] != self.stamp:
                    key = self.component(option)
                    frame.children.append(key)
                    count = self.cache.get(key)
                    if count is None:
                        frame.waiting.append(key)
                        continue
                    frame.product *= count
                    if not count:
                        return 0
        if len(frame.waiting) > 1:
            frame.waiting.sort(key=len, reverse=True)  # a small one may fail soon
        return 0

    cdef bytes component(self, int first):
        """The key of the live options that binding items link to this one."""
        cdef const int* start = self.model.start
        cdef const int* user_start = self.model.user_start
        cdef const int* user = self.model.user
        cdef const char* live = self.live
        cdef int64_t* seen = self.seen
        cdef int* queue = self.queue
        cdef int64_t stamp = self.stamp
        cdef int item, option, done = 0, count = 1, n_bounds = 0, visits = 0
        cdef ItemState* state
        queue[0], seen[first] = first, stamp
        while done < count:
            visits += start[queue[done] + 1] - start[queue[done]]
            for item in self.model.item[start[queue[done]]:start[queue[done] + 1]]:
                state = self.items + item
                if state.stamp == stamp:
                    continue
                state.stamp = stamp
                if state.need <= 0 and not 0 < state.room < state.supply:
                    continue
                if self.model.high[item] > 1:
                    self.bounds[n_bounds] = BOUND | <word>item << 32 | max(state.need, 0)
                    self.bounds[n_bounds + 1] = BOUND | min(state.room, state.supply)
                    n_bounds += 2
                visits += user_start[item + 1] - user_start[item]
                for option in user[user_start[item]:user_start[item + 1]]:
                    if live[option] and seen[option] != stamp:
                        seen[option], queue[count] = stamp, option
                        count += 1
            done += 1
        self.work += 20 + visits // 3
        return self.key_of(count, n_bounds)

    cdef bytes key_of(self, int count, int n_bounds):
        """Of the options in the queue, of which the first is the least."""
        cdef int option, index, last = -1, size = 0
        for option in self.queue[:count]:
            self.bitmap[option >> 5] |= <uint32_t>1 << (option & 31)
            last = max(last, option >> 5)
        for index in range(self.queue[0] >> 5, last + 1):
            self.key[size] = <word>index << 32 | self.bitmap[index]
            size += self.bitmap[index] != 0
            self.bitmap[index] = 0
        for index in range(n_bounds):
            self.key[size + index] = self.bounds[index]
        return (<const char*>self.key)[:(size + n_bounds) * sizeof(word)]

    cdef int close_branch(self, OpenComponent frame) except -1:
        cdef int i
        frame.total += frame.product
        if frame.product and self.circuit is not None:
            taken = tuple([~self.trail[i] for i in range(frame.entered, self.n_trail) if self.trail[i] < 0])
            frame.branches.append((frame.product, taken, tuple([self.nodes[key] for key in frame.children])))
            self.held += BRANCH_BYTES + 40 * len(taken) + 8 * len(frame.children) + frame.product.bit_length() // 7
            self.work += 30
        return 0

    cdef int leave(self, OpenComponent frame) except -1:
        cdef OpenComponent parent
        self.undo(frame.entered)
        self.stack.pop()
        if self.circuit is not None and frame.total:
            self.nodes[frame.key] = len(self.circuit)
            self.circuit.append(frame.branches)
        if not self.stack:
            self.total = frame.total
            return 0
        parent = self.stack[len(self.stack) - 1]
        parent.product *= frame.total
        return self.remember(frame.key, frame.total)

    cdef int remember(self, bytes key, object count) except -1:
        self.cache[key] = count
        self.held += ENTRY_BYTES + len(key) + count.bit_length() // 7
        if self.held > self.memory:
            self.overflowed = True
            if self.circuit is None:
                self.cache = dict(islice(self.cache.items(), len(self.cache) // 2, None))
                self.held = sum([ENTRY_BYTES + len(key) + n.bit_length() // 7 for key, n in self.cache.items()])
        return 0
