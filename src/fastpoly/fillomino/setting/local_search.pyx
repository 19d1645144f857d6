"""Local search over a Fillomino solution and its clues, for a puzzle that chosen deductions finish.

It is simulated annealing at a fixed temperature (the Metropolis algorithm), with moves that redraw regions.

A group is a set of cells that are clues or blanks together, for the sake of symmetry. A pass cuts the groups in
halves, again and again, and works on each half with the clues of the other written in. So it ends at a window
of neighbouring groups with all that the other clues imply already marked, and a change there is quick to judge.
"""

cimport cython
from libc.stdlib cimport qsort

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport popcount, word
from fastpoly.fillomino.deduction.marks cimport GIVEN, Marks, is_single, keep, pop_level, push_level
from fastpoly.fillomino.deduction.pencil cimport EASY, MEDIUM, Pencil
from fastpoly.fillomino.setting.draft cimport (
    Draft,
    below,
    open_draft,
    redraw,
    size_chi_square,
    toggle_clue,
    undo_redraw,
)

cdef enum:
    MOST_WINDOW_GROUPS = 32
    BLANK_WEIGHT = 6  # a blank counts for as much as so many candidates

cdef struct Group:
    int[4] cells
    int size
    int rank  # orders the groups while they are being halved

cdef struct Tuning:  # as in tuning.py
    int window
    int changes
    double temperature
    double size_weight
    double hidden_weight
    double hidden_share
    double residual_weight
    double difficulty_bonus
    int most_blanks

cdef enum Task:
    DROP
    IMPROVE
    FIT


cdef int by_rank(const void* one, const void* another) noexcept nogil:
    cdef const Group* a = <const Group*>one
    cdef const Group* b = <const Group*>another
    return a.rank - b.rank if a.rank != b.rank else a.cells[0] - b.cells[0]


