"""Which sets of pieces tile a board: from a list of its tilings, or by a count for each set, whichever is shorter."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from fastpoly.search import SearchControl
from fastpoly.shapes import Shape, layout_of
from fastpoly.tiling.solution import Solution
from fastpoly.tiling.statement import Statement

Numbers = tuple[int, ...]
"""How many there are of each kind."""

_LISTED_PER_COUNT = 300  # tilings that can be listed in the time of a small count
_MOST_CANDIDATES = 1 << 16  # sets; where the areas allow more, the tilings are listed


def piece_sets(
    statement: Statement,
    classes: bool,
    count: Callable[[Statement, bool], int],
    listed: Callable[[Statement, bool], Iterable[Solution]],
    control: SearchControl,
) -> dict[tuple[Shape, ...], int]:
    """`count` and `listed` answer for any statement, with or without classes."""
    candidates = [] if statement.is_lazy else _candidates(statement, control)
    with control.part(0, 0.1):
        is_counted = candidates and count(statement, False) > _LISTED_PER_COUNT * len(candidates)
    tallies: dict[Numbers, int] = {}
    if not is_counted:
        is_final = not classes or _share_symmetries(statement)
        with control.part(0.1, 1 if is_final else 0.2):
            tallies = _tally(statement, listed(statement, classes and is_final), control)
        candidates = [] if is_final else list(tallies)
    for done, numbers in enumerate(candidates):
        with control.part(0.2 + 0.8 * done / len(candidates), 0.2 + 0.8 * (done + 1) / len(candidates)):
            kinds = [kind._replace(low=n, high=n) for kind, n in zip(statement.kinds, numbers, strict=True)]
            tallies[numbers] = count(statement.with_kinds(kinds), classes)
            control.check(1)
    return {
        tuple(kind.piece for kind, n in zip(statement.kinds, numbers, strict=True) for _ in range(n)): tally
        for numbers, tally in sorted(tallies.items(), reverse=True)
        if tally
    }


def _share_symmetries(statement: Statement) -> bool:
    """Whether each set, as a problem of its own, has just the symmetries of the whole."""
    mirror = layout_of(statement.board).lattice.mirror
    return (
        statement.rotate
        and not (statement.forbidden or statement.rules)
        and all(kind.turned_orbit(mirror) == kind.orbit for kind in statement.kinds)
    )


def _tally(statement: Statement, solutions: Iterable[Solution], control: SearchControl) -> dict[Numbers, int]:
    """A placement names its kind's own piece, so identity tells kinds apart, and faster than equality."""
    sets = Counter[tuple[int, ...]]()
    for solution in solutions:
        sets[tuple(sorted([id(piece) for piece, _ in solution.placements]))] += 1
        control.poll()
    return {
        tuple(ids.count(id(kind.piece)) for kind in statement.kinds): tally for ids, tally in sets.items()
    }


def _candidates(statement: Statement, control: SearchControl) -> list[Numbers]:
    """The sets that have a fitting area, or none if there are too many."""
    board, placed = statement.board, Counter(placement.piece for placement in statement.placed)
    spare = len(board) if statement.gaps else len(board.optional)
    later = sum(kind.size * kind.high for kind in statement.kinds)
    sets: list[tuple[Numbers, int]] = [((), len(board))]  # each with the area that it leaves
    for kind in statement.kinds:
        later -= kind.size * kind.high
        longer = []
        for numbers, area in sets:
            longer += [
                ((*numbers, n), area - n * kind.size)
                for n in _fitting(
                    kind.size, area, later + spare, max(kind.low, placed[kind.piece]), kind.high
                )
            ]
            if len(longer) > _MOST_CANDIDATES:
                return []
            control.poll()
        sets = longer
    return [numbers for numbers, _ in sets]


def _fitting(size: int, area: int, rest: int, low: int, high: int) -> Iterator[int]:
    """The numbers of pieces that fit the area, and leave at most `rest` of it."""
    return iter(range(max(low, -((rest - area) // size)), min(high, area // size) + 1))
