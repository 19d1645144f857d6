"""Pencil marks that can be taken back, and the easy deductions. Unlike the solver's, these give no reasons."""

from libc.stdint cimport int64_t, uint8_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport bit, low_bits, lowest_bit, word


cdef int open_marks(Marks* m, Arena arena, int rows, int cols, sizes, int largest, bint unnamed, int depth) except -1:
    """Set up a zeroed board without clues, with room for `depth` levels.

    `sizes` are the named ones, ascending. The rest up to `largest` are allowed if `unnamed` is set.
    """
    cdef int index, cell
    if rows < 1 or cols < 1 or not 1 <= largest <= <int64_t>rows * cols <= 1 << 20:
        raise ValueError("the board's size is out of range")
    m.rows, m.cols, m.cells = rows, cols, (rows + 2) * (cols + 1) + 1
    m.step[:] = [1, cols + 1, -1, -cols - 1]
    name_sizes(m, arena, sizes, largest, unnamed)
    m.walls = <uint8_t*>arena.take(m.cells, sizeof(uint8_t))
    m.mark = <Mark*>arena.take(m.cells, sizeof(Mark))
    m.open_cells = <int*>arena.take(m.cells, sizeof(int))
    m.open_place = <int*>arena.take(m.cells, sizeof(int))
    m.saved = <Saved*>arena.take(<int64_t>depth * m.cells, sizeof(Saved))
    m.levels = <Level*>arena.take(depth, sizeof(Level))
    for index in range(2):
        m.waiting[index] = <int*>arena.take(m.cells, sizeof(int))
    m.is_waiting = <uint8_t*>arena.take(m.cells, sizeof(uint8_t))
    m.doubts = <word*>arena.take(m.cells, sizeof(word))
    m.survivors = <word*>arena.take(m.cells, sizeof(word))
    m.reached = <int64_t*>arena.take(m.cells, sizeof(int64_t))
    for index in range(rows * cols - 1, -1, -1):  # both lists are read from their ends
        cell = cell_at(m, index)
        m.mark[cell] = Mark(low_bits(m.kinds), cell, cell, 1, 0)
        m.open_cells[m.open_count], m.open_place[cell] = cell, m.open_count
        m.open_count += 1
        wake(m, cell)
    m.blanks = rows * cols if m.kinds > 1 else 0
    return 0


cdef int name_sizes(Marks* m, Arena arena, sizes, int largest, bint unnamed) except -1:
    cdef int size
    if not 0 < len(sizes) < 64:
        raise ValueError("the number of sizes is out of range")
    m.exactly = <word*>arena.take(m.cells + 1, sizeof(word))
    m.at_least = <word*>arena.take(m.cells + 1, sizeof(word))
    for size in sizes:
        if not m.size_of[max(m.kinds - 1, 0)] < size <= largest:
            raise ValueError("the sizes must ascend, up to the largest")
        m.size_of[m.kinds], m.exactly[size] = size, bit(m.kinds)
        m.kinds += 1
    for size in range(largest, 0, -1):
        if unnamed and not m.exactly[size]:
            m.other = m.exactly[size] = bit(m.kinds)
            m.size_of[m.kinds] = size
        m.at_least[size] = m.at_least[size + 1] | m.exactly[size]
    m.kinds += m.other != 0
    return 0


# Levels


cdef void push_level(Marks* m) noexcept nogil:
    """Begin a level. No fragment may be waiting."""
    m.levels[m.level] = Level(m.saved_count, m.open_count, m.blanks)
    m.level += 1


cdef void pop_level(Marks* m) noexcept nogil:
    """Take back all that was marked since the level began."""
    cdef int stack
    m.level -= 1
    while m.saved_count > m.levels[m.level].saved_count:
        m.saved_count -= 1
        m.mark[m.saved[m.saved_count].cell] = m.saved[m.saved_count].mark
    m.open_count, m.blanks, m.state = m.levels[m.level].open_count, m.levels[m.level].blanks, SOUND
    for stack in range(2):
        while m.waiting_count[stack]:
            take_waiting(m, stack)


cdef inline Mark* editable(Marks* m, int cell) noexcept nogil:
    cdef Mark* mark = &m.mark[cell]
    if mark.level != m.level:
        m.saved[m.saved_count].mark, m.saved[m.saved_count].cell = mark[0], cell
        m.saved_count += 1
        mark.level = m.level
    return mark


# Changing marks


