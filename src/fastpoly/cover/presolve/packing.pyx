"""Presolve for optima alone: it keeps one cheapest cover, and not every cover.

1. Slack. An item of one use that has an option to itself becomes optional, and that option's cost is paid in advance.
2. Dominance, as for independent sets. An option goes if another can always stand in for it: one that costs no more,
   conflicts with it, and conflicts with nothing that it does not.
3. Cliques. Each item that only forbids overlap grows to a maximal set of options that all conflict, which tightens
   the relaxation, and the items that this subsumes go.

Only options that no item needs are dropped. So what is left of any cover is a cover of the reduced model.
"""

cimport cython
from libc.stdint cimport int64_t

from fastpoly._core.arena cimport Arena
from fastpoly.cover.model cimport SECONDARY, Model

from fastpoly.cover.model import pack

cdef enum:
    NONE = -1
    STRIDE = 1_000_003  # a prime: neighbours are compared in a scattered order, since distant ones tell most
    # The steps for each entry of the model that the search for dominance may take, and that for cliques.
    DOMINANCE_STEPS = 16
    CLIQUE_STEPS = 256
    STEPS_PER_DROP = 512  # each entry of a dominated option earns so many more


cdef enum ItemRole:
    REDUNDANT  # its bounds cannot be broken
    EXCLUSIVE  # its options conflict, and it needs none of them
    LIMITING  # it needs none of its options
    NEEDING


