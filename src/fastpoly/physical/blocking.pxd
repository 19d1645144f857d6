# The directional blocking graphs of one part (Wilson and Latombe), kept up to date as its pieces move.
# There is a graph for each bit of a clearance's flags: what stops a piece at once, and what stops it in the end.

from libc.stdint cimport int64_t, uint32_t

from fastpoly._core.bits cimport bit, clear_bit, lowest_bit, popcount, same_words, word
from fastpoly.physical.clearances cimport BLOCKS_SHIFT, UNBOUNDED, Cache, clearance, vector

cdef enum:
    MOST_WORDS = 16

cdef struct Piece:
    vector origin
    word groups  # a bit, modulo 64, for each group that it may be in
    int form
    int sole_group  # if it has just one; else 0

# Invariant: `graphs` holds just what `flags` says, which is true of each pair of members that are not stale.
cdef struct Part:
    Cache* cache
    int64_t effort  # that is left in this slice
    int capacity
    # By piece of the assembly.
    const Piece* pieces
    vector* at
    vector* moved  # by the last change; two pieces that moved alike keep their clearance
    uint32_t* flags  # by pair i < j
    word* graphs  # by graph, then by piece: the pieces that are in its way
    uint32_t thinned  # a bit for each graph that has lost an edge since this was cleared
    # The part.
    word whole[MOST_WORDS]
    word stale[MOST_WORDS]
    int* members  # ascending
    int size


# Sets of pieces have `w` words. It is a constant in the copy of the search that serves up to 64 pieces.

cdef inline void copy(word* target, const word* source, int w) noexcept nogil:
    cdef int k
    for k in range(w):
        target[k] = source[k]


cdef inline void without(word* target, const word* a, const word* b, int w) noexcept nogil:
    cdef int k
    for k in range(w):
        target[k] = a[k] & ~b[k]


cdef inline int first(const word* pieces, int w) noexcept nogil:
    """-1 if there is none."""
    cdef int k
    for k in range(w):
        if pieces[k]:
            return 64 * k + lowest_bit(pieces[k])
    return -1


cdef inline int pop(word* pieces, int w) noexcept nogil:
    cdef int k, piece
    for k in range(w):
        if pieces[k]:
            piece = 64 * k + lowest_bit(pieces[k])
            pieces[k] &= pieces[k] - 1
            return piece
    return -1


cdef inline int count(const word* pieces, int w) noexcept nogil:
    cdef int k, total = 0
    for k in range(w):
        total += popcount(pieces[k])
    return total


cdef inline word* in_the_way(Part* p, int graph, int piece, int w) noexcept nogil:
    return p.graphs + (<Py_ssize_t>graph * p.capacity + piece) * w


cdef inline void closure(Part* p, int graph, int piece, word* reached, int w) noexcept nogil:
    """The piece, and all of the part that it would push."""
    cdef word todo[MOST_WORDS]
    cdef const word* row
    cdef int k
    for k in range(w):
        todo[k], reached[k] = 0, bit(piece) if k == piece >> 6 else 0
    p.effort -= 1 + p.size * w // 16
    while piece >= 0 and not same_words(reached, p.whole, w):
        row = in_the_way(p, graph, piece, w)
        for k in range(w):
            todo[k] |= row[k] & p.whole[k] & ~reached[k]
            reached[k] |= todo[k]
        piece = pop(todo, w)


cdef inline int next_component(Part* p, int graph, word* rest, word* found, int w) noexcept nogil:
    """Take strong components from `rest` until one can move. 1 if along the axis, 2 if against, 3 both, 0 none."""
    cdef word ahead[MOST_WORDS]
    cdef word behind[MOST_WORDS]
    cdef int k, ways, piece = first(rest, w)
    while piece >= 0:
        closure(p, graph, piece, ahead, w)
        closure(p, graph + 1, piece, behind, w)
        for k in range(w):
            found[k] = ahead[k] & behind[k]
            rest[k] &= ~found[k]
        ways = same_words(found, ahead, w) | same_words(found, behind, w) << 1
        if ways and not same_words(found, p.whole, w):
            return ways
        piece = first(rest, w)
    return 0


cdef inline void refresh(Part* p, int piece, int w) noexcept nogil:
    """Bring a stale piece's clearances with those that are not stale up to date."""
    cdef word others[MOST_WORDS]
    cdef uint32_t flags, changed
    cdef int i, j, graph, other
    without(others, p.whole, p.stale, w)
    clear_bit(p.stale, piece)
    p.effort -= 1 + p.size // 2
    other = pop(others, w)
    while other >= 0:
        if p.moved[other] != p.moved[piece]:
            i, j = min(piece, other), max(piece, other)
            flags = clearance(p.cache, p.pieces[i].form, p.pieces[j].form, p.at[j] - p.at[i]).flags
            changed = flags ^ p.flags[i * p.capacity + j]
            p.flags[i * p.capacity + j] = flags
            p.thinned |= changed & ~flags
            while changed:
                graph = lowest_bit(changed)
                changed &= changed - 1
                in_the_way(p, graph, i, w)[j >> 6 if w > 1 else 0] ^= bit(j)
                in_the_way(p, graph ^ 1, j, w)[i >> 6 if w > 1 else 0] ^= bit(i)
        other = pop(others, w)
    p.effort -= p.cache.steps
    p.cache.steps = 0


cdef inline void move_to(Part* p, const vector* positions) noexcept nogil:
    """By member. Only pieces that moved unlike most others (a Boyer-Moore vote) become stale."""
    cdef vector common = 0
    cdef int m, piece, votes = 0
    for m in range(p.size):
        piece = p.members[m]
        p.moved[piece] = positions[m] - p.at[piece]
        p.at[piece] = positions[m]
        common = common if votes else p.moved[piece]
        votes += 1 if p.moved[piece] == common else -1
    for m in range(p.size):
        piece = p.members[m]
        p.stale[piece >> 6] |= <word>(p.moved[piece] != common) << (piece & 63)


cdef inline int reach(Part* p, const word* moving, int direction, int w) noexcept nogil:
    """The steps that these pieces can take together."""
    cdef word rest[MOST_WORDS]
    cdef word others[MOST_WORDS]
    cdef int k, j, gap, steps = UNBOUNDED
    copy(rest, moving, w)
    cdef int i = pop(rest, w)
    while i >= 0 and steps > 1:
        for k in range(w):
            others[k] = in_the_way(p, BLOCKS_SHIFT + direction, i, w)[k] & p.whole[k] & ~moving[k]
        j = pop(others, w)
        while j >= 0:
            gap = clearance(p.cache, p.pieces[i].form, p.pieces[j].form, p.at[j] - p.at[i]).gaps[direction]
            steps, j = min(steps, gap), pop(others, w)
            p.effort -= 1
        i = pop(rest, w)
    return steps
