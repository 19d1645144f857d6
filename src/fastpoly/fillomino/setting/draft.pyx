"""The solution that the generator searches over: its regions are redrawn a few at a time."""

from libc.stdint cimport uint8_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport word
from fastpoly.fillomino.deduction.marks cimport Marks, cell_at

cdef enum:
    MOST_PATCH_REGIONS = 4
    PATCH_TRIES = 6  # to cut a patch into new regions
    SIZE_TRIES = 4  # to grow one of them
    GROWING = -2  # in `size`: the cell is in the region that is being grown


cdef int open_draft(Draft* d, Arena arena, Marks* m, numbers, sizes, odds, word seed) except -1:
    """Set up a zeroed draft without clues. `numbers` is a valid grid of the `sizes`, in reading order."""
    cdef int index, cell, area = m.rows * m.cols
    if not 0 < len(sizes) < 64 or not set(numbers) <= set(sizes) <= set(range(1, area + 1)):
        raise ValueError("the sizes are out of range")
    d.step, d.random, d.choices = m.step, seed, len(sizes)
    for index in range(d.choices):
        d.allowed[index], d.odds[index] = sizes[index], min(max(odds[index], 1), 1 << 16)
    weight = sum([sizes[index] * d.odds[index] for index in range(d.choices)])
    for index in range(d.choices):
        d.wanted[index] = <double>area * d.odds[index] / weight
    d.size = <int*>arena.take(m.cells, sizeof(int))
    d.is_clue = <uint8_t*>arena.take(m.cells, sizeof(uint8_t))
    d.is_free = <uint8_t*>arena.take(m.cells, sizeof(uint8_t))
    d.head = <int*>arena.take(m.cells, sizeof(int))
    d.clues_in = <int*>arena.take(m.cells, sizeof(int))
    d.regions_of = <int*>arena.take(m.cells, sizeof(int))
    d.patch = <int*>arena.take(m.cells, sizeof(int))
    d.former = <int*>arena.take(m.cells, sizeof(int))
    d.grown = <int*>arena.take(m.cells, sizeof(int))
    d.fringe = <int*>arena.take(4 * m.cells, sizeof(int))
    for cell in range(m.cells):
        d.size[cell] = -1
    for index in range(area):
        d.patch[index] = cell_at(m, index)
        d.size[d.patch[index]] = numbers[index]
    d.patch_size = area
    tally_patch(d)
    return 0


cdef double size_chi_square(const Draft* d) noexcept nogil:
    cdef double excess, total = 0
    cdef int choice
    for choice in range(d.choices):
        excess = d.regions_of[d.allowed[choice]] - d.wanted[choice]
        total += excess * excess / (d.wanted[choice] + 1)
    return total


# The tallies of regions


cdef inline void tally(Draft* d, int head, int size, int change) noexcept nogil:
    d.regions += change
    d.regions_of[size] += change
    d.hidden += change * (d.clues_in[head] == 0)


cdef void tally_patch(Draft* d) noexcept nogil:
    """Find the regions of the patch, and add them to the tallies."""
    cdef int index, head, place, count, direction, beside
    for index in range(d.patch_size):
        d.head[d.patch[index]] = 0
    for index in range(d.patch_size):
        head = d.patch[index]
        if d.head[head]:
            continue
        d.head[head], d.grown[0], d.clues_in[head], place, count = head, head, 0, 0, 1
        while place < count:
            d.clues_in[head] += d.is_clue[d.grown[place]]
            for direction in range(4):
                beside = d.grown[place] + d.step[direction]
                if d.size[beside] == d.size[head] and not d.head[beside]:
                    d.head[beside], d.grown[count] = head, beside
                    count += 1
            place += 1
        tally(d, head, d.size[head], 1)


cdef void undo_redraw(Draft* d) noexcept nogil:
    cdef int cell
    for cell in d.patch[:d.patch_size]:
        if d.head[cell] == cell:
            tally(d, cell, d.size[cell], -1)
        d.size[cell] = d.former[cell]
    tally_patch(d)


# Redrawing


