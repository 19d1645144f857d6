"""The bitset engine: the live options are a bitset, and an item's branches are found by popcount.

Each item, and each colour of an item, has a column: the set of the options that hold it. As the live options
thin out they are packed again, in the same order, into fewer words. A node pays for that only once its
subtree has cost as much as the packing will.
"""

cimport cython
from libc.stdint cimport INT32_MAX, INT64_MAX, int64_t
from libc.string cimport memset

from fastpoly._core.bits cimport (
    bit, clear_bit, has_bit, low_bits, lowest_bit, on_avx2, on_avx512, on_baseline, popcount, set_bit, word,
    words_for,
)
from fastpoly._core.frozen cimport FEW_ITEMS
from fastpoly.cover.kernels.backtrack.covertree cimport CoverTree, overflows, spare_branches
from fastpoly._core.cpu cimport AVX2, AVX512, cpu_path
from fastpoly.cover.model cimport SECONDARY, Model
from fastpoly._core.tree cimport NO_CHOICE, SOLVED

cdef enum:
    BLOCK = 4  # words; a set is 1 word, 2 words or whole blocks
    ANY_WIDTH = 0  # as a `width`: more than one block
    MOST_PACKS = 32
    EXAMINE = -1  # as a `branch`: find the node's branches, and take none


cdef struct Span:
    int first, end  # the words, in whole blocks, outside which a column is empty
    int64_t packing  # the column holds something only if this is its pack's


cdef struct Pack:
    int words
    int64_t packing  # counts the times that it was filled
    int* option  # by bit
    word* columns
    Span* spans


cdef struct Level:
    Pack* pack
    word* live
    word* open  # by item: the primary items that may be used again
    int item, n_live  # the item to branch on, and its live options
    int used_before  # its uses, while the branch that closes it is taken
    bint overflowed  # the node was reached by an option that does not fit, and which was not applied
    int width  # the result of `branches`
    int64_t entered, patience  # packing is considered once the work since `entered` passes `patience`


cdef inline int padded(Py_ssize_t options) noexcept nogil:
    cdef int words = max(words_for(options), 1)
    return words if words <= 2 else (words + BLOCK - 1) & -BLOCK


cdef inline word* column_of(Pack* pack, int column, int width) noexcept nogil:
    return pack.columns + <Py_ssize_t>column * (width or pack.words)


cdef inline int count_live(Level* level, int item, int width, int64_t* words) noexcept nogil:
    """The live options of an item. `words` gains the number of words read."""
    cdef const word* column = column_of(level.pack, item, width)
    cdef Span span
    cdef word count = 0
    cdef Py_ssize_t i
    if width == ANY_WIDTH:
        span = level.pack.spans[item]
        words[0] += span.end - span.first + BLOCK
        for i in range(span.first, span.end):
            count += popcount(column[i] & level.live[i])
    else:
        words[0] += width + 1
        for i in range(width):
            count += popcount(column[i] & level.live[i])
    return count


cdef inline void strike(Level* level, int item, int spared, int width) noexcept nogil:
    """Remove the item's options, but for those in the column `spared`, unless that is negative."""
    cdef const word* column = column_of(level.pack, item, width)
    cdef const word* same
    cdef word* live = level.live
    cdef Py_ssize_t i, first = 0, end = width
    if width == ANY_WIDTH:
        first, end = level.pack.spans[item].first, level.pack.spans[item].end
    if spared < 0:
        for i in range(first, end):
            live[i] &= ~column[i]
    else:
        same = column_of(level.pack, spared, width)
        for i in range(first, end):
            live[i] &= ~column[i] | same[i]


cdef inline int strike_through(Level* level, int item, int branch, int width) noexcept nogil:
    """Remove the item's live options up to and with number `branch`, and return that one."""
    cdef const word* column = column_of(level.pack, item, width)
    cdef int i = level.pack.spans[item].first if width == ANY_WIDTH else 0
    cdef word options = column[i] & level.live[i]
    while width != 1 and popcount(options) <= branch:
        branch -= popcount(options)
        level.live[i] ^= options
        i += 1
        options = column[i] & level.live[i]
    cdef word later = options
    for _ in range(branch):
        later &= later - 1
    level.live[i] ^= options ^ (later & (later - 1))
    return level.pack.option[i * 64 + lowest_bit(later)]