@cython.final
cdef class PackingPresolve:
    """PackingPresolve(model, costs). After `run`, `reduced` gives what is left, and `restored` the way back."""

    cdef Arena arena
    cdef Model model
    cdef list costs  # less what is paid in advance
    cdef list taken  # the options that gain, and that nothing stands in the way of
    cdef char* role  # by item
    cdef int* slack  # by item: the option that covers it if no other does, or NONE
    cdef char* live  # by option
    cdef char* top_role  # by option: the highest role among its items
    cdef char* queued  # by option
    cdef int* queue  # a ring of the options that may dominate others
    cdef int head, waiting
    cdef int64_t stamp  # the marks that equal it are set
    cdef int64_t* option_mark
    cdef int64_t* item_mark
    cdef int* members  # scratch lists of options
    cdef int* candidates
    cdef int64_t budget
    cdef readonly int64_t work
    cdef readonly int n_dropped  # options, apart from those that became slack
    cdef readonly bint has_isolated  # whether some option is left with no conflict

    def __cinit__(self, Model model not None, list costs not None):
        cdef int option, item, n = model.n_options
        cdef int64_t crowd
        if len(costs) != n:
            raise ValueError("presolve needs a cost for each option")
        self.arena, self.model, self.costs, self.taken = Arena(), model, costs[:], []
        self.role = <char*>self.arena.take(model.n_items, 1)
        self.slack = <int*>self.arena.take(model.n_items, sizeof(int))
        self.item_mark = <int64_t*>self.arena.take(model.n_items, sizeof(int64_t))
        self.live, self.queued = <char*>self.arena.take(n, 1), <char*>self.arena.take(n, 1)
        self.top_role, self.queue = <char*>self.arena.take(n, 1), <int*>self.arena.take(n, sizeof(int))
        self.members = <int*>self.arena.take(n + 1, sizeof(int))
        self.candidates = <int*>self.arena.take(n + 1, sizeof(int))
        self.option_mark = <int64_t*>self.arena.take(n, sizeof(int64_t))
        for item in range(model.n_items):
            self.classify(item)
        crowds = []
        for option in range(n):
            crowd = 0
            for item in model.item[model.start[option]:model.start[option + 1]]:
                self.top_role[option] = max(self.top_role[option], self.role[item])
                crowd += model.supply[item]
            self.live[option] = self.top_role[option] == NEEDING or self.costs[option] < 0
            self.n_dropped += not self.live[option]
            if self.live[option] and self.top_role[option] == EXCLUSIVE:
                crowds.append(crowd * n + option)
        for crowd in sorted(crowds):  # those with few neighbours dominate most often, and are the quickest to try
            self.enqueue(crowd % n)
        self.budget = DOMINANCE_STEPS * <int64_t>model.n_entries

    def run(self, int64_t effort):
        """One slice of the search for dominated options. True when it has ended."""
        cdef int64_t stop = self.work + effort
        cdef int option
        while self.waiting and self.work < min(stop, self.budget):
            option = self.queue[self.head]
            self.head, self.waiting = (self.head + 1) % self.model.n_options, self.waiting - 1
            self.queued[option] = False
            if self.live[option]:
                self.drop_dominated_by(option)
        return not self.waiting or self.work >= self.budget

    def reduced(self, check):
        """The model that is left, the old numbers of its options and of its first items, and its costs.

        `check` is called now and then, and may raise.
        """
        cdef Model model = self.model
        cdef int option, item, place, size
        cdef list rows = [[] for _ in range(model.n_options)], lows = [], highs = [], old_items = []
        cdef char* subsumed = <char*>self.arena.take(model.n_items, 1)
        self.budget = self.work + CLIQUE_STEPS * <int64_t>model.n_entries
        for item in range(model.n_items):
            if self.role[item] > EXCLUSIVE:
                for place in range(model.user_start[item], model.user_start[item + 1]):
                    rows[model.user[place]].append((len(lows), model.user_mark[place]))
                lows.append(model.low[item])
                highs.append(model.high[item])
                old_items.append(item)
            elif self.role[item] == EXCLUSIVE and not subsumed[item]:
                size, entry = self.grow_clique(item, subsumed), (len(lows), 0)
                if size > 1:
                    for option in self.members[:size]:
                        rows[option].append(entry)
                    lows.append(0)
                    highs.append(1)
                    old_items.append(item)
            if item % 256 == 0:
                check()
        options, starts, entries, self.taken = [], [0], [], []
        for option in range(model.n_options):
            if self.live[option] and not rows[option]:
                self.taken.append(option)
            elif self.live[option]:
                entries += rows[option]
                if model.n_colors and all([lows[item] == SECONDARY for item, _ in rows[option]]):
                    entries.append((len(lows), 0))  # the engines need a primary item in each option
                    lows.append(0)
                    highs.append(1)
                options.append(option)
                starts.append(len(entries))
        items, marks = [entry[0] for entry in entries], [entry[1] for entry in entries]
        rest = Model(pack(lows), pack(highs), pack(starts), pack(items), pack(marks) if any(marks) else b"", check)
        return rest, options, old_items, [self.costs[option] for option in options]

    def restored(self, options):
        """The cover of the whole model that has these of the options that were left, by their old numbers."""
        cdef int option, item
        cdef list cover = [*options, *self.taken]
        self.stamp += 1
        for option in cover:
            if not 0 <= option < self.model.n_options:
                raise IndexError(option)
            for item in self.model.item[self.model.start[option]:self.model.start[option + 1]]:
                self.item_mark[item] = self.stamp
        for item in range(self.model.n_items):
            if self.slack[item] != NONE and self.item_mark[item] != self.stamp:
                cover.append(self.slack[item])
        return tuple(sorted(cover))

    cdef int classify(self, int item) except -1:
        """Find the item's role, once its cheapest option of its own has become slack."""
        cdef Model model = self.model
        cdef int option, place, slack = NONE
        cdef bint is_single = model.high[item] == 1
        for place in range(model.user_start[item], model.user_start[item + 1]):
            option = model.user[place]
            is_single &= not model.user_mark[place]
            if model.start[option + 1] - model.start[option] == 1:
                slack = option if slack == NONE or self.costs[option] < self.costs[slack] else slack
        if slack != NONE and not (is_single and (model.low[item] > 0 or self.costs[slack] < 0)):
            slack = NONE
        self.slack[item] = slack
        self.n_dropped -= slack != NONE
        if slack != NONE and (advance := self.costs[slack]):
            for option in model.user[model.user_start[item]:model.user_start[item + 1]]:
                self.costs[option] -= advance
        if model.low[item] > 0 and slack == NONE:
            self.role[item] = NEEDING
        elif model.supply[item] <= model.high[item]:
            self.role[item] = REDUNDANT
        else:
            self.role[item] = EXCLUSIVE if is_single else LIMITING
        return 0

    cdef inline void enqueue(self, int option) noexcept:
        if not self.queued[option] and self.top_role[option] == EXCLUSIVE:
            self.queue[(<int64_t>self.head + self.waiting) % self.model.n_options], self.queued[option] = option, True
            self.waiting += 1

    cdef int list_neighbours(self, int option, int* found) noexcept:
        """The live options that conflict with this one, and are not marked. They are marked."""
        cdef int item, other, count = 0
        self.option_mark[option] = self.stamp
        for item in self.model.item[self.model.start[option]:self.model.start[option + 1]]:
            if self.role[item] == EXCLUSIVE:
                self.work += self.model.supply[item]
                for other in self.model.user[self.model.user_start[item]:self.model.user_start[item + 1]]:
                    found[count] = other
                    count += self.live[other] & (self.option_mark[other] != self.stamp)
                    self.option_mark[other] = self.stamp
        return count

    cdef int keep_conflicting(self, int count, int option) noexcept:
        """Of the first `count` candidates, keep those that share an exclusive item with the option."""
        cdef int item, other, kept = 0
        self.stamp += 1
        for item in self.model.item[self.model.start[option]:self.model.start[option + 1]]:
            self.item_mark[item] = self.stamp * (self.role[item] == EXCLUSIVE)
        self.work += (1 + count) * <int64_t>(self.model.start[option + 1] - self.model.start[option])
        for other in self.candidates[:count]:
            for item in self.model.item[self.model.start[other]:self.model.start[other + 1]]:
                if self.item_mark[item] == self.stamp:
                    self.candidates[kept] = other
                    kept += 1
                    break
        return kept

    cdef int drop_dominated_by(self, int option) except -1:
        cdef int i, other, count = 0
        self.stamp += 1
        cdef int size = self.list_neighbours(option, self.members)
        self.has_isolated |= size == 0
        for other in self.members[:size]:
            self.candidates[count] = other
            count += self.top_role[other] != NEEDING and self.costs[other] >= self.costs[option]
        for i in range(size):
            if count:
                count = self.keep_conflicting(count, self.members[<int64_t>i * STRIDE % size if size < STRIDE else i])
        for other in self.candidates[:count]:
            self.live[other] = False
        self.stamp += 1
        for other in self.candidates[:count]:
            self.n_dropped += 1
            self.budget += STEPS_PER_DROP * <int64_t>(self.model.start[other + 1] - self.model.start[other])
            for i in range(self.list_neighbours(other, self.members)):
                self.enqueue(self.members[i])
        return 0

    cdef int grow_clique(self, int item, char* subsumed) noexcept:
        """Put the item's live options in `members`, with as many more as conflict with them all. Return how many."""
        cdef int option, other, count, size = 0
        self.stamp += 1
        for option in self.model.user[self.model.user_start[item]:self.model.user_start[item + 1]]:
            self.members[size], self.option_mark[option] = option, self.stamp
            size += self.live[option]
        if size < 2 or self.work >= self.budget:
            return size
        count = self.list_neighbours(self.members[0], self.candidates)
        for other in reversed(range(1, size)):
            if count:
                count = self.keep_conflicting(count, self.members[other])
        while count:
            self.members[size] = self.candidates[count - 1]
            count = self.keep_conflicting(count - 1, self.members[size])
            size += 1
        self.stamp += 1
        for option in self.members[:size]:
            self.option_mark[option] = self.stamp
        for option in self.members[:size]:
            self.work += 2 * (self.model.start[option + 1] - self.model.start[option])
            for other in self.model.item[self.model.start[option]:self.model.start[option + 1]]:
                if other > item and self.item_mark[other] != self.stamp:
                    self.item_mark[other] = self.stamp
                    subsumed[other] |= self.has_only_marked(other)
        return size

    cdef inline bint has_only_marked(self, int item) noexcept:
        cdef int option
        for option in self.model.user[self.model.user_start[item]:self.model.user_start[item + 1]]:
            if self.live[option] and self.option_mark[option] != self.stamp:
                return False
        return True
