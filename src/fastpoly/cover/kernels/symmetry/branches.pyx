"""What is left of a model once an option is chosen. Items keep their numbers, and options their order."""

from libc.string cimport memcpy

from fastpoly._core.arena cimport Arena
from fastpoly.cover.model cimport SECONDARY, Model, count_ints, degree, ints, pack_ints


cdef char* choose(Model model, int option, int* low, int* high, Arena arena) except NULL:
    """Write the bounds that the option leaves, and return whether each option is gone."""
    if not 0 <= option < model.n_options or model.n_colors:
        raise ValueError("that is no option to branch on")
    cdef char* gone = <char*>arena.take(model.n_options, 1)
    cdef int entry, item, other
    memcpy(low, model.low, model.n_items * sizeof(int))
    memcpy(high, model.high, model.n_items * sizeof(int))
    for entry in range(model.start[option], model.start[option + 1]):
        item = model.item[entry]
        high[item] -= 1 + model.mark[entry]
        if low[item] != SECONDARY:
            # A use too many leaves an item that nothing can satisfy.
            low[item] = max(low[item] - 1 - model.mark[entry], high[item] < 0)
        if high[item] <= 0:
            high[item] = max(low[item], 0)
            for other in model.user[model.user_start[item]:model.user_start[item + 1]]:
                gone[other] = True
    if not gone[option]:
        raise ValueError("that is no option to branch on")
    return gone


def survivors(Model model not None, int option):
    """The numbers that the options of `after_choosing` had."""
    cdef Arena arena = Arena()
    cdef int* bounds = <int*>arena.take(model.n_items, 2 * sizeof(int))
    cdef char* gone = choose(model, option, bounds, bounds + model.n_items, arena)
    cdef int other
    return [other for other in range(model.n_options) if not gone[other]]


def after_choosing(Model model not None, int option):
    """Its uses come off the bounds, and the options of items that it uses up go. It must hold a single-use item."""
    cdef Arena arena = Arena()
    cdef int* low = <int*>arena.take(model.n_items, sizeof(int))
    cdef int* high = <int*>arena.take(model.n_items, sizeof(int))
    cdef char* gone = choose(model, option, low, high, arena)
    cdef int* start = <int*>arena.take(model.n_options, sizeof(int))
    cdef int* items = <int*>arena.take(model.n_entries, sizeof(int))
    cdef int* marks = <int*>arena.take(model.n_entries, sizeof(int))
    cdef int entry, other, count = 0, end = 0
    for other in range(model.n_options):
        if not gone[other]:
            for entry in range(model.start[other], model.start[other + 1]):
                items[end], marks[end] = model.item[entry], model.mark[entry]
                end += 1
            count += 1
            start[count] = end
    return Model(
        pack_ints(low, model.n_items), pack_ints(high, model.n_items), pack_ints(start, count + 1),
        pack_ints(items, end), pack_ints(marks, end) if model.data[4] else b"",
    )


def still_open(Model model not None, bytes order not None):
    """An order without the items that are used up."""
    cdef Arena arena = Arena()
    cdef const int* given = ints(order)
    cdef int* items = <int*>arena.take(count_ints(order), sizeof(int))
    cdef int item, count = 0
    for item in given[:count_ints(order)]:
        if not 0 <= item < model.n_items:
            raise ValueError("an order must list items")
        items[count] = item
        count += degree(model, item) > 0 or model.low[item] > 0
    return pack_ints(items, count)