cdef inline void wake(Marks* m, int cell) noexcept nogil:
    """Have the cell's fragment examined."""
    cdef int leader = m.mark[cell].leader, stack = is_single(m.mark[cell].candidates)
    if not m.is_waiting[leader] >> stack & 1:
        m.is_waiting[leader] |= 1 << stack
        m.waiting[stack][m.waiting_count[stack]] = leader
        m.waiting_count[stack] += 1


cdef inline int take_waiting(Marks* m, int stack) noexcept nogil:
    m.waiting_count[stack] -= 1
    cdef int cell = m.waiting[stack][m.waiting_count[stack]]
    m.is_waiting[cell] ^= 1 << stack
    return cell


cdef inline bint may_join(word one, word another) noexcept nogil:
    """Neighbours are walled off if one has a number that the other cannot take. So is the padding."""
    return (one & another != 0) | (not is_single(one)) & (not is_single(another))


cdef inline void contradict(Marks* m, int cell) noexcept nogil:
    if m.state == SOUND:
        m.state, m.broken_at = BROKEN, cell


cdef void keep(Marks* m, int cell, word kinds, int rule, int source) noexcept nogil:
    """Strike all but these kinds from the cell's fragment."""
    cdef word theirs, before = m.mark[cell].candidates, after = before & kinds
    cdef word doubted = 0 if m.in_trial else before ^ after
    cdef int direction, beside, member = cell
    if after == before or m.state != SOUND:
        return
    if not after:
        contradict(m, cell)
        return
    while True:
        editable(m, member).candidates = after
        for direction in range(4):
            beside = member + m.step[direction]
            theirs = m.mark[beside].candidates
            if doubted:
                m.doubts[beside] |= doubted
                m.survivors[beside] = m.survivors[member] = 0
            if may_join(before, theirs) & (not may_join(after, theirs)):
                wake(m, beside)
        m.steps += 1
        member = m.mark[member].next_member
        if member == cell:
            break
    wake(m, cell)
    m.lost |= doubted
    if is_single(after):
        m.blanks -= m.mark[m.mark[cell].leader].members
        if not m.in_trial:
            m.lost |= after
            if m.numbered:
                record_numbers(m, cell, rule, source)


cdef void record_numbers(Marks* m, int cell, int rule, int source) noexcept nogil:
    cdef int _, member = cell, members = m.mark[m.mark[cell].leader].members
    for _ in range(1 if m.halts else members):
        if rule != GIVEN or m.halts:
            m.numbered[m.numbered_count] = Event(member, lowest_bit(m.mark[cell].candidates), rule, members, source)
            m.numbered_count += 1
        if rule != ENCLOSED:
            rule, source = SAME_OR_DIFFERENT, cell
        member = m.mark[member].next_member
    if m.halts:
        m.state = HALTED


cdef void unite(Marks* m, int kept, int absorbed) noexcept nogil:
    """Make one fragment of two with the same candidates, given their leaders."""
    cdef int _, member
    if m.mark[kept].members < m.mark[absorbed].members:
        kept, absorbed = absorbed, kept
    member = absorbed
    for _ in range(m.mark[absorbed].members):
        editable(m, member).leader = kept
        member = m.mark[member].next_member
    editable(m, kept).members += m.mark[absorbed].members
    m.mark[kept].next_member, m.mark[absorbed].next_member = m.mark[absorbed].next_member, m.mark[kept].next_member
    wake(m, kept)
    if m.has_walls or not is_single(m.mark[kept].candidates) or m.mark[kept].candidates == m.other:
        wake_neighbours(m, kept)


cdef void wake_neighbours(Marks* m, int leader) noexcept nogil:
    cdef int _, direction, member = leader
    for _ in range(m.mark[leader].members):
        for direction in range(4):
            if m.mark[member + m.step[direction]].candidates:
                wake(m, member + m.step[direction])
        member = m.mark[member].next_member


cdef inline void finish(Marks* m, int leader) noexcept nogil:
    """Take a full region off the list of open cells. Restoring `open_count` puts it back."""
    cdef int _, last, member = leader
    for _ in range(m.mark[leader].members):
        if m.open_place[member] < m.open_count:
            m.open_count -= 1
            last = m.open_cells[m.open_count]
            m.open_cells[m.open_place[member]], m.open_place[last] = last, m.open_place[member]
            m.open_cells[m.open_count], m.open_place[member] = member, m.open_count
        member = m.mark[member].next_member


# The easy deductions


