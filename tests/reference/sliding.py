"""Taking apart, the slow and obvious way: every subset, direction and distance, with cells as polygons."""

from functools import cache
from itertools import combinations, count, product
from math import gcd

STEPS = {
    "square": [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
    "triangle": [(1, 0, 0), (0, 0, 2), (0, 1, 1), (0, 1, -1)],
    "hex": [(1, 0, 0), (0, 0, 1), (0, 1, 0), (0, 1, -1), (0, 1, 1), (0, 2, -1), (0, 1, -2)],
}


def directions(lattice, lift=True):
    return [
        tuple(sign * n for n in step) for step in STEPS[lattice] for sign in (1, -1) if lift or not step[0]
    ]


def polygon(lattice, row, col):
    if lattice == "square":
        return [(col + x, row + y) for x in (0, 1) for y in (0, 1)]
    if lattice == "triangle":
        tip = (row + col) % 2
        return [(col, row + tip), (col - 1, row + 1 - tip), (col + 1, row + 1 - tip)]
    return [(2 * col + row + x, 3 * row + y) for x, y in [(0, 2), (0, -2), *product((1, -1), repeat=2)]]


def overlap(a, b):
    """Whether the insides of two convex hulls meet: no line through two points of one keeps them apart."""
    for (x0, y0), (x1, y1) in [*combinations(set(a), 2), *combinations(b, 2)]:
        own, other = ([(y1 - y0) * x - (x1 - x0) * y for x, y in points] for points in (a, b))
        if max(own) <= min(other) or max(other) <= min(own):
            return False
    return True


@cache
def swept(lattice, phase, step):
    """What a cell passes through in one step, as offsets."""
    if step[0]:
        return [step]
    path = polygon(lattice, 0, phase) + polygon(lattice, step[1], phase + step[2])
    near = product(range(-2, 3), repeat=2)
    return [(0, y, x) for y, x in near if (y or x) and overlap(path, polygon(lattice, y, phase + x))]


def shifted(cells, shift):
    return frozenset((z + shift[0], y + shift[1], x + shift[2]) for z, y, x in cells)


def room(lattice, moving, standing, step):
    """How many steps these cells can take; None if there is no end."""
    span = max(max(axis) - min(axis) for axis in zip(*moving, *standing, strict=True))
    for steps in range(span + 2):
        for z, y, x in moving:
            if any((z + a, y + b, x + c) in standing for a, b, c in swept(lattice, (y + x) % 2, step)):
                return steps
        moving = shifted(moving, step)
    return None


def split(lattice, part, lift):
    """(level, one side, the other) of {index: cells}, or None if it is stuck."""
    seen = layer = {tuple(part.values())}
    for level in count(1):
        following = set()
        for state, size in product(layer, range(1, len(part))):
            for chosen, step in product(combinations(range(1, len(part)), size), directions(lattice, lift)):
                moving = frozenset().union(*(state[i] for i in chosen))
                steps = room(lattice, moving, frozenset().union(*state) - moving, step)
                if steps is None:
                    now = list(enumerate(zip(part, state, strict=True)))
                    return level, *(dict(each for i, each in now if (i in chosen) == side) for side in (0, 1))
                for shift in (tuple(k * n for n in step) for k in range(1, steps + 1)):
                    following.add(tuple(shifted(c, shift) if i in chosen else c for i, c in enumerate(state)))
        if not (layer := following - seen):
            return None
        seen = seen | layer


def stuck_parts(lattice, part, lift=True):
    if len(part) < 2:
        return []
    found = split(lattice, part, lift)
    return (
        [set(part)] if found is None else [s for side in found[1:] for s in stuck_parts(lattice, side, lift)]
    )


def pieces_of(solution):
    return {
        i: frozenset((0, *cell)[-3:] for cell in cells) for i, (_, cells) in enumerate(solution.placements)
    }


def level(solution, lift=True):
    lattice, part = solution.board.lattice, pieces_of(solution)
    return None if stuck_parts(lattice, part, lift) else split(lattice, part, lift)[0]


def replay(solution, plan, lift=True, shortest=False):
    """Check every move, and with `shortest` that no part splits in fewer. Gives the parts that are left whole."""
    lattice, parts = solution.board.lattice, [pieces_of(solution)]
    start, spent = None, 0
    for pieces, shift, frees in plan.moves:
        (part,) = [part for part in parts if part.keys() > set(pieces)]
        assert list(pieces) == sorted(set(pieces))
        start, spent = start or dict(part), spent + 1
        (step, steps), *_ = [
            (step, steps)
            for step in directions(lattice, lift)
            for steps in (gcd(*shift), gcd(*shift) // 2)
            if steps and tuple(steps * n for n in step) == shift
        ]
        moving = frozenset().union(*(part[i] for i in pieces))
        free = room(lattice, moving, frozenset().union(*part.values()) - moving, step)
        assert free is None if frees else free >= steps
        part.update({i: shifted(part[i], shift) for i in pieces})
        if frees:
            assert not shortest or spent == split(lattice, start, lift)[0]
            assert len(parts) > 1 or spent == plan.level
            parts.append({i: part.pop(i) for i in pieces})
            start, spent = None, 0
    assert not spent
    return [set(part) for part in parts if len(part) > 1]