cdef void erase_region(Draft* d, int cell) noexcept nogil:
    """Add the cell's region to the patch."""
    cdef int direction, beside, place = d.patch_size, size = d.size[cell]
    d.patch[place], d.former[cell], d.size[cell] = cell, size, 0
    d.patch_size += 1
    while place < d.patch_size:
        for direction in range(4):
            beside = d.patch[place] + d.step[direction]
            if d.size[beside] == size:
                d.patch[d.patch_size], d.former[beside], d.size[beside] = beside, size, 0
                d.patch_size += 1
        place += 1


cdef inline bint is_pinned(const Draft* d, int cell) noexcept nogil:
    return d.is_clue[cell] and not d.is_free[cell]


cdef inline bint may_take(const Draft* d, int cell, int size) noexcept nogil:
    cdef int direction
    if d.size[cell] or (is_pinned(d, cell) and d.former[cell] != size):
        return False
    for direction in range(4):
        if d.size[cell + d.step[direction]] == size:
            return False
    return True


cdef bint grow_region(Draft* d, int start, int size) noexcept nogil:
    """Grow a random region of erased cells, or nothing if it gets stuck."""
    cdef int direction, pick, cell, count = 0, fringe_size = 1
    d.fringe[0] = start
    while fringe_size and count < size:
        pick = below(d, fringe_size)
        fringe_size -= 1
        cell, d.fringe[pick] = d.fringe[pick], d.fringe[fringe_size]
        if may_take(d, cell, size):
            d.size[cell], d.grown[count] = GROWING, cell
            count += 1
            for direction in range(4):
                d.fringe[fringe_size] = cell + d.step[direction]
                fringe_size += d.size[cell + d.step[direction]] == 0
    for cell in d.grown[:count]:
        d.size[cell] = size if count == size else 0
    d.steps += 1 + count
    return count == size


cdef int random_size(Draft* d, int most) noexcept nogil:
    """An allowed size up to `most`, or the least one. A size that takes all that is left is favoured."""
    cdef int pick, choice, choices = 1, total = d.odds[0]
    while choices < d.choices and d.allowed[choices] <= most:
        total += d.odds[choices]
        choices += 1
    if d.allowed[choices - 1] == most and below(d, 3) == 0:
        return most
    pick, choice = below(d, total), 0
    while pick >= d.odds[choice]:
        pick -= d.odds[choice]
        choice += 1
    return d.allowed[choice]


cdef bint fill_patch(Draft* d) noexcept nogil:
    """Cut the erased patch into regions, those of pinned clues first. True if that gives something new."""
    cdef int _, index, cell, left = d.patch_size, first = below(d, d.patch_size)
    cdef bint differs = False
    for cell in d.patch[:d.patch_size]:
        if is_pinned(d, cell) and not d.size[cell]:
            if not grow_region(d, cell, d.former[cell]):
                return False
            left -= d.size[cell]
    for index in range(first, first + d.patch_size):
        cell = d.patch[index % d.patch_size]
        if not d.size[cell]:
            for _ in range(SIZE_TRIES):
                if grow_region(d, cell, random_size(d, left)):
                    break
            else:
                return False
            left -= d.size[cell]
        differs |= d.size[cell] != d.former[cell]
    return differs


cdef bint redraw(Draft* d, int cell) noexcept nogil:
    cdef int _, beside, regions = 2 + below(d, MOST_PATCH_REGIONS - 1)
    d.patch_size = 0
    erase_region(d, cell)
    for _ in range(4 * MOST_PATCH_REGIONS):
        beside = d.patch[below(d, d.patch_size)]
        beside += d.step[below(d, 4)]
        if d.size[beside] > 0 and regions > 1:
            erase_region(d, beside)
            regions -= 1
    for _ in range(PATCH_TRIES):
        if fill_patch(d):
            for cell in d.patch[:d.patch_size]:
                if d.head[cell] == cell:
                    tally(d, cell, d.former[cell], -1)
            tally_patch(d)
            return True
        for cell in d.patch[:d.patch_size]:
            d.size[cell] = 0
    for cell in d.patch[:d.patch_size]:
        d.size[cell] = d.former[cell]
    return False
