"""Solves a Fillomino puzzle as far as the easy, medium or hard deductions go."""

cimport cython
from libc.stdint cimport int64_t, uint8_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport bit, low_bits, lowest_bit, popcount, word
from fastpoly.fillomino.deduction.marks cimport (
    BOTTLENECK,
    GIVEN,
    NO_ROOM,
    OUT_OF_REACH,
    SOUND,
    TRIAL,
    Event,
    Marks,
    cell_at,
    deduce_easily,
    index_of,
    is_single,
    is_walled,
    keep,
    open_marks,
    pop_level,
    push_level,
)

cdef enum:
    POLL_STEPS = 1 << 18  # a few milliseconds


cdef inline bint is_under_way(const Marks* m) noexcept nogil:
    return m.state == SOUND and m.blanks > 0


@cython.final
cdef class Pencil:
    """A board of pencil marks. Its Python methods name a cell by its index in reading order.

    `sizes` are the named sizes, ascending, and no region is larger than `largest`. A wall is an index, and 0
    for its right or 1 for below. `clued` is None, or the cells of which every region must hold one.
    """

    def __cinit__(self, int rows, int cols, sizes, int largest, walls, clued, int depth, poll):
        cdef Marks* m = &self.marks
        cdef int index, direction, cell
        self.arena, self.depth, self.poll = Arena(), max(depth, 0), poll
        open_marks(m, self.arena, rows, cols, sizes, largest, clued is None, self.depth + 1)
        self.queue = <int*>self.arena.take(m.cells, sizeof(int))
        self.parent = <int*>self.arena.take(m.cells, sizeof(int))
        self.weight = <int*>self.arena.take(m.cells, sizeof(int))
        self.suspects = <int*>self.arena.take(m.cells, sizeof(int))
        for index, direction in walls:
            cell = self.checked_cell(index)
            if not 0 <= direction <= 1 or not m.mark[cell + m.step[direction]].candidates:
                raise ValueError("a wall is not on the board")
            m.walls[cell] |= 1 << direction
            m.walls[cell + m.step[direction]] |= 4 << direction
            m.has_walls = True
        if clued is not None:
            self.has_clue = <uint8_t*>self.arena.take(m.cells, sizeof(uint8_t))
            for index in clued:
                self.has_clue[self.checked_cell(index)] = True

    cdef void use(self, int grade) noexcept nogil:
        cdef Marks* m = &self.marks
        cdef int place
        self.grade, self.strike_count, m.lost = grade, 0, low_bits(m.kinds)
        for place in range(m.open_count if grade > EASY else 0):
            m.doubts[m.open_cells[place]], m.survivors[m.open_cells[place]] = m.lost, 0

    cdef int deduce(self) except -1 nogil:
        deduce_easily(&self.marks)
        if self.grade >= MEDIUM:
            self.deduce_from_room()
        if self.grade >= HARD:
            self.deduce_by_trials()
        return self.stay_responsive()

    cdef int stay_responsive(self) except -1 nogil:
        if self.marks.steps >= self.next_poll:
            self.next_poll = self.marks.steps + POLL_STEPS
            with gil:
                self.poll()
        return 0

    cdef void strike_for(self, int cell, int kind, int rule, int source) noexcept nogil:
        cdef Marks* m = &self.marks
        if m.state == SOUND and m.mark[cell].candidates & bit(kind):
            if self.strikes and m.halts and (rule == TRIAL) == (self.grade == HARD):
                self.strikes[self.strike_count] = Event(cell, kind, rule, 1, source)
                self.strike_count += 1
            keep(m, cell, ~bit(kind), rule, source)

    # The medium deductions

    cdef int start_flood(self, int leader) noexcept nogil:
        """Queue and mark the cells of a fragment, and return their number."""
        cdef Marks* m = &self.marks
        cdef int place, member = leader
        m.stamp += 1
        for place in range(m.mark[leader].members):
            self.queue[place], m.reached[member] = member, m.stamp
            member = m.mark[member].next_member
        return m.mark[leader].members

    cdef int flood(self, word kind, int count, int goal) noexcept nogil:
        """Spread from the `count` queued cells until there are `goal` or more, or no room. Returns how many."""
        cdef Marks* m = &self.marks
        cdef int direction, cell, beside, place = 0
        cdef bint enters
        while place < count < goal:
            cell = self.queue[place]
            for direction in range(4):
                beside = cell + m.step[direction]
                enters = (m.mark[beside].candidates & kind != 0) & (m.reached[beside] != m.stamp)
                enters &= not is_walled(m, cell, direction)
                self.queue[count], self.parent[count] = beside, place
                m.reached[beside] = m.stamp if enters else m.reached[beside]
                count += enters
            place += 1
        m.steps += place
        return count

    cdef void check_room(self, int cell, int kind) noexcept nogil:
        """No cell of a pocket has a number that needs more cells than the pocket has."""
        cdef Marks* m = &self.marks
        cdef int place, count = self.flood(bit(kind), self.start_flood(m.mark[cell].leader), m.size_of[kind])
        for place in range(count):
            m.doubts[self.queue[place]] &= ~bit(kind)
            if count < m.size_of[kind]:
                self.strike_for(self.queue[place], kind, NO_ROOM, cell)

    cdef void check_reach(self, int cell, int kind) noexcept nogil:
        """Where no region is hidden, a cell with a number is near enough to a clue with that number."""
        cdef Marks* m = &self.marks
        cdef int direction, beside, place = 0, count = 1
        cdef int* length = self.weight  # by place: of the shortest path from `cell`, both ends included
        m.stamp += 1
        self.queue[0], length[0], m.reached[cell] = cell, 1, m.stamp
        while place < count:
            if self.has_clue[self.queue[place]]:
                return
            for direction in range(4 if length[place] < m.size_of[kind] else 0):
                beside = self.queue[place] + m.step[direction]
                if m.mark[beside].candidates & bit(kind) and m.reached[beside] != m.stamp:
                    if not is_walled(m, self.queue[place], direction):
                        self.queue[count], length[count], m.reached[beside] = beside, length[place] + 1, m.stamp
                        count += 1
            place += 1
            m.steps += 1
        self.strike_for(cell, kind, OUT_OF_REACH, cell)

    cdef int check_bottlenecks(self, int leader) except -1 nogil:
        """A numbered fragment takes a cell without which it would have too little room."""
        cdef Marks* m = &self.marks
        cdef word number = m.mark[leader].candidates
        cdef int size = m.size_of[lowest_bit(number)], members = self.start_flood(leader)
        cdef int place, suspects = 0, count = self.flood(number, members, 2 * size - members + 1)
        for place in range(count):
            self.weight[place] = 1
        for place in range(count - 1, members - 1, -1):
            self.weight[self.parent[place]] += self.weight[place]
        for place in range(members, min(size, count)):  # a bottleneck cuts the flood's tree short too
            if count - self.weight[place] < size and m.mark[self.queue[place]].candidates != number:
                self.suspects[suspects] = self.queue[place]
                suspects += 1
        for place in range(suspects):
            self.start_flood(leader)
            m.reached[self.suspects[place]] = m.stamp
            if self.flood(number, members, size) < size:
                keep(m, self.suspects[place], number, BOTTLENECK, leader)
                break
            self.stay_responsive()
        return 0

    cdef int deduce_from_room(self) except -1 nogil:
        """Go over the open cells in rounds, from the list's end, so that its shrinking skips none."""
        cdef Marks* m = &self.marks
        cdef word lost, kinds
        cdef int place, cell
        while m.lost and is_under_way(m):
            lost, m.lost, place = m.lost, 0, m.open_count - 1
            while place >= 0 and is_under_way(m):
                cell = m.open_cells[place]
                if m.mark[cell].leader == cell and is_single(m.mark[cell].candidates):
                    if m.mark[cell].candidates & lost:
                        self.check_bottlenecks(cell)
                        deduce_easily(m)
                place = min(place, m.open_count) - 1
            place = m.open_count - 1
            while place >= 0 and is_under_way(m):
                cell = m.open_cells[place]
                while m.doubts[cell] & m.mark[cell].candidates and m.state == SOUND:
                    self.check_room(cell, lowest_bit(m.doubts[cell] & m.mark[cell].candidates))
                kinds = m.mark[cell].candidates & lost if self.has_clue else 0
                while kinds:
                    self.check_reach(cell, lowest_bit(kinds))
                    kinds &= kinds - 1
                deduce_easily(m)
                place = min(place, m.open_count) - 1
                self.stay_responsive()
            m.steps += m.open_count >> 1
        return 0

    # The hard deduction

    cdef bint survives(self, int cell, int kind) noexcept nogil:
        """Whether the easy deductions accept this candidate. Then they accept all that it leads to."""
        cdef Marks* m = &self.marks
        cdef int index, changed, first = m.saved_count
        push_level(m)
        m.in_trial = True
        keep(m, cell, bit(kind), GIVEN, cell)
        deduce_easily(m)
        cdef bint sound = m.state == SOUND
        for index in range(first, m.saved_count if sound else 0):
            changed = m.saved[index].cell
            if is_single(m.mark[changed].candidates):
                m.survivors[changed] |= m.mark[changed].candidates
        m.in_trial = False
        pop_level(m)
        return sound

    cdef int run_trials(self) except -1 nogil:
        """Try each candidate that is not a survivor. Returns whether any was struck."""
        cdef Marks* m = &self.marks
        cdef bint struck = False
        cdef int cell, place = m.open_count - 1
        cdef word untried
        m.steps += m.open_count >> 2
        while place >= 0 and is_under_way(m):
            cell = m.open_cells[place]
            untried = m.mark[cell].candidates & ~m.survivors[cell]
            if is_single(m.mark[cell].candidates) or not untried:
                place -= 1
            elif not self.survives(cell, lowest_bit(untried)):
                self.strike_for(cell, lowest_bit(untried), TRIAL, m.broken_at)
                deduce_easily(m)
                struck, place = True, min(place, m.open_count - 1)
            self.stay_responsive()
        return struck

    cdef int deduce_by_trials(self) except -1 nogil:
        cdef Marks* m = &self.marks
        cdef int cell
        while True:
            while self.run_trials():
                self.deduce_from_room()
            if self.grade == HARD_NEARBY:
                return 0
            for cell in m.open_cells[:m.open_count]:
                m.survivors[cell] = 0
            if not self.run_trials():
                return 0
            self.deduce_from_room()

    # For Python

    cdef int checked_cell(self, int index) except -1:
        if not 0 <= index < self.marks.rows * self.marks.cols:
            raise ValueError("a cell is not on the board")
        return cell_at(&self.marks, index)

    cdef list listed(self, const Event* events, int count):
        cdef Marks* m = &self.marks
        return [
            (index_of(m, event.cell), 0 if bit(event.kind) == m.other else m.size_of[event.kind], event.rule,
             event.members, index_of(m, event.source))
            for event in events[:count]
        ]

    def write(self, int index, int size):
        """Give a cell a number."""
        if not 0 < size <= self.marks.cells:
            raise ValueError("a number is out of range")
        keep(&self.marks, self.checked_cell(index), self.marks.exactly[size], GIVEN, self.checked_cell(index))

    def strike(self, int index, int size):
        """Take a candidate from a cell. The size 0 stands for those that are not named."""
        if not 0 <= size <= self.marks.cells:
            raise ValueError("a number is out of range")
        cdef word kind = self.marks.exactly[size] if size else self.marks.other
        keep(&self.marks, self.checked_cell(index), ~kind, GIVEN, self.checked_cell(index))

    def settle(self, int grade):
        """Use the deductions of this grade until nothing more follows."""
        self.use(grade)
        with nogil:
            self.deduce()

    @property
    def blanks(self):
        return self.marks.blanks

    def narrowest_blank(self):
        """The first of the blanks with the fewest candidates, or -1."""
        cdef int index, choices, best = -1, fewest = 65
        for index in range(self.marks.rows * self.marks.cols):
            choices = popcount(self.marks.mark[cell_at(&self.marks, index)].candidates)
            if 1 < choices < fewest:
                best, fewest = index, choices
        return best

    def keep_events(self):
        """From now on, note the cells that deductions number, and what a search for one number strikes."""
        self.marks.numbered = <Event*>self.arena.take(self.marks.cells, sizeof(Event))
        self.strikes = <Event*>self.arena.take(<int64_t>self.marks.cells * self.marks.kinds, sizeof(Event))

    def take_numbered(self):
        """The cells numbered since the last call, each as (index, size, rule, members, source)."""
        count, self.marks.numbered_count = self.marks.numbered_count, 0
        return self.listed(self.marks.numbered, count)

    def struck(self):
        """What the hardest deductions of the last `settle` struck, in the same form."""
        return self.listed(self.strikes, self.strike_count)

    def push(self):
        """Begin a level, after `settle`. Within one, all work halts as soon as a cell is numbered."""
        if self.marks.level >= self.depth or self.marks.state != SOUND or self.marks.numbered == NULL:
            raise ValueError("a level cannot begin now")
        push_level(&self.marks)
        self.marks.halts, self.marks.numbered_count = True, 0

    def pop(self):
        """Take back all that was marked since the last `push`."""
        if self.marks.level == 0:
            raise ValueError("there is no level to take back")
        pop_level(&self.marks)
        self.marks.halts, self.marks.numbered_count = self.marks.level > 0, 0
