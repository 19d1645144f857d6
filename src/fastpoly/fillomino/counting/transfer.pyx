"""Counting Fillomino grids by carrying frontiers across the board, one cell at a time.

Level n of the merging count holds the frontiers after n cells, each weighted by the number of ways to reach it.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport bit, lowest_bit, on_avx2, on_baseline, set_bit, word, words_for
from fastpoly._core.cpu cimport AVX2, cpu_path
from fastpoly._core.merging.expander cimport Expander, Outlet, add_to_tally, emit
from fastpoly.fillomino.counting.frontier cimport (
    Board, Move, announce, copy_slots, decode, encode, form_part, key_bits, mirror, part_at, read_moves, retire,
    seat, simplify, sizes_of, slot_words,
)

MAX_WIDTH = 32  # two sets of slots share a word of the key
MAX_CELLS = 10_000

ctypedef struct Count:
    Board board
    Move* moves
    bint eager  # a new part chooses its final size at once, and does not keep a set of them

    word* parent  # frontiers
    word* child
    word* choice
    word* mirrored
    word* key
    word* mirrored_key

# The expansion of some records of one level.
ctypedef struct Step:
    Outlet* out
    Py_ssize_t level
    Move move
    Py_ssize_t cells_left  # after this one
    const word* weight  # of the parent
    Py_ssize_t children


cdef inline bint precedes(const word* a, const word* b, int words) noexcept nogil:
    cdef int k
    for k in range(words):
        if a[k] != b[k]:
            return a[k] < b[k]
    return False


cdef inline void send(Count* count, const Board* board, Step* step, word* frontier, int span) noexcept nogil:
    """Send a child to the next level. Where it can, it stands for its mirror image too."""
    cdef word* key = count.key
    step.children += 1
    if not simplify(board, frontier, step.cells_left, span):
        return
    encode(board, key, frontier, span)
    if step.move.symmetric:
        mirror(board, count.mirrored, frontier, step.move.symmetric, span)
        encode(board, count.mirrored_key, count.mirrored, span)
        if precedes(count.mirrored_key, key, board.key_words):
            key = count.mirrored_key
    emit(step.out, step.level + 1, key, step.weight, board.key_words, step.out.limbs)


cdef inline void send_each_size(Count* count, const Board* board, Step* step, int span) noexcept nogil:
    """Send the child once for each size that its new part may have."""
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
            send(count, board, step, count.choice, span)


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
            add_to_tally(step.out, step.weight)
        return
    seat(board, child, step.move.col, span)
    if count.eager and not joined:
        send_each_size(count, board, step, span)
    else:
        send(count, board, step, child, span)


cdef inline void expand_records(Count* count, Step* given, const word* record, Py_ssize_t n, int span) noexcept nogil:
    cdef Board board = count.board  # copies can live in registers
    cdef Step step = given[0]
    cdef word joined
    for _ in range(n):
        decode(&board, count.parent, <word*>record, span)
        step.weight = record + board.key_words
        joined = step.move.touched
        while True:  # over the subsets of the touched slots
            try_joining(count, &board, &step, joined, span)
            if not joined:
                break
            joined = (joined - 1) & step.move.touched
        record = step.weight + step.out.limbs
    given.children = step.children


cdef on_baseline expand_baseline(Count* count, Step* step, const word* records, Py_ssize_t n) noexcept nogil:
    expand_records(count, step, records, n, 1)


cdef on_avx2 expand_avx2(Count* count, Step* step, const word* records, Py_ssize_t n) noexcept nogil:
    expand_records(count, step, records, n, 1)


cdef on_baseline expand_large_sizes(Count* count, Step* step, const word* records, Py_ssize_t n) noexcept nogil:
    expand_records(count, step, records, n, count.board.span)


@cython.final
cdef class FrontierExpander(Expander):
    """Counts the grids made by `moves`, each the fields of a Move, whose sizes are among `candidates`."""

    cdef Arena arena
    cdef Count count

    def __cinit__(self, int width, list moves, candidates, bint eager):
        cdef Count* count = &self.count
        if not (0 < width <= MAX_WIDTH and 0 < len(moves) <= MAX_CELLS):
            raise ValueError("the board is empty or too large")
        self.arena = Arena()
        self.set_board(width, len(moves), sorted(candidates))
        count.moves = read_moves(self.arena, moves, width)
        self.key_words, self.levels, count.eager = count.board.key_words, len(moves), eager
        count.parent, count.child = self.new_frontier(), self.new_frontier()
        count.choice, count.mirrored = self.new_frontier(), self.new_frontier()
        count.key = <word*>self.arena.take(self.key_words, sizeof(word))
        count.mirrored_key = <word*>self.arena.take(self.key_words, sizeof(word))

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

    cdef word* new_frontier(self) except NULL:
        cdef Board* board = &self.count.board
        return <word*>self.arena.take((board.width + 1) * slot_words(board.span), sizeof(word))

    cdef int64_t expand(self, Py_ssize_t level, const word* records, Py_ssize_t count, Outlet* out) noexcept nogil:
        cdef const Board* board = &self.count.board
        cdef Step step = Step(out, level, self.count.moves[level], board.cells - level - 1, NULL, 0)
        if board.span > 1:
            expand_large_sizes(&self.count, &step, records, count)
        elif cpu_path() >= AVX2:
            expand_avx2(&self.count, &step, records, count)
        else:
            expand_baseline(&self.count, &step, records, count)
        return (count + step.children) * (3 * board.width * board.span + out.limbs)
