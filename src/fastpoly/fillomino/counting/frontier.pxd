# All that a partly filled Fillomino board can tell the cells still to come.
#
# The *frontier* is the filled cells that have an empty neighbour: at most one in each column. A *part* is as
# much of a region as is connected so far. It grows, or merges with other parts, until its last cell leaves
# the frontier. Only then is its size final, and barred to the parts that it touches.
#
# A frontier is an array of slots, one for each column and a spare one. Every slot of a part holds a full copy
# of it, so parts need no names and equal frontiers are equal bits. The `span` arguments are the number of
# words in a set of sizes; when that is the constant 1, the loops over it vanish.

from libc.string cimport memcpy, memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport bit, clear_bit, has_bit, highest_bit, low_bits, lowest_bit, word

# Followed in memory by the set of sizes that the part may end with. An empty slot is all zeros.
ctypedef struct Part:
    word members  # the slots that it holds
    word apart  # slots of the parts that it touches: they never merge with it, and end with another size
    word size

# The filling of one cell.
ctypedef struct Move:
    int col
    word touched  # the slots of the cells above it and to its left
    word retired  # those of them that have no other empty neighbour
    word symmetric  # a range of slots that the empty cells, after this move, see the same way in reverse; or 0

ctypedef struct Board:
    int width
    Py_ssize_t cells
    Py_ssize_t largest  # of the candidates
    const word* candidates  # as a set of sizes
    int span
    int key_words


cdef inline Move* read_moves(Arena arena, list moves, int width) except NULL:
    cdef Move* first = <Move*>arena.take(len(moves), sizeof(Move))
    cdef Move* move = first
    for move.col, move.touched, move.retired, move.symmetric in moves:
        if not 0 <= move.col < width or (move.retired | move.symmetric) >> width:
            raise ValueError("a move is off the board")
        if move.touched & ~(bit(move.col) | bit(move.col) >> 1):
            raise ValueError("a cell touches only the slots above it and to its left")
        move += 1
    return first


cdef inline Py_ssize_t slot_words(int span) noexcept nogil:
    return 3 + span


cdef inline Part* part_at(word* frontier, int slot, int span) noexcept nogil:
    return <Part*>(frontier + slot * slot_words(span))


cdef inline word* sizes_of(Part* part) noexcept nogil:
    return <word*>(part + 1)


cdef inline void copy_slots(void* target, const void* source, int slots, int span) noexcept nogil:
    cdef Py_ssize_t slot, words = slot_words(span)
    for slot in range(slots):
        memcpy(<word*>target + slot * words, <const word*>source + slot * words, words * sizeof(word))


# Sets of sizes

cdef inline word sizes_below(Py_ssize_t size, int index) noexcept nogil:
    """Word `index` of the set of all sizes less than `size`."""
    return low_bits(size - 64 * index) if size > 64 * index else 0


cdef inline bint overlap(const word* a, const word* b, int span) noexcept nogil:
    cdef word common = 0
    cdef int k
    for k in range(span):
        common |= a[k] & b[k]
    return common != 0


cdef inline int choices(const word* sizes, int span) noexcept nogil:
    """0 or 1 if the set has that many sizes, and otherwise more."""
    cdef int k, found = 0
    for k in range(span):
        found += (sizes[k] != 0) + (sizes[k] & (sizes[k] - 1) != 0)
    return found


cdef inline bint can_grow(Part* part, int span) noexcept nogil:
    cdef word larger = 0
    cdef int k
    for k in range(span):
        larger |= sizes_of(part)[k] & ~sizes_below(part.size + 1, k)
    return larger != 0


# Filling one cell

cdef inline void absorb(Part* part, Part* other, int span) noexcept nogil:
    cdef int k
    part.members |= other.members
    part.apart |= other.apart
    part.size += other.size
    for k in range(span):
        sizes_of(part)[k] &= sizes_of(other)[k]


cdef inline bint form_part(
    const Board* board, word* frontier, word joined, word touched, int span
) noexcept nogil:
    """Put in the spare slot the part of a new cell. False if it cannot be.

    The cell is next to the slots `touched`, and joins those in `joined`.
    """
    cdef Part* part = part_at(frontier, board.width, span)
    cdef Part* other
    cdef int k, slot
    part[0] = Part(bit(board.width), 0, 1)
    memcpy(sizes_of(part), board.candidates, span * sizeof(word))
    while touched:
        slot = lowest_bit(touched)
        touched &= touched - 1
        other = part_at(frontier, slot, span)
        if not joined & bit(slot):
            part.apart |= other.members
        elif not part.members & bit(slot):
            absorb(part, other, span)
    for k in range(span):
        sizes_of(part)[k] &= ~sizes_below(part.size, k)
    return not part.members & part.apart and choices(sizes_of(part), span) > 0


