"""Costs as an offset, a grain and values. The coarser the grain, the further a lower bound can be rounded up."""

from math import gcd

from fastpoly.cover.model cimport Model


def coarsest(Model model not None, list costs not None):
    """Where an item that is used just once has an option to itself, that option's cost can be paid in advance
    and taken off the item's options. Then "fewest gaps" has the grain of a piece's area, as "most pieces" has.
    """
    cdef int option, item, place
    cdef list rest = list(costs)
    if len(costs) != model.n_options:
        raise ValueError("each option needs a cost")
    advances = {}
    for option in range(model.n_options):
        if model.start[option + 1] - model.start[option] == 1 and costs[option]:
            item = model.item[model.start[option]]
            if model.low[item] == model.high[item] == 1:
                advances[item] = costs[option]
    for item, advance in advances.items():
        for place in range(model.user_start[item], model.user_start[item + 1]):
            rest[model.user[place]] -= advance * (1 + model.user_mark[place]) if model.user_mark[place] else advance
    offset, grain = 0, gcd(*costs)
    if advances and not 0 < (common := gcd(*rest)) <= grain:
        offset, grain, costs = sum(advances.values()), common, rest
    return offset, grain or 1, costs if grain <= 1 else [cost // grain for cost in costs]
