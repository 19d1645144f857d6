"""A model in which some options are already chosen, and others ruled out. Checkpoints rest on its numbers."""

from libc.string cimport memcpy

from fastpoly._core.arena cimport Arena
from fastpoly.cover.model cimport SECONDARY, Model, ints, pack_ints

cdef enum:
    NO_COLOR = -1  # as what a secondary item was `taken` with


cdef inline int in_range(Model model, int option) except -1:
    if not 0 <= option < model.n_options:
        raise IndexError(option)
    return option


cdef inline bint fits(Model model, int option, const int* high, const int* taken) noexcept:
    cdef int entry, item
    for entry in range(model.start[option], model.start[option + 1]):
        item = model.item[entry]
        if model.low[item] != SECONDARY:
            if model.mark[entry] >= high[item]:
                return False
        elif taken[item] and taken[item] != model.mark[entry]:
            return False
    return True


def restricted(Model model not None, chosen, banned):
    """The model of what is left to choose, and the old number of each of its options. None after a clash.

    Items keep their numbers.
    """
    cdef Arena arena = Arena()
    cdef int* low = <int*>arena.take(model.n_items, 3 * sizeof(int))
    cdef int* high = low + model.n_items
    cdef int* taken = high + model.n_items  # by item: 0 if no chosen option holds it, or else its colour
    cdef int* start = <int*>arena.take(model.n_options + 1 + 2 * <Py_ssize_t>model.n_entries, sizeof(int))
    cdef int* items = start + model.n_options + 1
    cdef int* marks = items + model.n_entries
    cdef char* is_gone = <char*>arena.take(model.n_options, 1)
    cdef int option, entry, item, end = 0
    memcpy(low, ints(model.data[0]), model.n_items * sizeof(int))
    memcpy(high, ints(model.data[1]), model.n_items * sizeof(int))
    for option in banned:
        is_gone[in_range(model, option)] = True
    for option in chosen:
        if is_gone[in_range(model, option)] or not fits(model, option, high, taken):
            return None
        is_gone[option] = True
        for entry in range(model.start[option], model.start[option + 1]):
            item = model.item[entry]
            taken[item] = model.mark[entry] or NO_COLOR
            if low[item] != SECONDARY:
                low[item] = max(low[item] - 1 - model.mark[entry], 0)
                high[item] -= 1 + model.mark[entry]
    kept = []
    for option in range(model.n_options):
        if not is_gone[option] and (fits(model, option, high, taken) or not holds_any(model, option, taken)):
            for entry in range(model.start[option], model.start[option + 1]):
                items[end], marks[end] = model.item[entry], model.mark[entry]
                end += 1
            kept.append(option)
            start[len(kept)] = end
    bounds = pack_ints(low, model.n_items), pack_ints(high, model.n_items)
    entries = pack_ints(items, end), pack_ints(marks, end) if model.data[4] else b""
    return Model(*bounds, pack_ints(start, len(kept) + 1), *entries), kept


cdef inline bint holds_any(Model model, int option, const int* taken) noexcept:
    cdef int item
    for item in model.item[model.start[option]:model.start[option + 1]]:
        if taken[item]:
            return True
    return False