cdef inline void announce(const Board* board, word* frontier, int span) noexcept nogil:
    """Copy the part in the spare slot to its other slots, and tell the parts that it touches."""
    cdef Part* part = part_at(frontier, board.width, span)
    cdef word slots = part.members & ~bit(board.width)
    while slots:
        copy_slots(part_at(frontier, lowest_bit(slots), span), part, 1, span)
        slots &= slots - 1
    slots = part.apart
    while slots:
        part_at(frontier, lowest_bit(slots), span).apart |= part.members
        slots &= slots - 1


cdef inline bint retire(const Board* board, word* frontier, int slot, int span) noexcept nogil:
    """Empty a slot. False if that ends a part at a size that it may not have."""
    cdef Part* part = part_at(frontier, slot, span)
    cdef Part* other
    cdef bint ends = part.members == bit(slot)
    cdef word slots = (part.members | part.apart) & ~bit(slot)
    if ends and (part.size > <word>board.largest or not has_bit(sizes_of(part), part.size)):
        return False
    while slots:
        other = part_at(frontier, lowest_bit(slots), span)
        slots &= slots - 1
        other.members &= ~bit(slot)
        other.apart &= ~bit(slot)
        if ends:
            clear_bit(sizes_of(other), part.size)
    memset(part, 0, slot_words(span) * sizeof(word))
    return True


cdef inline word moved(word slots, int source, int target) noexcept nogil:
    return slots & ~bit(source) | (slots >> source & 1) << target


cdef inline void seat(const Board* board, word* frontier, int slot, int span) noexcept nogil:
    """Move the spare slot to an empty one."""
    cdef Part* part
    cdef int k
    copy_slots(part_at(frontier, slot, span), part_at(frontier, board.width, span), 1, span)
    for k in range(board.width):
        part = part_at(frontier, k, span)
        part.members = moved(part.members, board.width, slot)
        part.apart = moved(part.apart, board.width, slot)


# Forgetting what cannot matter, so that more frontiers are equal

cdef inline void drop_sizes_out_of_reach(
    const Board* board, word* frontier, Py_ssize_t cells_left, int span
) noexcept nogil:
    """At most, a part gains all the cells left and all the parts that it may merge with."""
    cdef word others, growing = 0  # the first slot of each part that can grow
    cdef Py_ssize_t reach
    cdef Part* part
    cdef int slot, k
    for slot in range(board.width):
        part = part_at(frontier, slot, span)
        growing |= <word>(can_grow(part, span) & (part.members & low_bits(slot) == 0)) << slot
    for slot in range(board.width):
        part = part_at(frontier, slot, span)
        reach = part.size + cells_left
        others = growing & ~(part.members | part.apart)
        while others:
            reach += part_at(frontier, lowest_bit(others), span).size
            others &= others - 1
        for k in range(span):
            sizes_of(part)[k] &= sizes_below(reach + 1, k)


cdef inline bint bar_known_sizes(const Board* board, word* frontier, int span) noexcept nogil:
    """Bar the size of each part that has only one to those that it touches. False if one has none."""
    cdef word slots, todo = low_bits(board.width)
    cdef Part* part
    cdef Part* other
    cdef int slot, k, left
    while todo:
        slot = lowest_bit(todo)
        todo &= todo - 1
        part = part_at(frontier, slot, span)
        left = choices(sizes_of(part), span)
        if left == 0 and part.members:
            return False
        if left == 1:
            slots, part.apart = part.apart, 0
            todo |= slots
            while slots:
                other = part_at(frontier, lowest_bit(slots), span)
                slots &= slots - 1
                other.apart &= ~bit(slot)
                for k in range(span):
                    sizes_of(other)[k] &= ~sizes_of(part)[k]
    return True


