"""Clause learning: watched clauses, first-UIP analysis, and decisions ordered by activity."""

from libc.limits cimport INT_MAX
from libc.stdint cimport int8_t, int64_t, uint8_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memmove, memset

from fastpoly._core.arena cimport Arena

cdef enum:  # the header of a clause
    SIZE = 0
    GLUE = 1  # the number of levels in it when it was learned; 0 for a clause that is never dropped
    USED = 2  # whether it took part in a conflict since the last reduction
    HEADER = 3

cdef enum:  # the values of `seen`
    NEEDED = 1
    IMPLIED = 2  # by the needed literals
    NOT_IMPLIED = 3

cdef enum:
    MOST_GLUE = 63
    FIRST_REDUCTION = 2000  # conflicts
    ROOMY_SIZE = 1 << 23


cdef int open_solver(Solver* s, Arena arena, int variables, int longest_note) except -1:
    """Set up a zeroed solver. Whether or not this fails, `close_solver` must follow before `arena` goes."""
    s.truth = <int8_t*>arena.take(2 * variables, sizeof(int8_t))
    s.assignment = <Assignment*>arena.take(variables, sizeof(Assignment))
    s.trail = <literal*>arena.take(variables, sizeof(literal))
    s.levels = <Level*>arena.take(variables, sizeof(Level))
    s.watches = <Watches*>arena.take(2 * variables, sizeof(Watches))
    s.variables = variables
    s.activity = <double*>arena.take(variables, sizeof(double))
    s.heap = <int*>arena.take(variables, sizeof(int))
    s.heap_index = <int*>arena.take(variables, sizeof(int))
    s.phase = <uint8_t*>arena.take(variables, sizeof(uint8_t))
    s.seen = <uint8_t*>arena.take(variables, sizeof(uint8_t))
    s.marked = <int*>arena.take(variables, sizeof(int))
    s.learned = <literal*>arena.take(variables, sizeof(literal))
    s.pending = <int*>arena.take(2 * variables, sizeof(int))
    s.level_stamp = <int64_t*>arena.take(variables + 1, sizeof(int64_t))
    memset(s.heap_index, 0xFF, variables * sizeof(int))
    s.truth[NEVER], s.truth[ALWAYS] = -1, 1
    s.note_room = longest_note + 2
    s.bump, s.next_reduction, s.crowded_size = 1.0, FIRST_REDUCTION, ROOMY_SIZE
    if not make_room(s, &s.notes, s.note_room):
        raise MemoryError("cannot allocate the solver's notes")
    return 0


cdef void close_solver(Solver* s) noexcept nogil:
    cdef literal lit
    for lit in range(2 * s.variables):
        free(s.watches[lit].items)
    free(s.clauses.items)
    free(s.notes.items)
    free(s.facts.items)


cdef bint make_room(Solver* s, Ints* ints, int extra) noexcept nogil:
    """Make sure that `extra` more items fit. False, with `out_of_memory` set, if they cannot."""
    cdef int64_t capacity = 2 * (<int64_t>ints.size + extra)
    cdef void* items = NULL
    if ints.capacity - ints.size >= extra:
        return True
    if capacity <= INT_MAX // 4:
        items = realloc(ints.items, capacity * sizeof(int))
    if items == NULL:
        s.out_of_memory = True
        return False
    ints.items, ints.capacity = <int*>items, capacity
    return True


# The order of decisions


cdef inline void sift_up(Solver* s, int place, int variable) noexcept nogil:
    cdef int parent
    while place > 0:
        parent = s.heap[(place - 1) >> 1]
        if s.activity[parent] >= s.activity[variable]:
            break
        s.heap[place], s.heap_index[parent] = parent, place
        place = (place - 1) >> 1
    s.heap[place], s.heap_index[variable] = variable, place


cdef inline void sift_down(Solver* s, int place, int variable) noexcept nogil:
    cdef int child
    while 2 * place + 1 < s.heap_size:
        child = 2 * place + 1
        child += child + 1 < s.heap_size and s.activity[s.heap[child + 1]] > s.activity[s.heap[child]]
        if s.activity[s.heap[child]] <= s.activity[variable]:
            break
        s.heap[place] = s.heap[child]
        s.heap_index[s.heap[place]] = place
        place = child
    s.heap[place], s.heap_index[variable] = variable, place


