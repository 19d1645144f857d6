"""Takes assemblies apart, by a breadth-first search over the positions of each part's pieces (Cutler's method).

The pieces that can move in a direction are the closed sets of its blocking graph. A first pass moves
only the graph's source and sink components, a step at a time: every other move is a series of those, so it reaches
the same states by far fewer edges. If the assembly comes apart and a plan is wanted, a second pass tries every
closed set at every distance, for the fewest moves.

A set of pieces that is stuck stays together whatever else is done, so no separation is ever taken back.
"""

cimport cython
from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport free, realloc
from libc.string cimport memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport has_bit, on_baseline, same_words, scramble, set_bit, word, words_for
from fastpoly.physical.blocking cimport (
    MOST_WORDS, Part, Piece, closure, copy, count, first, move_to, next_component, pop, reach, refresh, without,
)
from fastpoly.physical.clearances cimport BLOCKS_SHIFT, Clearances, vector

from fastpoly.errors import LimitError

cdef enum:
    FIRST_SLOTS = 32
    HEADER = 2  # a state is its hash, its parent, and the position of each piece of the part

cdef enum Stage:
    NEXT_ASSEMBLY, NEXT_PART, NEXT_STATE, EXAMINE, NEXT_SUBSET, FINISHED, FULL

# The verdicts, and the kinds of event. disassembler.py has the same numbers.
cdef enum:
    STUCK, APART, GROUPED
cdef enum:
    SLIDES, FREES, STAYS

cdef struct Buffer:
    word* words
    Py_ssize_t room

cdef struct Search:
    Part p  # the one in hand; its first piece never moves
    Stage stage
    Py_ssize_t memory
    bint plans, is_exact, is_shortest
    # The assemblies, and the one in hand.
    Buffer given, starts, verdicts
    Py_ssize_t n_assemblies, done
    int n, words
    word* waiting  # the parts that are still to take apart
    int n_waiting
    # The states in the order in which they were found, and a hash table of their numbers from 1.
    Buffer states, slots
    Py_ssize_t n_states, current, n_slots
    # The closed sets of one axis that are left: pairs of the pieces that are to move, and to stand.
    word* subsets
    int n_subsets, axis, loose_axes
    # The plan, as events: a kind, a vector or direction, and a set.
    Buffer events
    Py_ssize_t n_events


