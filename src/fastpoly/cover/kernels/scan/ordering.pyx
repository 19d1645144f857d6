"""Finds the structure that the scan engine needs in a model whose items come in any order."""

from libc.math cimport exp2, log2, sqrt
from libc.string cimport memset

from fastpoly._core.arena cimport Arena
from fastpoly.cover.model cimport SECONDARY, Model, count_ints, degree, ints, pack_ints

cdef enum:
    MOST_PIECES = 256
    MOST_SEEDS = 12
    LOOKAHEAD = 64
    WINDOW_SCALE = 200  # a window so wide counts as much as options that start twice as early

cdef enum Progress:
    LEFT_OUT
    WAITING
    QUEUED


cdef int mark_neighbours(Model model, int item, int* marks, int mark) noexcept:
    """Mark the items that share an option with `item`, and return how many primary ones were new."""
    cdef int place, entry, count = 0
    for place in range(model.user_start[item], model.user_start[item + 1]):
        for entry in range(model.start[model.user[place]], model.start[model.user[place] + 1]):
            count += marks[model.item[entry]] != mark and model.low[model.item[entry]] != SECONDARY
            marks[model.item[entry]] = mark
    return count


def piece_items(Model model not None):
    """Items that act as a tiling's pieces do: nearly every option has one, and each meets most other items.

    They have no place in a scan. The list is empty if there is no such class.
    """
    cdef Arena arena = Arena()
    cdef int* marks = <int*>arena.take(model.n_items, sizeof(int))
    cdef int item, seed, n_seeds = min(model.start[1], MOST_SEEDS) if model.n_options else 0
    reach = {
        item: mark_neighbours(model, item, marks, item + 1)
        for item in range(model.n_items)
        if model.low[item] != SECONDARY
    }
    widest_first = sorted(reach, key=reach.get, reverse=True)
    best, most = [], 0.9 * model.n_options
    for seed in model.item[:n_seeds]:
        if model.low[seed] == SECONDARY:
            continue
        memset(marks, 0, model.n_items * sizeof(int))
        members = []
        for item in [seed, *widest_first]:
            if not marks[item] and len(members) <= MOST_PIECES:
                mark_neighbours(model, item, marks, 1)
                members.append(item)
        covered = sum([degree(model, item) for item in members])
        mean_reach = sum([reach[item] for item in members]) / len(members)
        if covered > most and len(members) <= MOST_PIECES and 2 * mean_reach > model.n_primary - len(members):
            best, most = members, covered
    return best


def spread_order(Model model not None, bytes items):
    """These items in an order that keeps each option short.

    It is breadth first, as Cuthill and McKee's is, from the first of `items` in each connected part. Of the
    items that were reached together, the one with the fewest options not yet begun comes first.
    """
    cdef Arena arena = Arena()
    cdef int total = count_ints(items)
    cdef int* queue = <int*>arena.take(total, sizeof(int))
    cdef int* reached_at = <int*>arena.take(model.n_items, sizeof(int))
    cdef int* unbegun = <int*>arena.take(model.n_items, sizeof(int))
    cdef char* progress = <char*>arena.take(model.n_items, 1)
    cdef char* begun = <char*>arena.take(model.n_options, 1)
    cdef const int* start = ints(items)
    cdef int head, i, item, other, place, entry, tail = 0
    for item in start[:total]:
        if not 0 <= item < model.n_items or progress[item] != LEFT_OUT:
            raise ValueError("an order must list distinct items")
        progress[item], unbegun[item] = WAITING, degree(model, item)
    for head in range(total):
        if head == tail:
            while progress[start[0]] != WAITING:
                start += 1
            queue[tail], progress[start[0]] = start[0], QUEUED
            tail += 1
        for i in range(head + 1, min(tail, head + LOOKAHEAD)):
            if reached_at[queue[i]] != reached_at[queue[head]]:
                break
            if unbegun[queue[i]] < unbegun[queue[head]]:
                queue[i], queue[head] = queue[head], queue[i]
        item = queue[head]
        for place in range(model.user_start[item], model.user_start[item + 1]):
            if begun[model.user[place]]:
                continue
            begun[model.user[place]] = True
            for entry in range(model.start[model.user[place]], model.start[model.user[place] + 1]):
                other = model.item[entry]
                unbegun[other] -= 1
                if progress[other] == WAITING:
                    queue[tail], progress[other], reached_at[other] = other, QUEUED, head
                    tail += 1
    return pack_ints(queue, total)


