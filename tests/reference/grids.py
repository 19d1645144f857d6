"""Slow, obvious answers about grids, which are lists of lists."""

from itertools import product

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


def is_fillomino(grid):
    return all(len(cells) == value for value, cells in regions(grid))


def every_grid(rows, cols, candidates):
    for values in product(candidates, repeat=rows * cols):
        yield [values[r * cols : (r + 1) * cols] for r in range(rows)]


def count_fillominoes(rows, cols, candidates):
    """Try every way to write the candidates."""
    return sum(map(is_fillomino, every_grid(rows, cols, candidates)))