cdef inline void enter_heap(Solver* s, int variable) noexcept nogil:
    if s.heap_index[variable] < 0:
        s.heap_size += 1
        sift_up(s, s.heap_size - 1, variable)


cdef void offer(Solver* s, int variable, double activity, bint sign) noexcept nogil:
    """Let `most_active` choose this variable. Call it once for each, with an activity far below 1."""
    s.activity[variable], s.phase[variable] = activity, sign
    enter_heap(s, variable)


cdef literal most_active(Solver* s) noexcept nogil:
    """The literal to decide next. Some offered variable must be open."""
    cdef int variable
    while True:
        variable = s.heap[0]
        if is_open(s, 2 * variable):
            return 2 * variable + s.phase[variable]
        s.heap_size -= 1
        sift_down(s, 0, s.heap[s.heap_size])
        s.heap_index[variable] = -1
        s.steps += 2


cdef inline void bump_activity(Solver* s, int variable) noexcept nogil:
    s.activity[variable] += s.bump
    if s.heap_index[variable] >= 0:
        sift_up(s, s.heap_index[variable], variable)


cdef void decay_activities(Solver* s) noexcept nogil:
    cdef int variable
    s.bump *= 1.1
    if s.bump > 1e100:
        s.bump *= 1e-100
        for variable in range(s.variables):
            s.activity[variable] = s.activity[variable] * 1e-100 if s.activity[variable] > 1e-100 else 0


cdef void backtrack(Solver* s, int level) noexcept nogil:
    """Undo every level above `level`, and forget the conflict."""
    cdef literal lit
    cdef int position
    s.in_conflict = False
    if level >= s.level:
        return
    for position in range(s.levels[level].trail_size, s.trail_size):
        lit = s.trail[position]
        s.truth[lit] = s.truth[lit ^ 1] = 0
        s.phase[lit >> 1] = lit & 1
        enter_heap(s, lit >> 1)
    s.steps += (s.trail_size - s.levels[level].trail_size) >> 2
    s.trail_size = s.head = s.levels[level].trail_size
    s.notes.size = s.levels[level].notes_size
    s.level = level


# Clauses


cdef inline void watch(Solver* s, literal lit, int clause, literal blocker) noexcept nogil:
    cdef Watches* watches = &s.watches[lit]
    cdef void* items
    if watches.size == watches.capacity:
        items = realloc(watches.items, (2 * <size_t>watches.size + 4) * sizeof(Watch))
        if items == NULL:
            s.out_of_memory = True
            return
        watches.items, watches.capacity = <Watch*>items, 2 * watches.size + 4
    watches.items[watches.size].clause, watches.items[watches.size].blocker = clause, blocker
    watches.size += 1


cdef inline void watch_clause(Solver* s, int clause) noexcept nogil:
    cdef literal* literals = s.clauses.items + clause + HEADER
    watch(s, literals[0], clause, literals[1])
    watch(s, literals[1], clause, literals[0])


cdef inline Reason clause_reason(int clause) noexcept nogil:
    """The reason for the first literal of a clause."""
    cdef Reason reason
    reason.first, reason.second = IN_CLAUSE, clause
    return reason


cdef Reason store_clause(Solver* s, const literal* literals, int size, int glue) noexcept nogil:
    cdef int clause = s.clauses.size
    if not make_room(s, &s.clauses, HEADER + size):
        return because(ALWAYS, ALWAYS)
    cdef int* header = s.clauses.items + clause
    header[SIZE], header[GLUE], header[USED] = size, glue, True
    memcpy(header + HEADER, literals, size * sizeof(literal))
    s.clauses.size += HEADER + size
    watch_clause(s, clause)
    return clause_reason(clause)


cdef void add_clause(Solver* s, const literal* literals, int size) noexcept nogil:
    """At level 0, require one of these literals, which are of different variables."""
    cdef int index, kept = 0
    for index in range(size):
        if is_true(s, literals[index]):
            return
        if is_open(s, literals[index]):
            s.learned[kept] = literals[index]
            kept += 1
    if kept > 1:
        store_clause(s, s.learned, kept, 0)
    else:
        assume(s, s.learned[0] if kept else NEVER)


