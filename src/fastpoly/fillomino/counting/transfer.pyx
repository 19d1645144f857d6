"""Counting Fillomino grids by carrying frontiers across the board, one cell at a time.

Layer n holds frontiers after n cells, each weighted by the number of ways to reach it. The count is always
the tally plus, over every record of every layer, its weight times the ways to finish from its frontier.

With memory to spare, one layer is used up while the next fills. When the next is full, it is carried to the
end of the board first, and the rest of its source waits. That merges fewer frontiers, and loses none.
"""

cimport cython
from libc.string cimport memcpy, memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport bit, lowest_bit, on_avx2, on_baseline, prefetch, set_bit, word, words_for
from fastpoly._core.cpu cimport AVX2, cpu_path
from fastpoly.fillomino.counting.frontier cimport (
    Board, announce, copy_slots, decode, encode, form_part, key_bits, mirror, part_at, retire, seat,
    simplify, sizes_of, slot_words,
)
from fastpoly._core.layers cimport (
    BATCH, MOST_RECORDS, Layer, bytes_held, capacity_within, drop_index, fit_index, index_some,
    merge_arrivals, record_at, record_bytes, set_capacity,
)
from fastpoly._core.limbs cimport add_limbs, int_to_words, words_to_int

MAX_WIDTH = 32  # two sets of slots share a word of the key
MAX_CELLS = 10_000

cdef enum:
    OVERDRAFT = 32 << 20  # bytes past the budget, as each layer needs room for a few records to go on at all
    LOOK_AHEAD = 8  # records
    LONGEST_HEAD_START = 1 << 20  # steps

# The filling of one cell.
ctypedef struct Move:
    int col
    word touched  # the slots of the cells above it and to its left
    word retired  # those of them that have no other empty neighbour
    word symmetric  # a range of slots that the empty cells, after this move, see the same way in reverse; or 0

ctypedef struct Count:
    Board board
    Move* moves
    bint eager  # a new part chooses its final size at once, and does not keep a set of them
    Py_ssize_t most_children  # of one frontier

    Layer* layers  # one for each number of cells filled; the last stays empty, as `tally` stands for it
    Py_ssize_t level  # the layer being used up, or -1 at the end. Those past the next one are empty.
    Py_ssize_t* began_with  # the number of records in each layer when it became the source
    word* tally
    Py_ssize_t memory, held  # bytes: the budget, and what the layers have taken
    Py_ssize_t ceiling  # the work stops when they have taken more
    bint out_of_memory

    word* parent  # frontiers
    word* child
    word* choice
    word* mirrored
    word* mirrored_key

# The expansion of one layer into the next.
ctypedef struct Step:
    Layer* source
    Layer* target
    Move move
    Py_ssize_t cells_left  # after this one
    const word* weight  # of the parent
    Py_ssize_t arrivals  # children written past the end of the target


# Expanding

cdef inline bint precedes(const word* a, const word* b, int words) noexcept nogil:
    cdef int k
    for k in range(words):
        if a[k] != b[k]:
            return a[k] < b[k]
    return False


cdef inline void emit(Count* count, const Board* board, Step* step, word* frontier, int span) noexcept nogil:
    """Write a child past the end of the target. Where it can, it stands for its mirror image too."""
    if not simplify(board, frontier, step.cells_left, span):
        return
    cdef word* record = record_at(step.target, step.target.count + step.arrivals)
    cdef int k
    encode(board, record, frontier, span)
    if step.move.symmetric:
        mirror(board, count.mirrored, frontier, step.move.symmetric, span)
        encode(board, count.mirrored_key, count.mirrored, span)
        if precedes(count.mirrored_key, record, board.key_words):
            memcpy(record, count.mirrored_key, board.key_words * sizeof(word))
    record[board.key_words + step.target.limbs - 1] = 0  # a weight gains at most one limb
    for k in range(step.source.limbs):
        record[board.key_words + k] = step.weight[k]
    step.arrivals += 1


cdef inline void emit_each_size(Count* count, const Board* board, Step* step, int span) noexcept nogil:
    """Emit the child once for each size that its new part may have."""
    cdef word* chosen = sizes_of(part_at(count.choice, step.move.col, span))
    cdef word sizes
    cdef int k
    for k in range(span):
        sizes = sizes_of(part_at(count.child, step.move.col, span))[k]
        while sizes:
            copy_slots(count.choice, count.child, board.width, span)
            memset(chosen, 0, span * sizeof(word))
            chosen[k] = bit(lowest_bit(sizes))
            sizes &= sizes - 1
            emit(count, board, step, count.choice, span)


