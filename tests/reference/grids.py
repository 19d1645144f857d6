"""Slow, obvious answers about grids, which are lists of lists."""

from functools import cache
from itertools import product
from operator import add

STEPS = {
    4: [(-1, 0), (0, -1), (0, 1), (1, 0)],
    8: [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)],
}


def region(grid, start, connectivity=4):
    """The cells connected to `start` through its value."""
    value = grid[start[0]][start[1]]
    found, todo = {start}, [start]
    while todo:
        row, col = todo.pop()
        for down, right in STEPS[connectivity]:
            r, c = row + down, col + right
            if 0 <= r < len(grid) and 0 <= c < len(grid[0]) and grid[r][c] == value and (r, c) not in found:
                found.add((r, c))
                todo.append((r, c))
    return found


def regions(grid, connectivity=4):
    """The value and the cells of each region, in reading order."""
    seen = set()
    for r, row in enumerate(grid):
        for c, value in enumerate(row):
            if (r, c) not in seen:
                cells = region(grid, (r, c), connectivity)
                seen |= cells
                yield value, cells


def label(grid, background=0, connectivity=4):
    labels = [[0] * len(row) for row in grid]
    parts = [cells for value, cells in regions(grid, connectivity) if value != background]
    for number, cells in enumerate(parts, 1):
        for r, c in cells:
            labels[r][c] = number
    return labels, len(parts)


def regions_of_array(array, connectivity, wrap=()):
    """The value and the cells of each region of a 2-D or 3-D NumPy array, in reading order."""
    most = {4: 1, 6: 1, 8: 2, 18: 2, 26: 3}[connectivity]
    steps = [step for step in product((-1, 0, 1), repeat=array.ndim) if 0 < sum(map(abs, step)) <= most]
    cells = list(product(*map(range, array.shape)))
    unseen = dict(zip(cells, array.ravel().tolist(), strict=True))
    for start in cells:
        if start in unseen:
            value, found = unseen.pop(start), [start]
            for cell in found:
                for step in steps:
                    near = list(map(add, cell, step))
                    for axis in wrap:
                        near[axis] %= array.shape[axis]
                    if unseen.get(tuple(near)) == value:
                        del unseen[tuple(near)]
                        found.append(tuple(near))
            yield value, found


def labels_beside(labels, connectivity, wrap):
    """For each labelled cell of an array and each step from it: its label, and that there, or 0 off the grid."""
    most = {4: 1, 6: 1, 8: 2, 18: 2, 26: 3}[connectivity]
    steps = [step for step in product((-1, 0, 1), repeat=labels.ndim) if 0 < sum(map(abs, step)) <= most]
    cells = dict(zip(product(*map(range, labels.shape)), labels.ravel().tolist(), strict=True))
    for cell, own in cells.items():
        for step in steps if own else ():
            near = list(map(add, cell, step))
            for axis in wrap:
                near[axis] %= labels.shape[axis]
            yield own, cells.get(tuple(near), 0)


def perimeters(labels, wrap):
    sides = [0] * labels.max()
    for own, other in labels_beside(labels, 4, wrap):
        sides[own - 1] += own != other
    return sides


def touching(labels, connectivity, wrap):
    return sorted(
        [own, other] for own, other in set(labels_beside(labels, connectivity, wrap)) if own < other
    )


def is_fillomino(grid):
    return all(len(cells) == value for value, cells in regions(grid))


def every_grid(rows, cols, candidates):
    for values in product(candidates, repeat=rows * cols):
        yield [values[r * cols : (r + 1) * cols] for r in range(rows)]


def count_fillominoes(rows, cols, candidates):
    """Try every way to write the candidates."""
    return sum(map(is_fillomino, every_grid(rows, cols, candidates)))


def count_fillominoes_by_regions(rows, cols, candidates):
    """Try every region for the first empty cell. It reaches long boards if the candidates are small."""

    def beside(cells):
        near = {(r + down, c + right) for r, c in cells for down, right in STEPS[4]}
        return {(r, c) for r, c in near - cells if 0 <= r < rows and 0 <= c < cols}

    @cache
    def ways(row, written):
        """`written` holds (cell, number) for the row before `row` and all later ones."""
        numbers = dict(written)
        empty = [(row, c) for c in range(cols) if (row, c) not in numbers]
        if row == rows:
            return 1
        if not empty:
            return ways(row + 1, frozenset(item for item in written if item[0][0] >= row))
        total, shapes = 0, {frozenset(empty[:1])}
        for size in range(1, max(candidates) + 1):
            for shape in shapes if size in candidates else ():
                if all(numbers.get(cell) != size for cell in beside(shape)):
                    total += ways(row, written | {(cell, size) for cell in shape})
            shapes = {shape | {cell} for shape in shapes for cell in beside(shape) if cell not in numbers}
        return total

    return ways(0, frozenset())