cdef void look_over_walls(Marks* m, int leader) noexcept nogil:
    """Mark the leaders beyond the fragment's given walls, and strike its number from them."""
    cdef word kinds = m.mark[leader].candidates
    cdef int _, direction, beside, member = leader
    m.stamp += 1
    for _ in range(m.mark[leader].members):
        for direction in range(4):
            if is_walled(m, member, direction):
                beside = member + m.step[direction]
                m.reached[m.mark[beside].leader] = m.stamp
                if is_single(kinds) and kinds != m.other:
                    keep(m, beside, ~kinds, SAME_OR_DIFFERENT, member)
        member = m.mark[member].next_member
    if m.reached[leader] == m.stamp:
        contradict(m, leader)


cdef inline int united_size(const Marks* m, int cell, word number) noexcept nogil:
    """How many cells would be joined if a blank took this number."""
    cdef int[4] leaders
    cdef int direction, earlier, total = m.mark[m.mark[cell].leader].members
    cdef const Mark* beside
    cdef bint is_new
    for direction in range(4):
        beside = &m.mark[cell + m.step[direction]]
        leaders[direction], is_new = beside.leader, beside.candidates == number
        for earlier in range(direction):
            is_new &= leaders[earlier] != beside.leader
        total += m.mark[beside.leader].members if is_new else 0
    return total


cdef inline void examine_numbered(Marks* m, int leader) noexcept nogil:
    """Equal neighbours, full region, overflow and only exit, for a fragment of a named size."""
    cdef word number = m.mark[leader].candidates
    cdef int size = m.size_of[lowest_bit(number)], members = m.mark[leader].members
    cdef int _, direction, beside, member = leader, only_exit = 0, before_exit = 0
    cdef bint has_choice = False
    if members > size:
        contradict(m, leader)
        return
    for _ in range(members):
        for direction in range(4):
            beside = member + m.step[direction]
            if not m.mark[beside].candidates & number or m.mark[beside].leader == leader:
                continue
            if members == size:
                keep(m, beside, ~number, FULL_REGION, member)
            elif m.mark[beside].candidates == number:
                unite(m, leader, m.mark[beside].leader)
                return
            elif united_size(m, beside, number) > size:
                keep(m, beside, ~number, OVERFLOW, member)
            else:
                has_choice |= only_exit != 0 and only_exit != beside
                only_exit, before_exit = beside, member
        member = m.mark[member].next_member
    if members == size:
        finish(m, leader)
    elif not only_exit:
        contradict(m, leader)
    elif not has_choice:
        keep(m, only_exit, number, ONLY_EXIT, before_exit)


cdef inline void examine_blank(Marks* m, int leader) noexcept nogil:
    """Overflow, enclosed and only exit, for a fragment whose size is not known."""
    cdef word kinds = m.mark[leader].candidates
    cdef int members = m.mark[leader].members, inside = 0, outside = 0
    cdef int _, direction, beside, member = leader
    if kinds & ~m.at_least[members]:
        keep(m, leader, m.at_least[members], OVERFLOW, leader)
        return
    for _ in range(members):
        for direction in range(4):
            beside = member + m.step[direction]
            if not may_join(kinds, m.mark[beside].candidates) or m.mark[beside].leader == leader:
                continue
            if m.has_walls and m.reached[m.mark[beside].leader] == m.stamp:
                continue
            if outside:
                return
            inside, outside = member, beside
        member = m.mark[member].next_member
    if not outside:
        keep(m, leader, m.exactly[members], ENCLOSED, leader)
    elif not kinds & m.exactly[members]:
        keep(m, inside, m.mark[outside].candidates, MUST_JOIN, outside)
        keep(m, outside, kinds, MUST_JOIN, inside)
        if m.state == SOUND:
            unite(m, leader, m.mark[outside].leader)


cdef void deduce_easily(Marks* m) noexcept nogil:
    """Examine fragments until none is waiting. Numbered ones come first: their deductions are the plainest."""
    cdef int leader
    cdef word kinds
    while m.state == SOUND and m.waiting_count[0] | m.waiting_count[1]:
        leader = take_waiting(m, m.waiting_count[1] > 0)
        if m.mark[leader].leader != leader:  # the fragment that absorbed it is waiting too
            continue
        m.steps += m.mark[leader].members
        if m.has_walls:
            look_over_walls(m, leader)
        kinds = m.mark[leader].candidates
        if is_single(kinds) and kinds != m.other:
            examine_numbered(m, leader)
        else:
            examine_blank(m, leader)