cdef inline void drop_idle_links(const Board* board, word* frontier, int span) noexcept nogil:
    """Parts with no size in common stay apart untold, and the cells of a full part only bar its size."""
    cdef word slots
    cdef Part* part
    cdef int slot, other
    for slot in range(board.width):
        part = part_at(frontier, slot, span)
        slots = part.apart
        while slots:
            other = lowest_bit(slots)
            slots &= slots - 1
            part.apart ^= <word>(not overlap(
                sizes_of(part), sizes_of(part_at(frontier, other, span)), span
            )) << other
        if not can_grow(part, span):
            part.members &= bit(slot)


cdef inline bint simplify(const Board* board, word* frontier, Py_ssize_t cells_left, int span) noexcept nogil:
    """False if the frontier proves to be a dead end."""
    if cells_left < board.largest:
        drop_sizes_out_of_reach(board, frontier, cells_left, span)
    if not bar_known_sizes(board, frontier, span):
        return False
    drop_idle_links(board, frontier, span)
    return True


cdef inline word reflected(word slots, int axis) noexcept nogil:
    cdef word result = 0
    while slots:
        result |= bit(axis - lowest_bit(slots))
        slots &= slots - 1
    return result


cdef inline void mirror(
    const Board* board, word* target, word* frontier, word slots, int span
) noexcept nogil:
    """Reverse a range of slots, outside which the frontier is empty."""
    cdef int slot, axis = lowest_bit(slots) + highest_bit(slots)
    cdef Part* part
    memset(target, 0, board.width * slot_words(span) * sizeof(word))
    for slot in range(lowest_bit(slots), highest_bit(slots) + 1):
        part = part_at(target, axis - slot, span)
        copy_slots(part, part_at(frontier, slot, span), 1, span)
        part.members = reflected(part.members & slots, axis)
        part.apart = reflected(part.apart & slots, axis)


# Keys, which checkpoints hold: for each slot its members, the slots apart from it and its sizes, with no
# gaps, from the lowest bit up. The sizes have one more bit set, just below the present size.

ctypedef struct Cursor:
    word* at
    word bits  # of the word at `at`, when writing
    int used  # bits of that word, 0..63


cdef inline Py_ssize_t key_bits(const Board* board) noexcept nogil:
    return board.width * (2 * board.width + board.largest + 1)


cdef inline int bits_in_word(const Board* board, int index) noexcept nogil:
    """How much of word `index` of a set of sizes is in use."""
    return <int>min(64, board.largest + 1 - 64 * index)


cdef inline void put(Cursor* cursor, word field, int bits) noexcept nogil:
    cursor.bits |= field << cursor.used
    cursor.used += bits
    if cursor.used >= 64:
        cursor.at[0] = cursor.bits
        cursor.at += 1
        cursor.used -= 64
        cursor.bits = field >> 1 >> (bits - cursor.used - 1)


cdef inline word get(Cursor* cursor, int bits) noexcept nogil:
    cdef word field = cursor.at[0] >> cursor.used
    if cursor.used + bits > 64:
        field |= cursor.at[1] << (64 - cursor.used)
    cursor.at += (cursor.used + bits) >> 6
    cursor.used = (cursor.used + bits) & 63
    return field & low_bits(bits)


cdef inline void encode(const Board* board, word* key, word* frontier, int span) noexcept nogil:
    cdef Cursor cursor = Cursor(key, 0, 0)
    cdef Part* part
    cdef word mark
    cdef int slot, k
    for slot in range(board.width):
        part = part_at(frontier, slot, span)
        put(&cursor, part.members | part.apart << board.width, 2 * board.width)
        for k in range(span):
            mark = bit(part.size - 1) if (part.size - 1) >> 6 == <word>k else 0
            put(&cursor, sizes_of(part)[k] | mark, bits_in_word(board, k))
    if cursor.used:
        cursor.at[0] = cursor.bits


cdef inline void decode(const Board* board, word* frontier, word* key, int span) noexcept nogil:
    cdef Cursor cursor = Cursor(key, 0, 0)
    cdef Part* part
    cdef word links, sizes
    cdef int slot, k
    for slot in range(board.width):
        part = part_at(frontier, slot, span)
        links = get(&cursor, 2 * board.width)
        part.members, part.apart = links & low_bits(board.width), links >> board.width
        part.size = 0
        for k in range(span):
            sizes = get(&cursor, bits_in_word(board, k))
            if sizes and not part.size:
                part.size = 64 * k + lowest_bit(sizes) + 1
                sizes &= sizes - 1
            sizes_of(part)[k] = sizes
