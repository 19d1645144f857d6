"""Covers whose options hold one or two items, as dominoes and assignments do: a cheapest bipartite b-matching.

The method is successive shortest paths (Tomizawa; Edmonds and Karp), each by Dijkstra's algorithm on reduced costs.
An option's reduced cost is its cost less the duals of its items. It is never positive for an option that is taken,
nor negative for one that is not. An item is satisfied if its uses are within its bounds: at the lower one if its
dual is positive, and at the upper one if that is negative. A path leaves satisfied items so, and once all are,
complementary slackness proves that the cover is cheapest. Without costs the search is breadth first.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport next_random, word
from fastpoly.cover.model cimport Model, degree

cdef enum:
    NONE = -1


cdef struct Vertex:  # an item
    int64_t dual
    int64_t distance  # from the root of the search that last `reached` it
    int64_t reached
    int via  # the option that this search came along
    int place  # in the heap, or NONE
    int uses, low, high
    int held  # the exclusive or of its options that are taken: with one use, that option
    int side  # 1 or -1


@cython.final
cdef class BipartiteMatching:
    """BipartiteMatching(model, seed=0, costs=None).

    It `suits` if each option joins two sides or has one item, none has a colour or a weight, and sums fit 64 bits.
    """

    cdef Arena arena
    cdef Model model
    cdef word seed
    cdef int64_t* cost  # by option; NULL if all are 0
    cdef char* taken  # by option
    cdef Vertex* vertices
    cdef int* settled  # the items whose distances are final, in that order
    cdef int* heap  # the others that have been reached
    cdef int n_settled, heap_size, root
    cdef int64_t searches
    cdef int64_t length  # of the shortest path so far
    cdef int end, last  # its last item, and the option of that item alone with which it ends, or NONE
    cdef bint all_pairs  # every option has two items
    cdef readonly bint suits, failed
    cdef readonly int64_t work

    def __cinit__(self, Model model not None, word seed=0, list costs=None):
        cdef int i
        self.arena, self.model, self.seed = Arena(), model, seed
        if costs is not None and len(costs) != model.n_options:
            raise ValueError("a matching needs a cost for each option")
        for i in range(model.n_options):
            if not 1 <= model.start[i + 1] - model.start[i] <= 2:
                return
        for i in range(model.n_items):
            if model.heaviest[i] > 1:
                return
        if model.n_colors or (costs and max(max(costs), -min(costs)) * (model.n_entries + 1) >> 58):
            return
        self.taken = <char*>self.arena.take(model.n_options, 1)
        self.vertices = <Vertex*>self.arena.take(model.n_items, sizeof(Vertex))
        self.settled = <int*>self.arena.take(model.n_items, sizeof(int))
        self.heap = <int*>self.arena.take(model.n_items, sizeof(int))
        self.all_pairs = model.n_entries == 2 * <int64_t>model.n_options
        for i in range(model.n_items):
            self.vertices[i].low, self.vertices[i].high = max(model.low[i], 0), model.high[i]
        self.suits = self.find_sides()
        if self.suits and costs:
            self.cost = <int64_t*>self.arena.take(model.n_options, sizeof(int64_t))
            for i in range(model.n_options):
                self.cost[i] = costs[i]
            self.set_duals(1)
            self.set_duals(-1)

    def run(self, int64_t effort):
        """Run one slice. True when every item is satisfied, or the matching has `failed`, which is a proof."""
        cdef int64_t stop = self.work + effort
        cdef int lack
        if not self.suits:
            raise ValueError("the model is no bipartite graph")
        with nogil:
            while self.work < stop and self.root < self.model.n_items and not self.failed:
                lack = self.lack(self.root)
                if lack:
                    self.failed = not self.augment(lack * self.vertices[self.root].side)
                else:
                    self.root += 1
                self.work += 1
        return self.failed or self.root == self.model.n_items

    def options(self):
        cdef int option
        return tuple([option for option in range(self.model.n_options if self.suits else 0) if self.taken[option]])

    cdef inline int across(self, int option, int item) noexcept nogil:
        """The option's other item, or NONE."""
        cdef const int* items = self.model.item + (2 * option if self.all_pairs else self.model.start[option])
        if self.all_pairs or self.model.start[option + 1] - self.model.start[option] == 2:
            return items[0] ^ items[1] ^ item
        return NONE

    cdef inline int64_t reduced(self, int option, int item, int other) noexcept nogil:
        if self.cost == NULL:
            return 0
        return self.cost[option] - self.vertices[item].dual - (0 if other == NONE else self.vertices[other].dual)

    cdef inline int lack(self, int item) noexcept nogil:
        """1 if the item needs more uses, -1 if it needs fewer, and 0 if it is satisfied."""
        cdef const Vertex* vertex = self.vertices + item
        cdef int low = vertex.low, high = vertex.high
        return (vertex.uses < (high if vertex.dual < 0 else low)) - (vertex.uses > (low if vertex.dual > 0 else high))

    cdef bint find_sides(self) noexcept nogil:
        cdef int root, item, other, option, head = 0, tail = 0
        for root in range(self.model.n_items):
            if not self.vertices[root].side:
                self.settled[tail], self.vertices[root].side = root, 1
                tail += 1
            while head < tail:
                item = self.settled[head]
                head += 1
                for option in self.model.user[self.model.user_start[item]:self.model.user_start[item + 1]]:
                    other = self.across(option, item)
                    if other != NONE and self.vertices[other].side == self.vertices[item].side:
                        return False
                    if other != NONE and not self.vertices[other].side:
                        self.settled[tail], self.vertices[other].side = other, -self.vertices[item].side
                        tail += 1
        return True

    cdef void set_duals(self, int side) noexcept nogil:
        """Give each item of one side the most that leaves no reduced cost negative."""
        cdef int item, option
        cdef int64_t least
        for item in range(self.model.n_items):
            if self.vertices[item].side == side and degree(self.model, item):
                least = INT64_MAX if self.model.low[item] > 0 else 0
                for option in self.model.user[self.model.user_start[item]:self.model.user_start[item + 1]]:
                    least = min(least, self.reduced(option, item, self.across(option, item)))
                self.vertices[item].dual = least

    cdef bint augment(self, int taking) noexcept nogil:
        """Bring the root nearer to being satisfied. A path leaves the side `taking` by options that it takes."""
        cdef int item, head = 0
        cdef int64_t distance = 0
        self.searches += 1
        self.n_settled, self.heap_size, self.length = 0, 0, INT64_MAX
        self.reach(self.root, NONE, 0, 0, taking)
        while distance < self.length and (head < self.n_settled or self.heap_size):
            if head == self.n_settled:
                self.settle(self.heap[0])
            item = self.settled[head]
            head += 1
            distance = self.vertices[item].distance
            if distance < self.length:
                self.scan(item, distance, taking)
        if self.length == INT64_MAX:
            return False
        for item in self.settled[:self.n_settled if self.length else 0]:
            distance = max(self.length - self.vertices[item].distance, 0)
            self.vertices[item].dual += taking * self.vertices[item].side * distance
        if self.last != NONE:
            self.flip(self.last, self.end)
        item = self.end
        while item != self.root:
            item = self.flip(self.vertices[item].via, item)
        return True

    cdef inline void scan(self, int item, int64_t here, int taking) noexcept nogil:
        cdef const int* options = self.model.user + self.model.user_start[item]
        cdef int i, option, other, count = degree(self.model, item), sign = taking * self.vertices[item].side
        cdef int first = next_random(&self.seed) % count if self.seed and count else 0
        cdef int64_t distance
        cdef bint has_one = self.vertices[item].uses == 1
        self.work += 1 + count // 2
        if has_one and sign < 0:
            options, first, count = &self.vertices[item].held, 0, 1
        for i in range(first, first + count):
            option = options[i if i < count else i - count]
            if (option == self.vertices[item].held if has_one else self.taken[option] != 0) == (sign > 0):
                continue
            other = self.across(option, item)
            distance = here + sign * self.reduced(option, item, other)
            if distance >= self.length:
                continue
            if other == NONE:
                self.length, self.end, self.last = distance, item, option
            elif self.vertices[other].reached != self.searches or distance < self.vertices[other].distance:
                self.reach(other, option, distance, here, taking)

    cdef inline void reach(self, int item, int option, int64_t distance, int64_t here, int taking) noexcept nogil:
        """The path may end at the item if its bounds allow that, at the cost of bringing its dual to 0."""
        cdef Vertex* vertex = self.vertices + item
        cdef int sign = taking * vertex.side, uses = vertex.uses - (0 if option == NONE else sign)
        cdef int low = vertex.low, high = vertex.high
        cdef int64_t length = distance
        if vertex.reached != self.searches:
            vertex.reached, vertex.place = self.searches, NONE
        vertex.distance, vertex.via = distance, option
        if uses >= low if sign > 0 else uses <= high:
            if uses < high if sign > 0 else uses > low:
                length += max(-sign * vertex.dual, 0)
            if length < self.length:
                self.length, self.end, self.last = length, item, NONE
        if distance == here:
            self.settle(item)
        else:
            self.heap_size += vertex.place == NONE
            self.sift(item, self.heap_size - 1 if vertex.place == NONE else vertex.place)

    cdef inline void settle(self, int item) noexcept nogil:
        cdef int place = self.vertices[item].place
        self.settled[self.n_settled] = item
        self.n_settled += 1
        if place != NONE:
            self.heap_size -= 1
            if place < self.heap_size:
                self.sift(self.heap[self.heap_size], place)

    cdef void sift(self, int item, int place) noexcept nogil:
        """Put the item in the heap, where there is a hole at `place`."""
        cdef int64_t distance = self.vertices[item].distance
        cdef int other
        while True:
            other = (place - 1) >> 1
            if place == 0 or self.vertices[self.heap[other]].distance <= distance:
                other = 2 * place + 1
                if other + 1 < self.heap_size:
                    other += self.vertices[self.heap[other + 1]].distance < self.vertices[self.heap[other]].distance
                if other >= self.heap_size or self.vertices[self.heap[other]].distance >= distance:
                    break
            self.heap[place] = self.heap[other]
            self.vertices[self.heap[place]].place, place = place, other
            self.work += 1
        self.heap[place], self.vertices[item].place = item, place

    cdef inline int flip(self, int option, int item) noexcept nogil:
        """Take the option or give it up, and return its other item."""
        cdef int other = self.across(option, item), change = -1 if self.taken[option] else 1
        self.taken[option] ^= 1
        self.vertices[item].uses += change
        self.vertices[item].held ^= option
        if other != NONE:
            self.vertices[other].uses += change
            self.vertices[other].held ^= option
        return other