cdef void visit_clauses(Solver* s, literal falsified) noexcept nogil:
    """Each clause that watches `falsified` finds another literal to watch, or implies its last one."""
    cdef Watches* watches = &s.watches[falsified]
    cdef Watch* items = watches.items
    cdef Watch item
    cdef literal* literals
    cdef int index, other, size, kept = 0
    s.steps += watches.size >> 1
    for index in range(watches.size):
        item = items[index]
        if not is_true(s, item.blocker) and not s.in_conflict:
            literals = s.clauses.items + item.clause + HEADER
            item.blocker = literals[0] ^ literals[1] ^ falsified
            if not is_true(s, item.blocker):
                literals[0] = item.blocker
                size, other = literals[SIZE - HEADER], 2
                while other < size and is_false(s, literals[other]):
                    other += 1
                s.steps += other >> 4
                if other < size:
                    literals[1], literals[other] = literals[other], falsified
                    watch(s, literals[1], item.clause, item.blocker)
                    continue
                literals[1] = falsified
                imply(s, item.blocker, clause_reason(item.clause))
        items[kept] = item
        kept += 1
    watches.size = kept


cdef inline int badness(const int* header) noexcept nogil:
    """Ranks clauses for dropping, from 0 (never) to 2 * MOST_GLUE."""
    return header[GLUE] if header[USED] or header[GLUE] <= 2 else header[GLUE] + MOST_GLUE


cdef void reduce_clauses(Solver* s) noexcept nogil:
    """Drop the worse half of the learned clauses, except those that are reasons now."""
    cdef int[2 * MOST_GLUE + 1] doomed  # by badness: how many there are, and later how many must go
    cdef int* header
    cdef Reason* reason
    cdef int rank, length, spared, clause = 0, kept = 0, quota = 0
    cdef literal lit
    cdef bint is_reason
    memset(doomed, 0, sizeof(doomed))
    while clause < s.clauses.size:
        header = s.clauses.items + clause
        doomed[badness(header)] += 1
        quota += header[GLUE] > 0
        clause += HEADER + header[SIZE]
    quota //= 2
    for rank in range(1, 2 * MOST_GLUE + 1):
        spared = min(doomed[rank], quota)
        quota -= spared
        doomed[rank] -= spared
    doomed[0] = 0
    for lit in range(2 * s.variables):
        s.watches[lit].size = 0
    clause = 0
    while clause < s.clauses.size:
        header = s.clauses.items + clause
        length, rank, lit = HEADER + header[SIZE], badness(header), header[HEADER]
        reason = &s.assignment[lit >> 1].reason
        is_reason = is_true(s, lit) and reason.first == IN_CLAUSE and reason.second == clause
        if is_reason:
            reason.second = kept
        if doomed[rank] > 0 and not is_reason:
            doomed[rank] -= 1
        else:
            header[USED] = False
            memmove(s.clauses.items + kept, header, length * sizeof(int))
            watch_clause(s, kept)
            kept += length
        clause += length
    s.steps += (s.clauses.size + s.variables) >> 3
    s.clauses.size = kept
    s.reductions = min(s.reductions + 1, 100)
    s.next_reduction = s.conflicts + FIRST_REDUCTION + 300 * s.reductions
    s.crowded_size = kept + ROOMY_SIZE


# Learning from a conflict


cdef inline const literal* causes(Solver* s, const Reason* reason, int* count) noexcept nogil:
    """The false literals of a reason, and their number."""
    if reason.first == IN_CLAUSE:
        count[0] = s.clauses.items[reason.second + SIZE] - 1
        return s.clauses.items + reason.second + HEADER + 1
    if reason.first == IN_NOTES:
        count[0] = s.notes.items[reason.second]
        return s.notes.items + reason.second + 1
    count[0] = 2
    return <const literal*>reason


cdef inline int level_of(const Solver* s, literal lit) noexcept nogil:
    return s.assignment[lit >> 1].level


cdef inline void mark(Solver* s, int variable, int verdict) noexcept nogil:
    s.seen[variable] = verdict
    s.marked[s.marked_size] = variable
    s.marked_size += 1


cdef inline int gather(Solver* s, const literal* literals, int count, int level, int* size) noexcept nogil:
    """Mark new literals as needed. Those below `level` are learned; returns the number of the others."""
    cdef int index, at_level = 0
    cdef literal lit
    s.steps += 1 + (count >> 2)
    for index in range(count):
        lit = literals[index]
        if not s.seen[lit >> 1] and level_of(s, lit) > 0:
            mark(s, lit >> 1, NEEDED)
            bump_activity(s, lit >> 1)
            if level_of(s, lit) == level:
                at_level += 1
            else:
                s.learned[size[0]] = lit
                size[0] += 1
    return at_level