cdef inline void try_joining(Count* count, const Board* board, Step* step, word joined, int span) noexcept nogil:
    """Fill the cell as one part with the slots in `joined`, and apart from its other neighbours."""
    cdef word* child = count.child
    cdef word slots = step.move.retired
    if not form_part(board, count.parent, joined, step.move.touched, span):
        return
    copy_slots(child, count.parent, board.width + 1, span)
    announce(board, child, span)
    while slots:
        if not retire(board, child, lowest_bit(slots), span):
            return
        slots &= slots - 1
    if step.cells_left == 0:
        if retire(board, child, board.width, span):
            add_limbs(count.tally, step.weight, step.source.limbs)
        return
    seat(board, child, step.move.col, span)
    if count.eager and not joined:
        emit_each_size(count, board, step, span)
    else:
        emit(count, board, step, child, span)


cdef inline Step step_at(Count* count) noexcept nogil:
    cdef Step step
    cdef Py_ssize_t level = count.level
    step.source, step.target = count.layers + level, count.layers + level + 1
    step.move = count.moves[level]
    step.cells_left = count.board.cells - level - 1
    step.weight, step.arrivals = NULL, 0
    return step


cdef inline Py_ssize_t expand(Count* count, Py_ssize_t most, int span) noexcept nogil:
    """Use up at most `most` records of the source, while the target has room. Returns how many."""
    cdef Board board = count.board  # a copy can live in registers
    cdef Step step = step_at(count)
    cdef Py_ssize_t done = 0
    cdef word* record
    cdef word joined
    while done < most and step.source.count:
        if step.target.count + step.arrivals + count.most_children > step.target.capacity:
            break
        step.source.count -= 1
        record = record_at(step.source, step.source.count)
        prefetch(record_at(step.source, max(0, step.source.count - LOOK_AHEAD)))
        decode(&board, count.parent, record, span)
        step.weight = record + board.key_words
        joined = step.move.touched
        while True:  # over the subsets of the touched slots
            try_joining(count, &board, &step, joined, span)
            if not joined:
                break
            joined = (joined - 1) & step.move.touched
        if step.arrivals >= BATCH - 4:
            merge_arrivals(step.target, step.arrivals)
            step.arrivals = 0
        done += 1
    merge_arrivals(step.target, step.arrivals)
    return done


# Memory, and the order of work