@cython.final
cdef class ClueSearch:
    """One draft. `numbers` is its first solution in reading order, and `groups` cut up the indices there.

    The groups with a cell in `given` start as clues. `pencil` is blank, and has a level for each halving.
    """

    cdef Arena arena
    cdef Pencil pencil
    cdef Marks* marks
    cdef Draft draft
    cdef Group* groups
    cdef int group_count
    cdef Tuning tuning
    cdef Task task
    cdef Group* window
    cdef int window_size
    cdef bint needs_strongest  # whether the window's clues, as last written, needed the strongest deductions
    cdef double bonus  # what the window has earned by that, before this change
    cdef word toggled  # the groups of the window that this change has made clues or blanks

    def __cinit__(self, Pencil pencil not None, numbers, groups, given, sizes, odds, word seed):
        cdef Group* group
        self.arena, self.pencil, self.marks = Arena(), pencil, &pencil.marks
        indices = sorted([index for members in groups for index in members])
        if indices != list(range(self.marks.rows * self.marks.cols)) or len(numbers) != len(indices):
            raise ValueError("the groups or the numbers do not cover the board")
        if not all([0 < len(members) <= 4 for members in groups]) or pencil.depth <= len(groups).bit_length():
            raise ValueError("a group is too large, or the pencil has too few levels")
        open_draft(&self.draft, self.arena, self.marks, numbers, sizes, odds, seed)
        self.groups = <Group*>self.arena.take(len(groups), sizeof(Group))
        for members in groups:
            group = &self.groups[self.group_count]
            self.group_count += 1
            for index in members:
                group.cells[group.size] = pencil.checked_cell(index)
                group.size += 1
            if members[0] in given:
                self.toggle(group)
        pencil.settle(EASY)

    # Clues

    cdef inline bint is_given(self, Group* group) noexcept nogil:
        return self.draft.is_clue[group.cells[0]]

    cdef inline void toggle(self, Group* group) noexcept nogil:
        cdef int cell
        for cell in group.cells[:group.size]:
            toggle_clue(&self.draft, cell)

    cdef int write(self, Group* groups, int count) except -1 nogil:
        """Write in the clues among these groups, and deduce what follows."""
        cdef int index, cell
        for index in range(count):
            if self.is_given(&groups[index]):
                for cell in groups[index].cells[:groups[index].size]:
                    keep(self.marks, cell, self.marks.exactly[self.draft.size[cell]], GIVEN, cell)
        return self.pencil.deduce()

    # Passes

    cdef void order_across(self, Group* groups, int count) noexcept nogil:
        """Sort the groups along the best of a few random directions: that in which they spread furthest."""
        cdef int _, index, down, across, rank, least, most, stride = self.marks.cols + 1
        cdef int best_down = 0, best_across = 0, best_spread = -1
        for _ in range(3):
            down = below(&self.draft, 33) - 16
            across = 16 - max(down, -down) if below(&self.draft, 2) else max(down, -down) - 16
            least, most = 1 << 30, -(1 << 30)
            for index in range(count):
                rank = groups[index].cells[0] // stride * down + groups[index].cells[0] % stride * across
                least, most = min(least, rank), max(most, rank)
            if most - least > best_spread:
                best_down, best_across, best_spread = down, across, most - least
        for index in range(count):
            rank = groups[index].cells[0]
            groups[index].rank = rank // stride * best_down + rank % stride * best_across
        qsort(groups, count, sizeof(Group), by_rank)

    cdef int visit(self, Group* groups, int count) except -1 nogil:
        """Do the task on these groups. The marks hold the clues of all the others."""
        cdef int half = count // 2
        if self.task == DROP and not self.any_given(groups, count):
            return 0
        if self.task == DROP and count == 1:
            self.drop_if_spare(groups)
        elif self.task != DROP and count <= self.tuning.window:
            self.search_window(groups, count)
        else:
            self.order_across(groups, count)
            self.visit_beside(groups + half, count - half, groups, half)
            self.visit_beside(groups, half, groups + half, count - half)
        return 0

    cdef int visit_beside(self, Group* given, int given_count, Group* groups, int count) except -1 nogil:
        push_level(self.marks)
        self.write(given, given_count)
        self.visit(groups, count)
        pop_level(self.marks)
        return 0

    cdef bint any_given(self, Group* groups, int count) noexcept nogil:
        cdef int index
        for index in range(count):
            if self.is_given(&groups[index]):
                return True
        return False

    cdef void drop_if_spare(self, Group* group) noexcept nogil:
        if self.marks.blanks == 0:
            self.toggle(group)
            if self.draft.hidden and not self.tuning.hidden_share:
                self.toggle(group)

    # The search in a window

    cdef double cost(self) noexcept nogil:
        cdef Draft* d = &self.draft
        cdef double wanted = self.tuning.hidden_share * d.regions
        cdef double hidden = (d.hidden - wanted) * (d.hidden - wanted) / (wanted + 1) if wanted else d.hidden
        return d.clues + self.tuning.size_weight * size_chi_square(d) + self.tuning.hidden_weight * hidden

    cdef double threshold(self) noexcept nogil:
        """A random rise in cost to put up with: each further `temperature` is half as likely."""
        cdef double rise = below(&self.draft, 1024) / 1024.0
        while below(&self.draft, 2):
            rise += 1
        return rise * self.tuning.temperature

    cdef int search_window(self, Group* groups, int count) except -1 nogil:
        cdef int _, cell, index, residual = 0
        self.window, self.window_size = groups, count
        for index in range(count):
            for cell in groups[index].cells[:groups[index].size]:
                self.draft.is_free[cell] = True
        if self.task == FIT:
            residual = self.residual()
        else:
            push_level(self.marks)
            self.write_in_window(groups, count)
            pop_level(self.marks)
            self.bonus = self.tuning.difficulty_bonus * self.needs_strongest
        for _ in range(self.tuning.changes * count):
            if self.task == FIT:
                residual = self.try_to_fit(residual)
            else:
                self.try_to_improve()
            self.marks.steps += 8 + self.draft.steps
            self.draft.steps = 0
        for index in range(count):
            for cell in groups[index].cells[:groups[index].size]:
                self.draft.is_free[cell] = False
        return self.pencil.stay_responsive()

    cdef inline bint redraw_window(self) noexcept nogil:
        cdef Group* group = &self.window[below(&self.draft, self.window_size)]
        return redraw(&self.draft, group.cells[below(&self.draft, group.size)])

    cdef inline void toggle_in_window(self, int place) noexcept nogil:
        self.toggle(&self.window[place])
        self.toggled ^= (<word>1) << place

    cdef bint drop_any(self) noexcept nogil:
        cdef int place, chosen = -1, seen = 0
        for place in range(self.window_size):
            if self.is_given(&self.window[place]):
                seen += 1
                chosen = place if below(&self.draft, seen) == 0 else chosen
        if seen:
            self.toggle_in_window(chosen)
        return seen > 0

    cdef int useful_group(self) noexcept nogil:
        """A random group of the window with a cell that needs a clue, the more the likelier; or -1."""
        cdef Draft* d = &self.draft
        cdef int place, cell, use, chosen = -1, total = 0
        for place in range(self.window_size):
            use = 0
            for cell in self.window[place].cells[:self.window[place].size]:
                if d.hidden and not self.tuning.hidden_share:
                    use += d.clues_in[d.head[cell]] == 0
                elif not self.toggled >> place & 1:
                    use += not is_single(self.marks.mark[cell].candidates)
            total += use * use
            if use and below(d, total) < use * use:
                chosen = place
        return chosen

    cdef int write_in_window(self, Group* groups, int count) except -1 nogil:
        """As `write`, but the strongest deductions, which are the slowest, run only if few cells are left."""
        cdef int grade = self.pencil.grade
        self.pencil.grade = MEDIUM if grade > MEDIUM else EASY
        self.write(groups, count)
        self.pencil.grade, self.needs_strongest = grade, False
        if grade > EASY and 0 < self.marks.blanks <= self.tuning.most_blanks:
            self.pencil.deduce()
            self.needs_strongest = self.marks.blanks == 0
        return 0

    cdef int complete(self, double limit) except -1 nogil:
        """Add clues until the puzzle is finished. Whether that can be done within a cost of `limit`."""
        cdef int place
        self.write_in_window(self.window, self.window_size)
        while self.marks.blanks or (self.draft.hidden and not self.tuning.hidden_share):
            place = self.useful_group()
            if place < 0:
                return False
            self.toggle_in_window(place)
            if self.cost() > limit:
                return False
            self.write_in_window(&self.window[place], 1)
        return True

    cdef int try_to_improve(self) except -1 nogil:
        """Redraw a few regions, or drop a few clues, or both. Keep that if few clues make it solvable again."""
        cdef double most_bonus = self.tuning.difficulty_bonus if self.pencil.grade > EASY else 0
        cdef double limit = self.cost() - self.bonus + self.threshold()
        cdef bint redrawn = below(&self.draft, 4) != 0 and self.redraw_window(), accepted = False
        cdef int _, place
        self.toggled = 0
        for _ in range(below(&self.draft, 2) + (not redrawn)):
            self.drop_any()
        if (redrawn or self.toggled) and self.cost() - most_bonus <= limit:
            push_level(self.marks)
            accepted = self.complete(limit + most_bonus) and self.cost() - most_bonus * self.needs_strongest <= limit
            pop_level(self.marks)
        if accepted:
            self.bonus = most_bonus * self.needs_strongest
        else:
            for place in range(self.window_size):
                if self.toggled >> place & 1:
                    self.toggle(&self.window[place])
            if redrawn:
                undo_redraw(&self.draft)
        return 0

    cdef int residual(self) except -1 nogil:
        """How far the deductions are from finishing the puzzle: in blanks, and in the candidates that these have."""
        cdef Marks* m = self.marks
        cdef int cell
        push_level(m)
        self.write(self.window, self.window_size)
        cdef int residual = BLANK_WEIGHT * m.blanks
        for cell in m.open_cells[:m.open_count]:
            residual += popcount(m.mark[cell].candidates) - 1
        m.steps += m.open_count >> 4
        pop_level(m)
        return residual

    cdef int try_to_fit(self, int residual) except -1 nogil:
        """Redraw a few regions, and keep that unless the same clues leave a greater residual. Returns the residual."""
        cdef double limit = self.cost() + self.tuning.residual_weight * residual + self.threshold()
        cdef int left
        if not self.redraw_window():
            return residual
        if self.cost() <= limit:
            left = self.residual() if self.clues_changed() else residual
            if self.cost() + self.tuning.residual_weight * left <= limit:
                return left
        undo_redraw(&self.draft)
        return residual

    cdef bint clues_changed(self) noexcept nogil:
        cdef int cell
        for cell in self.draft.patch[:self.draft.patch_size]:
            if self.draft.is_clue[cell] and self.draft.size[cell] != self.draft.former[cell]:
                return True
        return False

    # For Python

    cdef int begin(self, int grade, tuning) except -1:
        """Push a level with what the deductions of `grade` make of a blank board."""
        self.tuning = tuning._asdict()
        if not 0 < self.tuning.window <= MOST_WINDOW_GROUPS or self.marks.level:
            raise ValueError("the window is out of range, or a pass was broken off")
        with nogil:
            push_level(self.marks)
            self.pencil.use(grade)
            self.pencil.deduce()
        return 0

    cdef int run_pass(self, Task task, int grade, tuning) except -1:
        self.begin(grade, tuning)
        self.task = task
        with nogil:
            self.visit(self.groups, self.group_count)
            pop_level(self.marks)
        return 0

    def drop(self, int grade, tuning):
        """Drop each group of clues in turn, if the deductions of `grade` can do without it."""
        self.run_pass(DROP, grade, tuning)

    def improve(self, int grade, tuning):
        """Search once in every window, among the puzzles that the deductions of `grade` finish."""
        self.run_pass(IMPROVE, grade, tuning)

    def fit(self, int grade, tuning):
        """Search once in every window, for numbers that let the present places of the clues say more."""
        self.run_pass(FIT, grade, tuning)

    def drop_cheapest(self, int grade, tuning):
        """Drop the group of clues that is missed least, even if the deductions of `grade` then fall short."""
        cdef int index, cheapest = -1
        cdef double cost, least = 0
        self.begin(grade, tuning)
        self.window, self.window_size = self.groups, self.group_count
        for index in range(self.group_count):
            if self.is_given(&self.groups[index]):
                self.toggle(&self.groups[index])
                cost = self.cost() + self.tuning.residual_weight * self.residual()
                self.toggle(&self.groups[index])
                if cheapest < 0 or cost < least:
                    cheapest, least = index, cost
        pop_level(self.marks)
        if cheapest >= 0:
            self.toggle(&self.groups[cheapest])

    def numbers(self):
        """The solution in reading order."""
        return [size for size in self.draft.size[:self.marks.cells] if size > 0]

    def clues(self):
        """The puzzle in reading order, with 0 for a blank."""
        cdef Draft* d = &self.draft
        return [d.size[cell] * d.is_clue[cell] for cell in range(self.marks.cells) if d.size[cell] > 0]

    @property
    def hidden(self):
        """How many regions have no clue."""
        return self.draft.hidden

    @property
    def work(self):
        """The steps spent so far."""
        return self.marks.steps