@cython.final
cdef class BitsetTree(CoverTree):
    """BitsetTree(model, in_order=False). With `in_order`, an item's options are tried in the model's order."""

    cdef Pack packs[MOST_PACKS]  # each has room for half the words of the one before
    cdef Level* levels
    cdef word* is_bounded  # by item
    cdef int item_words, path
    cdef int enough  # the search for an item ends at one with no more branches than this

    def __cinit__(self, Model model not None, *, bint in_order=False):
        cdef int item, words = padded(model.n_options)
        cdef Py_ssize_t depth
        self.path = cpu_path()
        self.enough = model.n_primary > FEW_ITEMS
        self.item_words = words_for(model.n_items)
        self.is_bounded = <word*>self.arena.take(self.item_words, sizeof(word))
        self.levels = <Level*>self.arena.take(self.max_depth + 1, sizeof(Level))
        cdef word* sets = <word*>self.arena.take(self.max_depth + 1, (words + self.item_words) * sizeof(word))
        for depth in range(self.max_depth + 1):
            self.levels[depth].live = sets + depth * (words + self.item_words)
            self.levels[depth].open = self.levels[depth].live + words
        self.allocate_packs(words)
        for item in range(self.n_bounded):
            set_bit(self.is_bounded, self.bounded[item])
        for item in range(model.n_items):
            if model.low[item] != SECONDARY and model.high[item]:
                set_bit(self.levels[0].open, item)
        self.list_options(self.packs[0].option, in_order)
        self.fill(self.levels, self.packs, model.n_options)
        for item in range(model.n_items):
            if model.high[item] == 0 and model.supply[item]:
                strike(self.levels, item, -1, ANY_WIDTH if words > BLOCK else words)

    cdef int list_options(self, int* options, bint in_order) except -1:
        """Grouping the options by their first primary item keeps the spans of the columns short."""
        cdef char* listed = <char*>self.arena.take(self.model.n_options, 1)
        cdef int item, option, count = 0
        for item in range(0 if in_order else self.model.n_items):
            if self.model.low[item] != SECONDARY:
                for option in self.model.user[self.model.user_start[item]:self.model.user_start[item + 1]]:
                    if not listed[option]:
                        options[count], listed[option] = option, True
                        count += 1
        for option in range(self.model.n_options):
            if not listed[option]:
                options[count] = option
                count += 1
        return 0

    cdef int allocate_packs(self, int words) except -1:
        cdef Py_ssize_t columns = self.model.n_items + self.model.n_colors
        cdef Pack* pack = self.packs
        while words:
            pack.option = <int*>self.arena.take(words, 64 * sizeof(int))
            pack.columns = <word*>self.arena.take(columns, words * sizeof(word))
            pack.spans = <Span*>self.arena.take(columns, sizeof(Span))
            pack += 1
            words //= 2
        return 0

    cdef inline Span* begin_column(self, Pack* pack, int column, int first) noexcept nogil:
        cdef Span* span = pack.spans + column
        if span.packing != pack.packing:
            span.first = span.end = first
            span.packing = pack.packing
            if pack.packing > 1:  # new memory is zero, and costs nothing until it is touched
                memset(column_of(pack, column, ANY_WIDTH), 0, pack.words * sizeof(word))
                self.work += pack.words // 16
        return span

    cdef inline void enter(self, Pack* pack, int column, int place) noexcept nogil:
        cdef int block = (place >> 6) & -BLOCK
        self.begin_column(pack, column, block).end = block + BLOCK
        set_bit(column_of(pack, column, ANY_WIDTH), place)

    cdef void fill(self, Level* level, Pack* pack, int count) noexcept nogil:
        """Make the columns of a pack whose `count` options are listed, all of them live at `level`."""
        cdef int place, entry, item, i
        cdef word items
        pack.words = padded(count)
        pack.packing += 1
        for place in range(count):
            for entry in range(self.model.start[pack.option[place]], self.model.start[pack.option[place] + 1]):
                item = self.model.item[entry]
                self.enter(pack, item, place)
                if self.model.n_colors and self.model.low[item] == SECONDARY and self.model.mark[entry]:
                    self.enter(pack, self.model.n_items + self.model.mark[entry] - 1, place)
        for i in range(self.item_words):
            items = level.open[i]
            while items:
                self.begin_column(pack, i * 64 + lowest_bit(items), 0)
                items &= items - 1
        level.pack = pack
        for i in range(pack.words):
            level.live[i] = low_bits(max(count - 64 * i, 0))

    cdef inline void consider_packing(self, Level* level) noexcept nogil:
        cdef Pack* pack = level.pack
        cdef int i, count = 0
        cdef word options
        for i in range(pack.words):
            count += popcount(level.live[i])
        cdef int64_t cost = <int64_t>count * self.model.n_entries // self.model.n_options
        level.patience = INT64_MAX if 2 * padded(count) > pack.words else 2 * cost
        if self.work - level.entered <= level.patience:
            return
        count = 0
        for i in range(pack.words):
            options = level.live[i]
            while options:
                pack[1].option[count] = pack.option[i * 64 + lowest_bit(options)]
                count += 1
                options &= options - 1
        self.fill(level, pack + 1, count)
        self.work += cost // 2
        level.patience = INT64_MAX

    cdef inline void choose_item(self, Level* level, int width) noexcept nogil:
        """The first open item with few enough branches, or else the first with the fewest."""
        cdef int i, item, branches, best = -1, fewest = INT32_MAX
        cdef int64_t words = 0
        cdef word items
        for i in range(self.item_words):
            items = level.open[i]
            while items and fewest > self.enough:
                item = i * 64 + lowest_bit(items)
                items &= items - 1
                branches = count_live(level, item, width, &words)
                if self.is_bounded[i] & bit(item):
                    branches += spare_branches(self, item)
                best = item if branches < fewest else best
                fewest = min(fewest, branches)
        level.item = best
        level.width = SOLVED if best < 0 else max(fewest, 0)
        if level.width > 0:
            level.n_live = fewest - spare_branches(self, best) if has_bit(self.is_bounded, best) else fewest
        self.work += 4 + (words + self.item_words) // 8
        level.entered = self.work
        level.patience = INT64_MAX if width == 1 else 8 * level.pack.words

    cdef inline void take_branch(self, Level* level, int branch, int width) noexcept nogil:
        cdef Level* child = level + 1
        cdef int i, option = NO_CHOICE
        child.pack = level.pack
        child.overflowed = False
        for i in range(width or level.pack.words):
            child.live[i] = level.live[i]
        for i in range(self.item_words):
            child.open[i] = level.open[i]
        if branch == level.n_live:
            level.used_before = self.used[level.item]
            self.used[level.item] = self.model.high[level.item]
            clear_bit(child.open, level.item)
            strike(child, level.item, -1, width)
        else:
            option = strike_through(child, level.item, branch, width)
            child.overflowed = self.n_bounded and overflows(self, option)
            if not child.overflowed:
                self.apply(child, option, width)
        self.choice[self.depth] = option
        self.depth += 1

    cdef inline void apply(self, Level* level, int option, int width) noexcept nogil:
        cdef int entry, item, mark, first = self.model.start[option], end = self.model.start[option + 1]
        for entry in range(first, end):
            item, mark = self.model.item[entry], self.model.mark[entry]
            if self.n_bounded and has_bit(self.is_bounded, item):
                self.used[item] += 1 + mark
                if self.used[item] < self.model.high[item]:
                    continue
                mark = 0
            clear_bit(level.open, item)
            strike(level, item, self.model.n_items + mark - 1 if mark else -1, width)
        self.work += (end - first) * ((width or level.pack.words) + 8) // 24

    cdef inline void act_with(self, Level* level, int branch, int width) noexcept nogil:
        if branch == EXAMINE:
            self.choose_item(level, width)
        else:
            self.take_branch(level, branch, width)

    cdef inline void act(self, int branch) noexcept nogil:
        """Examine the node or take a branch, in code compiled for the width of its pack."""
        cdef Level* level = self.levels + self.depth
        if branch != EXAMINE and self.work - level.entered > level.patience:
            self.consider_packing(level)
        if level.pack.words == 1:
            self.act_with(level, branch, 1)
        elif level.pack.words == 2:
            self.act_with(level, branch, 2)
        elif level.pack.words == BLOCK:
            self.act_with(level, branch, BLOCK)
        else:
            self.act_with(level, branch, ANY_WIDTH)

    cdef inline void dispatch(self, int branch) noexcept nogil:
        if self.path == AVX512:
            act_avx512(self, branch)
        elif self.path == AVX2:
            act_avx2(self, branch)
        else:
            act_baseline(self, branch)

    cdef int branches(self) noexcept nogil:
        if self.levels[self.depth].overflowed:
            return 0
        self.dispatch(EXAMINE)
        return self.levels[self.depth].width

    cdef void descend(self, int branch) noexcept nogil:
        self.dispatch(branch)

    cdef void ascend(self) noexcept nogil:
        self.depth -= 1
        cdef Level* level = self.levels + self.depth
        cdef int entry, option = self.choice[self.depth]
        if option == NO_CHOICE:
            self.used[level.item] = level.used_before
        elif self.n_bounded and not level[1].overflowed:
            for entry in range(self.model.start[option], self.model.start[option + 1]):
                if has_bit(self.is_bounded, self.model.item[entry]):
                    self.used[self.model.item[entry]] -= 1 + self.model.mark[entry]

    cdef void write_key(self, word* key) noexcept nogil:
        cdef Level* level = self.levels + self.depth
        cdef Py_ssize_t i, words = words_for(self.model.n_options)
        cdef word options
        memset(key, 0, words * sizeof(word))
        for i in range(level.pack.words):
            options = level.live[i]
            while options:
                set_bit(key, level.pack.option[i * 64 + lowest_bit(options)])
                options &= options - 1
        self.write_bounds(key + words)


cdef on_baseline act_baseline(BitsetTree tree, int branch) noexcept nogil:
    tree.act(branch)


cdef on_avx2 act_avx2(BitsetTree tree, int branch) noexcept nogil:
    tree.act(branch)


cdef on_avx512 act_avx512(BitsetTree tree, int branch) noexcept nogil:
    tree.act(branch)