cdef inline Py_ssize_t allowance(const Count* count, const Layer* target) noexcept nogil:
    """The bytes that the target may take: two thirds of what is free, so that later layers find room.

    An eighth of the budget is set aside and shared evenly, for when many layers are waiting.
    """
    cdef Py_ssize_t reserve = count.memory // 8
    cdef Py_ssize_t unclaimed = count.memory - reserve - (count.held - bytes_held(target))
    return max(unclaimed // 3 * 2, reserve // count.board.cells)


cdef void trim(Count* count, Layer* layer) noexcept nogil:
    """Give back all that a layer holds beyond its records."""
    count.held -= bytes_held(layer)
    drop_index(layer)
    set_capacity(layer, layer.count)
    count.held += bytes_held(layer)


cdef bint make_room(Count* count, Layer* source, Layer* target) noexcept nogil:
    """Let the target take the children of one more frontier. False if it is full, or memory is refused."""
    trim(count, source)
    cdef Py_ssize_t needed = target.count + count.most_children
    cdef Py_ssize_t most = max(capacity_within(target, allowance(count, target)), 2 * count.most_children)
    cdef Py_ssize_t capacity = min(most, max(2 * needed, needed + 2 * source.count))
    if capacity < needed + target.count // 16:  # a smaller gain is not worth moving the records
        return False
    count.held -= bytes_held(target)
    count.out_of_memory = not (set_capacity(target, capacity) and fit_index(target))
    count.held += bytes_held(target)
    return not count.out_of_memory


cdef void move_on(Count* count) noexcept nogil:
    """Make the deepest layer that has records the source."""
    trim(count, count.layers + count.level)
    count.level += 1
    trim(count, count.layers + count.level)
    count.began_with[count.level] = count.layers[count.level].count
    while count.level >= 0 and count.layers[count.level].count == 0:
        count.level -= 1


cdef inline Py_ssize_t record_cost(const Count* count) noexcept nogil:
    """About the steps that one record of the source takes to expand."""
    cdef Py_ssize_t child = count.board.width * count.board.span + count.layers[count.level].limbs
    return child * count.most_children // 4


cdef inline void advance(Count* count, Py_ssize_t effort, int span) noexcept nogil:
    cdef Layer* source
    cdef Layer* target
    cdef Py_ssize_t cost
    count.out_of_memory = False
    while effort > 0 and count.level >= 0 and count.held <= count.ceiling and not count.out_of_memory:
        source, target = count.layers + count.level, count.layers + count.level + 1
        cost = record_cost(count)
        effort -= 1
        if source.count == 0:
            move_on(count)
        elif target.index == NULL or target.count + count.most_children > target.capacity:
            if not make_room(count, source, target) and not count.out_of_memory:
                move_on(count)
        elif target.indexed < target.count:
            index_some(target)
            effort -= BATCH * count.board.key_words // 4
        else:
            effort -= cost * expand(count, 1 + effort // cost, span)


cdef on_baseline advance_baseline(Count* count, Py_ssize_t effort) noexcept nogil:
    advance(count, effort, 1)


cdef on_avx2 advance_avx2(Count* count, Py_ssize_t effort) noexcept nogil:
    advance(count, effort, 1)


cdef on_baseline advance_with_large_sizes(Count* count, Py_ssize_t effort) noexcept nogil:
    advance(count, effort, count.board.span)


@cython.final
cdef class FillominoCounter:
    """Counts the grids made by `moves`, each the fields of a Move, whose sizes are among `candidates`.

    A unit is the level of the source, and then for each layer that has records: its level, their number,
    and the records as one integer. The layers take at most about `memory` bytes.
    """

    cdef Arena arena
    cdef Count count
    cdef Py_ssize_t head_start  # effort to add to the next slice

    def __cinit__(self, int width, list moves, candidates, bint eager, Py_ssize_t memory):
        cdef Count* count = &self.count
        cdef Py_ssize_t level
        if not (0 < width <= MAX_WIDTH and 0 < len(moves) <= MAX_CELLS):
            raise ValueError("the board is empty or too large")
        self.arena = Arena()
        self.set_board(width, len(moves), sorted(candidates))
        self.set_moves(moves)
        count.eager, count.memory, count.level = eager, memory, -1
        count.most_children = 3 + (len(candidates) if eager else 1)
        count.parent, count.child = self.new_frontier(), self.new_frontier()
        count.choice, count.mirrored = self.new_frontier(), self.new_frontier()
        count.mirrored_key = <word*>self.arena.take(count.board.key_words, sizeof(word))
        count.began_with = <Py_ssize_t*>self.arena.take(count.board.cells + 1, sizeof(Py_ssize_t))
        count.layers = <Layer*>self.arena.take(count.board.cells + 1, sizeof(Layer))
        for level in range(count.board.cells + 1):
            count.layers[level].key_words = count.board.key_words
            count.layers[level].limbs = self.limbs_at(level)
        count.tally = <word*>self.arena.take(self.limbs_at(count.board.cells), sizeof(word))

    cdef int set_board(self, int width, Py_ssize_t cells, list candidates) except -1:
        cdef Board* board = &self.count.board
        board.width, board.cells = width, cells
        if not candidates or candidates[0] < 1 or max(candidates) > board.cells:
            raise ValueError("the candidates must be sizes that fit the board")
        board.largest = max(candidates)
        board.span, board.key_words = words_for(board.largest + 1), words_for(key_bits(board))
        cdef word* sizes = <word*>self.arena.take(board.span, sizeof(word))
        for size in candidates:
            set_bit(sizes, size)
        board.candidates = sizes
        return 0

    cdef int set_moves(self, list moves) except -1:
        cdef Move* move = <Move*>self.arena.take(len(moves), sizeof(Move))
        cdef int width = self.count.board.width
        self.count.moves = move
        for move.col, move.touched, move.retired, move.symmetric in moves:
            if not 0 <= move.col < width or (move.retired | move.symmetric) >> width:
                raise ValueError("a move is off the board")
            if move.touched & ~(bit(move.col) | bit(move.col) >> 1):
                raise ValueError("a cell touches only the slots above it and to its left")
            move += 1
        return 0

    cdef word* new_frontier(self) except NULL:
        cdef Board* board = &self.count.board
        return <word*>self.arena.take((board.width + 1) * slot_words(board.span), sizeof(word))

    cdef int limbs_at(self, Py_ssize_t level) noexcept:
        """Enough for any weight, and for the tally.

        A cell joins its neighbours in at most four ways. One in the first row or column has two, which pays
        for the folding of mirror images. Sizes chosen early add no factor: the shapes and the key fix them.
        """
        return <int>words_for(2 * level + 1)

    cdef void clear(self) noexcept:
        cdef Py_ssize_t level
        for level in range(self.count.board.cells + 1):
            self.count.layers[level].count = 0
            trim(&self.count, self.count.layers + level)
        self.count.level = -1

    def __dealloc__(self):
        if self.count.layers:
            self.clear()

    def load(self, tuple unit):
        cdef Count* count = &self.count
        self.clear()
        memset(count.tally, 0, self.limbs_at(count.board.cells) * sizeof(word))
        source, *layers = unit or (0, 0, 1, <object>1 << 64 * count.board.key_words)
        levels = layers[::3]
        if len(layers) % 3 or levels != sorted(set(levels)) or not 0 <= source < count.board.cells:
            raise ValueError("the layers are out of order")
        for level, records, content in zip(levels, layers[1::3], layers[2::3]):
            if not 0 <= level <= min(source + 1, count.board.cells - 1):
                raise ValueError("a layer is past the end")
            self.fill(level, records, content)
        count.level, count.ceiling = source, count.held + count.memory + OVERDRAFT
        self.head_start = self.worth_of(sum(layers[1::3]))

    cdef Py_ssize_t worth_of(self, Py_ssize_t records) noexcept:
        """The effort that repays loading so many records, even if the time is up after a single slice."""
        cdef Py_ssize_t indexing = records * self.count.board.key_words // 4
        return indexing + min(records * record_cost(&self.count), <Py_ssize_t>LONGEST_HEAD_START)

    cdef int fill(self, Py_ssize_t level, Py_ssize_t records, content) except -1:
        cdef Layer* layer = self.count.layers + level
        cdef Py_ssize_t size = record_bytes(layer)
        if not 0 < records <= MOST_RECORDS or (content.bit_length() - 1) // (8 * size) != records - 1:
            raise ValueError("a layer has the wrong length")
        cdef bytes words = int_to_words(content, records * (layer.key_words + layer.limbs))
        if not set_capacity(layer, records):
            raise MemoryError("cannot allocate room for the saved frontiers")
        memcpy(layer.records, <const char*>words, records * size)
        layer.count = self.count.began_with[level] = records
        self.count.held += bytes_held(layer)
        return 0

    def run(self, Py_ssize_t effort):
        effort, self.head_start = effort + self.head_start, 0
        with nogil:
            if self.count.board.span > 1:
                advance_with_large_sizes(&self.count, effort)
            elif cpu_path() >= AVX2:
                advance_avx2(&self.count, effort)
            else:
                advance_baseline(&self.count, effort)
        if self.count.out_of_memory:
            raise MemoryError("cannot allocate room for the frontiers; a smaller memory= may help")
        if self.count.held > self.count.ceiling:
            raise MemoryError(f"a few frontiers for each cell need more than memory={self.count.memory}")
        return self.count.level < 0

    def tally(self):
        return words_to_int(self.count.tally, self.limbs_at(self.count.board.cells))

    def save(self):
        cdef Layer* layer
        cdef Py_ssize_t level
        cdef list unit = [max(0, self.count.level)]
        for level in range(self.count.level + 2):
            layer = self.count.layers + level
            if layer.count:
                content = words_to_int(layer.records, layer.count * (layer.key_words + layer.limbs))
                unit += level, layer.count, content
        return self.tally(), tuple(unit)

    def split(self):
        return None

    def left(self):
        """Judged by the shallowest layer that has records."""
        cdef Count* count = &self.count
        cdef Py_ssize_t level
        cdef double records, unused
        for level in range(count.level + 2):
            records = count.layers[level].count
            if records:
                unused = records / max(records, <double>count.began_with[level])
                return (count.board.cells - 1 - level + unused) / count.board.cells
        return 0.0

    @property
    def bytes_held(self):
        """What the layers have taken."""
        return self.count.held
