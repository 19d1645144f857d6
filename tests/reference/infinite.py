"""Recurrences, periods and coronas from their definitions. Nothing here comes from fastpoly."""

from fractions import Fraction
from itertools import count, product


def obeys(terms, rule):
    """`terms` are a(1), a(2) and so on."""
    return all(
        terms[n] == sum(c * terms[n - back] for back, c in enumerate(rule, 1))
        for n in range(len(rule), len(terms))
    )


def least_order(terms):
    """The rank of the Hankel matrix, which is the least order if the terms are more than twice as many."""
    half = len(terms) // 2
    rows, rank = [list(map(Fraction, terms[i : i + half])) for i in range(half)], 0
    for col in range(half):
        if pivot := next((row for row in rows if row[col]), None):
            others = [row for row in rows if row is not pivot]
            rows = [
                [a - row[col] / pivot[col] * b for a, b in zip(row, pivot, strict=True)] for row in others
            ]
            rank += 1
    return rank


def sides(cell, lattice):
    row, col = cell
    across = {
        "square": [(1, 0), (-1, 0)],
        "hex": [(1, 0), (-1, 0), (1, -1), (-1, 1)],
        "triangle": [(-1 if (row + col) % 2 else 1, 0)],
    }
    return [(row + y, col + x) for y, x in [(0, 1), (0, -1), *across[lattice]]]


def touching(cell, lattice):
    """By a side or a point."""
    row, col = cell
    if lattice == "hex":
        return sides(cell, lattice)
    near = [(row + y, col + x) for y in (-1, 0, 1) for x in (-1, 0, 1)]
    if lattice == "triangle":
        near += [(y, col + x) for y in (row, sides(cell, lattice)[2][0]) for x in (-2, 2)]
    return near


def halo(cells, lattice):
    return {other for cell in cells for other in touching(cell, lattice)} - cells


def has_hole(cells, lattice):
    rows, cols = (range(min(axis) - 2, max(axis) + 3) for axis in zip(*cells, strict=True))
    empty = set(product(rows, cols)) - cells
    queue = [(row, col) for row, col in empty if row in (rows[0], rows[-1]) or col in (cols[0], cols[-1])]
    empty -= set(queue)
    for cell in queue:
        queue += (found := empty.intersection(sides(cell, lattice)))
        empty -= found
    return bool(empty)


def copies_at(cell, forms, lattice):
    for form in forms:
        for row, col in form:
            down, right = cell[0] - row, cell[1] - col
            if lattice != "triangle" or (down + right) % 2 == 0:
                yield frozenset((y + down, x + right) for y, x in form)


def surroundings(patch, forms, lattice):
    """The cells of the patch with each corona that it can have."""

    def extend(covered, options):
        if not options:
            yield covered
        for copy in min(options.values(), key=len, default=()):
            rest = {
                cell: list(filter(copy.isdisjoint, left))
                for cell, left in options.items()
                if cell not in copy
            }
            yield from extend(covered | copy, rest)

    cells = sorted(halo(patch, lattice))
    return extend(patch, {c: list(filter(patch.isdisjoint, copies_at(c, forms, lattice))) for c in cells})


def heesch_numbers(patch, forms, lattice):
    """Without holes, and with holes in the last corona. The shape must not tile."""
    without = with_holes = 0
    for larger in surroundings(frozenset(patch), forms, lattice):
        more = (-1, 0) if has_hole(larger, lattice) else heesch_numbers(larger, forms, lattice)
        without, with_holes = max(without, 1 + more[0]), max(with_holes, 1 + more[1])
    return without, with_holes


def fewest_copies(forms, lattice):
    """In a period. The shape must tile."""

    def fills(empty, options):
        first = min(empty, default=None)
        return not empty or any(fills(empty - copy, options) for copy in options[first] if copy <= empty)

    size = len(forms[0])
    for copies in count(1):
        area = copies * size
        for rows, skew in product(range(1, area + 1), range(area)):
            cols = area // rows
            if area % rows or skew >= cols or (lattice == "triangle" and (cols % 2 or (rows + skew) % 2)):
                continue
            options = {}
            for cell in product(range(rows), range(cols)):
                wrapped = [
                    {(y % rows, (x - y // rows * skew) % cols) for y, x in copy}
                    for copy in copies_at(cell, forms, lattice)
                ]
                options[cell] = [copy for copy in wrapped if len(copy) == size]
            if fills(set(options), options):
                return copies
