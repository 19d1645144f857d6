"""Classes as BurrTools counts them: a tiling is one with its mirror image whenever that is a tiling too.

With ranges, that may be so for only some tilings. Those are the tilings of a narrower statement, whose set of
pieces is its own mirror image. They are taken out of the classes under rotation, and added with reflections.
"""

from collections import Counter
from collections.abc import Iterator

from fastpoly.search import SearchControl
from fastpoly.shapes import layout_of
from fastpoly.tiling.classes.symmetry import symmetries
from fastpoly.tiling.listing import list_tilings
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.pieces import Kind
from fastpoly.tiling.proofs import why_not
from fastpoly.tiling.solution import Placement, Solution
from fastpoly.tiling.statement import Statement


def summands(statement: Statement) -> list[tuple[int, Statement]]:
    """Statements whose numbers of classes, with these signs, add up to the statement's."""
    if (narrow := _mirrored_part(statement)) is None:
        return [(1, statement)]
    return [(1, statement._replace(mirrors="never")), (-1, narrow._replace(mirrors="never")), (1, narrow)]


def list_classes(statement: Statement, control: SearchControl) -> Iterator[Solution]:
    if (narrow := _mirrored_part(statement)) is None:
        yield from list_tilings(statement, True, control)
        return
    with control.part(0, 0.5):
        yield from list_tilings(narrow, True, control)
    with control.part(0.5, 1):
        for solution in list_tilings(statement._replace(mirrors="never"), True, control):
            used = _uses(solution.placements)
            within = [used[kind.piece] for kind in narrow.kinds if kind.low <= used[kind.piece] <= kind.high]
            if (len(within), sum(within)) != (len(narrow.kinds), len(solution.placements)):
                yield solution


def unmatched(statement: Statement) -> Kind | None:
    """A piece whose count differs from its mirror image's, if the rule "each" might then give fewer classes."""
    if statement.mirrors == "each" or (narrow := _mirrored_part(statement)) is None or not narrow.kinds:
        return None
    with_reflections, without = (
        Numbering(s, SearchControl()) for s in (narrow, narrow._replace(mirrors="never"))
    )
    if why_not(without, thorough=False) or len(symmetries(with_reflections)) == len(symmetries(without)):
        return None
    return next(kind for kind in statement.kinds if kind not in narrow.kinds)


def _mirrored_part(statement: Statement) -> Statement | None:
    """The tilings whose mirror images use pieces of the set; None if that is all of them, or none."""
    mirror, placed = layout_of(statement.board).lattice.mirror, _uses(statement.placed)
    bounds = {kind.orbit: (kind.low, kind.high) for kind in statement.kinds}
    kinds = []
    for kind in statement.kinds:
        low, high = bounds.get(kind.turned_orbit(mirror), (0, 0))
        kinds.append(kind._replace(low=max(kind.low, low), high=min(kind.high, high)))
        if max(kinds[-1].low, placed[kind.piece]) > kinds[-1].high:
            return None
    if tuple(kinds) == statement.kinds:
        return None
    usable = tuple(kind for kind in kinds if kind.high)
    pieces = {kind.piece for kind in usable}
    forbidden = frozenset(placement for placement in statement.forbidden if placement.piece in pieces)
    return statement._replace(kinds=usable, forbidden=forbidden)


def _uses(placements: tuple[Placement, ...]) -> Counter[object]:
    return Counter(placement.piece for placement in placements)
