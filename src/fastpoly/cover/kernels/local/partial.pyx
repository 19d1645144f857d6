"""Partial covers: whether one is whole, the problem that it leaves, and taking options back out of it."""

from libc.string cimport memset

from fastpoly._core.arena cimport Arena
from fastpoly.cover.kernels.layered.contacts cimport MOST_NEIGHBOURS, Contacts
from fastpoly.cover.model cimport SECONDARY, Model, ints, pack_ints

cdef enum:
    NONE = -1


cdef int* count_uses(Model model, options, Arena arena) except NULL:
    """By item. A secondary item counts once for all the options that give it the colour of the first."""
    cdef int* uses = <int*>arena.take(model.n_items, sizeof(int))
    cdef int* color = <int*>arena.take(model.n_items, sizeof(int))
    cdef int option, entry, item
    for option in options:
        if not 0 <= option < model.n_options:
            raise IndexError(option)
        for entry in range(model.start[option], model.start[option + 1]):
            item = model.item[entry]
            if model.low[item] != SECONDARY:
                uses[item] += 1 + model.mark[entry]
            elif not (color[item] and color[item] == model.mark[entry]):
                uses[item], color[item] = uses[item] + 1, model.mark[entry]
    return uses


def is_cover(Model model not None, options):
    """Whether these options are a solution. This shares nothing with any engine."""
    cdef Arena arena = Arena()
    cdef int* uses = count_uses(model, options, arena)
    cdef char* is_taken = <char*>arena.take(model.n_options, 1)
    cdef int item, option
    for option in options:
        if is_taken[option]:
            return False
        is_taken[option] = True
    for item in range(model.n_items):
        if not model.low[item] <= uses[item] <= model.high[item]:
            return False
    return True


def remainder(Model model not None, options):
    """The model that these options leave, and the numbers that its options and its items had. No colours."""
    cdef Arena arena = Arena()
    cdef int* uses = count_uses(model, options, arena)
    cdef int* number = <int*>arena.take(model.n_items, sizeof(int))
    cdef int* low = <int*>arena.take(model.n_items, sizeof(int))
    cdef int* high = <int*>arena.take(model.n_items, sizeof(int))
    cdef int* start = <int*>arena.take(model.n_options + 1, sizeof(int))
    cdef int* items = <int*>arena.take(model.n_entries, sizeof(int))
    cdef int* marks = <int*>arena.take(model.n_entries if model.data[4] else 0, sizeof(int))
    cdef char* is_taken = <char*>arena.take(model.n_options, 1)
    cdef int item, option, entry, end, n_items = 0, n_options = 0
    cdef bint has_marks = len(model.data[4]) > 0
    old_items, old_options = [], []
    for option in options:
        is_taken[option] = True
    for item in range(model.n_items):
        if uses[item] < model.high[item]:
            number[item], high[n_items] = n_items, model.high[item] - uses[item]
            low[n_items] = SECONDARY if model.low[item] == SECONDARY else max(model.low[item] - uses[item], 0)
            n_items += 1
            old_items.append(item)
    for option in range(model.n_options):
        end = start[n_options]
        for entry in range(model.start[option], model.start[option + 1]):
            item = model.item[entry]
            if is_taken[option] or uses[item] + model.mark[entry] >= model.high[item]:
                break
            items[end] = number[item]
            if has_marks:
                marks[end] = model.mark[entry]
            end += 1
        else:
            n_options += 1
            start[n_options] = end
            old_options.append(option)
    end = start[n_options]
    bounds = pack_ints(low, n_items), pack_ints(high, n_items)
    rest = Model(*bounds, pack_ints(start, n_options + 1), pack_ints(items, end), pack_ints(marks, end * has_marks))
    return rest, old_options, old_items


def loosened(Contacts contacts not None, options, int area, int centre=NONE):
    """The options, less those nearest to the positions that they leave uncovered, and to the position `centre`.

    Those that are taken back cover at least `area` positions, if so many can be reached.
    """
    cdef Model model = contacts.stations.model
    cdef const int* order = ints(contacts.stations.order)
    cdef int length = contacts.stations.track.length
    cdef Arena arena = Arena()
    cdef int* owner = <int*>arena.take(model.n_items, sizeof(int))
    cdef int* queue = <int*>arena.take(length, sizeof(int))
    cdef char* is_queued = <char*>arena.take(length, 1)
    cdef int option, entry, p, other, head = 0, tail = 0
    memset(owner, NONE, model.n_items * sizeof(int))
    for option in options:
        for entry in range(model.start[option], model.start[option + 1]):
            owner[model.item[entry]] = option
    for p in range(length):
        if p == centre or (owner[order[p]] == NONE and model.low[order[p]] > 0):
            queue[tail], is_queued[p] = p, True
            tail += 1
    kept = set(options)
    while head < tail and area > 0:
        p = queue[head]
        head += 1
        if owner[order[p]] in kept:
            kept.remove(owner[order[p]])
            area -= contacts.area[owner[order[p]]]
        for other in contacts.neighbours[p * MOST_NEIGHBOURS:p * MOST_NEIGHBOURS + contacts.n_neighbours[p]]:
            if not is_queued[other]:
                queue[tail], is_queued[other] = other, True
                tail += 1
    return sorted(kept)
