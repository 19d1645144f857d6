"""Exact cover by trying every subset of the options, and seeded random problems to try it on."""

from collections import Counter
from typing import NamedTuple


class Cover(NamedTuple):
    """Items are 0, 1, ... An option maps each of its items to a mark.

    On a secondary item the mark is a colour, or 0 for none. On a primary one it counts uses beyond the first.
    """

    bounds: list  # by item: (low, high), or None for a secondary item
    options: list


def conflict_free(cover, chosen):
    """Whether no item is used too often, and no secondary item is shared without one colour."""
    uses, colors = Counter(), {}
    for index in chosen:
        for item, mark in cover.options[index].items():
            if cover.bounds[item] is not None:
                uses[item] += 1 + mark
            elif item in colors and (not mark or colors[item] != mark):
                return False
            else:
                colors[item] = mark
    return all(number <= cover.bounds[item][1] for item, number in uses.items())


def is_solution(cover, chosen):
    return conflict_free(cover, chosen) and all(
        sum(1 + cover.options[index][item] for index in chosen if item in cover.options[index]) >= bounds[0]
        for item, bounds in enumerate(cover.bounds)
        if bounds is not None
    )


def solutions(cover):
    """Every solution, ascending. No superset of a conflict is tried."""
    subsets = [()]
    for index in range(len(cover.options)):
        subsets += [(*chosen, index) for chosen in subsets if conflict_free(cover, (*chosen, index))]
    return sorted(chosen for chosen in subsets if is_solution(cover, chosen))


def random_cover(rng, *, bounded=False, secondary=False, colored=False, weighted=False):
    """Every option holds one of the first items, which are used at most once, so any engine can take it."""
    places = rng.randint(1, 7)
    bounds = [(rng.choice([0, 1, 1]) if bounded else 1, 1) for _ in range(places)]
    for _ in range(rng.randint(0, 3) if bounded or weighted else 0):
        low = rng.randint(0, 2)
        bounds.append((low, low + rng.choice([0, 0, 1, 2, 50])))
    bounds += [None] * (rng.randint(1, 3) if secondary or colored else 0)
    options = []
    for _ in range(rng.randint(0, 16)):
        items = [rng.randrange(places), *(item for item in range(len(bounds)) if rng.random() < 0.22)]
        option = dict.fromkeys(items, 0)
        for item in option:
            if (bounds[item] is None and colored) or (
                bounds[item] is not None and item >= places and weighted
            ):
                option[item] = rng.randint(0, 2)
        options.append(option)
    return Cover(bounds, options)


def count_by_first_item(n_items, options):
    """The number of plain exact covers, for problems too large to try every subset of."""
    starting = [[] for _ in range(n_items)]
    for option in options:
        starting[min(option)].append(sum(1 << item for item in option))
    ways = {0: 1}
    for item in range(n_items):
        later = Counter()
        for covered, number in ways.items():
            for mask in [0] if covered >> item & 1 else starting[item]:
                if not covered & mask:
                    later[covered | mask] += number
        ways = later
    return sum(ways.values())