def linked_order(Model model not None, bytes items):
    """An order for items of which each option holds just one, as the rows of n queens; None if they are not so.

    Nothing can spread among those. Next comes the one whose options share most items with the earlier ones'.
    """
    cdef Arena arena = Arena()
    cdef int total = count_ints(items)
    cdef int* order = <int*>arena.take(total, sizeof(int))
    cdef int* owner = <int*>arena.take(model.n_options, sizeof(int))  # 1 + its item
    cdef int* seen_at = <int*>arena.take(model.n_items, sizeof(int))
    cdef long long* links = <long long*>arena.take(model.n_items + 1, sizeof(long long))  # by owner
    cdef int head, i, item, other, option, user
    for i in range(total):
        order[i] = item = ints(items)[i]
        if not 0 <= item < model.n_items:
            raise ValueError("an order must list items")
        for option in model.user[model.user_start[item]:model.user_start[item + 1]]:
            if owner[option]:
                return None
            owner[option] = 1 + item
    for head in range(total):
        for i in range(head + 1, total):
            if links[1 + order[i]] > links[1 + order[head]]:
                order[i], order[head] = order[head], order[i]
        item = order[head]
        for option in model.user[model.user_start[item]:model.user_start[item + 1]]:
            for other in model.item[model.start[option]:model.start[option + 1]]:
                if seen_at[other] != 1 + head:
                    seen_at[other] = 1 + head
                    for user in model.user[model.user_start[other]:model.user_start[other + 1]]:
                        links[owner[user]] += 1
    return pack_ints(order, total)


def renumbered(Model model not None, bytes order):
    """The model with its items in this order, and the span of each option: first item << 32 | last item."""
    cdef Arena arena = Arena()
    cdef int* number = <int*>arena.take(model.n_items, sizeof(int))
    cdef int* low = <int*>arena.take(model.n_items, sizeof(int))
    cdef int* high = <int*>arena.take(model.n_items, sizeof(int))
    cdef int* items = <int*>arena.take(model.n_entries, sizeof(int))
    cdef int i, item, option
    cdef long long first, last
    for i in range(model.n_items):
        item = ints(order)[i] if i < count_ints(order) else -1
        if not 0 <= item < model.n_items:
            raise ValueError("an order must list every item")
        number[item], low[i], high[i] = i, model.low[item], model.high[item]
    spans = []
    for option in range(model.n_options):
        first, last = model.n_items, 0
        for i in range(model.start[option], model.start[option + 1]):
            items[i] = number[model.item[i]]
            first, last = min(first, items[i]), max(last, items[i])
        spans.append(first << 32 | last)
    bounds = pack_ints(low, model.n_items), pack_ints(high, model.n_items)
    return Model(*bounds, model.data[2], pack_ints(items, model.n_entries), model.data[4]), spans


def single_use_items(Model model not None):
    """Two lists: the items that must be used just once, and those that may be."""
    cdef int item
    required, optional = [], []
    for item in range(model.n_items):
        if model.high[item] == 1 and model.heaviest[item] == 1:
            (required if model.low[item] == 1 else optional).append(item)
    return required, optional


def degrees(Model model not None):
    """The number of options of each item."""
    return [degree(model, item) for item in range(model.n_items)]


def eagerness(Model model not None, bytes order not None):
    """How early the options start in this order, and how long they are. A scan with a low figure branches late."""
    cdef Arena arena = Arena()
    cdef int* start = <int*>arena.take(model.n_options, sizeof(int))  # its distance from the end, once it has begun
    cdef const int* items = ints(order)
    cdef int position, item, option, window = 0, length = count_ints(order)
    cdef long long total = 0
    for position in range(length):
        item = items[position]
        if not 0 <= item < model.n_items:
            raise ValueError("an order must list items")
        for option in model.user[model.user_start[item]:model.user_start[item + 1]]:
            start[option] = max(start[option], length - position)
            window = max(window, start[option] - length + position)
    for option in range(model.n_options):
        total += start[option]
    return total * (1 + window / <double>WINDOW_SCALE)


cdef inline double deviation(double chance) noexcept:
    return sqrt(chance * (1 - chance))


def crowding(Model model not None, bytes order not None):
    """About the logarithm of the moves of a merging count, as far as that depends on the order.

    An item ahead of the front is in doubt while only some of its options have begun, and that multiplies the states.
    """
    cdef Arena arena = Arena()
    cdef char* is_ahead = <char*>arena.take(model.n_items, 1)
    cdef char* has_begun = <char*>arena.take(model.n_options, 1)
    cdef int* begun = <int*>arena.take(model.n_items, sizeof(int))
    cdef double* doubt = <double*>arena.take(model.n_items, sizeof(double))
    cdef int item, other, option, starting
    cdef double here, moves = 1, scale = 0, front = 0  # the moves so far are `moves` times 2^scale
    for item in ints(order)[:count_ints(order)]:
        if not 0 <= item < model.n_items:
            raise ValueError("an order must list items")
        is_ahead[item] = True
    for item in ints(order)[:count_ints(order)]:
        here, starting, is_ahead[item] = front, 0, False
        front -= doubt[item]
        for option in model.user[model.user_start[item]:model.user_start[item + 1]]:
            if not has_begun[option]:
                has_begun[option] = True
                starting += 1
                for other in model.item[model.start[option]:model.start[option + 1]]:
                    if is_ahead[other]:
                        begun[other] += 1
                        front -= doubt[other]
                        doubt[other] = deviation(<double>begun[other] / degree(model, other))
                        front += doubt[other]
        if starting:
            moves = moves * exp2(min(scale - here, 0)) + starting * exp2(min(here - scale, 0))
            scale = max(scale, here)
    return round(scale + log2(moves), 6)  # so that equal orders tie on every machine
