"""Every solution of a small Fillomino puzzle, by trying each number in each blank."""

from tests.reference.grids import is_fillomino, regions


def solutions(clues, max_region=None, hidden_regions=True, walls=()):
    """The set of solved grids."""
    grid = [list(row) for row in clues]
    blanks = [(r, c) for r, row in enumerate(grid) for c, clue in enumerate(row) if not clue]
    largest = max_region or len(grid) * len(grid[0])

    def obeys_the_rules():
        return (
            is_fillomino(grid)
            and max(map(max, grid)) <= largest
            and all(grid[r1][c1] != grid[r2][c2] for (r1, c1), (r2, c2) in walls)
            and (hidden_regions or all(any(clues[r][c] for r, c in cells) for _, cells in regions(grid)))
        )

    def fill(done):
        if done == len(blanks):
            if obeys_the_rules():
                yield tuple(map(tuple, grid))
            return
        r, c = blanks[done]
        for value in range(1, largest + 1):
            grid[r][c] = value
            if all(_can_be_finished(grid, cell) for cell in [(r, c), *neighbours(grid, (r, c))]):
                yield from fill(done + 1)
        grid[r][c] = 0

    return set(fill(0))


def neighbours(grid, cell):
    r, c = cell
    around = [(r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)]
    return [(r, c) for r, c in around if 0 <= r < len(grid) and 0 <= c < len(grid[0])]


def _can_be_finished(grid, cell):
    """Whether the cell's region is not too large, and would not be too small with all blanks near it."""
    value = grid[cell[0]][cell[1]]
    return not value or _reach(grid, cell, {value}) <= value <= _reach(grid, cell, {value, 0})


def _reach(grid, cell, values):
    found = [cell]
    for here in found:
        found += [(r, c) for r, c in neighbours(grid, here) if grid[r][c] in values and (r, c) not in found]
    return len(found)
