# Conflict-driven clause learning, for a client that propagates constraints of its own and explains them.
#
# Variable v has the literals 2v (v is true) and 2v + 1 (v is false). Variable 0 is always false.

from libc.stdint cimport int8_t, int64_t, uint8_t

from fastpoly._core.arena cimport Arena

ctypedef int literal

cdef enum:
    NEVER = 0  # the literal that is always false
    ALWAYS = 1

cdef enum:
    IN_CLAUSE = -1
    IN_NOTES = -2

# Why a literal holds: some literals are false, and one of them or it must be true. They are `first` and
# `second` themselves, unless `first` is IN_CLAUSE or IN_NOTES: then `second` is their offset there.
cdef struct Reason:
    int first
    int second

cdef struct Assignment:
    Reason reason
    int level
    int position  # on the trail

cdef struct Level:
    int trail_size  # both as they were just before the level's decision
    int notes_size

cdef struct Watch:
    int clause
    literal blocker  # another literal of the clause: while it is true the clause needs no visit

cdef struct Watches:
    Watch* items
    int size
    int capacity

cdef struct Ints:
    int* items
    int size
    int capacity

cdef struct Solver:
    int variables
    int8_t* truth  # by literal: 1, -1, or 0 while it is open
    Assignment* assignment  # by variable; meaningful while it is assigned
    literal* trail  # the true literals, oldest first
    int trail_size
    int head  # the literals before this position have been propagated
    Level* levels  # levels[d] is where level d + 1 begins
    int level

    bint in_conflict  # `refuted` is false, yet `refutation` implies it
    literal refuted
    Reason refutation
    bint out_of_memory  # once set, nothing else here may be trusted
    int64_t steps  # work done so far

    Ints clauses  # each is a header and its literals; the first two are watched
    Watches* watches  # by literal: the clauses to visit when it becomes false
    Ints notes  # the client's long reasons, each a length and literals; cut back with the trail
    int note_start
    int note_room  # what the longest note takes
    Ints facts  # the clauses of one literal that have been learned

    double* activity  # by variable: how much it took part in recent conflicts
    double bump
    int* heap  # a max-heap by activity that holds at least the open variables
    int* heap_index  # by variable: its place in the heap, or -1
    int heap_size
    uint8_t* phase  # by variable: the sign that it had last

    uint8_t* seen  # by variable: scratch for `learn`, all 0 between calls
    int* marked
    int marked_size
    literal* learned
    int* pending
    int64_t* level_stamp

    int64_t conflicts
    int64_t next_reduction
    int reductions
    int crowded_size  # of `clauses`: a reduction is due past this, whatever the number of conflicts

cdef int open_solver(Solver* s, Arena arena, int variables, int longest_note) except -1
cdef void close_solver(Solver* s) noexcept nogil
cdef bint make_room(Solver* s, Ints* ints, int extra) noexcept nogil
cdef void add_clause(Solver* s, const literal* literals, int size) noexcept nogil
cdef void visit_clauses(Solver* s, literal falsified) noexcept nogil
cdef void backtrack(Solver* s, int level) noexcept nogil
cdef bint learn(Solver* s) noexcept nogil
cdef void offer(Solver* s, int variable, double activity, bint sign) noexcept nogil
cdef literal most_active(Solver* s) noexcept nogil


cdef inline bint is_true(const Solver* s, literal lit) noexcept nogil:
    return s.truth[lit] > 0


cdef inline bint is_false(const Solver* s, literal lit) noexcept nogil:
    return s.truth[lit] < 0


cdef inline bint is_open(const Solver* s, literal lit) noexcept nogil:
    return s.truth[lit] == 0


cdef inline Reason because(literal first, literal second) noexcept nogil:
    """The reason that these two literals are true."""
    cdef Reason reason
    reason.first, reason.second = first ^ 1, second ^ 1
    return reason


cdef inline void imply(Solver* s, literal lit, Reason reason) noexcept nogil:
    """Make `lit` true, or record the first conflict if it is false."""
    cdef Assignment* assignment
    if is_open(s, lit):
        s.truth[lit], s.truth[lit ^ 1] = 1, -1
        assignment = &s.assignment[lit >> 1]
        assignment.reason, assignment.level, assignment.position = reason, s.level, s.trail_size
        s.trail[s.trail_size] = lit
        s.trail_size += 1
    elif is_false(s, lit) and not s.in_conflict:
        s.in_conflict, s.refuted, s.refutation = True, lit, reason


cdef inline void assume(Solver* s, literal lit) noexcept nogil:
    """Make `lit` true at this level, for no reason."""
    imply(s, lit, because(ALWAYS, ALWAYS))


cdef inline void decide(Solver* s, literal lit) noexcept nogil:
    """Begin a level with `lit`. There is room for as many levels as variables."""
    s.levels[s.level].trail_size, s.levels[s.level].notes_size = s.trail_size, s.notes.size
    s.level += 1
    assume(s, lit)


cdef inline void begin_note(Solver* s) noexcept nogil:
    """Start a reason of at most `longest_note` literals."""
    if s.level == 0:  # what holds at level 0 is never asked for its reason
        s.notes.size = 0
    elif s.notes.capacity - s.notes.size < s.note_room and not make_room(s, &s.notes, s.note_room):
        s.notes.size = 0  # only to write within bounds: `out_of_memory` ends the search
    s.note_start = s.notes.size
    s.notes.size += 1


cdef inline void note(Solver* s, literal lit) noexcept nogil:
    """Add a true literal to the reason, unless it holds at level 0."""
    s.notes.items[s.notes.size] = lit ^ 1
    s.notes.size += s.assignment[lit >> 1].level > 0


cdef inline Reason end_note(Solver* s) noexcept nogil:
    cdef Reason reason
    s.notes.items[s.note_start] = s.notes.size - s.note_start - 1
    reason.first, reason.second = IN_NOTES, s.note_start
    return reason
