"""The states of a Fillomino strip: the frontiers of a count that never nears its end.

A state is the row of the next cell, and a frontier's key. A part chooses its final size as it starts.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memset

from fastpoly._core.bits cimport bit, low_bits, set_bit, word, words_for
from fastpoly.fillomino.counting.frontier cimport (
    Board, announce, copy_slots, decode, encode, form_part, key_bits, mirror, part_at, retire, seat, simplify,
    slot_words,
)
from fastpoly.infinite.strips.graph cimport StateGraph, keep_least, row_of


@cython.final
cdef class FrontierGraph(StateGraph):
    """FrontierGraph(rows, candidates, memory), for up to 32 rows and rising candidates."""

    cdef Board board
    cdef int* sizes
    cdef int n_sizes
    cdef word* chosen  # a set of one size
    cdef word* frontier
    cdef word* child
    cdef word* mirrored
    cdef word* state
    cdef word* mirrored_key

    def __cinit__(self, int rows, tuple candidates not None, Py_ssize_t memory):
        cdef Board* board = &self.board
        if not 0 < rows <= 32 or not candidates or min(candidates) < 1:
            raise ValueError("the rows or the candidates are out of range")
        board.width, board.largest, self.n_sizes = rows, max(candidates), len(candidates)
        board.span, board.key_words = words_for(board.largest + 1), words_for(key_bits(board))
        self.sizes = <int*>self.arena.take(self.n_sizes, sizeof(int))
        cdef word* every = <word*>self.arena.take(2 * board.span, sizeof(word))
        for number, size in enumerate(candidates):
            self.sizes[number] = size
            set_bit(every, size)
        board.candidates, self.chosen = every, every + board.span
        cdef Py_ssize_t words = (rows + 1) * slot_words(board.span)
        self.frontier = <word*>self.arena.take(3 * words, sizeof(word))
        self.child, self.mirrored = self.frontier + words, self.frontier + 2 * words
        self.state = <word*>self.arena.take(1 + 2 * board.key_words, sizeof(word))
        self.mirrored_key = self.state + 1 + board.key_words
        self.begin(1 + board.key_words, memory)

    cdef bint is_complete(self, const word* state) noexcept nogil:
        cdef int slot, span = self.board.span
        decode(&self.board, self.frontier, <word*>state + 1, span)
        for slot in range(self.board.width):
            if part_at(self.frontier, slot, span).members and not retire(&self.board, self.frontier, slot, span):
                return False
        return True

    cdef int64_t expand(self) noexcept nogil:
        cdef Board alone = self.board
        cdef int number, row = row_of(self.parent), span = alone.span
        decode(&alone, self.frontier, self.parent + 1, span)
        cdef word touched = bit(row) >> 1 | (bit(row) if part_at(self.frontier, row, span).members else 0)
        cdef word joined = touched
        while joined:  # over the subsets of the touched slots
            self.fill(&self.board, row, joined, touched)
            joined = (joined - 1) & touched
        alone.candidates = self.chosen
        for number in range(self.n_sizes):
            memset(self.chosen, 0, span * sizeof(word))
            set_bit(self.chosen, self.sizes[number])
            self.fill(&alone, row, 0, touched)
        return 8 * (3 + self.n_sizes) * alone.width * span

    cdef void fill(self, const Board* board, int row, word joined, word touched) noexcept nogil:
        """Fill the cell as one part with the slots in `joined`, and apart from its other neighbours."""
        cdef int span = board.span
        if not form_part(board, self.frontier, joined, touched, span):
            return
        copy_slots(self.child, self.frontier, board.width + 1, span)
        announce(board, self.child, span)
        if touched & bit(row) and not retire(board, self.child, row, span):
            return
        seat(board, self.child, row, span)
        if not simplify(board, self.child, board.largest, span):
            return
        self.state[0] = (row + 1) % board.width
        encode(board, self.state + 1, self.child, span)
        if row + 1 == board.width:
            mirror(board, self.mirrored, self.child, low_bits(board.width), span)
            encode(board, self.mirrored_key, self.mirrored, span)
            keep_least(self.state + 1, self.mirrored_key, board.key_words)
        self.link(self.state)