cdef int resolve_to_one(Solver* s, int level) noexcept nogil:
    """Resolve the conflict until one literal of `level` is left, as `learned[0]`. Returns the size."""
    cdef int count, size = 1, position = s.trail_size
    cdef Reason* reason = &s.refutation
    cdef int unresolved = gather(s, &s.refuted, 1, level, &size)
    cdef const literal* literals
    while True:
        if reason.first == IN_CLAUSE:
            s.clauses.items[reason.second + USED] = True
        literals = causes(s, reason, &count)
        unresolved += gather(s, literals, count, level, &size) - 1
        position -= 1
        while not s.seen[s.trail[position] >> 1]:
            position -= 1
        if unresolved == 0:
            s.learned[0] = s.trail[position] ^ 1
            return size
        reason = &s.assignment[s.trail[position] >> 1].reason


cdef inline bint is_decision(const Solver* s, int variable) noexcept nogil:
    return s.assignment[variable].position == s.levels[s.assignment[variable].level - 1].trail_size


cdef bint is_redundant(Solver* s, int variable) noexcept nogil:
    """Whether the other needed literals imply this one. `pending` is a stack of (variable, next cause)."""
    cdef int count, cause, level, index = 0, depth = 0
    cdef const literal* literals
    if is_decision(s, variable):
        return False
    literals = causes(s, &s.assignment[variable].reason, &count)
    while True:
        if index == count:
            if depth == 0:
                return True
            mark(s, variable, IMPLIED)
            depth -= 2
            variable, index = s.pending[depth], s.pending[depth + 1]
        else:
            cause = literals[index] >> 1
            index += 1
            level = s.assignment[cause].level
            if level == 0 or s.seen[cause] == NEEDED or s.seen[cause] == IMPLIED:
                continue
            if s.seen[cause] or s.level_stamp[level] != s.conflicts or is_decision(s, cause):
                break
            s.pending[depth], s.pending[depth + 1] = variable, index
            depth += 2
            variable, index = cause, 0
        literals = causes(s, &s.assignment[variable].reason, &count)
        s.steps += 1
    while depth:
        mark(s, variable, NOT_IMPLIED)
        depth -= 2
        variable = s.pending[depth]
    return False


cdef int stamp_levels(Solver* s, int size, int64_t stamp) noexcept nogil:
    """Stamp the levels of the learned literals, and count them."""
    cdef int index, levels = 0
    for index in range(size):
        levels += s.level_stamp[level_of(s, s.learned[index])] != stamp
        s.level_stamp[level_of(s, s.learned[index])] = stamp
    return levels


cdef int minimise(Solver* s, int size) noexcept nogil:
    """Drop redundant learned literals, and put the latest of the rest second. Returns the size."""
    cdef int index, kept = 1
    cdef literal lit
    stamp_levels(s, size, s.conflicts)
    for index in range(1, size):
        lit = s.learned[index]
        if not is_redundant(s, lit >> 1):
            s.learned[kept] = lit
            if level_of(s, lit) > level_of(s, s.learned[1]):
                s.learned[kept], s.learned[1] = s.learned[1], lit
            kept += 1
    while s.marked_size:
        s.marked_size -= 1
        s.seen[s.marked[s.marked_size]] = 0
    return kept


cdef bint learn(Solver* s) noexcept nogil:
    """Learn a clause from the conflict, jump back, and imply its first literal. False if all is refuted."""
    cdef int count, index, size, glue, level = level_of(s, s.refuted)
    if s.level == 0:
        return False
    cdef const literal* literals = causes(s, &s.refutation, &count)
    for index in range(count):  # a client may see a conflict some levels late
        level = max(level, level_of(s, literals[index]))
    if level == 0:
        return False
    s.conflicts += 1
    size = minimise(s, resolve_to_one(s, level))
    glue = stamp_levels(s, size, -s.conflicts)
    decay_activities(s)
    backtrack(s, level_of(s, s.learned[1]) if size > 1 else 0)
    if s.conflicts >= s.next_reduction or s.clauses.size > s.crowded_size:
        reduce_clauses(s)
    if size > 1:
        imply(s, s.learned[0], store_clause(s, s.learned, size, min(glue, MOST_GLUE)))
    elif make_room(s, &s.facts, 1):
        s.facts.items[s.facts.size] = s.learned[0]
        s.facts.size += 1
        assume(s, s.learned[0])
    return True