cdef inline bint reserve(Buffer* buffer, Py_ssize_t wanted) noexcept nogil:
    if wanted <= buffer.room:
        return True
    cdef word* words = <word*>realloc(buffer.words, (wanted + wanted // 2) * sizeof(word))
    if words != NULL:
        buffer.words, buffer.room = words, wanted + wanted // 2
    return words != NULL


cdef inline void release(Buffer* buffer) noexcept nogil:
    free(buffer.words)
    buffer.words, buffer.room = NULL, 0


cdef inline word* state(Search* s, Py_ssize_t number) noexcept nogil:
    return s.states.words + number * (HEADER + s.p.size)


cdef inline uint32_t* slot_of(Search* s, const word* wanted) noexcept nogil:
    """The slot that holds this state, or else the empty one for it."""
    cdef uint32_t* slots = <uint32_t*>s.slots.words
    cdef Py_ssize_t slot = wanted[0] & (s.n_slots - 1)
    cdef const word* other
    while slots[slot]:
        other = state(s, slots[slot] - 1)
        if other[0] == wanted[0] and same_words(other + HEADER, wanted + HEADER, s.p.size):
            break
        slot = (slot + 1) & (s.n_slots - 1)
    return slots + slot


cdef inline bint make_room(Search* s) noexcept nogil:
    """For one more state, with the table at most half full."""
    cdef Py_ssize_t words = (s.n_states + 1) * (HEADER + s.p.size), number
    cdef Py_ssize_t slots = s.n_slots if 2 * s.n_states < s.n_slots else max(2 * s.n_slots, FIRST_SLOTS)
    if 8 * words + 4 * slots > s.memory or slots >> 32 or not reserve(&s.states, words):
        return False
    if slots > s.n_slots:
        if not reserve(&s.slots, slots // 2):
            return False
        s.n_slots = slots
        memset(s.slots.words, 0, 4 * slots)
        for number in range(s.n_states):
            slot_of(s, state(s, number))[0] = number + 1
    return True


cdef inline void add_state(Search* s, const word* moving, vector shift) noexcept nogil:
    """The current state with these pieces shifted, unless it is known."""
    if s.stage == FULL or not make_room(s):
        s.stage = FULL
        return
    cdef word* new = state(s, s.n_states)
    cdef vector base = shift if has_bit(moving, s.p.members[0]) else 0
    cdef word mixed = 0
    cdef int m, piece
    for m in range(s.p.size):
        piece = s.p.members[m]
        new[HEADER + m] = s.p.at[piece] + (shift & -<vector>has_bit(moving, piece)) - base
        mixed = (mixed << 23 | mixed >> 41) + new[HEADER + m] * 0x9E3779B97F4A7C15ULL
    new[0], new[1] = scramble(mixed), s.current
    cdef uint32_t* slot = slot_of(s, new)
    if not slot[0]:
        s.n_states += 1
        slot[0] = s.n_states
    s.p.effort -= 1 + s.p.size // 8


cdef inline word* new_events(Search* s, Py_ssize_t more, int w) noexcept nogil:
    if not reserve(&s.events, (s.n_events + more) * (2 + w)):
        s.stage = FULL
        return NULL
    cdef word* events = s.events.words + s.n_events * (2 + w)
    s.n_events += more
    memset(events, 0, more * (2 + w) * sizeof(word))
    return events


cdef inline void record(Search* s, int kind, int direction, const word* pieces, int w) noexcept nogil:
    """The slides that lead to the current state, if it frees, and then this event."""
    cdef Py_ssize_t slides = 0, number = s.current if kind == FREES else 0
    cdef const word* after
    cdef const word* before
    cdef int m
    while number:
        slides, number = slides + 1, state(s, number)[1]
    s.is_shortest &= slides <= 1
    cdef word* event = new_events(s, slides + 1, w)
    if event == NULL:
        return
    event += slides * (2 + w)
    event[0], event[1] = kind, direction
    copy(event + 2, pieces, w)
    number = s.current if slides else 0
    while number:
        event -= 2 + w
        after = state(s, number)
        number = after[1]
        before = state(s, number)
        for m in range(s.p.size):
            if after[HEADER + m] != before[HEADER + m]:
                event[0], event[1] = SLIDES, after[HEADER + m] - before[HEADER + m]
                set_bit(event + 2, s.p.members[m])


cdef inline void start_assembly(Search* s, int w) noexcept nogil:
    cdef int piece
    s.p.pieces = <const Piece*>s.given.words + s.starts.words[s.done]
    s.n = s.starts.words[s.done + 1] - s.starts.words[s.done]
    memset(s.p.whole, 0, w * sizeof(word))
    for piece in range(s.n):
        s.p.at[piece], s.p.moved[piece] = s.p.pieces[piece].origin, piece
        set_bit(s.p.whole, piece)
    copy(s.p.stale, s.p.whole, w)
    copy(s.waiting, s.p.whole, w)
    s.verdicts.words[s.done] = APART
    s.n_waiting, s.n_events, s.p.size, s.is_shortest, s.stage = 1, 0, s.n, True, NEXT_PART


cdef inline void end_assembly(Search* s) noexcept nogil:
    s.is_exact = s.plans and s.verdicts.words[s.done] != STUCK and not (s.is_shortest or s.is_exact)
    s.done += not s.is_exact
    s.stage = NEXT_ASSEMBLY if s.done < s.n_assemblies else FINISHED


cdef inline void start_part(Search* s, int w) noexcept nogil:
    cdef word rest[MOST_WORDS]
    cdef int m, group
    s.n_waiting -= 1
    copy(s.p.whole, s.waiting + s.n_waiting * w, w)
    copy(rest, s.p.whole, w)
    s.p.size = count(rest, w)
    if s.p.size < 2:
        return
    group = s.p.pieces[first(rest, w)].sole_group
    for m in range(s.p.size):
        s.p.members[m] = pop(rest, w)
        group = group if s.p.pieces[s.p.members[m]].sole_group == group else 0
    if not group or s.p.size == s.n:
        s.n_states = s.n_slots = s.current = 0
        s.stage, s.p.thinned = EXAMINE, ~<uint32_t>0
        add_state(s, rest, 0)


cdef inline void give_up_part(Search* s, int w) noexcept nogil:
    cdef word groups = ~<word>0
    cdef int m
    for m in range(s.p.size):
        groups &= s.p.pieces[s.p.members[m]].groups
    if groups and s.p.size < s.n:
        s.verdicts.words[s.done], s.stage = GROUPED, NEXT_PART
        record(s, STAYS, 0, s.p.whole, w)
    else:
        s.verdicts.words[s.done] = STUCK
        end_assembly(s)


cdef inline bint separate(Search* s, int w) noexcept nogil:
    """Split the part, by as few pieces as can leave it, if any can."""
    cdef word rest[MOST_WORDS]
    cdef word found[MOST_WORDS]
    cdef word* leaving = s.waiting + (s.n_waiting + 1) * w
    cdef int axis, ways, direction = -1, least = s.p.size
    for axis in range(s.p.cache.n_axes):
        copy(rest, s.p.whole, w)
        ways = s.loose_axes >> axis & 1 and s.p.thinned >> (BLOCKS_SHIFT + 2 * axis) & 3
        while ways and least > 1:
            ways = next_component(&s.p, BLOCKS_SHIFT + 2 * axis, rest, found, w)
            if ways and count(found, w) < least:
                least, direction = count(found, w), 2 * axis + (ways == 2)
                copy(leaving, found, w)
    if direction < 0:
        return False
    without(leaving - w, s.p.whole, leaving, w)
    s.n_waiting, s.stage = s.n_waiting + 2, NEXT_PART
    if s.plans:
        record(s, FREES, direction, leaving, w)
    return True


cdef inline void examine(Search* s, int w) noexcept nogil:
    cdef word rest[MOST_WORDS]
    cdef word found[MOST_WORDS]
    cdef int axis, ways
    # A graph that was strongly connected in the last state still is, unless it has lost an edge.
    for axis in range(s.p.cache.n_axes):
        if s.loose_axes >> axis & 1 or s.p.thinned >> 2 * axis & 3:
            closure(&s.p, 2 * axis, s.p.members[0], found, w)
            if same_words(found, s.p.whole, w):
                closure(&s.p, 2 * axis + 1, s.p.members[0], found, w)
            s.loose_axes = s.loose_axes & ~(1 << axis) | (not same_words(found, s.p.whole, w)) << axis
    if separate(s, w):
        return
    s.p.thinned = 0
    if s.is_exact:
        s.axis, s.n_subsets, s.stage = -1, 0, NEXT_SUBSET
        return
    s.stage = NEXT_STATE
    for axis in range(s.p.cache.n_axes):
        copy(rest, s.p.whole, w)
        ways = s.loose_axes >> axis & 1
        while ways:
            ways = next_component(&s.p, 2 * axis, rest, found, w)
            if ways & 1:
                add_state(s, found, s.p.cache.axes[axis].step)
            if ways & 2:
                add_state(s, found, -s.p.cache.axes[axis].step)


cdef inline void next_subset(Search* s, int w) noexcept nogil:
    """Decide one more piece: it moves with all that it pushes, or stands with all that would push it.

    Moves against the axis are left out, since they are those of the other pieces along it.
    """
    cdef word found[MOST_WORDS]
    cdef int k, piece, steps
    if not s.n_subsets:
        s.axis += 1
        if s.axis == s.p.cache.n_axes:
            s.stage = NEXT_STATE
        elif s.loose_axes >> s.axis & 1:
            memset(s.subsets, 0, 2 * w * sizeof(word))
            s.n_subsets = 1
        return
    cdef word* moving = s.subsets + (s.n_subsets - 1) * 2 * w
    cdef word* standing = moving + w
    for k in range(w):
        found[k] = s.p.whole[k] & ~(moving[k] | standing[k])
    piece = first(found, w)
    if piece >= 0:
        s.n_subsets += 1
        copy(moving + 2 * w, moving, 2 * w)
        closure(&s.p, 2 * s.axis, piece, found, w)
        for k in range(w):
            moving[k] |= found[k]
        closure(&s.p, 2 * s.axis + 1, piece, found, w)
        for k in range(w):
            standing[2 * w + k] |= found[k]
        return
    s.n_subsets -= 1
    if first(moving, w) >= 0 and first(standing, w) >= 0:
        for steps in range(1, reach(&s.p, moving, 2 * s.axis, w) + 1):
            add_state(s, moving, steps * s.p.cache.axes[s.axis].step)


cdef inline void search(Search* s, int w) noexcept nogil:
    cdef int piece
    while s.p.effort > 0 and s.stage < FINISHED:
        s.p.effort -= 1
        piece = first(s.p.stale, w)
        if piece >= 0:
            refresh(&s.p, piece, w)
        elif s.stage == EXAMINE:
            examine(s, w)
        elif s.stage == NEXT_SUBSET:
            next_subset(s, w)
        elif s.stage == NEXT_STATE and s.current + 1 < s.n_states:
            s.current, s.stage = s.current + 1, EXAMINE
            move_to(&s.p, <const vector*>state(s, s.current) + HEADER)
        elif s.stage == NEXT_STATE:
            give_up_part(s, w)
        elif s.stage == NEXT_ASSEMBLY:
            start_assembly(s, w)
        elif s.n_waiting:
            start_part(s, w)
        else:
            end_assembly(s)


cdef on_baseline search_narrow(Search* s) noexcept nogil:
    search(s, 1)


cdef on_baseline search_wide(Search* s) noexcept nogil:
    search(s, s.words)


@cython.final
cdef class Slider:
    """The kernel. One thread uses it at a time, and it can be loaded again and again.

    `locate` gives the form and the origin of some cells. `groups` gives a piece's (bits of groups, sole group).
    """

    cdef Search s
    cdef Clearances clearances
    cdef Arena arena
    cdef object locate
    cdef dict located, groups

    def __cinit__(self, axes, locate, dict groups):
        self.clearances, self.locate, self.located, self.groups = Clearances(axes), locate, {}, groups
        self.s.p.cache = &self.clearances.cache

    def __dealloc__(self):
        release(&self.s.given)
        release(&self.s.starts)
        release(&self.s.verdicts)
        release(&self.s.states)
        release(&self.s.slots)
        release(&self.s.events)

    def load(self, assemblies, bint plans, Py_ssize_t memory):
        """Each assembly is a sequence of (piece, cells). With `plans`, the last one's events are kept."""
        cdef Search* s = &self.s
        cdef Py_ssize_t total = 0, number = 0
        cdef Piece* piece
        s.stage, s.n_assemblies, s.done = FINISHED, 0, 0
        if not (reserve(&s.starts, len(assemblies) + 1) and reserve(&s.verdicts, len(assemblies))):
            raise MemoryError
        s.starts.words[0] = 0
        for assembly in assemblies:
            self.fit(len(assembly))
            if not reserve(&s.given, (total + len(assembly)) * sizeof(Piece) // sizeof(word)):
                raise MemoryError
            for placement in assembly:
                cells = placement[1]
                known = self.located.get(cells)
                if known is None:
                    form, origin = self.locate(cells)
                    known = self.located[cells] = self.clearances.number_of(form), origin
                piece = <Piece*>s.given.words + total
                piece.form, piece.origin = <tuple>known
                piece.groups, piece.sole_group = self.groups.get(placement[0], (0, 0)) if self.groups else (0, 0)
                total += 1
            number += 1
            s.starts.words[number] = total
        memset(s.p.stale, 0, sizeof(s.p.stale))
        s.n_assemblies, s.plans, s.is_exact, s.memory = number, plans, False, memory
        s.stage = NEXT_ASSEMBLY if number else FINISHED

    cdef int fit(self, Py_ssize_t n) except -1:
        cdef Search* s = &self.s
        if n <= s.p.capacity and s.p.capacity:
            return 0
        if n > 64 * MOST_WORDS:
            raise ValueError("too many pieces")
        n = max(n, 1)
        cdef int w = words_for(n)
        s.p.capacity, self.arena = 0, Arena()
        s.p.at = <vector*>self.arena.take(n, sizeof(vector))
        s.p.moved = <vector*>self.arena.take(n, sizeof(vector))
        s.p.members = <int*>self.arena.take(n, sizeof(int))
        s.p.flags = <uint32_t*>self.arena.take(n * n, sizeof(uint32_t))
        s.p.graphs = <word*>self.arena.take(2 * BLOCKS_SHIFT * n * w, sizeof(word))
        s.waiting = <word*>self.arena.take((n + 1) * w, sizeof(word))
        s.subsets = <word*>self.arena.take((n + 1) * 2 * w, sizeof(word))
        s.p.capacity, s.words = n, w
        return 0

    def run(self, int64_t effort):
        """One slice. True when every assembly has its verdict; a LimitError if the states need more room."""
        cdef Search* s = &self.s
        s.p.effort = effort
        with nogil:
            if s.words == 1:
                search_narrow(s)
            else:
                search_wide(s)
            if s.stage >= FINISHED and s.states.room >> 16:
                release(&s.states)
                release(&s.slots)
        if s.stage == FULL:
            raise LimitError(f"these pieces have more positions than fit in {s.memory:,} bytes of memory")
        return s.stage == FINISHED

    def verdicts(self):
        """Of the assemblies that are done."""
        return [self.s.verdicts.words[number] for number in range(self.s.done)]

    def events(self):
        """Each as (kind, vector or direction, a bit for each piece)."""
        cdef const word* event = self.s.events.words
        cdef int k, w = self.s.words
        found = []
        for _ in range(self.s.n_events):
            pieces = 0
            for k in range(w - 1, -1, -1):
                pieces = pieces << 64 | event[2 + k]
            found.append((event[0], <vector>event[1], pieces))
            event += 2 + w
        return found
